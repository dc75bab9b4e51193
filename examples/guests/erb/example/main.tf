terraform {
  required_providers {
    erb = { source = "terraform.local/tfwasm/erb" }
  }
}

locals {
  # Usually `file("upstream.conf.erb")`, from a cookbook that you already have.
  template = <<-EOT
    upstream <%= @name %> {
    <% @servers.sort_by { |server| server["ip"] }.each do |server| -%>
      server <%= server["ip"] %>:<%= @port %><%= " backup" if server["spare"] %>;
    <% end -%>
    }
  EOT
}

output "upstream" {
  value = provider::erb::render(local.template, {
    name    = "app"
    port    = 8080
    servers = [{ ip = "10.0.0.3", spare = true }, { ip = "10.0.0.2" }]
  })
}
