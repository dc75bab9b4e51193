terraform {
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

provider "random" {
  secret       = "3b1f0c9e5d7a48e2b6c4f8a09d2e7153"
  age_identity = "AGE-SECRET-KEY-1HTXJQY6KJSZL9D666ZF2TC4KY7SFNNHPP5U3268QFRUK88QP9QMSK3YUPA"
}

locals {
  one = ["age1jng78g8jzxjxa8x979f9swsd6ucs980a6cks9xavaysppl5krqdq5kk2r5"]
  two = concat(local.one, ["age19h7cnzdssnge8tz3lrtw4tfz5wcuahprldrl643jn54w4hflrggqlvwmr5"])
}

resource "random_password" "fresh" {
  length  = 24
  keepers = { generation = 1 }
  seal_to = local.two
}

resource "random_password" "seeded" {
  length  = 24
  seed    = "db"
  seal_to = local.one
}

import {
  to = random_password.imported
  id = "Sample-Value-of-0020"
}

resource "random_password" "imported" {
  length  = 20
  seal_to = local.one
}

resource "random_passphrase" "fresh" {
  words   = 5
  seal_to = local.one
}

resource "random_bytes" "fresh" {
  length  = 16
  seal_to = local.one
}

resource "random_password_hash" "fresh" {
  algorithm           = "scram-sha-256"
  password_wo         = "Sample-Value-01"
  password_wo_version = 1
  seal_to             = local.one
}

resource "random_password" "clear" {
  length = 24
}
