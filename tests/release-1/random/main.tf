terraform {
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

provider "random" {
  secret = "3b1f0c9e5d7a48e2b6c4f8a09d2e7153"
}

locals {
  seeds = { seeded = "release-1", drawn = null }
}

resource "random_assignment" "a" {
  for_each = local.seeds
  seed     = each.value
  keys     = [for n in range(12) : "k${n}"]
  buckets  = ["a", "b", "c"]
}

resource "random_bytes" "a" {
  for_each = local.seeds
  seed     = each.value
  length   = 16
}

resource "random_id" "a" {
  for_each    = local.seeds
  seed        = each.value
  byte_length = 8
  prefix      = "db-"
  keepers     = { image = "one", unset = null }
}

resource "random_integer" "a" {
  for_each = local.seeds
  seed     = each.value
  min      = -1000000
  max      = 1000000
}

resource "random_passphrase" "a" {
  for_each = local.seeds
  seed     = each.value
}

resource "random_password" "a" {
  for_each             = local.seeds
  seed                 = each.value
  length               = 20
  min_numeric          = 3
  first_character      = "letter"
  max_repeat           = 1
  forbidden_substrings = ["admin"]
  keepers              = { rotated = "2026-12" }
}

resource "random_pet" "a" {
  for_each = local.seeds
  seed     = each.value
  length   = 3
}

resource "random_pet" "ordinal" {
  for_each   = { seeded = 137 }
  seed       = "release-1"
  ordinal    = each.value
  max_length = 14
}

resource "random_shuffle" "a" {
  for_each = local.seeds
  seed     = each.value
  input    = range(10)
}

resource "random_string" "a" {
  for_each = local.seeds
  seed     = each.value
  length   = 20
}

resource "random_uuid" "a" {
  for_each = local.seeds
  seed     = each.value
}

resource "random_uuid4" "a" {
  for_each = local.seeds
  seed     = each.value
}

resource "random_uuid7" "a" {}

# Imported, with a configuration that matched.
resource "random_password" "imported" {
  length = 15
}

data "random_id" "a" {
  seed        = "release-1"
  byte_length = 8
}

data "random_integer" "a" {
  seed = "release-1"
  min  = 1
  max  = 1000000
}

data "random_pet" "a" {
  seed = "release-1"
}

data "random_shuffle" "a" {
  seed  = "release-1"
  input = range(10)
}

data "random_string" "a" {
  seed   = "release-1"
  length = 20
}

data "random_uuid" "a" {
  seed = "release-1"
}

output "functions" {
  value = {
    id      = provider::random::id("release-1", 8)
    integer = provider::random::integer("release-1", 1, 1000000)
    pet     = provider::random::pet("release-1")
    shuffle = provider::random::shuffle("release-1", range(10))
    string  = provider::random::string("release-1", 20)
    uuid    = provider::random::uuid("release-1")
  }
}
