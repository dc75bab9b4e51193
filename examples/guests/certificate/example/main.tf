terraform {
  required_providers {
    certificate = { source = "terraform.local/tfwasm/certificate" }
  }
}

resource "certificate_key" "web" {
  algorithm = "RSA"
}

# An apply in the last week of its 30 days replaces the certificate. The key stays.
resource "certificate_self_signed" "web" {
  private_key_pem = certificate_key.web.private_key_pem
  dns_names       = ["example.com", "*.example.com"]
  validity        = "720h"
  renew_before    = "168h"
}

output "cert_pem" {
  value = certificate_self_signed.web.cert_pem
}

output "renew_at" {
  value = certificate_self_signed.web.renew_at
}

output "private_key_pem" {
  value     = certificate_key.web.private_key_pem
  sensitive = true
}
