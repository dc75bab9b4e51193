//! The command line.

mod install;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

/// Terraform and OpenTofu resources as sandboxed WebAssembly guests.
#[derive(Parser)]
#[command(name = "tfwasm", version, arg_required_else_help = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Install(install::Install),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::Install(install) => install.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
