case "an imported ULID tells its time, and keeps its value in lowercase" {
  resource = "ulid_id"
  step {
    import = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
    config = {}
    action = "no-op"
    expect = { result = "01ARZ3NDEKTSV4RRFFQ69G5FAV", unix_ms = 1469922850259 }
  }
  step {
    config = { lowercase = true }
    action = "update"
    expect = { result = "01arz3ndektsv4rrffq69g5fav" }
  }
  step {
    config = { lowercase = true, keepers = { version = "2" } }
    action = "replace"
  }
}

case "an id past 128 bits is refused" {
  resource = "ulid_id"
  step {
    import = "81ARZ3NDEKTSV4RRFFQ69G5FAV"
    config = {}
    error  = "not a ULID"
  }
}
