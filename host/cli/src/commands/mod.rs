//! The command line.

mod build;
mod install;
mod new;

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
    New(new::New),
    Build(build::Build),
    Install(install::Install),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::New(new) => new.run()?,
            Command::Build(build) => build.run()?,
            Command::Install(install) => install.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
