//! What release 1 wrote still opens, and its seeds give what they gave.

use std::fs;
use std::path::PathBuf;

use crate::support::{
    Action, Cli, Run, State, Workspace, each_cli, install, random_plugins, repository, tfwasm,
};

each_cli!(
    its_state_is_kept_whole,
    its_seeds_give_the_same_results,
    its_compiled_guest_keeps_its_state_and_result
);

const STATE: &str = "terraform.tfstate";

fn recorded(folder: &str) -> PathBuf {
    repository().join("tests/release-1").join(folder)
}

fn recorded_state(folder: &str) -> String {
    fs::read_to_string(recorded(folder).join(STATE)).unwrap()
}

fn random(cli: &Cli) -> Workspace {
    let workspace = Workspace::new(cli);
    workspace.copy_config(&recorded("random"));
    workspace.init(&[random_plugins()]);
    workspace
}

fn its_state_is_kept_whole(cli: &Cli) {
    let (workspace, before) = (random(cli), State::parse(&recorded_state("random")));
    workspace.write(STATE, recorded_state("random"));
    // Only a refresh tells the state that the new `base64_url` is sensitive.
    for (address, change) in workspace.plan_with(&["-refresh=false"]).changes {
        assert_eq!(change.before, change.after, "{address}");
        assert!(
            change.action == Action::NoOp || address.starts_with("random_bytes."),
            "{address}"
        );
    }
    workspace.plan().assert_empty();
    let after = workspace.apply();
    for (address, instance) in &before.instances {
        for (name, value) in before.get(address).as_object().unwrap() {
            assert_eq!(&after.get(address)[name], value, "{address}.{name}");
        }
        if !address.ends_with(".imported") {
            assert_eq!(
                after.instances[address]["private"], instance["private"],
                "{address}"
            );
        }
        if address.starts_with("random_bytes.") {
            let standard = before.text(address, "base64").trim_end_matches('=');
            let safe = standard.replace('+', "-").replace('/', "_");
            assert_eq!(after.text(address, "base64_url"), safe);
        }
    }
}

fn its_seeds_give_the_same_results(cli: &Cli) {
    let (before, now) = (State::parse(&recorded_state("random")), random(cli).apply());
    let is_seeded = |address: &&String| address.contains("seeded") || address.starts_with("data.");
    let seeded: Vec<_> = before.instances.keys().filter(is_seeded).collect();
    assert_eq!(seeded.len(), 18);
    for address in seeded {
        for (name, value) in before.get(address).as_object().unwrap() {
            assert_eq!(&now.get(address)[name], value, "{address}.{name}");
        }
    }
    assert_eq!(now.output("functions"), before.output("functions"));
}

fn its_compiled_guest_keeps_its_state_and_result(cli: &Cli) {
    let workspace = Workspace::new(cli);
    let plugins = workspace.path().join("plugins");
    install(&[&recorded("guest/first.wasm")], &plugins);
    workspace.copy_config(&recorded("guest"));
    workspace.init(&[&plugins]);
    let before = State::parse(&recorded_state("guest"));
    assert_eq!(workspace.apply().output("result"), before.output("result"));
    workspace.write(STATE, recorded_state("guest"));
    workspace.assert_settled();
}

#[test]
fn its_project_and_cases_pass() {
    let run = Run::of(
        tfwasm()
            .args(["test", "--runs", "5"])
            .current_dir(recorded("guest")),
    )
    .ok();
    assert!(run.text().contains("the length has bounds"), "{run}");
}
