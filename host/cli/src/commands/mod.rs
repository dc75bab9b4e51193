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

/// Terraform and OpenTofu resources as sandboxed WebAssembly guests
///
/// A *guest* is a WebAssembly file with the code of resources; `random` and `pki` are built in. A
/// *project* is a folder with a `tfwasm.toml`. Outside one, `docs`, `package` and `publish` take the
/// random guest unless you name another.
///
/// Results go to stdout. Progress, notes and errors go to stderr, where `NO_COLOR` turns off colour.
/// The exit code is 0 for success, 1 for failure and 2 for wrong usage.
///
/// A *runtime* is the executable that serves guests on one platform. tfwasm takes runtimes from the
/// folder that `TFWASM_RUNTIMES` names, or else from `runtimes/` beside itself, and refuses one that is
/// damaged or of another version. With none for this machine, it uses a copy of itself. That provider
/// has another checksum, so keep it out of a shared lock file. Otherwise `install`, `package` and
/// `publish` write the same files for the same guests, limits and version.
///
/// Compiled code is cached in `$XDG_CACHE_HOME/tfwasm`, by default `~/.cache/tfwasm`, or on Windows in
/// `%LOCALAPPDATA%\tfwasm`. Past 1 GiB, what was used longest ago goes. You can delete the folder. Its
/// code is run as it is, so let nobody else write there.
#[derive(Parser)]
#[command(name = "tfwasm", version, arg_required_else_help = true)]
#[command(verbatim_doc_comment)]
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
