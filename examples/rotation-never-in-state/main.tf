# A password that rotates on a schedule, and is in neither the state nor a plan file.
# Make the secret once, keep it in your secret store, and pass it to every run:
#
#   export TF_VAR_root_secret=$(openssl rand -hex 32)

terraform {
  required_version = ">= 1.11"
  required_providers {
    random = { source = "terraform.local/tfwasm/random" }
  }
}

variable "root_secret" {
  type      = string
  sensitive = true
  ephemeral = true # Otherwise Terraform saves it in plan files.
}

variable "every" {
  description = "Try 10s."
  type        = string
  default     = "90d"
}

provider "random" {
  secret = var.root_secret
}

resource "random_rotation" "admin" {
  every = var.every
}

ephemeral "random_password" "admin" {
  seed   = "admin/${random_rotation.admin.generation}"
  length = 32
}

# A database, such as aws_db_instance, takes the same two arguments.
resource "random_password_hash" "admin" {
  algorithm           = "scram-sha-256"
  password_wo         = ephemeral.random_password.admin.result
  password_wo_version = random_rotation.admin.generation
}

output "generation" {
  value = random_rotation.admin.generation
}
