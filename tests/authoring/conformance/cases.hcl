case "numbers keep every digit" {
  function = "echo"
  step {
    arguments = [[0, -1, 0.1, -2.5, 9007199254740993, 18446744073709551615]]
    expect    = [0, -1, 0.1, -2.5, 9007199254740993, 18446744073709551615]
  }
  step {
    arguments = [123456789012345678901234567890123456789]
    expect    = 123456789012345678901234567890123456789
  }
  step {
    arguments = [3.14159265358979323846264338327950288]
    expect    = 3.14159265358979323846264338327950288
  }
}

case "text keeps every character" {
  function = "echo"
  step {
    arguments = [["", "größe 🎲", "a\u0000b", "\"\\\n", "1", "inf"]]
    expect    = ["", "größe 🎲", "a\u0000b", "\"\\\n", "1", "inf"]
  }
}

case "nested values keep their shape" {
  function = "echo"
  step {
    arguments = [{ "" = [], "__proto__" = {}, "ключ" = [[true, false], { a = [1, "b", null] }] }]
    expect    = { "" = [], "__proto__" = {}, "ключ" = [[true, false], { a = [1, "b", null] }] }
  }
}

case "variadic arguments arrive in order" {
  function = "join"
  step {
    arguments = ["-", "a", "b", "c"]
    expect    = "a-b-c"
  }
  step {
    arguments = ["-"]
    expect    = ""
  }
}

case "a draw from an empty range is an error" {
  function = "replay"
  step {
    arguments = ["0000000000000000000000000000000000000000000000000000000000000000", "", [], [0], []]
    error     = ""
  }
  step {
    arguments = ["0000000000000000000000000000000000000000000000000000000000000000", "", [], [], [[2, 1]]]
    error     = ""
  }
}

case "nested attributes, blocks and dynamic values arrive whole" {
  resource = "conformance_shapes"
  step {
    config = {
      amount   = 9007199254740993
      anything = { list = [1, "two"] }
      owner    = { name = "größe", tags = { team = "core" } }
      rule     = [{ port = 80 }, { port = 443 }]
    }
    action = "create"
    expect = {
      copy = {
        amount   = 9007199254740993
        anything = { list = [1, "two"] }
        owner    = { name = "größe", tags = { team = "core" } }
        rule     = [{ port = 80 }, { port = 443 }]
      }
    }
  }
  step {
    config = { amount = 0.1 }
    action = "update"
    expect = { copy = { amount = 0.1, anything = null, owner = null, rule = [] } }
  }
  step {
    config = { rule = [{ port = 80 }, { port = 0 }] }
    error  = "port 0 is reserved"
  }
}

case "validate refuses and warns" {
  resource = "conformance_word"
  step {
    config = { prefix = "root" }
    error  = "prefix is reserved"
  }
  step {
    config  = { prefix = "old" }
    warning = "prefix is dated"
  }
}

case "another spelling changes nothing" {
  resource = "conformance_word"
  step {
    config = { prefix = "db" }
    action = "create"
  }
  step {
    config = { prefix = "DB" }
    action = "no-op"
  }
  step {
    config = { prefix = "web" }
    action = "replace"
  }
}

case "an imported word that fits is kept" {
  resource = "conformance_word"
  step {
    import = "ßabcde"
    config = { prefix = "ß", length = 5 }
    action = "update"
    expect = { result = "ßabcde" }
  }
}

case "an imported word that does not fit is replaced" {
  resource = "conformance_word"
  step {
    import  = "abcdef"
    config  = { length = 5 }
    action  = "replace"
    warning = "it has another length"
  }
}

case "a bad import id is refused" {
  resource = "conformance_word"
  step {
    import = "?"
    config = {}
    error  = "not a word"
  }
}

