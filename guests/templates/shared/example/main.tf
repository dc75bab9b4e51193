terraform {
  required_providers {
    __NAME__ = { source = "terraform.local/tfwasm/__NAME__" }
  }
}

resource "__NAME___example" "this" {
  length = 12
  seed   = "hello" # With a seed, the result is already in the plan.
}

output "result" {
  value = __NAME___example.this.result
}
