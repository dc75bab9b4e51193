//! The command line. Where a provider holds a copy of it for want of a runtime, it serves as one.

mod cases;
mod child;
mod commands;
mod docs;
mod guests;
mod limits;
mod load;
mod output;
mod progress;
mod provider;
mod releases;
mod schema_json;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // A provisioner may run the command line with the cookie in its environment.
    if tfwasm_server::started_by_terraform() && std::env::args_os().len() == 1 {
        return tfwasm_runtime::serve();
    }
    commands::Cli::parse().run().unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}
