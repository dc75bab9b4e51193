# The expected keys and times are those of native CPython, with OpenSSL and the system's zones.

case "pbkdf2_hmac gives what OpenSSL gives" {
  function = "pbkdf2"
  step {
    arguments = ["sha1", "password", "salt", 4096, 20]
    expect    = "4b007901b765489abead49d926f721d065a429c1"
  }
  step {
    arguments = ["sha256", "größe", "", 1000, null]
    expect    = "fdb1a76118efbab56bd422d349d3a9ec76e04410ae5dfcf373b905a6cf766174"
  }
  step {
    arguments = ["SHA512", "", "salt", 2, 70]
    expect    = "cc5eacbb057f2a5982fce67bf70f79fccf4adf285f5cbae1a5a1c5df012a630a5cd035da88803f2a8b7ad7d3118025e9d848280b733c39c57a76d3fa895f244cf286c14d011f"
  }
  step {
    arguments = ["md5", "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx", "salt", 3, 5]
    expect    = "8b14561e32"
  }
  step {
    arguments = ["sha256", "a", "b", 0, null]
    error     = "at least 1"
  }
  step {
    arguments = ["nonesuch", "a", "b", 1, null]
    error     = "unsupported hash type"
  }
}

case "any zone can be chosen at run time" {
  function = "from_paris"
  step {
    arguments = ["2024-07-01 12:00", "Asia/Kathmandu"]
    expect    = "2024-07-01 15:45 +0545 +0545"
  }
  step {
    arguments = ["2024-03-10 07:59", "US/Eastern"]
    expect    = "2024-03-10 01:59 -0500 EST"
  }
  step {
    arguments = ["2024-03-10 08:00", "US/Eastern"]
    expect    = "2024-03-10 03:00 -0400 EDT"
  }
  step {
    arguments = ["1990-01-01 12:00", "America/Argentina/Buenos_Aires"]
    expect    = "1990-01-01 09:00 -0200 -02"
  }
  step {
    arguments = ["2050-01-01 12:00", "Australia/Lord_Howe"]
    expect    = "2050-01-01 22:00 +1100 +11"
  }
  step {
    arguments = ["2024-07-01 12:00", "Etc/GMT+5"]
    expect    = "2024-07-01 05:00 -0500 -05"
  }
  step {
    arguments = ["2024-07-01 12:00", "Europe/Atlantis"]
    error     = "No time zone found"
  }
  step {
    arguments = ["2024-07-01 12:00", "Europe"]
    error     = "No time zone found"
  }
}

case "the zones can be listed" {
  function = "zones"
  step {
    arguments = ["Brazil/"]
    expect    = ["Brazil/Acre", "Brazil/DeNoronha", "Brazil/East", "Brazil/West"]
  }
}

case "the lack of scrypt names the way out" {
  function = "scrypt"
  step {
    arguments = []
    expect    = "module 'hashlib' has no attribute 'scrypt'; use hashlib.pbkdf2_hmac instead"
  }
}

case "a module of the project can be imported by name" {
  function = "styled"
  step {
    arguments = ["camel", "blue green"]
    expect    = "BlueGreen"
  }
  step {
    arguments = ["kebab", "blue green"]
    error     = "No module named 'styles.kebab'"
  }
}

case "a package in the guest has its version" {
  function = "version"
  step {
    arguments = ["ordinary-styles"]
    expect    = "1.4.2"
  }
  step {
    arguments = ["nonesuch"]
    error     = "No package metadata was found for nonesuch"
  }
}
