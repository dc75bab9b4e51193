terraform {
  required_providers {
    certificate = { source = "terraform.local/tfwasm/certificate" }
  }
}

# `age-keygen` makes both.
variable "recipient" {
  description = "The public key, which starts with age1."
  type        = string
}

variable "age_identity" {
  description = "The text of its key file."
  type        = string
  sensitive   = true
  ephemeral   = true
}

provider "certificate" {
  age_identity = var.age_identity
}

# The state holds the key only encrypted.
resource "certificate_sealed_key" "web" {
  algorithm = "RSA"
  seal_to   = [var.recipient]
}

ephemeral "certificate_unsealed" "web" {
  sealed = certificate_sealed_key.web.sealed.private_key_pem
}

# An apply in the last week of its 30 days replaces the certificate. The key stays.
resource "certificate_self_signed" "web" {
  private_key_pem_wo         = ephemeral.certificate_unsealed.web.value
  private_key_pem_wo_version = certificate_sealed_key.web.sealed_version
  dns_names                  = ["example.com", "*.example.com"]
  validity                   = "720h"
  renew_before               = "168h"
}

output "cert_pem" {
  value = certificate_self_signed.web.cert_pem
}

output "renew_at" {
  value = certificate_self_signed.web.renew_at
}

# `terraform output -raw sealed_key | age -d -i KEY_FILE` gives it in PEM.
output "sealed_key" {
  value = certificate_sealed_key.web.sealed.private_key_pem
}
