terraform {
  required_providers {
    calendar = { source = "terraform.local/tfwasm/calendar" }
  }
}

# The Saturday after each month's second Tuesday, which is not always its second Saturday.
data "calendar_monthly" "patching" {
  from       = "2027-01-01"
  weekday    = "tuesday"
  week       = 2
  days_after = 4
  except     = ["2027-12-18"] # The freeze at the year's end
}

output "patch_days" {
  value = data.calendar_monthly.patching.dates
}
