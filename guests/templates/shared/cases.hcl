case "a change replaces the result, and nothing else does" {
  resource = "__NAME___example"
  step {
    config = { seed = "a" }
    action = "create"
    expect = { length = 8 }
  }
  step {
    config = { seed = "a", length = 8 }
    action = "no-op"
  }
  step {
    config = { seed = "a", keepers = { version = "2" } }
    action = "replace"
  }
}

case "the length has bounds" {
  resource = "__NAME___example"
  step {
    config = { length = 0 }
    error  = "at least 1"
  }
}
