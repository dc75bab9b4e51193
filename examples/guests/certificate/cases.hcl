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

case "a sealed key is the same kind of key" {
  resource = "certificate_sealed_key"
  step {
    config = { algorithm = "ED25519" }
    match  = { private_key_pem = "\nMC4CAQAwBQYDK2Vw" }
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

case "with a write-only key, a certificate is replaced once it is due, and for a new version" {
  resource = "certificate_self_signed"
  seed     = "a"
  step {
    config = {
      private_key_pem_wo         = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      private_key_pem_wo_version = 1
      dns_names                  = ["example.com"]
      validity                   = "720h"
    }
    expect = { private_key_pem = null, private_key_pem_wo = null }
    match  = { cert_pem = "^-----BEGIN CERTIFICATE-----\n", renew_at = "^2025-01-31T00:00:" }
  }
  step {
    after = "721h"
    config = {
      private_key_pem_wo         = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      private_key_pem_wo_version = 1
      dns_names                  = ["example.com"]
      validity                   = "720h"
    }
    action = "replace"
    match  = { renew_at = "^2025-03-02T01:00:" }
  }
  step {
    config = {
      private_key_pem_wo         = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      private_key_pem_wo_version = 2
      dns_names                  = ["example.com"]
      validity                   = "720h"
    }
    action = "replace"
  }
}

case "a write-only key with no version warns" {
  resource = "certificate_self_signed"
  step {
    config = {
      private_key_pem_wo = "-----BEGIN PRIVATE KEY-----\nMC4CAQAwBQYDK2VwBCIEIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\n-----END PRIVATE KEY-----\n"
      dns_names          = ["example.com"]
      validity           = "720h"
    }
    warning = "private_key_pem_wo has no version"
  }
}

case "a certificate needs exactly one key that can sign" {
  resource = "certificate_self_signed"
  step {
    config = { dns_names = ["a"], validity = "1h" }
    error  = "exactly one of"
  }
  step {
    config = { private_key_pem = "?", private_key_pem_wo = "?", dns_names = ["a"], validity = "1h" }
    error  = "exactly one of"
  }
  step {
    config = { private_key_pem_wo = "?", dns_names = ["a"], validity = "1h" }
    error  = "private_key_pem_wo must be"
  }
  step {
    config = {
      private_key_pem_wo = "-----BEGIN PRIVATE KEY-----\nMIIBVQIBADANBgkqhkiG9w0BAQEFAASCAT8wggE7AgEAAkEA1oW6ikopQVVEDxeo\nQi00Alu058241Ons6jjsknlG2UkwbtwQ3jspYOSDnawWlLP2fiW3mto9KBsWZBq2\noc05QQIDAQABAkEAl0W54yakrON5mMLv7ap+kGMm0IcrHUjPveLiP++xXCqKlTgF\nvUA1pE/nQjcvXD+IegEfRFEsntVDdDzZajvPIQIhAP5YUpYw8cxQYxuCLMsGFP2z\ngm/zTNUPm07c+2V3P1ZtAiEA1+sSOH7gm47Ag7F1bRttxDa0HN70mfCJyDTWc/4F\neaUCIEOcHM/50Ly7/axZTSjmw/uwlRLHPPxB+sna6iTNrxN9AiAseUvwfRnQkM/Q\nkG3qglrSrp3c0IO7bZNDvLZrf+gqzQIhANzv3m7TuoThi16cCTGomk5ceLCIdjee\nIJwgciWCRjgc\n-----END PRIVATE KEY-----\n"
      dns_names          = ["a"]
      validity           = "1h"
    }
    error = "needs at least 1024 bits"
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
