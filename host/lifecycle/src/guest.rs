//! A guest as the lifecycle sees it: `wit/guest.wit`, in the host's own types.

use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Path, Value};

use crate::{Diagnostic, Seed};

pub trait Guest: Send + Sync {
    fn schema(&self) -> &GuestSchema;

    /// Values in the answer are well formed, but have not met the schema yet.
    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault>;

    fn adopt(&self, request: &Adopt<'_>) -> Result<Verdict, Fault>;

    /// Ends running calls, and refuses later ones.
    fn interrupt(&self);

    /// Whether it is part of a provider, whose user may have neither `tfwasm` nor the guest's file.
    fn is_packaged(&self) -> bool {
        false
    }
}

#[derive(Hash)]
pub enum Request<'a> {
    Validate {
        kind: Kind,
        type_name: &'a str,
        config: &'a Value,
    },
    Plan(Plan<'a>),
    Import {
        type_name: &'a str,
        id: &'a str,
        seed: &'a Seed,
    },
    Upgrade {
        type_name: &'a str,
        source_type_name: &'a str,
        source_version: u32,
        state: &'a Value,
        seed: &'a Seed,
    },
    Normalize {
        type_name: &'a str,
        attribute: &'a str,
        values: &'a Value,
    },
    Call {
        name: &'a str,
        arguments: &'a Value,
        seed: Option<&'a Seed>,
    },
}

#[derive(Hash)]
pub struct Plan<'a> {
    pub kind: Kind,
    pub type_name: &'a str,
    pub config: &'a Value,
    pub prior: &'a Value,
    pub proposed: &'a Value,
    pub seed: Option<&'a Seed>,
    /// In an update, what the language's own generator draws from in place of the seed.
    pub entropy: Option<[u8; 32]>,
    pub applying: bool,
    pub replace: &'a [Path],
    /// Whether `config` and `settings` are free of unknowns.
    pub known: bool,
    /// Whether the open results are wanted now.
    pub compute: bool,
    /// The update is due to an expiry, whose time the seed has.
    pub expired: bool,
    /// The guest's own, with their defaults. Null for a function.
    pub settings: &'a Value,
}

pub struct Adopt<'a> {
    pub type_name: &'a str,
    pub prior: &'a Value,
    pub proposed: &'a Value,
    pub known: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Answer {
    pub value: Value,
    pub replace: Vec<Path>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug)]
pub enum Verdict {
    Fits(Value),
    Breaks(String),
    Undecided,
    Failed(Vec<Diagnostic>),
}

/// Why a call gave no answer. Each message reads on from "The guest ...".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("went past its limit on {what}, which is {limit}")]
    Limit {
        what: &'static str,
        /// The name by which the person who installs the guest can raise it.
        setting: &'static str,
        limit: String,
    },
    #[error("crashed: {0}")]
    Crashed(String),
    #[error("gave a malformed answer: {0}")]
    Malformed(String),
    #[error("was interrupted, because the run is being stopped")]
    Interrupted,
    #[error("could not be started: {0}")]
    Unavailable(String),
}
