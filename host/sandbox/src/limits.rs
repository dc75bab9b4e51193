//! What one call of a guest may use. The person who installs a guest sets these; the guest can only ask.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::quoted;
use tfwasm_value::schema::GuestSchema;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;

/// Makes `Limits`, with a field for each row, and `Limit`, which names a row.
macro_rules! limits {
    ($($(#[$doc:meta])* $variant:ident {
        $field:ident: $default:expr, range: $range:expr, in_bytes: $in_bytes:literal, what: $what:literal
    })*) => {
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        #[non_exhaustive]
        pub struct Limits {
            $($(#[$doc])* pub $field: u64,)*
        }

        impl Default for Limits {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl Limits {
            fn field(&mut self, limit: Limit) -> &mut u64 {
                match limit {
                    $(Limit::$variant => &mut self.$field,)*
                }
            }
        }

        #[derive(Clone, Copy, Debug, PartialEq)]
        pub(crate) enum Limit {
            $($variant,)*
        }

        impl Limit {
            fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant,)*].into_iter()
            }

            fn facts(self) -> Facts {
                match self {
                    $(Self::$variant => Facts {
                        name: stringify!($field),
                        what: $what,
                        in_bytes: $in_bytes,
                        range: $range,
                    },)*
                }
            }
        }
    };
}

limits! {
    /// About one unit an instruction.
    Fuel { fuel: 5_000_000_000, range: 1..=i64::MAX as u64, in_bytes: false, what: "fuel" }
    /// Bytes, over all memories.
    Memory { memory: 512 * MIB, range: 64 * KIB..=4 * GIB, in_bytes: true, what: "memory" }
    /// Elements, over all tables.
    Table { table: 100_000, range: 1..=10_000_000, in_bytes: false, what: "table elements" }
    /// Bytes of native stack.
    Stack { stack: 2 * MIB, range: 16 * KIB..=256 * MIB, in_bytes: true, what: "stack" }
    /// One unit for each call of WASI, and for each 32 bytes or list element that it handles.
    HostWork { host_work: 2_000_000, range: 0..=u64::MAX, in_bytes: false, what: "work in host calls" }
    /// Bytes on stdout and stderr.
    Output { output: MIB, range: 0..=GIB, in_bytes: true, what: "output" }
    /// Bytes in a configuration or an answer.
    // An apply carries three values, in a message that Terraform keeps under 256 MiB.
    Value { value: 64 * MIB, range: KIB..=80 * MIB, in_bytes: true, what: "the size of a value" }
    /// Levels of nesting in a configuration or an answer.
    // A deeper dynamic value would make a state that the JSON parser cannot read back.
    Depth { depth: 32, range: 2..=48, in_bytes: false, what: "the depth of a value" }
    /// Seconds of processor time. With 0, it grows with `fuel`.
    Time { time: 0, range: 0..=u32::MAX.into(), in_bytes: false, what: "seconds of processor time" }
}

struct Facts {
    name: &'static str,
    /// For the message of a call that went past it.
    what: &'static str,
    in_bytes: bool,
    range: RangeInclusive<u64>,
}

impl Limit {
    fn named(name: &str) -> Option<Self> {
        Self::all().find(|limit| limit.facts().name == name)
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
    #[error("there is no limit {0}; the limits are {names}", names = Vec::from_iter(Limit::all().map(|limit| limit.facts().name)).join(", "))]
    Unknown(String),
    #[error("the limit {name} must be from {min} to {max}")]
    Range {
        name: &'static str,
        min: String,
        max: String,
    },
}

impl Limits {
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
        let limit = Limit::named(name.trim()).ok_or_else(|| LimitsError::Unknown(quoted(name)))?;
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

    /// Applies each setting of a list such as `fuel=20_000_000_000,memory=1GiB` that is higher than the limit is.
    pub(crate) fn raise(&mut self, settings: &str) -> Result<(), LimitsError> {
        for setting in settings.split(',').filter(|it| !it.trim().is_empty()) {
            let mut changed = self.clone();
            changed.set(setting)?;
            if Limit::all().all(|limit| changed.get(limit) >= self.get(limit)) {
                *self = changed;
            }
        }
        Ok(())
    }

    /// The settings that would give a guest what it asks for beyond these limits.
    pub fn lacking(&self, guest: &GuestSchema) -> Result<Vec<String>, LimitsError> {
        let mut lacking = Vec::new();
        for (name, amount) in &guest.limits {
            let (setting, mut raised) = (format!("{name}={amount}"), self.clone());
            raised.set(&setting)?;
            if Limit::named(name).is_some_and(|limit| raised.get(limit) > self.get(limit)) {
                lacking.push(setting);
            }
        }
        Ok(lacking)
    }

    pub(crate) fn check(&self) -> Result<(), LimitsError> {
        Limit::all().try_for_each(|limit| {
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
