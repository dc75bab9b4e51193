//! The limits that a command gives its guests.

use anyhow::{Result, ensure};
use clap::Args;
use tfwasm_sandbox::{Compiled, Limits};
use tfwasm_value::schema::GuestSchema;

use crate::guests::Source;
use crate::output;

#[derive(Args, Clone)]
pub struct LimitOptions {
    /// Change a limit on each call: fuel, memory, table, stack, host_work, output, value, depth or time; may be repeated
    #[arg(long = "limit", value_name = "NAME=AMOUNT", value_parser = checked)]
    settings: Vec<String>,
}

fn checked(setting: &str) -> Result<String> {
    Limits::default().set(setting)?;
    Ok(setting.to_owned())
}

impl LimitOptions {
    /// For a command that only describes a guest as a provider would hold it.
    pub fn accepting(&self) -> GrantOptions {
        GrantOptions {
            limits: self.clone(),
            accept_limits: true,
        }
    }

    pub fn limits(&self) -> Result<Limits> {
        let mut limits = Limits::default();
        self.settings
            .iter()
            .try_for_each(|setting| limits.set(setting))?;
        Ok(limits)
    }
}

/// For a command that runs a guest's resources, and so must grant what it asks for.
#[derive(Args)]
pub struct GrantOptions {
    #[command(flatten)]
    limits: LimitOptions,

    /// Give each guest the limits that it asks for
    #[arg(long)]
    accept_limits: bool,
}

impl GrantOptions {
    pub fn load(&self, source: &Source) -> Result<Compiled> {
        let mut limits = self.limits.limits()?;
        let compiled = source.load(&limits)?;
        let (guest, lacking) = (&compiled.schema().name, limits.lacking(compiled.schema())?);
        if lacking.is_empty() {
            return Ok(compiled);
        }
        ensure!(
            self.accept_limits || source.is_own(),
            "the guest {guest} asks for higher limits than it has. To grant them, add \
             `--limit {}`, or --accept-limits",
            lacking.join(" --limit ")
        );
        // What the user has set stands.
        let name = |setting: &str| setting.split('=').next().map(|name| name.trim().to_owned());
        for setting in lacking.iter().filter(|lack| {
            self.limits
                .settings
                .iter()
                .all(|set| name(set) != name(lack))
        }) {
            output::note(format_args!(
                "Granting {guest} the limit {setting}, as it asks."
            ));
            limits.set(setting)?;
        }
        Ok(compiled.with_limits(&limits)?)
    }

    pub fn load_all(&self, sources: &[Source]) -> Result<Vec<Compiled>> {
        sources.iter().map(|source| self.load(source)).collect()
    }
}

/// The limits that a guest asks for, as `--limit` takes them.
pub fn requested(guest: &GuestSchema) -> Vec<String> {
    guest
        .limits
        .iter()
        .map(|(name, amount)| format!("{name}={amount}"))
        .collect()
}

/// Those that differ from the usual ones, as `--limit` takes them.
pub fn other(limits: &Limits, usual: &Limits) -> Vec<String> {
    let [set, usual] = [limits, usual].map(|it| serde_json::json!(it));
    let all = set.as_object().into_iter().flatten();
    let other = all.filter(|(name, amount)| usual[name] != **amount);
    other
        .map(|(name, amount)| format!("{name}={amount}"))
        .collect()
}