case "the generator replays a shared vector" {
  function = "replay"
  step {
    arguments = [
      "ffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff",
      "größe 🎲",
      [1, 0, 40, 31],
      [1, 2, 3, 10, 255, 256, 257, 7776, 4294967296, 9007199254740993, 9223372036854775809, 18446744073709551615],
      [[5, 5], [-10, 10], [1, 6], [0, 9223372036854775807], [-9223372036854775808, 9223372036854775807]],
    ]
    expect = {
      bytes   = ["4f", "", "8b12c7871b951f64f52f2c4c1c2208eb9f7773d6fe007548be89d776859db59a2ad2caeabd2b1b3c", "944162fb8c938585f7d76477a39fe885c3d7ebdcd5fb021c4134e6fef0a618"]
      below   = [0, 1, 2, 9, 75, 230, 99, 7179, 2634641472, 8229606938496375, 7967161095552326650, 5428398691456731104]
      integer = [5, -8, 6, 9193247635580621220, -3796630027419441689]
      shuffle = [10, 1, 2, 5, 8, 0, 3, 4, 6, 9, 11, 7]
    }
  }
}

case "settings reach a create, and change nothing that is stored" {
  resource = "conformance_lease"
  step {
    config = { holders = { a = 1 } }
    expect = { labels = { a = "home/a/1" }, term = 1 }
  }
  step {
    settings = { realm = "away", token = "t" }
    config   = { holders = { a = 1 } }
    action   = "no-op"
  }
  step {
    config  = { holders = { a = 1, b = 2 } }
    unknown = [["holders", "b"]]
    known   = [["labels", "a"]]
    action  = "update"
    expect  = { labels = { a = "home/a/1", b = "away/b/2" }, term = 1 }
  }
}

case "the host checks a pattern and the bounds of elements" {
  resource = "conformance_lease"
  step {
    config = { holders = { a = 10 } }
    error  = "has an element that must be a whole number, at least 1 and at most 9"
  }
  step {
    settings = { realm = "Away" }
    config   = { holders = {} }
    error    = "must match the pattern"
  }
}

case "an expiry updates in place, with the prior results" {
  resource = "conformance_lease"
  step {
    config = { holders = {} }
    expect = { term = 1, until = "2030-01-01T00:00:00Z" }
  }
  step {
    after  = "1800d"
    config = { holders = {} }
    action = "no-op"
  }
  step {
    after  = "100d"
    config = { holders = {} }
    action = "update"
    known  = ["term", "until"]
    expect = { term = 2, until = "2031-01-01T00:00:00Z" }
  }
}

case "a costly result is not computed in a plan" {
  resource = "conformance_ticket"
  step {
    config = {}
    expect = { stamp = "applied" }
  }
}

case "a plan hook turns an update into a replace" {
  resource = "conformance_ticket"
  step {
    config = { holder = "a" }
  }
  step {
    config = { holder = "b" }
    action = "replace"
  }
}

case "a trigger renews in place, and a null entry is no trigger" {
  resource = "conformance_counter"
  step {
    config = {}
    expect = { generation = 1 }
  }
  step {
    config = { triggers = { leak = null } }
    expect = { generation = 1 }
  }
  step {
    config = { triggers = { leak = "a" } }
    action = "update"
    known  = ["generation"]
    expect = { generation = 2 }
  }
}

case "an unknown that a result does not follow leaves it known" {
  resource = "conformance_counter"
  step {
    config = {}
  }
  step {
    config  = { note = "a" }
    unknown = ["note"]
    action  = "update"
    known   = ["generation"]
    expect  = { generation = 1 }
  }
  step {
    config  = { note = "b", triggers = { leak = "a" } }
    unknown = ["note"]
    action  = "update"
    known   = ["generation"]
    expect  = { generation = 2 }
  }
}

case "a type that is only sealed has its own name" {
  resource = "conformance_key"
  step {
    config = {}
    action = "create"
    match  = { value = "^[0-9a-f]{32}$" }
  }
}

case "sealing keeps a live secret" {
  resource = "conformance_sealed_secret"
  step {
    moved_from = "conformance_secret"
    state      = { value = "live" }
    config     = {}
    action     = "update"
    unsealed   = { value = "live" }
  }
}

case "a data source has the settings" {
  data_source = "conformance_native"
  settings    = { token = "t" }
  step {
    config = { seed = "a" }
    expect = { has_token = true }
  }
}

case "in a view of a data source, each setting is null" {
  function = "has_token"
  settings = { token = "t" }
  step {
    arguments = ["a"]
    expect    = false
  }
}

case "an old state is upgraded" {
  resource = "conformance_word"
  step {
    state         = { length = 5, word = "olden" }
    state_version = 0
    config        = { length = 5 }
    action        = "no-op"
    match         = { result = "^olden$" }
  }
}
