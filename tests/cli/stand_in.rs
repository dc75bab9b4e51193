//! `--as`, under a module that names another provider and is never edited.

use std::fs;

use crate::fixtures::{Folder, assert_contains, assert_refused, link_real_provider};
use crate::support::{Cli, Run, Workspace, each_cli, tfwasm};

each_cli!(
    a_module_switches_to_tfwasm_and_back_with_no_change,
    any_guest_stands_in_by_each_route,
);

const MODULE: &str = r#"
terraform {
  required_providers {
    random = { source = "hashicorp/random", version = "~> 3.6" }
  }
}
resource "random_password" "a" { length = 20 }
resource "random_pet" "a" { keepers = { image = "1" } }
resource "random_id" "a" { byte_length = 4 }
resource "random_integer" "a" {
  min  = 1
  max  = 1000
  seed = "a"
}"#;

fn a_module_switches_to_tfwasm_and_back_with_no_change(cli: &Cli) {
    let workspace = Workspace::new(cli);
    workspace.write("theirs/main.tf", MODULE);
    workspace.config(r#"module "theirs" { source = "./theirs" }"#);
    // The real provider lies in the default folder, which then stands in for its registry.
    link_real_provider(&workspace.path().join(".terraform.d/plugins"));
    workspace.run(&["init"]).ok();
    let original = workspace.apply();
    let upgrade_to = |version: &str| {
        workspace.run(&["init", "-upgrade"]).ok();
        assert_contains(&workspace.read(".terraform.lock.hcl"), &[version]);
        workspace.assert_settled();
    };

    let mut install = tfwasm();
    install.args(["install", "--as", "hashicorp/random"]);
    let run = Run::of(
        install
            .env_remove("XDG_CONFIG_HOME")
            .env("HOME", workspace.path()),
    )
    .ok();
    assert_contains(
        &run.stderr,
        &["hides the real hashicorp/random from every project"],
    );
    upgrade_to("\"3.1005.0\"");
    let switched = workspace.apply_with(&["-replace=module.theirs.random_id.a"]);
    assert!(switched.instances["module.theirs.random_id.a"]["private"].is_string());

    let (_, folders) = run.stderr.split_once("that switched:\n").unwrap();
    folders
        .lines()
        .for_each(|folder| fs::remove_dir_all(folder.trim()).unwrap());
    upgrade_to("\"3.9.0\"");
    let back = workspace.apply();
    for address in original.instances.keys() {
        let expected = if address.ends_with("id.a") {
            &switched
        } else {
            &original
        };
        for (name, value) in back.get(address).as_object().unwrap() {
            assert_eq!(value, &expected.get(address)[name], "{address}.{name}");
        }
    }
}

fn any_guest_stands_in_by_each_route(cli: &Cli) {
    let folder = Folder::with_demo().with_all_runtimes();
    let options = "demo.wasm --as acme/demo --version 4.100.0";
    folder
        .line(&format!("install {options} --dir plugins"))
        .ok();
    folder.line(&format!("publish {options} --out site")).ok();
    for host in ["registry.terraform.io", "registry.opentofu.org"] {
        folder
            .line(&format!("package {options} --out zips/{host}/acme/demo"))
            .ok();
    }
    let workspace = Workspace::new(cli);
    workspace.require(&[("demo", "acme/demo")]);
    workspace.config(r#"resource "demo_value" "a" {}"#);
    workspace.init(&[&folder.path("plugins")]);
    for dir in ["site", "zips"] {
        fs::remove_dir_all(workspace.path().join(".terraform")).unwrap();
        let dir = format!("-plugin-dir={}", folder.path(dir).display());
        workspace.run(&["init", "-lockfile=readonly", &dir]).ok();
        assert_eq!(workspace.apply().text("demo_value.a", "result"), "A");
    }
}

#[test]
fn an_address_to_stand_in_for_is_checked() {
    let folder = Folder::with_demo();
    for (options, message) in [
        ("--as a/b/c/d", "[HOST/]NAMESPACE/NAME"),
        ("--as ../demo", "not a namespace"),
        ("--as acme/demo --source a.com/b/c", "cannot be used with"),
    ] {
        assert_refused(
            &folder.line(&format!("install demo.wasm {options}")),
            2,
            message,
        );
    }
}
