case "numbers count, however large" {
  function = "sort"
  step {
    arguments = [["1.10.0", "100000000000000000000.0.0", "v1.9.0+build-7", "2.0.0"]]
    expect    = ["v1.9.0+build-7", "1.10.0", "2.0.0", "100000000000000000000.0.0"]
  }
  step {
    arguments = [[]]
    expect    = []
  }
}

case "prereleases come before their release" {
  function = "sort"
  step {
    arguments = [["1.0.0", "1.0.0-rc.10", "1.0.0-rc.x", "1.0.0-rc.2", "1.0.0-rc", "1.0.0-pre-a"]]
    expect    = ["1.0.0-pre-a", "1.0.0-rc", "1.0.0-rc.2", "1.0.0-rc.10", "1.0.0-rc.x", "1.0.0"]
  }
}

case "what is no version is refused" {
  function = "sort"
  step {
    arguments = [["1.0.0", "latest"]]
    error     = "Element 1 is not a version"
  }
  step {
    arguments = [["1.02.0"]]
    error     = "Element 0 is not a version"
  }
  step {
    arguments = [[null]]
    error     = "Element 0 is not a version"
  }
}
