terraform {
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

# With a seed, the name is known in the very first plan.
resource "random_pet" "server" {
  count = 3
  seed  = "quickstart/${count.index}"
}

# So it can be a for_each key. With hashicorp/random this is "Invalid for_each argument".
resource "terraform_data" "server" {
  for_each = toset(random_pet.server[*].id)
  input    = "${each.key}.example.com"
}

output "servers" {
  value = { for name, server in terraform_data.server : name => server.input }
}
