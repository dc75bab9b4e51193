//! A saved plan, as `show -json` prints it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde_json::Value;

use super::Run;

/// The first three are ordered by how much they disturb a resource.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    NoOp,
    Update,
    /// In either order.
    Replace,
    Create,
    Delete,
    Read,
    Forget,
}

#[derive(Debug, Clone)]
pub struct Change {
    pub action: Action,
    pub before: Value,
    /// Unknown attributes are absent, so they index as null.
    pub after: Value,
    pub after_unknown: Value,
    pub after_sensitive: Value,
}

impl Change {
    /// Whether the attribute is known at every depth.
    pub fn is_known(&self, attribute: &str) -> bool {
        !holds_true(&self.after_unknown[attribute])
    }

    fn parse(json: &Value) -> Change {
        let actions = json["actions"].as_array().expect("a change has actions");
        let actions: Vec<_> = actions.iter().filter_map(Value::as_str).collect();
        let action = match actions[..] {
            ["no-op"] => Action::NoOp,
            ["update"] => Action::Update,
            ["delete", "create"] | ["create", "delete"] => Action::Replace,
            ["create"] => Action::Create,
            ["delete"] => Action::Delete,
            ["read"] => Action::Read,
            ["forget"] => Action::Forget,
            _ => panic!("unexpected actions {actions:?}"),
        };
        Change {
            action,
            before: json["before"].clone(),
            after: json["after"].clone(),
            after_unknown: json["after_unknown"].clone(),
            after_sensitive: json["after_sensitive"].clone(),
        }
    }
}

fn holds_true(mask: &Value) -> bool {
    match mask {
        Value::Array(items) => items.iter().any(holds_true),
        Value::Object(entries) => entries.values().any(holds_true),
        other => other == true,
    }
}

#[derive(Debug)]
pub struct Plan {
    pub file: PathBuf,
    /// The `plan` command, for its warnings.
    pub run: Run,
    pub json: Value,
    /// By address, such as `random_pet.a["key"]`.
    pub changes: BTreeMap<String, Change>,
}

impl Plan {
    pub(super) fn new(file: PathBuf, run: Run, json: Value) -> Plan {
        let entries = json["resource_changes"].as_array().into_iter().flatten();
        let changes = entries
            // OpenTofu also lists the ephemeral resources that it opens.
            .filter(|entry| entry["mode"] != "ephemeral")
            .map(|entry| {
                let address = entry["address"].as_str().expect("a change has an address");
                (address.to_owned(), Change::parse(&entry["change"]))
            })
            .collect();
        Plan {
            file,
            run,
            json,
            changes,
        }
    }

    #[track_caller]
    pub fn change(&self, address: &str) -> &Change {
        match self.changes.get(address) {
            Some(change) => change,
            None => panic!("{address} is not among {:?}", self.changes.keys()),
        }
    }

    /// The planned value of an output, which must be known.
    #[track_caller]
    pub fn output(&self, name: &str) -> &Value {
        let change = &self.json["output_changes"][name];
        assert!(change.is_object(), "the plan has no output {name}");
        assert!(!holds_true(&change["after_unknown"]), "{name} is unknown");
        &change["after"]
    }

    /// Asserts that no resource and no output changes.
    #[track_caller]
    pub fn assert_empty(&self) {
        let outputs = self.json["output_changes"]
            .as_object()
            .into_iter()
            .flatten();
        let outputs = outputs.map(|(name, json)| (name.clone(), Change::parse(json)));
        let changed: Vec<_> = outputs
            .chain(self.changes.clone())
            .filter(|(_, change)| change.action != Action::NoOp)
            .collect();
        assert!(changed.is_empty(), "expected no changes: {changed:#?}");
    }
}
