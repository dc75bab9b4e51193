# Each expected value is what Node.js gives.

case "an exception gives the author's files and lines" {
  function = "sample"
  step {
    arguments = ["port", "http"]
    error     = "main.ts, line 18, in port\n  faults.ts, line 12, in parsePort"
  }
}

case "text is normalised to each form" {
  function = "sample"
  step {
    arguments = ["forms", "ẛ̣ﬁ한"]
    expect = [
      "1e9b 323 fb01 d55c",
      "17f 323 307 fb01 1112 1161 11ab",
      "1e69 66 69 d55c",
      "73 323 307 66 69 1112 1161 11ab",
    ]
  }
  step {
    arguments = ["plain", "Zürich"]
    expect    = "Zurich"
  }
}

case "a pattern that is built at run time has Unicode properties" {
  function = "sample"
  step {
    arguments = ["remove", "a1é𐐀", "\\P{L}", "gu"]
    expect    = "aé𐐀"
  }
  step {
    arguments = ["remove", "aβ٣ж", "[^\\p{sc=Grek}\\p{Decimal_Number}]", "gu"]
    expect    = "β٣"
  }
  step {
    arguments = ["remove", "aÉé🎲", "[\\p{Alpha}--\\p{Lu}]|\\p{Emoji_Presentation}", "gv"]
    expect    = "É"
  }
  step {
    arguments = ["remove", "", "\\p{RGI_Emoji}", "v"]
    error     = "works only in a literal"
  }
  step {
    arguments = ["identity"]
    expect    = [true, true, "b"]
  }
}

case "text, CSV and JSON files are imported" {
  function = "sample"
  step {
    arguments = ["files"]
    expect    = ["Grüezi, \"$${name}\"\n", "gru,São Paulo", 16]
  }
}

case "a time zone is refused with a way out" {
  function = "sample"
  step {
    arguments = ["clock", "Asia/Tokyo"]
    error     = "For a time zone, import"
  }
  step {
    arguments = ["intl", "Asia/Tokyo"]
    error     = "For a time zone, import"
  }
}

case "a locale is obeyed or refused" {
  function = "sample"
  step {
    arguments = ["sorted", "b", "B", "a-1", "a_1", "A"]
    expect    = ["A", "a_1", "a-1", "b", "B"]
  }
  step {
    arguments = ["sorted", "é", "f"]
    error     = "Compare with < and >"
  }
  step {
    arguments = ["upper", "straße", "de"]
    expect    = "STRASSE"
  }
  step {
    arguments = ["upper", "i", "tr"]
    error     = "Replace its special letters"
  }
  step {
    arguments = ["amount", "de"]
    error     = "Use toFixed"
  }
}

case "strings of every width cross unchanged, and half a character does not" {
  function = "sample"
  step {
    arguments = ["records", "", "\ufeffa", "é語🎲"]
    expect = [
      { text = "", units = 0 },
      { text = "\ufeffa", units = 2 },
      { text = "é語🎲", units = 4 },
    ]
  }
  step {
    arguments = ["plain", ""]
    expect    = ""
  }
  step {
    arguments = ["halves", "🎲"]
    error     = "lone surrogate"
  }
}
