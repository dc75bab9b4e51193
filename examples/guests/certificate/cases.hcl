# PKCS #8 names the algorithm near the start, so each kind of key opens in its own way.
case "each algorithm gives its kind of key, which never expires" {
  resource = "certificate_key"
  seed     = "a"
  step {
    config = { algorithm = "RSA" }
    match  = { private_key_pem = "^-----BEGIN PRIVATE KEY-----\nMIIE..IBADANBgkqhkiG9w0BAQEF" }
  }
  step {
    config = { algorithm = "ECDSA" }
    action = "replace"
    match  = { private_key_pem = "\nMIGHAgEAMBMGByqGSM49AgEGCCqGSM49AwEH" }
  }
  step {
    config = { algorithm = "ED25519" }
    action = "replace"
    match  = { private_key_pem = "\nMC4CAQAwBQYDK2Vw" }
  }
  step {
    after  = "3650d"
    config = { algorithm = "ED25519" }
    action = "no-op"
  }
}

case "a certificate is replaced once it is due, and no sooner" {
  resource = "certificate_self_signed"
  seed     = "a" # The clock starts on 2025-01-01.
  step {
    config = {
      private_key_pem = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      dns_names       = ["example.com", "*.example.com"]
      validity        = "720h"
      renew_before    = "168h"
    }
    match = { cert_pem = "^-----BEGIN CERTIFICATE-----\n", renew_at = "^2025-01-24T00:00:" }
  }
  step {
    after = "551h"
    config = {
      private_key_pem = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      dns_names       = ["example.com", "*.example.com"]
      validity        = "720h"
      renew_before    = "168h"
    }
    action = "no-op"
  }
  step {
    after = "2h"
    config = {
      private_key_pem = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      dns_names       = ["example.com", "*.example.com"]
      validity        = "720h"
      renew_before    = "168h"
    }
    action = "replace"
    match  = { renew_at = "^2025-02-16T01:00:" }
  }
}

case "bad input is refused by the name of its argument" {
  resource = "certificate_self_signed"
  step {
    config = { private_key_pem = "?", dns_names = ["a"], validity = "1h" }
    error  = "private_key_pem must be"
  }
  step {
    config = { private_key_pem = "?", dns_names = ["a"], validity = "30d" }
    error  = "validity must be a duration"
  }
  step {
    config = { private_key_pem = "?", dns_names = ["a"], validity = "1500ms" }
    error  = "validity must be a duration"
  }
  step {
    config = { private_key_pem = "?", dns_names = ["a"], validity = "1h", renew_before = "-1s" }
    error  = "renew_before must be a duration"
  }
  step {
    config = { private_key_pem = "?", dns_names = ["a"], validity = "1h", renew_before = "60m" }
    error  = "renew_before must be shorter than validity"
  }
  step {
    config = { private_key_pem = "?", dns_names = ["a", "bücher.example"], validity = "1h" }
    error  = "dns_names must be a host name"
  }
  step {
    config = { private_key_pem = "?", dns_names = ["192.0.2.1"], validity = "1h" }
    error  = "dns_names must be a host name"
  }
  step {
    config = { private_key_pem = "?", dns_names = [null], validity = "1h" }
    error  = "dns_names must be a host name"
  }
}
