//! The random guest, end to end, under real Terraform and OpenTofu.

#[path = "../support/mod.rs"]
mod support;
