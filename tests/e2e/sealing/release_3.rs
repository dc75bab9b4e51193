//! What tfwasm 0.4 sealed, under the clear types.

use std::path::{Path, PathBuf};

use super::*;
use crate::support::{each_cli, install, random_plugins, repository};

each_cli!([terraform, tofu]
    each_object_moves_to_its_sealed_type_as_it_is,
    with_no_moved_block_no_command_loses_a_file,
);

fn recorded(path: &str) -> PathBuf {
    repository().join("tests/release-3").join(path)
}

fn restored(cli: &Cli, folder: &str, plugins: &Path) -> (Workspace, State) {
    let workspace = Workspace::new(cli);
    workspace.copy_config(&recorded(folder));
    workspace.write(STATE, fs::read(recorded(folder).join(STATE)).unwrap());
    workspace.init(&[plugins]);
    let state = workspace.state();
    (workspace, state)
}

/// Each sealed object's address, and its new one.
fn addresses(state: &State) -> Vec<(String, String)> {
    let sealed = state.instances.keys().filter(|it| !it.ends_with(".clear"));
    sealed
        .map(|it| (it.clone(), it.replacen('_', "_sealed_", 1)))
        .collect()
}

/// The changelog's steps, but for the `moved` blocks.
fn rename(workspace: &Workspace, state: &State) -> String {
    let mut config = workspace.read("main.tf").replace("seed    = \"db\"", "");
    for (old, new) in addresses(state) {
        let header = |address: &str| address.replace('.', "\" \"");
        config = config
            .replace(&header(&old), &header(&new))
            .replace(&old, &new);
    }
    workspace.config(&config);
    config
}

fn each_object_moves_to_its_sealed_type_as_it_is(cli: &Cli) {
    let plugins = tempfile::tempdir().unwrap();
    install(&[&recorded("guest/wireguard.wasm")], plugins.path());
    for (folder, plugins, count) in [
        ("random", random_plugins(), 6),
        ("guest", plugins.path(), 1),
    ] {
        let (workspace, before) = restored(cli, folder, plugins);
        let moves = addresses(&before);
        assert_eq!(moves.len(), count);
        let blocks = String::from_iter(moves.iter().map(|(old, new)| moved(old, new)));
        let config = rename(&workspace, &before) + &blocks;
        workspace.config(&config.replace(KEY.identity, ""));
        workspace.plan().assert_empty();
        let after = workspace.apply();
        for (old, new) in &moves {
            for (name, value) in after.get(new).as_object().unwrap() {
                assert_eq!(value, &before.get(old)[name], "{new}.{name}");
            }
            assert_eq!(Hidden::of(&after, new, KEY), Hidden::of(&before, old, KEY));
        }

        // Their seeds open too, and follow the files to a new recipient.
        let more = format!("{:?}, {:?}", KEY.recipient, OTHER.recipient);
        workspace.config(&config.replace(&format!("{:?}", KEY.recipient), &more));
        let resealed = workspace.apply();
        for (old, new) in &moves {
            assert_eq!(
                Hidden::of(&resealed, new, OTHER),
                Hidden::of(&before, old, KEY)
            );
            assert_eq!(version(&resealed, new), version(&before, old));
        }
        let clear = before
            .instances
            .keys()
            .find(|it| it.ends_with(".clear"))
            .unwrap();
        for (name, value) in resealed.get(clear).as_object().unwrap() {
            assert_eq!(value, &before.get(clear)[name], "{clear}.{name}");
        }
    }
}

fn with_no_moved_block_no_command_loses_a_file(cli: &Cli) {
    let (workspace, before) = restored(cli, "random", random_plugins());
    workspace.write("other.tf", r#"resource "terraform_data" "other" {}"#);
    let as_it_was = workspace.read("main.tf");
    let unsealed = as_it_was.replace("seal_to ", "# ");
    let renamed = rename(&workspace, &before).replace("\nimport {", "\nlocals {");
    let commands: [&[&str]; 6] = [
        &["apply", "-auto-approve"],
        &["apply", "-auto-approve", "-refresh=false"],
        &["apply", "-auto-approve", "-refresh-only"],
        &["apply", "-auto-approve", "-target=terraform_data.other"],
        &["destroy", "-auto-approve"],
        &["import", "terraform_data.other", "x"],
    ];
    // Terraform itself refuses the first, for its `seal_to`.
    for (config, is_valid) in [(as_it_was, false), (unsealed, true), (renamed, true)] {
        workspace.config(&config);
        for command in commands {
            workspace.write(STATE, before.json.to_string());
            let run = workspace.run(command);
            let after = workspace.state();
            for (old, _) in addresses(&before) {
                for part in ["attributes", "private"] {
                    assert_eq!(
                        after.instances[&old][part], before.instances[&old][part],
                        "{run}"
                    );
                }
            }
            if command.len() == 2 && is_valid {
                let block = "moved { from = random_bytes.NAME to = random_sealed_bytes.NAME }";
                assert!(run.failed().text().contains(block));
            }
        }
    }
}
