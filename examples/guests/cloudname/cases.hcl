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

case "the organization starts each new name, and renames nothing" {
  resource = "cloudname_name"
  step {
    settings = { organization = "Acme Corp." }
    config   = { service = "aws_s3_bucket", label = "Billing", seed = "a" }
    expect   = { result = "acme-corp-billing-43erje" }
  }
  step {
    settings = { organization = "Initech" }
    config   = { service = "aws_s3_bucket", label = "Billing", seed = "a" }
    action   = "no-op"
  }
  step {
    config = { service = "azure_storage_account", label = "Billing", seed = "a" }
    action = "replace"
    expect = { result = "initechbilling43erje" }
  }
}

case "the organization is held to the service's rules" {
  resource = "cloudname_name"
  step {
    settings = { organization = "3M" }
    config   = { service = "gcp_project", label = "renders" }
    error    = "change label or the provider's organization"
  }
  step {
    settings = { organization = "???" }
    config   = { service = "gcp_project", label = "renders" }
    error    = "must match the pattern"
  }
}
