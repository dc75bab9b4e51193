case "days count from a weekday of each month" {
  data_source = "calendar_monthly"
  step {
    config = { from = "2027-01-01", weekday = "tuesday", week = 2, days_after = 4, length = 3 }
    expect = { dates = ["2027-01-16", "2027-02-13", "2027-03-13"] }
  }
}

case "the last weekday may be a leap day" {
  data_source = "calendar_monthly"
  step {
    config = { from = "2028-02-29", weekday = "tuesday", week = -1, length = 2 }
    expect = { dates = ["2028-02-29", "2028-03-28"] }
  }
}

case "an event may spill into the next month" {
  data_source = "calendar_monthly"
  step {
    config = { from = "2027-01-01", weekday = "thursday", week = -1, days_after = 2, length = 2 }
    expect = { dates = ["2027-01-02", "2027-01-30"] }
  }
}

case "a date that is called off does not count" {
  data_source = "calendar_monthly"
  step {
    config = { from = "2027-01-01", weekday = "friday", except = ["2027-01-01"], length = 2 }
    expect = { dates = ["2027-02-05", "2027-03-05"] }
  }
}

case "what is no date is refused" {
  data_source = "calendar_monthly"
  step {
    config = { from = "2027-02-29", weekday = "monday" }
    error  = "\"2027-02-29\" is not a date"
  }
  step {
    config = { from = "2027-01-01", weekday = "monday", except = [null] }
    error  = "null is not a date"
  }
}
