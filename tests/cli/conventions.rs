//! Help, exit codes, colour, pipes, progress and completions.

use std::fs::File;
use std::process::Command;

use crate::fixtures::{Folder, assert_contains, assert_refused};
use crate::support::Run;

/// `test` has its own tests.
const COMMANDS: [&str; 14] = [
    "audit",
    "call",
    "diff",
    "verify",
    "new",
    "build",
    "run",
    "prune",
    "inspect",
    "docs",
    "install",
    "package",
    "publish",
    "completions",
];

#[test]
fn help_and_the_version_go_to_stdout() {
    let folder = Folder::new();
    assert_contains(&folder.run(&["--help"]).ok().stdout, &COMMANDS);
    for command in COMMANDS {
        let run = folder.run(&[command, "--help"]).ok();
        assert_contains(&run.stdout, &[&format!("Usage: tfwasm {command}")]);
        assert_eq!(run.stderr, "");
    }
    let version = format!("tfwasm {}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(folder.run(&["--version"]).ok().stdout, version);
}

#[test]
fn wrong_usage_exits_with_2() {
    let cases: [(&[&str], &str); 10] = [
        (&[], "Usage: tfwasm"),
        (&["instal"], "similar subcommand"),
        (&["build", "--fast"], "--fast"),
        (&["new", "demo"], "--lang"),
        (
            &["new", "demo", "--lang", "cobol"],
            "rust, python, js, go, c",
        ),
        (&["inspect", "a.wasm", "--builtin"], "cannot be used with"),
        (&["package", "a.wasm", "--builtin"], "cannot be used with"),
        (&["install", "--limit", "speed=1"], "\"speed\""),
        (&["install", "--limit", "fuel=lots"], "fuel=lots"),
        (&["completions", "dos"], "bash"),
    ];
    for (args, message) in cases {
        assert_refused(&Folder::new().run(args), 2, message);
    }
}

#[test]
fn no_color_turns_off_colour() {
    let folder = Folder::new();
    for args in [["inspect", "missing.wasm"], ["inspect", "--wrong"]] {
        for (variables, is_coloured) in [
            (&[][..], false),
            (&["CLICOLOR_FORCE"], true),
            (&["CLICOLOR_FORCE", "NO_COLOR"], false),
        ] {
            let mut command = folder.command(&args);
            let run = Run::of(command.envs(variables.iter().map(|name| (name, "1")))).failed();
            assert_eq!(
                run.stderr.contains('\x1b'),
                is_coloured,
                "{variables:?}: {run}"
            );
        }
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_code() {
    let folder = Folder::with_demo();
    let cases: [(&[&str], i32); 8] = [
        (&["--help"], 0),
        (&["completions", "bash"], 0),
        (&["inspect", "demo.wasm"], 0),
        (&["inspect", "demo.wasm", "--json"], 0),
        (&["docs", "demo.wasm"], 0),
        (&["install", "demo.wasm"], 0),
        (&["inspect", "missing.wasm"], 1),
        (&["inspect", "--wrong"], 2),
    ];
    for (args, code) in cases {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = folder.command(args);
        command.stdout(writer.try_clone().unwrap()).stderr(writer);
        assert_eq!(command.status().unwrap().code(), Some(code), "{args:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_result_that_cannot_be_written_is_an_error() {
    let folder = Folder::new();
    let mut command = folder.command(&["completions", "bash"]);
    let run = Run::of(command.stdout(File::create("/dev/full").unwrap()));
    assert_refused(&run, 1, "cannot write to standard output");
}

#[test]
fn progress_in_a_log_is_one_plain_line_a_step() {
    let run = Folder::with_demo().run(&["install", "demo.wasm"]).ok();
    let steps = "Loading demo.wasm\nPreparing the provider\nInstalled ";
    assert!(run.stderr.starts_with(steps), "{run}");
}

#[test]
fn each_shell_gets_a_script_with_every_command() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Folder::new().run(&["completions", shell]).ok().stdout;
        assert_contains(&script, &COMMANDS);
    }
}

#[test]
fn bash_completes_commands_options_and_languages() {
    let folder = Folder::new();
    folder.write("script", folder.run(&["completions", "bash"]).ok().stdout);
    let complete = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _tfwasm tfwasm "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[*]}""#;
    for (line, offered) in [
        ("tfwasm ins", "inspect install\n"),
        ("tfwasm package --so", "--source\n"),
        ("tfwasm new demo --lang p", "python\n"),
    ] {
        let mut bash = Command::new("bash");
        bash.args(["-c", complete]).arg(folder.path("script"));
        assert_eq!(Run::of(bash.args(line.split(' '))).ok().stdout, offered);
    }
}
