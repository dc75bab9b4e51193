# Spreads servers over zones. Adding or removing a server moves no other, a new zone takes servers
# only for itself, and the plan shows which ones before anything moves. Try:
#
#   terraform apply
#   terraform plan -var 'zones=["zone-a","zone-b","zone-c","zone-d"]'

terraform {
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

variable "servers" {
  type    = number
  default = 12
}

variable "zones" {
  type    = set(string)
  default = ["zone-a", "zone-b", "zone-c"]
}

locals {
  servers = toset([for n in range(var.servers) : format("web-%02d", n + 1)])
}

resource "random_assignment" "zone" {
  keys    = local.servers
  buckets = var.zones
}

# Stands in for a server, which a change of zone replaces.
resource "terraform_data" "server" {
  for_each         = local.servers
  triggers_replace = random_assignment.zone.result[each.key]
}

output "zones" {
  value = random_assignment.zone.result
}
