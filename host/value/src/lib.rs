//! Terraform's types, values and schemas, with their MessagePack and JSON forms.
