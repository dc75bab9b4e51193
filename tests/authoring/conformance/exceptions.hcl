case "an unexpected exception becomes a diagnostic with its message" {
  function = "crash"
  step {
    arguments = ["now"]
    error     = "boom"
  }
  step {
    arguments = ["later"]
    expect    = "later"
  }
}
