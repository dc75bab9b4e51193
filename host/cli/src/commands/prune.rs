//! `tfwasm prune`: lists the versions that `install` wrote, and removes old ones.

use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};
use tfwasm_package::{Address, cli_config, install, remove_leftovers};

use crate::output;

/// List the installed versions of each provider, and with --remove delete the old ones
///
/// Pre-releases above the kept versions stay too, and other providers are never touched. A project
/// that is locked to a removed version needs `terraform init -upgrade`.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Prune {
    /// Only the provider with this name or address [default: all that tfwasm installed]
    #[arg(value_name = "NAME")]
    provider: Option<String>,

    /// The folder that `install` was given [default: where `install` writes]
    #[arg(long, value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// How many of the newest versions to keep
    #[arg(long, value_name = "N", default_value = "1")]
    keep: NonZero<usize>,

    /// Delete the old versions, and not just list them
    #[arg(long)]
    remove: bool,
}

impl Prune {
    pub fn run(self) -> Result<()> {
        let mut roots = match &self.dir {
            Some(dir) => vec![dir.clone()],
            None => cli_config::plugin_dirs()?.into(),
        };
        roots.dedup();
        let is_named = |address: &Address| {
            self.provider
                .as_ref()
                .is_none_or(|name| *name == address.name || *name == address.to_string())
        };
        let (mut found, mut old) = (0, 0);
        for root in &roots {
            if self.remove {
                remove_leftovers(root, 1);
            }
            for address in install::addresses(root).into_iter().filter(is_named) {
                let versions = install::own_versions(root, &address)?;
                // `init` takes no pre-release unasked, so one must not push out the version in use.
                let releases = versions
                    .iter()
                    .rev()
                    .filter(|(version, _)| version.pre.is_empty());
                let oldest_kept = releases
                    .take(self.keep.get())
                    .last()
                    .map(|(version, _)| version);
                for (version, place) in &versions {
                    let is_old = oldest_kept.is_some_and(|kept| version < kept);
                    let fate = match (is_old, self.remove) {
                        (false, _) => "kept",
                        (true, false) => "old",
                        (true, true) => install::remove(root, place).map(|()| "removed")?,
                    };
                    output::print(format_args!("{address} {version} {fate}"))?;
                    (found, old) = (found + 1, old + usize::from(is_old));
                }
            }
        }
        let locked =
            "A project that is locked to an old version then needs `terraform init -upgrade`.";
        output::note(match (found, old, self.remove) {
            (0, ..) => format!(
                "tfwasm has installed no such provider in {}.",
                roots[0].display()
            ),
            (_, 0, _) => "There is nothing old.".to_owned(),
            (.., false) => format!("Nothing was removed; add --remove for that. {locked}"),
            (.., true) => locked.replace("an old version then", "a removed version"),
        });
        Ok(())
    }
}
