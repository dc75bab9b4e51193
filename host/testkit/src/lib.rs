//! Plays Terraform against a guest, in the provider's own sandbox.
