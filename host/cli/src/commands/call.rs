//! `tfwasm call`: runs one function or type of a guest, with no Terraform.

use std::cell::RefCell;
use std::env::{self, VarError};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use tfwasm_lifecycle::{Diagnostic, Guest};
use tfwasm_testkit::{Usage, describe_usage};
use tfwasm_value::{Step, json, printable};

use crate::guests::{BuiltinOption, Fallback, Source};
use crate::limits::GrantOptions;
use crate::output;

const SECRET: &str = "TFWASM_SECRET";

thread_local! {
    static PRINTED: RefCell<Vec<String>> = RefCell::default();
}

/// Run one function, data source or resource, and print its result as JSON
///
/// It stores nothing, and prints sensitive and sealed values in the clear. What the guest printed, and
/// the fuel and memory that it used, go to stderr.
///
/// Values are HCL, so text needs quotes that survive the shell. Where names clash, prefix `resource.`,
/// `data.` or `ephemeral.`. No option takes the provider's `secret`, since others can read a command
/// line. A seeded secret also needs `--setting 'secret_check="DIGITS"'`.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(
    override_usage = "tfwasm call [OPTIONS] [GUEST.wasm | --builtin[=<NAME>]] NAME [VALUE]...",
    after_help = "The provider's `secret` comes from the environment variable TFWASM_SECRET.

Examples:
  tfwasm call slug '\"Hello, world\"' 20
  tfwasm call --builtin random_password '{ length = 16, seed = \"db\" }'
  tfwasm call demo.wasm data.demo_port from=8000 'seed=\"web\"'"
)]
pub struct Call {
    /// The guest [default: that of the project in this folder], a name in it, and values in HCL: a
    /// function's arguments, or a type's as an object or as NAME=VALUE
    #[arg(value_name = "NAME", required = true, allow_negative_numbers = true)]
    words: Vec<String>,

    #[command(flatten)]
    builtin: BuiltinOption,

    /// An argument of the provider block, in HCL; may be repeated
    #[arg(long = "setting", value_name = "NAME=VALUE")]
    provider_settings: Vec<String>,

    #[command(flatten)]
    limits: GrantOptions,
}

impl Call {
    pub fn run(self) -> Result<ExitCode> {
        let first = &self.words[0];
        let is_file = first.ends_with(".wasm") || first.contains(std::path::is_separator);
        ensure!(
            !(is_file && self.builtin.builtin.is_some()),
            "name a guest or add --builtin, but not both"
        );
        let (file, rest) = self.words.split_at(is_file.into());
        let (name, values) = rest.split_first().with_context(|| {
            format!("name a function or a type to call; `tfwasm inspect {first}` lists them")
        })?;
        let secret = match env::var(SECRET) {
            Err(VarError::NotUnicode(_)) => bail!("{SECRET} is not UTF-8 text"),
            // CI gives a secret that it lacks as an empty one.
            secret => secret.ok().filter(|secret| !secret.is_empty()),
        };

        let files = Vec::from_iter(file.iter().map(PathBuf::from));
        let source = Source::pick(&files, Fallback::Refuse.unless(&self.builtin))?.remove(0);
        let guest = self.limits.load(&source)?.guest;
        guest.set_sink(|output| PRINTED.with_borrow_mut(|lines| lines.extend(output.lines())));
        let call = tfwasm_testkit::Call {
            name,
            values,
            settings: &self.provider_settings,
            secret: secret.as_deref(),
        };
        let reply = call.make(guest.clone())?;

        // A plain guest's fault shows its last lines itself.
        let faults = String::from_iter(
            reply
                .diagnostics
                .iter()
                .map(|it| format!("{}\n", it.detail)),
        );
        for line in PRINTED
            .take()
            .iter()
            .filter(|line| !faults.contains(&format!("| {line}\n")))
        {
            output::note(format_args!("guest {} | {line}", guest.schema().name));
        }
        reply.diagnostics.iter().for_each(show);
        let speaks_of_secret =
            |it: &Diagnostic| it.is_error() && it.to_string().contains("`secret`");
        if reply.diagnostics.iter().any(speaks_of_secret) {
            output::hint(format_args!(
                "Here the provider's `secret` comes from {SECRET}."
            ));
        }
        let usage = guest.take_usage();
        if usage != Usage::default() {
            output::note(describe_usage(&usage, guest.limits()));
        }
        let Some(value) = reply.value else {
            return Ok(ExitCode::FAILURE);
        };
        let json = serde_json::to_string_pretty(&json::bare(&value)).ok();
        let json = json.context("the result holds an infinity, which JSON lacks")?;
        output::print(escaped(&json))?;
        Ok(ExitCode::SUCCESS)
    }
}

fn show(diagnostic: &Diagnostic) {
    let place = match diagnostic.path.0.first() {
        None => String::new(),
        Some(Step::Index(index)) => format!(" (in value {})", index + 1),
        Some(_) => format!(" (at {})", diagnostic.path),
    };
    let text = format!("{}{place}\n\n{}", diagnostic.summary, diagnostic.detail);
    match diagnostic.is_error() {
        true => output::error(text.trim_end()),
        false => output::warning(text.trim_end()),
    }
}

/// JSON lets through some characters that steer a terminal. Escaped, they are the same value.
fn escaped(json: &str) -> String {
    let parts = json
        .split_inclusive(|_| true)
        .map(|part| match part.encode_utf16().next() {
            Some(code) if printable(part) != part => format!("\\u{code:04x}"),
            _ => part.to_owned(),
        });
    parts.collect()
}
