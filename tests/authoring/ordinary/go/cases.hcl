case "any zone loads at run time" {
  function = "in_zone"
  step {
    arguments = ["2025-07-01T12:00:00Z", "Asia/Kathmandu"]
    expect    = "2025-07-01 17:45 +05:45 +0545"
  }
  step {
    arguments = ["2025-07-01T12:00:00Z", "Australia/Lord_Howe"]
    expect    = "2025-07-01 22:30 +10:30 +1030"
  }
  step {
    arguments = ["2025-07-01T12:00:00Z", "US/Pacific"]
    expect    = "2025-07-01 05:00 -07:00 PDT"
  }
}

case "a zone has its past and future rules" {
  function = "in_zone"
  step {
    arguments = ["2011-12-30T10:00:00Z", "Pacific/Apia"]
    expect    = "2011-12-31 00:00 +14:00 +14"
  }
  step {
    arguments = ["2050-07-01T12:00:00Z", "America/New_York"]
    expect    = "2050-07-01 08:00 -04:00 EDT"
  }
}

case "a zone loads while the program starts" {
  function = "in_zone"
  step {
    arguments = ["2025-03-30T00:59:00Z", null]
    expect    = "2025-03-30 01:59 +01:00 CET"
  }
  step {
    arguments = ["2025-03-30T01:00:00Z", null]
    expect    = "2025-03-30 03:00 +02:00 CEST"
  }
}

case "an unknown zone is an error" {
  function = "in_zone"
  step {
    arguments = ["2025-07-01T12:00:00Z", "Mars/Olympus"]
    error     = "unknown time zone Mars/Olympus"
  }
}

# Each `draws` is what the guest gave with the collector off. A release of Go may change them all.
case "garbage is collected, and the draws stay the same" {
  function = "allocate"
  step {
    arguments = ["garbage"]
    expect    = { draws = "507899 UPZFLC [4 5 1 2 3]", small = true, rarely = false }
  }
}

case "much live data is seldom marked" {
  function = "allocate"
  step {
    arguments = ["live"]
    expect    = { draws = "507899 UPZFLC [4 5 1 2 3]", small = false, rarely = true }
  }
  step {
    arguments = ["both"]
    expect    = { draws = "507899 UPZFLC [4 5 1 2 3]", small = false, rarely = true }
  }
}
