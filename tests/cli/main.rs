//! The command line, run as a user runs it. `tests/authoring` covers each language's build.

#[path = "../support/mod.rs"]
mod support;

mod audit;
mod bad_files;
mod cache;
mod call;
mod conventions;
mod default_folder;
mod diff;
mod docs;
mod fixtures;
mod inspect;
mod install;
mod lost_results;
mod manual;
mod own_build;
mod package;
mod pins;
mod plain;
mod projects;
mod prune;
mod publish;
mod requests;
mod routes;
mod run;
mod runtimes;
mod servers;
mod stand_in;
mod verify;
