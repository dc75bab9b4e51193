//! Secrets that the state holds only encrypted.

mod keys;
mod lifecycle;
mod mistakes;
mod moves;
mod release_3;

use std::collections::BTreeMap;
use std::fs;

use serde_json::Value;

use crate::catalog::block;
use crate::leaks::{private_state, reveals, unpack};
use crate::support::{AGE_KEYS, AgeKey, Cli, Plan, State, Workspace};

const STATE: &str = "terraform.tfstate";
const PASSWORD: &str = "random_sealed_password.a";
const KEY: &AgeKey = &AGE_KEYS[0];
const OTHER: &AgeKey = &AGE_KEYS[1];

/// The provider has the variables `identity` and `to`, and then `settings`.
fn workspace(cli: &Cli, settings: &str, body: &str) -> Workspace {
    let workspace = cli.workspace(body);
    let provider = format!(
        r#"variable "identity" {{ ephemeral = true }}
           variable "to" {{ type = list(string) }}
           provider "random" {{
             age_identity = var.identity
             seal_to      = var.to
             {settings}
           }}"#
    );
    workspace.write("provider.tf", provider);
    workspace.var("identity", KEY.identity);
    workspace.var("to", &KEY.list());
    workspace
}

fn password(label: &str, extra: &str) -> String {
    let body = format!("length = 20\n{}", extra.replace("; ", "\n"));
    block("resource", "random_sealed_password", label, &body)
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n from = {from}\n to = {to}\n}}\n")
}

fn both() -> String {
    format!("[{:?}, {:?}]", KEY.recipient, OTHER.recipient)
}

/// What a sealed resource hides: its results by name, and its seed in hex.
#[derive(Debug, PartialEq)]
struct Hidden(BTreeMap<String, String>);

impl Hidden {
    fn of(state: &State, address: &str, key: &AgeKey) -> Self {
        let open = |file: &Value| key.open(file.as_str().unwrap()).ok().stdout;
        let files = state.get(address)["sealed"].as_object().unwrap();
        let mut texts =
            BTreeMap::from_iter(files.iter().map(|(name, file)| (name.clone(), open(file))));
        let seed = open(&private_state(state, address)["sealed_seed"]["file"]);
        let seed: Value = serde_json::from_str(&seed).unwrap();
        texts.insert("seed".into(), seed["bytes"].as_str().unwrap().into());
        Self(texts)
    }

    #[track_caller]
    fn assert_not_in(&self, files: &[(&str, Vec<u8>)]) {
        let seed = hex::decode(&self.0["seed"]).unwrap();
        for (place, bytes) in files {
            assert!(
                !bytes.is_empty() && !reveals(bytes, &seed),
                "the seed is in {place}"
            );
            for (name, text) in &self.0 {
                assert!(!reveals(bytes, text), "`{name}` is in {place}");
            }
        }
    }
}

fn version(state: &State, address: &str) -> i32 {
    let version = state.get(address)["sealed_version"].as_i64().unwrap();
    version
        .try_into()
        .ok()
        .filter(|version| *version > 0)
        .unwrap()
}

/// Plans with no identity and applies with `identity`, under a trace log. Gives every file that could hold a secret.
fn traced(
    workspace: &Workspace,
    flags: &[&str],
    identity: &str,
) -> (Plan, State, Vec<(&'static str, Vec<u8>)>) {
    workspace.write("trace.log", "");
    workspace.env("TF_LOG", "trace");
    workspace.env("TF_LOG_PATH", "trace.log");
    workspace.var("identity", "");
    let plan = workspace.plan_with(flags);
    workspace.var("identity", identity);
    let run = workspace.try_apply(&[plan.file.to_str().unwrap()]).ok();
    workspace.env("TF_LOG", "off");
    let mut files = vec![
        ("the plan file", unpack(&plan.file)),
        ("show -json", plan.json.to_string().into_bytes()),
        ("the output", (plan.run.text() + &run.text()).into_bytes()),
        ("the log", workspace.read("trace.log").into_bytes()),
        ("the state", workspace.read(STATE).into_bytes()),
    ];
    let backup = fs::read(workspace.path().join("terraform.tfstate.backup"));
    files.extend(
        backup
            .ok()
            .filter(|bytes| !bytes.is_empty())
            .map(|bytes| ("the backup", bytes)),
    );
    (plan, workspace.state(), files)
}
