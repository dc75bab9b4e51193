//! `random_password_hash`, judged by the programs that must accept its hashes.

use std::fs;
use std::process::Command;

use base64::Engine;
use base64::prelude::BASE64_STANDARD_NO_PAD;

use crate::catalog::{block, capture, checked_provider};
use crate::leaks::{reveals, unpack};
use crate::postgres::Postgres;
use crate::support::{Action, Cli, Run, each_cli};

each_cli!(
    other_programs_accept_each_hash,
    a_password_that_could_not_be_checked_is_refused_in_the_plan,
);
each_cli!([terraform, tofu]
    a_write_only_password_is_hashed_again_with_its_version,
);

const ASCII: &str = r#"p a$s"w\'d-1"#;

fn hash(label: &str, algorithm: &str, body: &str) -> String {
    block(
        "resource",
        "random_password_hash",
        label,
        &format!("algorithm = {algorithm:?}\n{body}"),
    )
}

/// Runs a program with the password as its input, which no command line then mangles.
fn given(password: &str, program: &str, arguments: &[&str]) -> Run {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"printf %s "$PASSWORD" | "$@""#, "sh", program]);
    Run::of(shell.args(arguments).env("PASSWORD", password))
}

fn accepts(hash: &str, password: &str) -> bool {
    match hash.split('$').collect::<Vec<_>>()[1..] {
        ["2a" | "2b" | "2y", ..] => {
            let file = tempfile::NamedTempFile::new().unwrap();
            fs::write(&file, format!("user:{hash}\n")).unwrap();
            given(
                password,
                "htpasswd",
                &["-vi", file.path().to_str().unwrap(), "user"],
            )
            .success()
        }
        ["6", rounds, salt, _] => {
            let arguments = [
                "passwd",
                "-6",
                "-salt",
                &format!("{rounds}${salt}"),
                "-stdin",
            ];
            given(password, "openssl", &arguments).ok().stdout.trim() == hash
        }
        ["argon2id", "v=19", "m=19456,t=2,p=1", salt, _] => {
            let salt = String::from_utf8(BASE64_STANDARD_NO_PAD.decode(salt).unwrap()).unwrap();
            let arguments = [&salt, "-id", "-k", "19456", "-t", "2", "-e"];
            given(password, "argon2", &arguments).ok().stdout.trim() == hash
        }
        _ => panic!("{hash} has no known form"),
    }
}

fn other_programs_accept_each_hash(cli: &Cli) {
    // The last has exactly bcrypt's 72 bytes.
    let passwords = [ASCII.to_owned(), "größe-密码".to_owned(), "é".repeat(36)];
    let mut config = hash("scram", "scram-sha-256", &format!("password = {ASCII:?}"));
    let algorithms = [("bcrypt", 4), ("sha512-crypt", 1000), ("argon2id", 2)];
    for (algorithm, cost) in algorithms {
        // One of each has the default cost.
        let body = format!(
            "count = 3\npassword = {passwords:?}[count.index]\ncost = count.index == 0 ? null : {cost}"
        );
        config += &hash(algorithm, algorithm, &body);
    }
    let workspace = cli.workspace(&config);
    let state = workspace.apply();
    workspace.assert_settled();
    for (algorithm, _) in algorithms {
        for (index, password) in passwords.iter().enumerate() {
            let hash = state.text(
                &format!("random_password_hash.{algorithm}[{index}]"),
                "hash",
            );
            assert!(accepts(hash, password) && !accepts(hash, "other"), "{hash}");
        }
    }
    let database = Postgres::start(state.text("random_password_hash.scram", "hash"));
    assert_eq!(database.log_in("app", ASCII).ok().stdout.trim(), "app");
    assert!(
        database
            .log_in("app", "other")
            .failed()
            .stderr
            .contains("password authentication failed")
    );
}

fn a_write_only_password_is_hashed_again_with_its_version(cli: &Cli) {
    let config = r#"
        variable "v" { default = 1 }
        ephemeral "random_password" "a" {
          length = 24
          seed   = "admin/${var.v}"
        }"#;
    let password = "ephemeral.random_password.a.result";
    let body = format!("cost = 4\npassword_wo = {password}\npassword_wo_version = var.v");
    let called = format!(
        r#"provider::random::password_hash("admin", {password}, "bcrypt", {{ cost = 4 }})"#
    );
    let config = [
        &checked_provider(),
        config,
        "\n",
        &hash("a", "bcrypt", &body),
        &capture("plain", password),
        &capture("called", &called),
    ];
    let workspace = cli.workspace(&config.concat());
    let mut earlier = (String::new(), String::new());
    for (version, action) in [
        ("1", Action::Create),
        ("1", Action::NoOp),
        ("2", Action::Replace),
    ] {
        workspace.var("v", version);
        let plan = workspace.plan();
        assert_eq!(plan.change("random_password_hash.a").action, action);
        let state = workspace.apply_plan(&plan);
        let (password, called) = (workspace.read("plain.txt"), workspace.read("called.txt"));
        assert!(accepts(
            state.text("random_password_hash.a", "hash"),
            &password
        ));
        assert!(accepts(&called, &password));
        for file in [
            unpack(&plan.file),
            workspace.read("terraform.tfstate").into_bytes(),
        ] {
            assert!(!reveals(&file, &password));
        }
        let now = (password, called);
        assert_eq!(now == earlier, action == Action::NoOp);
        earlier = now;
    }
}

fn a_password_that_could_not_be_checked_is_refused_in_the_plan(cli: &Cli) {
    let long = format!("password = {:?}", "é".repeat(36) + "x");
    let faults = [
        ("long", "bcrypt", &*long, "more than 72 bytes"),
        (
            "accent",
            "scram-sha-256",
            r#"password = "größe""#,
            "must be ASCII",
        ),
        ("none", "argon2id", "", "exactly one of"),
        (
            "cost",
            "bcrypt",
            "password = \"a\"\ncost = 31",
            "from 4 to 14",
        ),
    ];
    let config = faults.map(|(label, algorithm, body, _)| hash(label, algorithm, body));
    let run = cli.workspace(&config.concat()).try_plan(&[]).failed();
    for (label, _, _, message) in faults {
        run.assert_error(&format!("random_password_hash.{label}"), &[message]);
    }
}
