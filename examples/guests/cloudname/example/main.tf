terraform {
  required_providers {
    cloudname = { source = "terraform.local/tfwasm/cloudname" }
  }
}

provider "cloudname" {
  organization = "Acme"
}

resource "cloudname_name" "billing" {
  for_each = toset(["aws_s3_bucket", "azure_storage_account", "gcp_project"])

  service = each.key
  label   = "Billing API (prod)"
}

output "names" {
  value = { for service, name in cloudname_name.billing : service => name.result }
}
