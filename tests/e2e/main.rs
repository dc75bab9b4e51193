//! The random guest, end to end, under real Terraform and OpenTofu.

#[path = "../support/mod.rs"]
mod support;

mod catalog;
mod leaks;
mod postgres;

mod allocation;
mod assignment;
mod audit;
mod damage;
mod database;
mod examples;
mod expiry;
mod generate_at;
mod guide;
mod hashes;
mod install;
mod lifecycle;
mod logs;
mod lookups;
mod migration;
mod pki;
mod policies;
mod releases;
mod rotation;
mod sealing;
mod second_day;
mod secret_check;
mod secrets;
mod seeds;
mod signals;
mod text;
mod unknowns;
mod updates;
