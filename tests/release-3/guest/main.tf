terraform {
  required_providers {
    wireguard = { source = "terraform.local/tfwasm/wireguard" }
  }
}

provider "wireguard" {
  age_identity = "AGE-SECRET-KEY-1HTXJQY6KJSZL9D666ZF2TC4KY7SFNNHPP5U3268QFRUK88QP9QMSK3YUPA"
}

resource "wireguard_key" "fresh" {
  seal_to = ["age1jng78g8jzxjxa8x979f9swsd6ucs980a6cks9xavaysppl5krqdq5kk2r5"]
}

resource "wireguard_key" "clear" {}
