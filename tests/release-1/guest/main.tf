terraform {
  required_providers {
    first = { source = "terraform.local/tfwasm/first" }
  }
}

resource "first_example" "this" {
  length = 12
  seed   = "hello" # With a seed, the result is already in the plan.
}

output "result" {
  value = first_example.this.result
}
