//! The command line.

mod audit;
mod build;
mod call;
mod completions;
mod diff;
mod docs;
mod inspect;
mod install;
mod new;
mod package;
mod prune;
mod publish;
mod run;
mod test;
mod verify;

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
    Test(test::Test),
    Call(call::Call),
    Diff(diff::Diff),
    Run(run::Run),
    Inspect(inspect::Inspect),
    Docs(docs::Docs),
    Install(install::Install),
    Prune(prune::Prune),
    Package(package::Package),
    Publish(publish::Publish),
    Verify(verify::Verify),
    Audit(audit::Audit),
    Completions(completions::Completions),
}

impl Cli {
    pub fn run(self) -> Result<ExitCode> {
        match self.command {
            Command::New(new) => new.run()?,
            Command::Build(build) => build.run()?,
            Command::Test(test) => return test.run(),
            Command::Call(call) => return call.run(),
            Command::Diff(diff) => return diff.run(),
            Command::Verify(verify) => return verify.run(),
            Command::Audit(audit) => return audit.run(),
            Command::Run(run) => return run.run(),
            Command::Prune(prune) => prune.run()?,
            Command::Inspect(inspect) => inspect.run()?,
            Command::Docs(docs) => docs.run()?,
            Command::Install(install) => install.run()?,
            Command::Package(package) => package.run()?,
            Command::Publish(publish) => publish.run()?,
            Command::Completions(completions) => completions.run()?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
