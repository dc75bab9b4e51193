case "the last free subnet is found, and kept once it is taken" {
  resource = "subnet_free"
  step {
    config = { range = "10.0.0.0/22", prefix_length = 24, taken = ["10.0.0.0/23", "10.0.3.7/32"] }
    expect = { cidr = "10.0.2.0/24" }
  }
  step {
    config = { range = "10.0.0.0/22", prefix_length = 24, taken = ["10.0.0.0/22"] }
    action = "update"
    expect = { cidr = "10.0.2.0/24" }
  }
}

case "ranges elsewhere and of the other family are no obstacle" {
  resource = "subnet_free"
  step {
    config = { range = "fd00::/63", prefix_length = 64, taken = ["fd00::/64", "fc00::/8", "fe00::/8", "0.0.0.0/0"] }
    expect = { cidr = "fd00:0:0:1::/64" }
  }
}

case "mistakes are named" {
  resource = "subnet_free"
  step {
    config = { range = "10.0.0.0/16", prefix_length = 24, taken = ["10.0.0.0/8"] }
    error  = "No subnet of that size is free"
  }
  step {
    config = { range = "10.0.0.1/16", prefix_length = 24 }
    error  = "Not a CIDR range"
  }
  step {
    config = { range = "10.0.0.0/16", prefix_length = 8 }
    error  = "from 16 to 32"
  }
}

case "a seed always picks the same subnet" {
  resource = "subnet_free"
  step {
    config = { range = "10.0.0.0/16", prefix_length = 24, taken = ["10.0.0.0/20", "10.0.128.0/17"], seed = "app" }
    expect = { cidr = "10.0.120.0/24" }
  }
}
