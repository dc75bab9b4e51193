//! `tfwasm audit`: lists the secrets that states and plans hold in the clear.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow, ensure};
use clap::{Args, ValueHint};
use serde::Serialize;
use tfwasm_audit::{Finding, Kind, Report, When};
use tfwasm_value::printable;

use crate::output;

const LARGEST: u64 = 1 << 30;

/// List each secret that a state or a plan holds in the clear, and who can open the sealed ones; prints no value
///
/// Each finding comes with the way to mend it. An empty or encrypted file cannot be checked.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(
    after_help = "The exit code is 0 if all is clean, 1 for findings, and 2 if a file could not be checked.

Examples:
  terraform state pull | tfwasm audit -
  terraform show -json tfplan | tfwasm audit - --allow random_id.suffix"
)]
pub struct Audit {
    /// A state file, or the output of `show -json` for a state or a plan; - is standard input
    #[arg(value_name = "FILE", required = true, value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,

    /// Accept the findings at or within an address, such as module.legacy or aws_db_instance.a.password; may be repeated
    #[arg(long, value_name = "ADDRESS")]
    allow: Vec<String>,

    /// In a plan, accept what its apply takes out of the state
    #[arg(long)]
    allow_leaving: bool,

    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Checked {
    file: String,
    clean: bool,
    error: Option<String>,
    #[serde(flatten)]
    report: Option<Report>,
}

impl Audit {
    pub fn run(self) -> Result<ExitCode> {
        let all = Vec::from_iter(self.files.iter().map(|path| self.check(path)));
        if self.json {
            output::print(serde_json::to_string_pretty(&all)?)?;
        }
        for Checked {
            file,
            error,
            report,
            ..
        } in &all
        {
            if let Some(report) = report.as_ref().filter(|_| !self.json && error.is_none()) {
                output::print(printable(&describe(file, report)))?;
            }
            match (error, report.as_ref().and_then(|it| it.incomplete.as_ref())) {
                (Some(error), _) => output::error(error),
                (None, Some(why)) => {
                    output::warning(format_args!("there may be more, since {file} {why}"))
                }
                (None, None) => {}
            }
        }
        let findings = || {
            all.iter()
                .flat_map(|it| &it.report)
                .flat_map(|it| &it.findings)
        };
        for address in self
            .allow
            .iter()
            .filter(|address| !findings().any(|it| it.is_under(address)))
        {
            output::warning(format_args!("`--allow {address}` matches no finding"));
        }
        let code = |it: &Checked| u8::from(!it.clean) + u8::from(it.error.is_some());
        Ok(all.iter().map(code).max().unwrap_or(0).into())
    }

    fn check(&self, path: &Path) -> Checked {
        let file = if path == "-" {
            "standard input".to_owned()
        } else {
            path.display().to_string()
        };
        let audit = || {
            let bytes = read(path).with_context(|| format!("cannot read {file}"))?;
            let mut report =
                tfwasm_audit::audit(&bytes).map_err(|flaw| anyhow!("{file} {flaw}"))?;
            for finding in &mut report.findings {
                finding.allowed = self.allow_leaving && finding.when == When::Leaving
                    || self.allow.iter().any(|address| finding.is_under(address));
            }
            let clean = report.findings.iter().all(|it| it.allowed);
            match &report.incomplete {
                Some(why) if clean => Err(anyhow!("{file} shows no secret, but it {why}")),
                _ => Ok((clean, report)),
            }
        };
        match audit() {
            Ok((clean, report)) => Checked {
                file,
                clean,
                error: None,
                report: Some(report),
            },
            Err(error) => Checked {
                file,
                clean: false,
                error: Some(format!("{error:#}")),
                report: None,
            },
        }
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let (source, size): (Box<dyn Read>, _) = match path == "-" {
        true => (Box::new(io::stdin()), 0),
        false => (Box::new(File::open(path)?), path.metadata()?.len()),
    };
    let mut bytes = Vec::new();
    let is_small =
        size <= LARGEST && source.take(LARGEST + 1).read_to_end(&mut bytes)? as u64 <= LARGEST;
    ensure!(is_small, "it is larger than 1 GiB, which is the limit");
    Ok(bytes)
}

fn describe(file: &str, report: &Report) -> String {
    let (allowed, open): (Vec<_>, Vec<_>) = report.findings.iter().partition(|it| it.allowed);
    let mut text = String::new();
    for alike in open.chunk_by(|a, b| a.way_out == b.way_out) {
        text.extend(alike.iter().map(|it| format!("CLEAR {}\n", line(it))));
        text += &format!(
            "\n    {}\n\n",
            alike[0]
                .way_out
                .replace('\n', "\n    ")
                .replace("\n    \n", "\n\n")
        );
    }
    text.extend(allowed.iter().map(|it| format!("allowed {}\n", line(it))));
    let mut openers = BTreeMap::<_, Vec<_>>::new();
    for sealed in &report.sealed {
        let when = if sealed.when == When::Planned {
            " (after the apply)"
        } else {
            ""
        };
        for recipient in &sealed.recipients {
            openers
                .entry(recipient)
                .or_default()
                .push(format!("    {}{when}\n", sealed.address));
        }
    }
    for (recipient, addresses) in openers {
        // A post-quantum one has 2,000 characters.
        let cut = if recipient.len() > 62 {
            " (and so on)"
        } else {
            ""
        };
        text += &format!("{recipient:.62}{cut} can open\n{}\n", addresses.concat());
    }
    let verdict = if open.is_empty() {
        "is clean"
    } else {
        "is NOT clean"
    };
    format!(
        "{text}{file} {verdict}. In the clear: {}. Allowed: {}. Resources: {}.",
        open.len(),
        allowed.len(),
        report.resources
    )
}

fn line(finding: &Finding) -> String {
    let what = match finding.kind {
        Kind::Unsealed => "a moved secret that is not sealed yet",
        Kind::Secret => "a secret",
        Kind::PrivateKey => "a private key",
        Kind::Likely => "a likely secret",
        Kind::Sensitive => "a sensitive value",
    };
    let from = finding
        .copy_of
        .as_ref()
        .map_or(String::new(), |it| format!(", copied from {it}"));
    let when = match finding.when {
        When::Stored => "",
        When::Planned => ", which the apply will store",
        When::Leaving => ", which the apply takes out of the state",
    };
    format!("{}: {what}{from}{when}", finding.place())
}
