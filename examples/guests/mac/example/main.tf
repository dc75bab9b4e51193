terraform {
  required_providers {
    mac = { source = "terraform.local/tfwasm/mac" }
  }
}

# With a seed, each machine's address is in the plan, and is the same after a rebuild.
resource "mac_address" "machine" {
  for_each = toset(["db", "web"])

  prefix = "52:54:00"
  seed   = each.key
}

output "addresses" {
  value = { for name, address in mac_address.machine : name => address.result }
}
