//! What one call of a guest may use. The person who installs a guest sets these; the guest can only ask.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::quoted;
use tfwasm_value::schema::GuestSchema;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Limits {
    /// About one unit an instruction.
    pub fuel: u64,
    /// Bytes, over all memories.
    pub memory: u64,
    /// Elements, over all tables.
    pub table: u64,
    /// Bytes of native stack.
    pub stack: u64,
    /// One unit for each call of WASI, and for each 32 bytes or list element that it handles.
    pub host_work: u64,
    /// Bytes on stdout and stderr.
    pub output: u64,
    /// Bytes in a configuration or an answer.
    pub value: u64,
    /// Levels of nesting in a configuration or an answer.
    pub depth: u64,
    /// Seconds of processor time. With 0, it grows with `fuel`.
    pub time: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            fuel: 5_000_000_000,
            memory: 512 * MIB,
            table: 100_000,
            stack: 2 * MIB,
            host_work: 2_000_000,
            output: MIB,
            value: 64 * MIB,
            depth: 32,
            time: 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Limit {
    Fuel,
    Memory,
    Table,
    Stack,
    HostWork,
    Output,
    Value,
    Depth,
    Time,
}

struct Facts {
    name: &'static str,
    what: &'static str,
    in_bytes: bool,
    range: RangeInclusive<u64>,
}

impl Limit {
    const ALL: [Self; 9] = [
        Self::Fuel,
        Self::Memory,
        Self::Table,
        Self::Stack,
        Self::HostWork,
        Self::Output,
        Self::Value,
        Self::Depth,
        Self::Time,
    ];

    fn facts(self) -> Facts {
        let (name, what, in_bytes, range) = match self {
            Self::Fuel => ("fuel", "fuel", false, 1..=i64::MAX as u64),
            Self::Memory => ("memory", "memory", true, 64 * KIB..=4 * GIB),
            Self::Table => ("table", "table elements", false, 1..=10_000_000),
            Self::Stack => ("stack", "stack", true, 16 * KIB..=256 * MIB),
            Self::HostWork => ("host_work", "work in host calls", false, 0..=u64::MAX),
            Self::Output => ("output", "output", true, 0..=GIB),
            // An apply carries three values, in a message that Terraform keeps under 256 MiB.
            Self::Value => ("value", "the size of a value", true, KIB..=80 * MIB),
            // A deeper dynamic value would make a state that the JSON parser cannot read back.
            Self::Depth => ("depth", "the depth of a value", false, 2..=48),
            Self::Time => (
                "time",
                "seconds of processor time",
                false,
                0..=u32::MAX.into(),
            ),
        };
        Facts {
            name,
            what,
            in_bytes,
            range,
        }
    }

    fn show(self, amount: u64) -> String {
        let units = [(GIB, "GiB"), (MIB, "MiB"), (KIB, "KiB"), (1, "bytes")];
        let unit = units
            .into_iter()
            .find(|(size, _)| amount >= *size && amount.is_multiple_of(*size));
        match unit.filter(|_| self.facts().in_bytes) {
            Some((size, unit)) => format!("{} {unit}", amount / size),
            None => amount.to_string(),
        }
    }
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitsError {
    #[error("{0} is not NAME=AMOUNT, such as memory=1GiB or fuel=20000000000")]
    Syntax(String),
    #[error("there is no limit {0}; the limits are {names}", names = Limit::ALL.map(|limit| limit.facts().name).join(", "))]
    Unknown(String),
    #[error("the limit {name} must be from {min} to {max}")]
    Range {
        name: &'static str,
        min: String,
        max: String,
    },
}

impl Limits {
    fn field(&mut self, limit: Limit) -> &mut u64 {
        match limit {
            Limit::Fuel => &mut self.fuel,
            Limit::Memory => &mut self.memory,
            Limit::Table => &mut self.table,
            Limit::Stack => &mut self.stack,
            Limit::HostWork => &mut self.host_work,
            Limit::Output => &mut self.output,
            Limit::Value => &mut self.value,
            Limit::Depth => &mut self.depth,
            Limit::Time => &mut self.time,
        }
    }

    pub(crate) fn get(&self, limit: Limit) -> u64 {
        match (limit, self.time) {
            // 60 for the default fuel, of which an honest call needs a few.
            (Limit::Time, 0) => {
                (self.fuel / (Self::default().fuel / 60)).clamp(60, u32::MAX.into())
            }
            _ => *self.clone().field(limit),
        }
    }

    /// Applies a setting such as `memory=1GiB` or `fuel=20_000_000_000`.
    pub fn set(&mut self, setting: &str) -> Result<(), LimitsError> {
        let syntax = || LimitsError::Syntax(quoted(setting));
        let (name, amount) = setting.split_once('=').ok_or_else(syntax)?;
        let limit = Limit::ALL
            .into_iter()
            .find(|limit| limit.facts().name == name.trim());
        let limit = limit.ok_or_else(|| LimitsError::Unknown(quoted(name)))?;
        let amount = amount.replace(['_', ' '], "");
        let (digits, unit) = [("GiB", GIB), ("MiB", MIB), ("KiB", KIB), ("s", 1)]
            .into_iter()
            .filter(|(suffix, _)| (*suffix == "s") == (limit == Limit::Time))
            .find_map(|(suffix, unit)| Some((amount.strip_suffix(suffix)?, unit)))
            .unwrap_or((&amount, 1));
        let mut changed = self.clone();
        *changed.field(limit) = digits
            .parse::<u64>()
            .ok()
            .and_then(|n| n.checked_mul(unit))
            .ok_or_else(syntax)?;
        changed.check()?;
        *self = changed;
        Ok(())
    }

    /// The settings that would give a guest what it asks for beyond these limits.
    pub fn lacking(&self, guest: &GuestSchema) -> Result<Vec<String>, LimitsError> {
        let mut lacking = Vec::new();
        for (name, amount) in &guest.limits {
            let (setting, mut raised) = (format!("{name}={amount}"), self.clone());
            raised.set(&setting)?;
            if Limit::ALL
                .into_iter()
                .any(|limit| limit.facts().name == name && raised.get(limit) > self.get(limit))
            {
                lacking.push(setting);
            }
        }
        Ok(lacking)
    }

    pub(crate) fn check(&self) -> Result<(), LimitsError> {
        Limit::ALL.into_iter().try_for_each(|limit| {
            let Facts { name, range, .. } = limit.facts();
            if range.contains(&self.get(limit)) {
                return Ok(());
            }
            Err(LimitsError::Range {
                name,
                min: limit.show(*range.start()),
                max: limit.show(*range.end()),
            })
        })
    }

    pub(crate) fn exceeded(&self, limit: Limit) -> Fault {
        let Facts { name, what, .. } = limit.facts();
        Fault::Limit {
            what,
            setting: name,
            limit: limit.show(self.get(limit)),
        }
    }
}
