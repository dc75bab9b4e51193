//! `tfwasm run`, on a guest that is already built. `tests/authoring` covers the building.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::fixtures::{Folder, assert_refused, guest, schema};
use crate::support::{Cli, Run, State, each_cli, hashicorp_plugins};

each_cli!(
    a_guest_runs_beside_another_provider_and_no_file_names_it,
    a_command_works_after_one_that_was_interrupted,
);

fn project() -> Folder {
    let folder = Folder::new();
    folder.write("tfwasm.toml", "name = \"demo\"\nlanguage = \"c\"\n");
    folder.write("demo.wasm", guest(&schema("demo"), "A"));
    folder
}

fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = folder.command(&["run", "--", "/bin/sh", "-c", script]);
    command.env("PATH", "/usr/bin:/bin");
    command
}

fn a_guest_runs_beside_another_provider_and_no_file_names_it(cli: &Cli) {
    let folder = project();
    let run = |arguments: &[&str]| {
        let mut command = folder.command(&["run", "--"]);
        command.arg(&cli.path).arg("-chdir=example").args(arguments);
        Run::of(command.env("CHECKPOINT_DISABLE", "1")).ok()
    };
    let config = |more: &str, providers: &str| {
        format!(
            r#"terraform {{
                 required_providers {{
                   demo = {{ source = "terraform.local/tfwasm/demo" }}
                   {providers}
                 }}
               }}
               data "demo_value" "a" {{}}
               resource "demo_value" "a" {{}}
               {more}"#
        )
    };
    let state = || State::parse(&folder.read("example/terraform.tfstate"));
    folder.write("example/main.tf", config("", ""));
    run(&["apply", "-auto-approve"]);
    assert_eq!(state().text("demo_value.a", "result"), "A");
    assert_eq!(folder.files("example"), ["main.tf", "terraform.tfstate"]);

    let other = r#"random = { source = "registry.terraform.io/hashicorp/random" }"#;
    folder.write(
        "example/main.tf",
        config(r#"resource "random_pet" "a" {}"#, other),
    );
    run(&[
        "init",
        &format!("-plugin-dir={}", hashicorp_plugins().display()),
    ]);
    let lock = folder.read("example/.terraform.lock.hcl");
    assert!(!lock.contains("demo"), "{lock}");
    folder.write("demo.wasm", guest(&schema("demo"), "B"));
    run(&["apply", "-auto-approve"]);
    assert_eq!(state().text("data.demo_value.a", "result"), "B");
    assert!(state().text("random_pet.a", "id").contains('-'));
    assert_eq!(folder.read("example/.terraform.lock.hcl"), lock);
    assert!(!folder.path(".terraform.d/plugins").exists());
}

fn a_command_works_after_one_that_was_interrupted(cli: &Cli) {
    let folder = Folder::with_demo();
    folder.write(
        "main.tf",
        r#"terraform {
             required_providers {
               demo = { source = "terraform.local/tfwasm/demo" }
             }
           }
           resource "demo_value" "before" {}
           resource "terraform_data" "gate" {
             depends_on = [demo_value.before]
             provisioner "local-exec" { command = "test -e once || { touch once; kill -INT $PPID; exec sleep 60; }" }
           }
           resource "demo_value" "after" { depends_on = [terraform_data.gate] }"#,
    );
    let script = r#"! "$0" apply -auto-approve && TF_LOG=debug "$0" apply -auto-approve"#;
    let mut command =
        folder.command(&["run", "--guest", "demo.wasm", "--", "/bin/sh", "-c", script]);
    command.arg(&cli.path).env("PATH", "/usr/bin:/bin");
    let run = Run::of(command.env("CHECKPOINT_DISABLE", "1")).ok();
    let state = State::parse(&folder.read("terraform.tfstate"));
    assert_eq!(state.text("demo_value.after", "result"), "A");
    // With that stream refused or ended, gRPC would close the connection after 30 idle minutes.
    assert!(run.stderr.contains("[DEBUG]"), "{run}");
    assert!(!run.stderr.contains("stdio service not available"), "{run}");
}

#[test]
fn the_command_has_the_users_environment_and_gives_the_exit_code() {
    let folder = project();
    let mut command = shell(
        &folder,
        "echo $TF_TOKEN_example $TF_REATTACH_PROVIDERS; exit 7",
    );
    command
        .env("TF_TOKEN_example", "mine")
        .env("TF_REATTACH_PROVIDERS", r#"{"a.b/c/d":{}}"#);
    let run = Run::of(&mut command);
    assert!(
        run.code == Some(7) && run.stdout.starts_with(r#"mine {"a.b/c/d":{},"#),
        "{run}"
    );
    assert_refused(&folder.line("run -- absent"), 1, "cannot run absent");
}

#[test]
fn an_interrupt_reaches_the_command_once_and_it_may_finish() {
    let script = "trap 'n=$((n + 1))' INT; echo ready; until [ $n ]; do sleep 0.1; done; sleep 0.5; exit $((40 + n))";
    let folder = project();
    let mut child = shell(&folder, script)
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(child.stdout.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(41));
}
