terraform {
  required_providers {
    window = { source = "terraform.local/tfwasm/window" }
  }
}

resource "window_weekly" "database" {
  for_each = toset(["orders", "search", "users"])

  days    = ["sat", "sun"]
  from    = "22:00"
  until   = "04:00"
  minutes = 30
  seed    = each.key
}

output "cron" {
  value = { for name, window in window_weekly.database : name => window.cron }
}
