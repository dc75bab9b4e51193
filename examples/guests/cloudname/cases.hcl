case "each service gets its own spelling" {
  resource = "cloudname_name"
  step {
    config = { service = "aws_s3_bucket", label = "Billing API (prod)", seed = "a" }
    expect = { result = "billing-api-prod-43erje" }
  }
  step {
    config = { service = "azure_storage_account", label = "Billing API (prod)", seed = "a" }
    action = "replace"
    expect = { result = "billingapiprod43erje" }
  }
}

case "a long label gives way to the suffix" {
  resource = "cloudname_name"
  step {
    config  = { service = "azure_key_vault", label = "customer billing records", seed = "a" }
    warning = "cut short"
    expect  = { result = "customer-billing-43erje" }
  }
}

case "a label that the service would refuse is an error" {
  resource = "cloudname_name"
  step {
    config = { service = "gcp_project", label = "3d renders" }
    error  = "must start with a letter"
  }
  step {
    config = { service = "aws_lb", label = "Internal" }
    error  = "may not start with internal-"
  }
  step {
    config = { service = "aws_lb", label = "???" }
    error  = "needs an ASCII letter or digit"
  }
}
