//! What happens to the provider and its resources when the CLI is interrupted or killed.

use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process_group};
use serde_json::Value;

use crate::support::{Cli, Run, Workspace, each_cli};

each_cli!(
    ctrl_c_during_apply_loses_no_created_resource,
    the_provider_exits_with_the_cli,
    the_provider_exits_when_the_cli_is_killed,
);

/// Holds an apply open, with the provider running, unless the file `open` exists.
const GATE: &str = r#"
    resource "terraform_data" "gate" {
      depends_on = [random_password.before]
      provisioner "local-exec" { command = "touch reached; test -e open || exec sleep 300" }
    }
    resource "random_uuid" "after" { depends_on = [terraform_data.gate] }
"#;

fn gated(cli: &Cli, passwords: u32) -> Workspace {
    cli.workspace(&format!(
        r#"resource "random_password" "before" {{
             count  = {passwords}
             length = 20
           }}
           {GATE}"#
    ))
}

/// An apply in a process group of its own, as in a terminal. Dropping it ends the whole group.
struct Apply(Child);

impl Apply {
    fn start(workspace: &Workspace) -> Apply {
        let mut command = workspace.command(&["apply", "-json", "-auto-approve"]);
        command
            .process_group(0)
            .stdin(Stdio::null())
            .stdout(Stdio::piped());
        Apply(command.spawn().unwrap())
    }

    fn signal_group(&self, signal: Signal) -> rustix::io::Result<()> {
        kill_process_group(Pid::from_child(&self.0), signal)
    }
}

impl Drop for Apply {
    fn drop(&mut self) {
        // Both fail only if nothing is left to end.
        let _ = self.signal_group(Signal::KILL);
        let _ = self.0.wait();
    }
}

/// The limit only turns a hang into a failure.
#[track_caller]
fn eventually(what: &str, condition: impl Fn() -> bool) {
    for _ in 0..1200 {
        if condition() {
            return;
        }
        sleep(Duration::from_millis(100));
    }
    panic!("gave up waiting until {what}");
}

/// Makes the CLI log the id of each provider process that it starts.
fn log_starts(workspace: &Workspace) {
    workspace.env("TF_LOG", "debug");
    workspace.env("TF_LOG_PATH", "cli.log");
}

fn running_providers(workspace: &Workspace) -> usize {
    let log = workspace.read("cli.log");
    let starts = log.lines().filter(|line| line.contains("plugin started"));
    let ids: Vec<_> = starts
        .filter_map(|line| Some(line.rsplit_once("pid=")?.1))
        .collect();
    assert!(!ids.is_empty(), "the log names no provider process");
    let listed = Run::of(Command::new("ps").args(["-o", "stat=", "-p", &ids.join(",")]));
    assert!(listed.stderr.is_empty(), "{listed}");
    // An orphan that has exited stays a zombie where nothing reaps it, as in some containers.
    listed
        .stdout
        .lines()
        .filter(|state| !state.trim().starts_with('Z'))
        .count()
}

fn ctrl_c_during_apply_loses_no_created_resource(cli: &Cli) {
    // Each password takes a bcrypt hash, so others are under way when the first is done.
    let workspace = gated(cli, 30);
    let mut apply = Apply::start(&workspace);
    let mut created = Vec::new();
    for line in BufReader::new(apply.0.stdout.take().unwrap()).lines() {
        let line = line.unwrap();
        assert!(
            !line.contains("did not respond"),
            "the provider died: {line}"
        );
        let message: Value = serde_json::from_str(&line).unwrap();
        if message["type"] == "apply_complete" {
            created.push(
                message["hook"]["resource"]["addr"]
                    .as_str()
                    .unwrap()
                    .to_owned(),
            );
            if created.len() == 1 {
                apply.signal_group(Signal::INT).unwrap();
            }
        }
    }
    assert_eq!(apply.0.wait().unwrap().code(), Some(1));
    assert!(!created.is_empty());

    let interrupted = workspace.state();
    workspace.write("open", "");
    let finished = workspace.apply();
    assert_eq!(finished.instances.len(), 32);
    for address in &created {
        assert_eq!(interrupted.get(address), finished.get(address), "{address}");
    }
    for (address, instance) in &interrupted.instances {
        let is_whole = instance.get("status").is_none();
        assert!(
            is_whole || address == "terraform_data.gate",
            "{address} is tainted"
        );
    }
}

fn the_provider_exits_with_the_cli(cli: &Cli) {
    let workspace = gated(cli, 1);
    workspace.write("open", "");
    log_starts(&workspace);
    workspace.apply();
    assert_eq!(running_providers(&workspace), 0);
    // The CLI kills a provider that ignores its request to shut down, and says so.
    assert!(
        !workspace
            .read("cli.log")
            .contains("failed to exit gracefully")
    );
}

fn the_provider_exits_when_the_cli_is_killed(cli: &Cli) {
    let workspace = gated(cli, 1);
    log_starts(&workspace);
    let mut apply = Apply::start(&workspace);
    eventually("the apply reaches the gate", || {
        workspace.path().join("reached").exists()
    });
    assert_eq!(running_providers(&workspace), 1);

    apply.0.kill().unwrap();
    eventually("the provider exits", || running_providers(&workspace) == 0);
}
