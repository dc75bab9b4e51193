case "an address is locally administered and unicast" {
  resource = "mac_address"
  step {
    config = { seed = "a" }
    expect = { result = "62:aa:8a:ae:bf:33" }
  }
}

case "a prefix starts the address, however it is spelt" {
  resource = "mac_address"
  step {
    config = { seed = "a", prefix = "0a:00:27" }
    expect = { result = "0a:00:27:ae:bf:33" }
  }
  step {
    config = { seed = "a", prefix = "0A-00-27" }
    action = "no-op"
  }
}

case "a prefix must leave room, and belong to no maker" {
  resource = "mac_address"
  step {
    config = { prefix = "02:00:00:00:00:01" }
    error  = "one to five octets"
  }
  step {
    config = { prefix = "00:50:56" }
    error  = "not locally administered"
  }
}

case "an imported address is kept if it has the prefix" {
  resource = "mac_address"
  step {
    import = "52-54-00-AB-CD-EF"
    config = { prefix = "52:54:00" }
    action = "update"
    expect = { result = "52:54:00:ab:cd:ef" }
  }
}

case "an imported address is replaced if it lacks the prefix" {
  resource = "mac_address"
  step {
    import  = "52:54:00:ab:cd:ef"
    config  = { prefix = "02" }
    action  = "replace"
    warning = "does not start with prefix"
  }
}
