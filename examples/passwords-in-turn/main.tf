# Two database users whose passwords rotate in turn. Applications take the newer one, and whoever still
# holds the older has a whole period to move. Run `apply` on a schedule: nothing rotates between runs.

terraform {
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

variable "every" {
  description = "Try 10s."
  type        = string
  default     = "30d"
}

resource "random_rotation" "database" {
  every = var.every
}

locals {
  generation = random_rotation.database.generation
  # Odd generations renew blue, and even ones green.
  renewals = { blue = ceil(local.generation / 2), green = floor(local.generation / 2) }
  current  = local.generation % 2 == 1 ? "blue" : "green"
}

resource "random_password" "user" {
  for_each = toset(["blue", "green"])
  length   = 24
  keepers  = { renewal = local.renewals[each.key] }
}

output "user" {
  value = local.current
}

output "password" {
  value     = random_password.user[local.current].result
  sensitive = true
}
