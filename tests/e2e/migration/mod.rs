//! Switching from hashicorp/random and back, with the real 3.9.0 as the other side.

mod adoption;
mod cases;
mod faults;
mod imports;
mod limits;
mod moves;
mod old_clis;
mod parity;
mod round_trip;
mod states;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::catalog::block;
use crate::support::{
    Cli, HASHICORP_RANDOM, Run, State, TFWASM_RANDOM, Workspace, hashicorp_plugins, random_plugins,
    repository,
};

const STATE: &str = "terraform.tfstate";

fn compat(path: &str) -> PathBuf {
    repository().join("tests/compat").join(path)
}

fn read_compat(path: &str) -> String {
    fs::read_to_string(compat(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn compat_json(path: &str) -> Value {
    serde_json::from_str(&read_compat(path)).unwrap()
}

/// A resource at an address such as `random_pet.a`.
fn resource(address: &str, body: &str) -> String {
    let (kind, label) = address.split_once('.').unwrap();
    block("resource", kind, label, &body.replace("; ", "\n"))
}

/// Resources from pairs of an address and arguments, which `; ` parts.
fn resources<'a>(all: impl IntoIterator<Item = &'a (&'a str, &'a str)>) -> String {
    all.into_iter()
        .map(|(address, body)| resource(address, body))
        .collect()
}

fn import_block(address: &str, id: &str) -> String {
    let id = json!(id)
        .to_string()
        .replace("${", "$${")
        .replace("%{", "%%{");
    format!("import {{\nto = {address}\nid = {id}\n}}\n")
}

/// An initialised workspace with the real hashicorp/random as its `random`.
#[track_caller]
fn upstream(cli: &Cli, config: &str) -> Workspace {
    let workspace = Workspace::new(cli);
    workspace.require(&[("random", HASHICORP_RANDOM)]);
    workspace.config(config);
    workspace.init(&[hashicorp_plugins()]);
    workspace
}

/// The steps of `docs/guides/migration.md`. Afterwards only the new provider is installed.
#[track_caller]
fn switch(workspace: &Workspace, from: &str, to: &str, plugins: &Path) {
    workspace.require(&[("random", to)]);
    workspace
        .run(&["state", "replace-provider", "-auto-approve", from, to])
        .ok();
    workspace.init(&[plugins]);
}

#[track_caller]
fn switch_to_tfwasm(workspace: &Workspace) {
    switch(workspace, HASHICORP_RANDOM, TFWASM_RANDOM, random_plugins());
}

#[track_caller]
fn switch_back(workspace: &Workspace) {
    switch(
        workspace,
        TFWASM_RANDOM,
        HASHICORP_RANDOM,
        hashicorp_plugins(),
    );
}

/// The attributes that hold random values, of those that are set.
fn results(attributes: &Value) -> BTreeMap<&'static str, &Value> {
    let names = [
        "id",
        "result",
        "hash",
        "bcrypt_hash",
        "base64",
        "hex",
        "b64_url",
        "b64_std",
        "dec",
    ];
    let all = names.into_iter().map(|name| (name, &attributes[name]));
    all.filter(|(_, value)| !value.is_null()).collect()
}

#[track_caller]
fn assert_same_results(before: &State, after: &State) {
    assert!(!before.instances.is_empty());
    assert!(before.instances.keys().eq(after.instances.keys()));
    for address in before.instances.keys() {
        assert_eq!(
            results(after.get(address)),
            results(before.get(address)),
            "{address}"
        );
    }
}

/// Asserts that an error for `address` has all of `texts`, and points at the line of `argument`.
#[track_caller]
fn assert_error_at(run: &Run, address: &str, argument: &str, texts: &[&str]) {
    let (mode, name) = match address.strip_prefix("ephemeral.") {
        Some(name) => ("ephemeral", name),
        None => ("resource", address),
    };
    let header = format!("{mode} \"{}\"", name.replace('.', "\" \""));
    let found = run.errors().iter().any(|error| {
        error.block == header
            && error.code.split_whitespace().next() == Some(argument)
            && texts.iter().all(|text| error.says(text))
    });
    assert!(
        found,
        "expected an error {texts:?} at {address}.{argument} of {run}"
    );
}

/// Asserts that each `random_password` has the hash of its result.
///
/// hashicorp/random is the judge: when it upgrades schema version 2, it keeps only a matching hash.
#[track_caller]
fn assert_hashes_match(cli: &Cli, state: &State) {
    let mut pairs: Vec<(&str, &str)> = (state.instances.keys())
        .filter(|address| address.starts_with("random_password."))
        .map(|address| {
            (
                state.text(address, "result"),
                state.text(address, "bcrypt_hash"),
            )
        })
        .collect();
    // The judge must be seen to refuse one.
    pairs.push(("not this password", pairs[0].1));

    let instances = pairs.iter().enumerate().map(|(index, (result, hash))| {
        // bcrypt reads no further, and hashicorp/random fails on more.
        let result = &result[..result.ceil_char_boundary(72)];
        let attributes = json!({ "id": "none", "result": result, "bcrypt_hash": hash });
        json!({ "index_key": index, "schema_version": 2, "attributes": attributes })
    });
    let passwords = json!({
        "mode": "managed",
        "type": "random_password",
        "name": "all",
        "provider": format!("provider[\"{HASHICORP_RANDOM}\"]"),
        "instances": instances.collect::<Vec<_>>(),
    });
    let config = resource(
        "random_password.all",
        &format!("count = {}; length = 1", pairs.len()),
    );
    let judge = upstream(cli, &config);
    let stored = json!({ "version": 4, "serial": 1, "lineage": "judge", "resources": [passwords] });
    judge.write(STATE, stored.to_string());
    let plan = judge.plan();
    for (index, (result, hash)) in pairs.iter().enumerate() {
        let kept =
            plan.change(&format!("random_password.all[{index}]")).before["bcrypt_hash"] == *hash;
        assert_eq!(
            kept,
            index + 1 < pairs.len(),
            "whether {hash} matches {result}"
        );
    }
}
