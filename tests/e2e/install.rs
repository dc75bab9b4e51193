//! `tfwasm install` and the release archive, as the CLIs see them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{
    Cli, Run, TFWASM_RANDOM, Workspace, each_cli, install, random_plugins, repository, runtimes,
    tfwasm,
};

each_cli!(install_never_changes_an_installed_version);
each_cli!([terraform, tofu]
    the_default_folder_and_the_printed_block_need_no_other_set_up,
);
each_cli!([; terraform]
    the_provider_that_ships_applies_and_is_small,
    the_release_archive_applies_the_quickstart,
);

const PET: &str = r#"resource "random_pet" "a" {}"#;

/// Every file under `dir`, with its contents.
fn snapshot(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in entries(dir) {
        if path.is_dir() {
            files.extend(snapshot(&path));
        } else {
            files.insert(path.clone(), fs::read(path).unwrap());
        }
    }
    files
}

fn entries(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir).unwrap_or_else(|error| panic!("{dir:?}: {error}"));
    entries.map(|entry| entry.unwrap().path()).collect()
}

fn the_default_folder_and_the_printed_block_need_no_other_set_up(cli: &Cli) {
    let workspace = Workspace::new(cli);
    let printed = Run::of(tfwasm().arg("install").env("HOME", workspace.path()))
        .ok()
        .stdout;
    let installed = workspace
        .path()
        .join(".terraform.d/plugins")
        .join(TFWASM_RANDOM);
    assert_eq!(entries(&installed).len(), 1);

    let (start, end) = printed
        .find("terraform {")
        .zip(printed.rfind('}'))
        .expect(&printed);
    assert!(printed.contains(TFWASM_RANDOM), "{printed}");
    workspace.write("providers.tf", &printed[start..=end]);
    workspace.config(PET);
    workspace.run(&["init"]).ok();
    assert!(workspace.apply().text("random_pet.a", "id").contains('-'));
}

fn install_never_changes_an_installed_version(cli: &Cli) {
    let workspace = Workspace::new(cli);
    let plugins = workspace.path().join("plugins");
    let versions = plugins.join(TFWASM_RANDOM);
    install(&[], &plugins);
    workspace.require(&[("random", TFWASM_RANDOM)]);
    workspace.config(PET);
    workspace.init(&[&plugins]);
    let state = workspace.apply();
    let (first, lock) = (snapshot(&versions), workspace.read(".terraform.lock.hcl"));

    install(&[], &plugins);
    assert!(
        snapshot(&versions) == first,
        "a second install changed files"
    );

    // With no runtime, tfwasm installs itself, which is another provider with the same guest.
    let mut fallback = tfwasm();
    fallback.env("TFWASM_RUNTIMES", workspace.path());
    let run = Run::of(fallback.args(["install", "--dir"]).arg(&plugins)).ok();
    assert!(run.text().contains("gets a copy of tfwasm"), "{run}");
    assert!(run.text().contains("init -upgrade"), "{run}");
    assert_eq!(entries(&versions).len(), 2);
    let both = snapshot(&versions);
    assert!(
        first
            .iter()
            .all(|(path, bytes)| both.get(path) == Some(bytes))
    );
    workspace.assert_settled();

    workspace.init(&[&plugins]);
    assert_ne!(workspace.read(".terraform.lock.hcl"), lock);
    assert_eq!(workspace.apply().instances, state.instances);
}

/// The runtime that the tests build has checks, so `scripts/test` runs this apart.
fn the_provider_that_ships_applies_and_is_small(cli: &Cli) {
    let workspace = cli.workspace(PET);
    assert!(workspace.apply().text("random_pet.a", "id").contains('-'));
    workspace.assert_settled();

    let files = snapshot(random_plugins());
    let size: usize = files.values().map(Vec::len).sum();
    assert!(size <= 12_000_000, "it has {size} bytes");
    // It names no folder of its builder.
    let toolchain = Path::new(env!("CARGO")).ancestors().nth(2).unwrap();
    for (path, contents) in &files {
        let text = String::from_utf8_lossy(contents);
        for folder in [repository(), toolchain, Path::new("/registry/src")] {
            assert!(
                !text.contains(&format!("{}/", folder.display())),
                "{path:?} holds {folder:?}"
            );
        }
    }
}

fn the_release_archive_applies_the_quickstart(cli: &Cli) {
    let scratch = tempfile::tempdir().unwrap();
    let mut release = Command::new(repository().join("scripts/release"));
    release.env("TFWASM_RUNTIMES", runtimes());
    release.arg("--executable").arg(tfwasm().get_program());
    let archive = Run::of(release.arg("--out").arg(scratch.path()))
        .ok()
        .stdout;
    let archive = Path::new(archive.trim_end());
    Run::of(
        Command::new("tar")
            .arg("-xzf")
            .arg(archive)
            .current_dir(&scratch),
    )
    .ok();

    let unpacked = archive.with_extension("").with_extension("");
    for (file, text) in [
        ("LICENSE", "Apache License"),
        ("NOTICE.md", "Electronic Frontier Foundation"),
        ("THIRD-PARTY", "wasmtime"),
        ("THIRD-PARTY", "bcrypt"),
    ] {
        let contents = fs::read_to_string(unpacked.join(file)).expect(file);
        assert!(contents.contains(text), "{file} lacks {text:?}");
    }

    let workspace = Workspace::new(cli);
    let plugins = workspace.path().join("plugins");
    let mut install = Command::new(unpacked.join("tfwasm"));
    install.env_clear().current_dir(workspace.path());
    let run = Run::of(install.args(["install", "--dir", "plugins"])).ok();
    assert!(!run.stderr.contains("a copy of tfwasm"), "{run}");
    drop(scratch);

    workspace.copy_config(&repository().join("examples/quickstart"));
    workspace.init(&[&plugins]);
    assert_eq!(
        workspace
            .apply()
            .output("servers")
            .as_object()
            .unwrap()
            .len(),
        3
    );
    workspace.assert_settled();
}
