# Random names as for_each keys, from a function. Unlike a resource, a function also has its result
# in `terraform import` and `plan -refresh-only` before the first apply.

terraform {
  required_version = ">= 1.8"
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

variable "teams" {
  type    = set(string)
  default = ["billing", "search", "web"]
}

locals {
  # Each team has its own seed, so adding a team renames no other.
  buckets = {
    for team in var.teams :
    provider::random::pet("buckets/${team}", { prefix = team, max_length = 24 }) => team
  }
}

# Stands in for a storage bucket.
resource "terraform_data" "bucket" {
  for_each = local.buckets
  input    = { name = each.key, owner = each.value }
}

output "buckets" {
  value = local.buckets
}
