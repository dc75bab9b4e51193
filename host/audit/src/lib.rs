//! Finds the secrets that a state or a plan holds in the clear. Nothing that it gives holds a value.

mod copies;
mod document;
mod holder;
mod secrets;
mod text;
mod way_out;

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use tfwasm_sealing::{Envelope, Recipients};

use document::Document;
pub use document::Unfit;

#[derive(Serialize)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub sealed: Vec<Sealed>,
    /// How many resource instances were read.
    pub resources: usize,
    /// Why there may be more findings, if there may.
    pub incomplete: Option<String>,
}

#[derive(Serialize)]
pub struct Finding {
    pub address: String,
    /// Empty for an output or a variable as a whole.
    pub attribute: String,
    pub kind: Kind,
    /// The address and attribute of what it is a copy of.
    pub copy_of: Option<String>,
    pub when: When,
    pub way_out: String,
    pub allowed: bool,
}

/// The surest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A `moved` block has brought it to a sealed type, and no apply has sealed it yet.
    Unsealed,
    Secret,
    PrivateKey,
    Likely,
    Sensitive,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    Stored,
    /// The apply of the plan will store it.
    Planned,
    /// The apply takes it out of the state. The plan holds it still.
    Leaving,
}

#[derive(Serialize)]
pub struct Sealed {
    pub address: String,
    pub when: When,
    pub recipients: Vec<String>,
}

impl Finding {
    pub fn place(&self) -> String {
        holder::place(&self.address, &self.attribute)
    }

    /// Whether it is at that address, or within it. What merely looks like a secret is accepted with its copies.
    pub fn is_under(&self, address: &str) -> bool {
        let source = self.copy_of.clone().filter(|_| self.kind == Kind::Likely);
        [self.place()].into_iter().chain(source).any(|place| {
            let rest = place.strip_prefix(address);
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[', ' ']))
        })
    }
}

pub fn audit(bytes: &[u8]) -> Result<Report, Unfit> {
    let Document {
        holders,
        incomplete,
    } = Document::read(bytes)?;
    let search = secrets::Search::new(&holders);
    let (mut findings, mut sealed) = (BTreeMap::<(String, String), Finding>::new(), Vec::new());
    let examined = holders.par_iter().map(|holder| {
        let address = search.redact(&holder.address);
        let finding = |found: secrets::Found<'_>| Finding {
            address: address.clone(),
            attribute: search.redact(&found.attribute),
            kind: found.kind,
            copy_of: found.copy_of.map(|it| search.redact(it)),
            when: holder.when,
            way_out: way_out::of(holder, &found),
            allowed: false,
        };
        let found = Vec::from_iter(search.within(holder).into_iter().map(finding));
        (holder, address, found)
    });
    for (holder, address, found) in Vec::from_par_iter(examined) {
        if holder.when == When::Planned {
            let stored = findings.range_mut((address.clone(), String::new())..);
            for (_, finding) in stored.take_while(|(key, _)| key.0 == address) {
                finding.when = When::Leaving;
            }
        }
        for finding in found {
            let entry = findings.entry((address.clone(), finding.attribute.clone()));
            entry
                .and_modify(|it| it.when = When::Stored)
                .or_insert(finding);
        }
        if holder.is_sealed() && !holder.is_arriving() {
            let mut recipients = Recipients::names(&Envelope::of(&holder.values).to);
            recipients.retain(|it| it.starts_with("age1"));
            sealed.push(Sealed {
                address,
                when: holder.when,
                recipients,
            });
        }
    }
    for finding in findings.values_mut().filter(|it| it.when == When::Leaving) {
        way_out::LEAVING.clone_into(&mut finding.way_out);
    }
    let resources = holders
        .iter()
        .filter(|it| it.is_resource())
        .map(|it| &it.address);
    Ok(Report {
        findings: findings.into_values().collect(),
        sealed,
        resources: rustc_hash::FxHashSet::from_iter(resources).len(),
        incomplete,
    })
}
