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

case "a pool keeps its subnets as others come and go" {
  resource = "subnet_pool"
  step {
    config = { range = "10.0.0.0/22", subnets = { a = 26, b = 24, c = 24 } }
    known  = ["cidrs"]
    expect = { cidrs = { a = "10.0.2.0/26", b = "10.0.0.0/24", c = "10.0.1.0/24" } }
  }
  step {
    config = { range = "10.0.0.0/22", subnets = { a = 26, c = 24 } }
    action = "update"
    expect = { cidrs = { a = "10.0.2.0/26", c = "10.0.1.0/24" } }
  }
  step {
    config  = { range = "10.0.0.0/22", subnets = { a = 26, c = 24, d = 25 } }
    unknown = [["subnets", "d"]]
    known   = [["cidrs", "a"], ["cidrs", "c"]]
    action  = "update"
    expect  = { cidrs = { a = "10.0.2.0/26", c = "10.0.1.0/24", d = "10.0.0.0/25" } }
  }
}

case "a subnet is resized where it is, and moves only for lack of room" {
  resource = "subnet_pool"
  step {
    config = { range = "10.0.0.0/21", subnets = { a = 24, b = 24, c = 24, d = 24 } }
  }
  step {
    config = { range = "10.0.0.0/21", subnets = { a = 23, b = 25, d = 23 } }
    expect = { cidrs = { a = "10.0.4.0/23", b = "10.0.1.0/25", d = "10.0.2.0/23" } }
  }
}

case "a full pool refuses, and a new range moves only what is outside it" {
  resource = "subnet_pool"
  step {
    config = { range = "10.0.1.0/24", subnets = { a = 25, b = 25 } }
  }
  step {
    config = { range = "10.0.1.0/24", subnets = { a = 25, b = 25, c = 25 } }
    error  = "No subnet of that size is free"
  }
  step {
    config = { range = "10.0.0.0/23", subnets = { a = 25, b = 25, c = 25 } }
    action = "update"
    expect = { cidrs = { a = "10.0.1.0/25", b = "10.0.1.128/25", c = "10.0.0.0/25" } }
  }
  step {
    config = { range = "10.0.0.0/24", subnets = { a = 25, c = 25 } }
    expect = { cidrs = { a = "10.0.0.128/25", c = "10.0.0.0/25" } }
  }
  step {
    config = { range = "::/0", subnets = { a = 64, c = 128 } }
    expect = { cidrs = { a = "::/64", c = "0:0:0:1::/128" } }
  }
}

case "mistakes in a pool are named" {
  resource = "subnet_pool"
  step {
    config = { range = "10.0.0.0/16", subnets = { a = 33 } }
    error  = "from 16 to 32"
  }
  step {
    config = { range = "10.0.0.0/16", subnets = { a = null } }
    error  = "The subnet has no size"
  }
  step {
    config = { range = "10.0.0.0/16", subnets = { a = 24.5 } }
    error  = "whole number"
  }
}
