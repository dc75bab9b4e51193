case "values are found by section and key" {
  data_source = "ini_document"
  step {
    config = { content = "debug = true\r\n\r\n; a comment\r\n[ db ]\r\nurl=pg://h/?ssl=on\r\n" }
    expect = { sections = { "" = { debug = "true" }, db = { url = "pg://h/?ssl=on" } } }
  }
}

case "quotes keep spaces, and a section may be empty or come again" {
  data_source = "ini_document"
  step {
    config = { content = "[a]\nprompt = \" é> \"\n[b]\n[a]\nnone =" }
    expect = { sections = { a = { prompt = " é> ", none = "" }, b = {} } }
  }
}

case "a fault is refused with its line" {
  data_source = "ini_document"
  step {
    config = { content = "[db]\n\nport" }
    error  = "Line 3 is neither"
  }
  step {
    config = { content = "a = 1\na = 2" }
    error  = "Line 2 repeats a key"
  }
}
