case "a window may run past midnight and the end of the week" {
  resource = "window_weekly"
  step {
    config = { days = ["sat"], from = "23:30", until = "00:30", minutes = 60 }
    expect = { cron = "30 23 * * 6", range = "sat:23:30-sun:00:30" }
  }
  step {
    config = { days = ["mon"], from = "02:05", until = "02:05", minutes = 1440 }
    action = "replace"
    expect = { cron = "5 2 * * 1", range = "mon:02:05-tue:02:05" }
  }
}

case "mistakes are named" {
  resource = "window_weekly"
  step {
    config = { days = ["monday"] }
    error  = "Not a day"
  }
  step {
    config = { from = "24:00" }
    error  = "Not a time"
  }
  step {
    config = { from = "01:00", until = "01:30" }
    error  = "The window does not fit"
  }
}

case "a seed always picks the same window" {
  resource = "window_weekly"
  step {
    config = { days = ["sat", "sun"], from = "22:00", until = "04:00", minutes = 30, seed = "orders" }
    expect = { cron = "26 3 * * 1", range = "mon:03:26-mon:03:56" }
  }
}
