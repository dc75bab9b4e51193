case "a request is compact, and its keys are in order" {
  data_source = "bare_request"
  step {
    config = { any = { list = [1.5, "größe"] } }
    expect = { text = "{\"call\":\"compute\",\"kind\":\"data_source\",\"type\":\"bare_request\",\"arguments\":{\"any\":{\"list\":[1.5,\"größe\"]}},\"prior\":null,\"settings\":{\"region\":\"eu\"},\"seed\":\"0000000000000000000000000000000000000000000000000000000000000000\",\"unix_ms\":null,\"expired\":false}\n" }
  }
}

case "a fresh seed has its time" {
  ephemeral = "bare_request"
  step {
    config = {}
    match  = { text = "\"kind\":\"ephemeral_resource\".*\"seed\":\"[0-9a-f]{64}\",\"unix_ms\":1735689600000," }
  }
}

case "numbers keep every digit, and text stays text" {
  function = "echo"
  step {
    arguments = [[123456789012345678901234567890.000001, "a\"b\\\n,[{", null, {}]]
    expect    = [123456789012345678901234567890.000001, "a\"b\\\n,[{", null, {}]
  }
  step {
    arguments = [null]
    expect    = null
  }
}

# A release of Go may change how it makes `random` of the stream.
case "it sees its seed, and nothing of the machine" {
  function = "ambient"
  step {
    arguments = ["a"]
    expect    = { arguments = ["guest"], environment = 0, has_files = false, now = 0, random = "A5SRC4XWQXIX3P4MJO3WJJPUHJ", slept = "1h0m0s" }
  }
}

case "Go collects its garbage" {
  function = "garbage"
  step {
    arguments = []
    expect    = true
  }
}

case "validate, normalize and unknowns" {
  resource = "bare_token"
  step {
    config = { note = "forbidden" }
    error  = "Bad note"
  }
  step {
    config  = { note = "odd", owner = "Ops" }
    warning = "Odd note"
    action  = "create"
  }
  step {
    config = { note = "odd", owner = "OPS" }
    action = "no-op"
  }
  step {
    config  = { owner = "Ops", size = 9 }
    unknown = ["size"]
    action  = "replace"
    match   = { result = "^[0-9a-f]{9}$" }
  }
}

case "import and adopt" {
  resource = "bare_token"
  step {
    import = "0123456789"
    config = { size = 10 }
    action = "update"
    expect = { result = "0123456789" }
  }
  step {
    import  = "0123456789"
    config  = { size = 11 }
    action  = "replace"
    warning = "it has another size"
  }
}

case "upgrade and move" {
  resource = "bare_token"
  step {
    state         = { old = "abcdefgh" }
    state_version = 0
    config        = {}
    action        = "no-op"
    expect        = { result = "abcdefgh" }
  }
  step {
    moved_from = "bare_pool"
    state      = { names = ["a"], ids = { a = "12345678" } }
    config     = {}
    expect     = { result = "12345678" }
  }
  step {
    moved_from = "bare_lease"
    state      = {}
    config     = {}
    error      = "Cannot move"
  }
}

case "keyed results, blocks and write-only arguments" {
  resource = "bare_pool"
  step {
    config = { names = ["a"], rule = [{}], pin = "1234" }
    expect = { pin = null }
    match  = { ids = "^\\{ a = \"[0-9a-f]{8}\" \\}$", rule = "id = \"[0-9a-f]{4}\"" }
  }
  step {
    config  = { names = ["a", "b"], rule = [{}], extra = 1 }
    action  = "update"
    match   = { ids = "b = " }
  }
}

case "expiry" {
  resource = "bare_lease"
  step {
    config = {}
    expect = { renewed = false, until = "2025-01-01T01:00:00Z" }
  }
  step {
    config = {}
    after  = "2h"
    action = "update"
    expect = { renewed = true }
  }
}
