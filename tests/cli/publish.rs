//! What `tfwasm publish` adds to a site, and what it refuses.

use std::fs;

use serde_json::Value;
use tfwasm_sandbox::Platform;

use crate::fixtures::{Folder, assert_contains, assert_refused, guest, schema};
use crate::servers::Keyring;
use crate::support::Run;

const PUBLISH: &str = "publish demo.wasm --source example.com/team/demo --out site";
const MIRROR: &str = "site/example.com/team/demo";

fn keys(folder: &Folder, file: &str, field: &str) -> Vec<String> {
    let json: Value = serde_json::from_str(&folder.read(&format!("{MIRROR}/{file}"))).unwrap();
    json[field].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn a_published_version_gains_platforms_and_never_changes() {
    let folder = Folder::with_demo().with_all_runtimes();
    let [mac, windows] = ["darwin_arm64", "windows_amd64"].map(|name| format!("--platform {name}"));
    let run = folder.line(&format!("{PUBLISH} {mac}")).ok();
    assert_contains(&run.stderr, &["Packaging for darwin_arm64\n", "Published"]);
    let site = folder.snapshot("site");

    assert_contains(
        &folder.line(&format!("{PUBLISH} {mac}")).ok().stderr,
        &["already published"],
    );
    for (options, message) in [
        (format!("{mac} --limit fuel=9000000"), "other contents"),
        (windows.clone(), "Add `--platform darwin_arm64`"),
    ] {
        assert_refused(&folder.line(&format!("{PUBLISH} {options}")), 1, message);
    }
    assert_eq!(folder.snapshot("site"), site);

    let run = folder.line(&format!("{PUBLISH} {mac} {windows}")).ok();
    assert_contains(
        &run.stdout,
        &["-platform=darwin_arm64 -platform=windows_amd64"],
    );
    assert_eq!(
        keys(&folder, "1.2.0.json", "archives"),
        ["darwin_arm64", "windows_amd64"]
    );
    folder
        .line(&format!("{PUBLISH} {mac} --version 1.10.0"))
        .ok();
    assert_eq!(keys(&folder, "index.json", "versions"), ["1.10.0", "1.2.0"]);
}

#[test]
fn an_interrupted_run_lists_nothing_that_is_missing_and_can_be_repeated() {
    let folder = Folder::with_demo().with_all_runtimes();
    folder.line(PUBLISH).ok();
    let before = folder.snapshot("site");
    folder.write("demo.wasm", guest(&schema("demo"), "B"));

    // The Macs' zips are small here, so the limit kills it at this machine's, after those.
    let tfwasm = folder.command(&[]);
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", r#"ulimit -c 0; ulimit -f 2000; exec "$@""#, "sh"]);
    shell.arg(tfwasm.get_program()).args(PUBLISH.split(' '));
    shell
        .args(["--version", "2.0.0"])
        .current_dir(folder.path(""));
    let run = Run::of(shell.env("TFWASM_RUNTIMES", "runtimes"));
    assert_eq!(run.code, None, "{run}");
    let after = folder.snapshot("site");
    assert!(before.iter().all(|(name, hash)| after[name] == *hash));
    let zip = format!(
        "{MIRROR}/terraform-provider-demo_2.0.0_{}.zip",
        Platform::native()
    );
    assert!(!folder.path(&zip).exists());

    folder.line(&format!("{PUBLISH} --version 2.0.0")).ok();
    assert_eq!(keys(&folder, "2.0.0.json", "archives").len(), 6);
    let is_leftover = |name: &String| name.contains(".tfwasm-");
    assert!(after.keys().any(is_leftover) && !folder.files("site").iter().any(is_leftover));
}

#[test]
fn a_damaged_index_is_named_and_kept() {
    let folder = Folder::with_demo().with_all_runtimes();
    folder.write(&format!("{MIRROR}/index.json"), "{\"versions\":");
    assert_refused(&folder.line(PUBLISH), 1, "index.json is damaged");
    assert_eq!(folder.files(MIRROR), ["index.json"]);
}

#[test]
fn signing_needs_gpg_the_key_and_one_host() {
    let folder = Folder::with_demo().with_all_runtimes();
    let keyring = Keyring::new(&folder);
    let signed = format!("{PUBLISH} --gpg-key team");
    let mut no_gpg = folder.command(&signed.split(' ').collect::<Vec<_>>());
    let no_gpg = Run::of(no_gpg.env("PATH", folder.path("")));
    assert_refused(&no_gpg, 1, "gpg is not on PATH");
    for (line, message) in [
        (
            signed.replace("key team", "key nobody"),
            "cannot sign with the key \"nobody\"",
        ),
        (
            "publish demo.wasm --out site --gpg-key team".to_owned(),
            "--source HOST",
        ),
    ] {
        assert_refused(&keyring.line(&folder, &line), 1, message);
    }
    assert!(!fs::exists(folder.path("site")).unwrap());

    keyring.line(&folder, &signed).ok();
    let elsewhere = keyring.line(&folder, &signed.replace("example.com", "example.org"));
    assert_refused(&elsewhere, 1, "the registry of another host");
    let unsigned = folder.line(&format!("{PUBLISH} --version 1.3.0")).ok();
    assert_contains(&unsigned.stderr, &["again with --gpg-key"]);
}

#[test]
fn a_lost_list_of_versions_is_made_again() {
    let folder = Folder::with_demo().with_all_runtimes();
    let keyring = Keyring::new(&folder);
    let publish = |version: &str| {
        let line = format!("{PUBLISH} --gpg-key team --platform darwin_arm64 --version {version}");
        keyring.line(&folder, &line).ok()
    };
    let registry = "site/registry/example.com/team/demo";
    let json = |file: &str| {
        serde_json::from_str::<Value>(&folder.read(&format!("{registry}/{file}"))).unwrap()
    };
    assert_contains(
        &publish("1.0.0").stderr,
        &["refuse this kind of key", "rsa4096"],
    );
    let first = json("versions")["versions"][0].clone();
    for lost in [
        format!("{MIRROR}/index.json"),
        format!("{registry}/versions"),
    ] {
        fs::remove_file(folder.path(&lost)).unwrap();
    }
    publish("2.0.0");
    assert_eq!(keys(&folder, "index.json", "versions"), ["1.0.0", "2.0.0"]);
    assert_eq!(json("versions")["versions"][0], first);

    let download = json("2.0.0/download/darwin/arm64");
    assert_eq!(
        download["signing_keys"]["gpg_public_keys"][0]["key_id"]
            .as_str()
            .unwrap()
            .len(),
        16
    );
    let zip_hash = format!("zh:{}", download["shasum"].as_str().unwrap());
    assert_eq!(download["packages"]["darwin_arm64"]["hashes"][1], zip_hash);
}

#[test]
fn a_route_that_cannot_work_is_not_offered() {
    let folder = Folder::with_demo().with_all_runtimes();
    let publish = |host: &str| {
        folder
            .line(&format!(
                "publish demo.wasm --out site --platform darwin_arm64 --source {host}/team/demo"
            ))
            .ok()
    };
    assert!(
        !publish("example.com:8443")
            .stdout
            .contains("network_mirror")
    );
    assert_contains(
        &publish("registry.terraform.io").stderr,
        &["docs/guides/guests/registries.md"],
    );
}
