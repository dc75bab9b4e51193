//! One executable: a provider when Terraform starts it, and otherwise the command line.

mod address;
mod bundle;
mod commands;
mod docs;
mod files;
mod guests;
mod output;
mod progress;
mod schema_json;

use std::process::ExitCode;
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use tfwasm_lifecycle::{Guest, Provider};

fn main() -> ExitCode {
    // A provisioner may run the command line with the cookie in its environment.
    let serving = tfwasm_server::started_by_terraform() && std::env::args_os().len() == 1;
    let outcome = if serving {
        serve()
    } else {
        commands::Cli::parse().run()
    };
    outcome.unwrap_or_else(|error| {
        output::error(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}

fn serve() -> Result<ExitCode> {
    tfwasm_server::logging::init();
    let installed = tfwasm_sandbox::folder::Installed::beside_executable()?;
    tfwasm_server::serve(|| {
        let guests = installed.guests()?.into_iter();
        Ok(Provider::new(
            guests
                .map(|guest| Arc::new(guest) as Arc<dyn Guest>)
                .collect(),
        )?)
    })?;
    Ok(ExitCode::SUCCESS)
}
