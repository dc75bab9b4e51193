//! `tfwasm call`.

use serde_json::{Value, json};

use crate::fixtures::{Folder, SAY, assert_contains, assert_refused, plain, schema};
use crate::support::{Cli, Run, each_cli};

each_cli!(it_gives_what_an_apply_stores);

const SECRET: &str = "Zt7Qm2Vx9Lc4Rb8Nw1Hy6Kd3Pf5Gs0Ja";

fn call(secret: &str, words: &[&str]) -> Run {
    let folder = Folder::new();
    let mut command = folder.command(&["call", "--builtin"]);
    Run::of(command.args(words).env("TFWASM_SECRET", secret))
}

const CHECKED: [&str; 2] = ["--setting", "secret_check=\"1c11288693590413\""];

fn result(words: &[&str]) -> Value {
    let run = call(SECRET, words).ok();
    assert_contains(&run.stderr, &["Peak fuel: ", "Peak memory: "]);
    serde_json::from_str(&run.stdout).unwrap()
}

fn it_gives_what_an_apply_stores(cli: &Cli) {
    let workspace = cli.workspace(&format!(
        r#"provider "random" {{ secret = "{SECRET}" }}
           resource "random_password" "a" {{
             length  = 16
             seed    = "größe"
             keepers = {{ n = 3 }}
           }}
           output "n" {{ value = provider::random::integer("db", -10, 10) }}"#
    ));
    let state = workspace.apply();
    for words in [
        &[
            "random_password",
            r#"{ length = 16, seed = "größe", keepers = { n = 3 } }"#,
        ][..],
        &[
            "resource.random_password",
            "length=16",
            "seed=\"größe\"",
            "keepers={n=3}",
        ],
    ] {
        assert_eq!(
            &result(&[words, &CHECKED].concat()),
            state.get("random_password.a")
        );
    }
    assert_eq!(
        &result(&["integer", "\"db\"", "-10", "10"]),
        state.output("n")
    );
}

#[test]
fn a_result_that_may_not_be_the_stored_one_says_so() {
    let words = ["ephemeral.random_password", "length=30"];
    assert_ne!(result(&words)["result"], result(&words)["result"]);
    assert_contains(&call("", &words).ok().stderr, &["This result is a new one"]);
}

#[test]
fn a_mistake_is_named_and_nothing_is_printed() {
    let seeded = ["random_password", "length=8", "seed=\"a\""];
    let with = |more: &[&'static str]| [&seeded[..], more].concat();
    for (secret, words, message) in [
        ("", with(&[]), "comes from TFWASM_SECRET"),
        ("short", with(&CHECKED), "at least 32"),
        (SECRET, with(&[]), "needs the `secret_check`"),
        (
            SECRET,
            with(&["--setting", "secret_check=\"0123456789abcdef\""]),
            "secret_check",
        ),
        (
            SECRET,
            with(&["--setting", "secret=\"a\""]),
            "cannot be given on a command line",
        ),
        (
            SECRET,
            with(&["--setting", "region=1"]),
            "`region` is not in the schema",
        ),
        (SECRET, with(&["length=9"]), "\"length\" is given twice"),
        (SECRET, with(&["lenght=9"]), "`lenght` is not in the schema"),
        (
            SECRET,
            vec!["random_sealed_passphrase", "seal_to=[\"age1\"]"],
            "nothing to seal",
        ),
        (SECRET, with(&["9"]), "neither an object"),
        (SECRET, vec!["random_password"], "`length`"),
        (SECRET, vec!["random_password", "length=0"], "(at `length`)"),
        (
            SECRET,
            vec!["integer", "\"\"", "1", "2", "--limit", "memory=1GiB"],
            "(in value 1)",
        ),
        (
            SECRET,
            vec!["integer", "db", "1", "2"],
            "A text needs quotes",
        ),
        (SECRET, vec!["integer", "\"db\""], "is 3, not 1"),
        (
            SECRET,
            vec!["data.random_password"],
            "ephemeral.random_password",
        ),
        (SECRET, vec!["x.wasm", "integer"], "but not both"),
    ] {
        let run = call(secret, &words);
        assert_refused(&run, 1, message);
        assert!(!run.stderr.contains(SECRET), "{run}");
    }
}

#[test]
fn the_result_is_exact_json_that_cannot_steer_a_terminal() {
    let (folder, text) = (Folder::new(), "a\u{9b}2J\u{202e}\r\n🎲");
    let answer = json!({"value": {"result": text}}).to_string();
    folder.write("demo.wasm", plain(&schema("demo"), &answer, SAY));
    let printed = folder.line("call demo.wasm data.demo_value").ok().stdout;
    assert!(!printed.contains(['\u{9b}', '\u{202e}']), "{printed:?}");
    assert_eq!(
        serde_json::from_str::<Value>(&printed).unwrap()["result"],
        text
    );
}
