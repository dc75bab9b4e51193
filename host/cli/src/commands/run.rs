//! `tfwasm run`: serves a guest to one Terraform or OpenTofu command.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Command, ExitCode};
use std::sync::Arc;

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use log::LevelFilter;
use serde_json::{Map, Value as Json};
use tfwasm_author::Project;
use tfwasm_lifecycle::Provider;
use tfwasm_package::Address;
use tfwasm_sandbox::Output;

use crate::guests::{Source, current_project};
use crate::limits::GrantOptions;
use crate::provider::AddressOptions;
use crate::{child, output, progress};

const VARIABLE: &str = "TF_REATTACH_PROVIDERS";

/// Build the project in this folder if need be, and run Terraform or OpenTofu against its guest
///
/// The command finds the guest through `TF_REATTACH_PROVIDERS`, so the guest needs no `init`, and no
/// lock file changes. If the configuration has other providers, run their `init` this way too.
///
/// The command gets your environment and Ctrl-C, and its exit code is passed on. When the guest fails,
/// you see what it printed and where it was. With `TF_LOG=debug`, you see all that it prints.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Run {
    /// Serve this guest, and build nothing
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    guest: Option<PathBuf>,

    #[command(flatten)]
    address: AddressOptions,

    #[command(flatten)]
    limits: GrantOptions,

    /// The command, such as: terraform -chdir=example apply
    #[arg(last = true, required = true, value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

impl Run {
    pub fn run(self) -> Result<ExitCode> {
        let source = match self.guest {
            Some(path) => Source::File(path),
            None => Source::Project(built_project()?),
        };
        let guest = self.limits.load(&source)?.guest;
        guest.set_sink(show);
        let provider = Provider::new(vec![guest.clone()])?;
        let local = provider
            .schemas()
            .map(|schema| Address::local(&schema.name))
            .collect();
        // A Ctrl-C stops the providers of one command, and a script may go on to the next.
        let load = move || Ok(Provider::new(vec![Arc::new(guest.twin())])?);
        let attached = tfwasm_server::attach(load)?;

        let mut providers: Map<String, Json> = match env::var(VARIABLE) {
            Ok(text) if !text.is_empty() => serde_json::from_str(&text)
                .with_context(|| format!("{VARIABLE} is not a JSON object"))?,
            _ => Map::new(),
        };
        for address in self.address.addresses().unwrap_or(local) {
            providers.insert(address.to_string(), attached.entry.clone());
        }
        let mut command = Command::new(&self.command[0]);
        command
            .args(&self.command[1..])
            .env(VARIABLE, Json::Object(providers).to_string());
        child::run(&mut command)
            .with_context(|| format!("cannot run {}", self.command[0].display()))
    }
}

fn built_project() -> Result<Project> {
    let project = current_project()?.context(
        "this folder has no tfwasm.toml; run this in a project, which `tfwasm new` makes, or add --guest FILE",
    )?;
    if project.is_stale() {
        progress::steps(|show| project.build(show))?;
    }
    Ok(project)
}

/// Shows what a guest printed before it failed, and where it was. With `TF_LOG=debug`, all that it prints.
fn show(printed: &Output<'_>) {
    if printed.has_backtrace() || tfwasm_server::logging::level() >= LevelFilter::Debug {
        for line in printed.lines() {
            output::note(format_args!("guest {} | {line}", printed.guest));
        }
    }
}
