case "a pair stays until a keeper changes" {
  resource = "wireguard_key"
  seed     = "a"
  step {
    config = {}
    expect = { private_key = "UFOLMg1iR9oRty98CTxCsYaC+uYSkFRTZHKR4bWpdE8=", public_key = "WxgTTG/TSxBY/GSaNpHUqp1fgcnLY8UV4AEmOB/5v3M=" }
  }
  step {
    config = {}
    action = "no-op"
  }
  step {
    config = { keepers = { year = "2027" } }
    action = "replace"
  }
}

# The pair is Alice's, from section 6.1 of RFC 7748.
case "an imported key gets its public key" {
  resource = "wireguard_key"
  step {
    import = "dwdtCnMYpX08FsFyUbJmRd9ML4frwJkqsXf7pR25LCo="
    config = {}
    expect = { public_key = "hSDwCYkwp1R0i33ctD73Wg2/Og0mOBr066SpjqqbTmo=" }
  }
}

case "only a whole key can be imported" {
  resource = "wireguard_key"
  step {
    import = "c2hvcnQ="
    config = {}
    error  = "not a private key"
  }
}
