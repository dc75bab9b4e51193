terraform {
  required_providers {
    ulid = { source = "terraform.local/tfwasm/ulid" }
  }
}

resource "ulid_id" "release" {
  lowercase = true
  keepers   = { version = "1.4.0" }
}

output "release" {
  value = ulid_id.release.result
}
