case "uuid and rand follow the seed" {
  resource = "ordinary_draws"
  step {
    config = { seed = "a" }
    match  = { uuid = "^[0-9a-f-]{14}4[0-9a-f-]{21}$" }
  }
}
