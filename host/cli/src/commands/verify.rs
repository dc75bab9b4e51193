//! `tfwasm verify`: makes a package again from its guests, and compares.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueHint};
use tfwasm_package::unpacked::{self, Unpacked};
use tfwasm_package::{Bundle, Runtimes, site};
use tfwasm_runtime::RELEASE;
use tfwasm_sandbox::{Compiled, Limits, Platform};
use tfwasm_value::{printable, quoted};

use crate::guests::Source;
use crate::limits::{self, LimitOptions};
use crate::load::Builtin;
use crate::{output, progress};

/// Prove that a package is this release's runtime and those guests, and nothing else; runs none of it
///
/// It makes the package again, and names each file that differs, is missing or does not belong. A zip
/// that was packed again fails. Of a site it checks the zips and not the indexes, which `init` checks.
///
/// It needs the tfwasm that made the package, with its runtimes, and any `--limit` that was given then.
/// It prints the limits that the guests have.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Verify {
    /// A zip, the folder of an installed provider, or a site or plugin folder for all that are in it
    #[arg(value_name = "PACKAGE", value_hint = ValueHint::AnyPath)]
    package: PathBuf,

    /// Its guests [default: the .wasm files beside a zip in a site, or else a built-in guest]
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath)]
    guests: Vec<PathBuf>,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Verify {
    pub fn run(self) -> Result<ExitCode> {
        let mut code = ExitCode::SUCCESS;
        for path in unpacked::find(&self.package)? {
            let (verdict, text) = match self.check(&path) {
                Ok(held) => ("ok", held),
                Err(error) => {
                    code = ExitCode::FAILURE;
                    ("FAILED", format!("{error:#}"))
                }
            };
            output::print(printable(
                &format!("{verdict} {}\n{text}", path.display()).replace('\n', "\n    "),
            ))?;
        }
        Ok(code)
    }

    /// Says what it holds.
    fn check(&self, path: &Path) -> Result<String> {
        let package = Unpacked::read(path)?;
        let (name, version) = package
            .identity()
            .context("it has no executable named terraform-provider-NAME_vVERSION")?;
        let (release, platform) = package.runtime().unwrap_or((RELEASE, Platform::native()));
        ensure!(
            release == RELEASE,
            "its executable differs: it claims to be of tfwasm {}, and this is {RELEASE}. Verify it with that release",
            quoted(release)
        );
        let claimed = package.guests()?;
        let mut sources = Vec::from_iter(self.guests.iter().cloned().map(Source::File));
        if sources.is_empty() && !path.is_dir() {
            let folder = std::path::absolute(path)?.with_file_name("");
            let beside = site::kept(&folder)
                .into_iter()
                .filter(|kept| kept.version == version && kept.path.parent() == Some(&folder));
            sources.extend(beside.map(|kept| Source::File(kept.path)));
        }
        let is_named = !sources.is_empty();
        let builtin = Builtin::named(name).unwrap_or(Builtin::Random);
        sources.extend((!is_named).then_some(Source::Builtin(builtin)));
        let load = |source: &Source| -> Result<Compiled> {
            let guest = self.limits.accepting().load(source)?;
            let (name, sha256) = (&guest.schema().name, &guest.survey.sha256);
            let Some(entry) = claimed.iter().find(|entry| entry.sha256 == *sha256) else {
                ensure!(
                    is_named,
                    "no .wasm file of its version lies beside it; name those that it should hold"
                );
                let listed =
                    Vec::from_iter(claimed.iter().map(|entry| entry.sha256.as_str())).join(", ");
                bail!(
                    "guests.json lists guests with the SHA-256 {listed}, and the one given has {sha256}"
                );
            };
            let other = limits::other(&entry.limits, guest.guest.limits());
            ensure!(
                other.is_empty(),
                "guests.json differs: it gives {name} other limits than it asks for. If you agree to them, add `--limit {}`",
                other.join(" --limit ")
            );
            Ok(guest)
        };
        let guests = sources.iter().map(load).collect::<Result<Vec<_>>>()?;
        let runtime = Runtimes::locate(RELEASE)?.get(platform)?;
        let bundle = progress::step(&format!("Making it again for {platform}"), || {
            Bundle::new(&guests, runtime)
        })?;
        let differences = package.differences(&bundle, name, &version)?;
        ensure!(differences.is_empty(), "{}", differences.join("\n"));

        let held = guests.iter().map(|guest| {
            let limits = limits::other(guest.guest.limits(), &Limits::default());
            let limits = if limits.is_empty() {
                "the default limits".to_owned()
            } else {
                limits.join(", ")
            };
            format!(
                "\nguest {}, SHA-256 {}, with {limits}",
                guest.schema().name,
                guest.survey.sha256
            )
        });
        Ok(format!(
            "runtime {RELEASE} for {platform}{}",
            String::from_iter(held)
        ))
    }
}
