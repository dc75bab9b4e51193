terraform {
  required_providers {
    subnet = { source = "terraform.local/tfwasm/subnet" }
  }
}

resource "subnet_free" "app" {
  range         = "10.0.0.0/16"
  prefix_length = 24
  taken         = ["10.0.0.0/20", "10.0.128.0/17"]
  seed          = "app"
}

resource "subnet_free" "database" {
  range         = subnet_free.app.range
  prefix_length = 26
  taken         = setunion(subnet_free.app.taken, [subnet_free.app.cidr])
  seed          = "database"
}

# Add, resize or remove an entry, and the others stay where they are.
resource "subnet_pool" "office" {
  range   = "10.1.0.0/16"
  subnets = { desks = 22, guests = 24, printers = 27 }
}

output "office" {
  value = subnet_pool.office.cidrs
}

output "subnets" {
  value = { app = subnet_free.app.cidr, database = subnet_free.database.cidr }
}
