//! A project whose language is "other", and which its own command builds.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::fixtures::{Folder, SAY, assert_contains, assert_refused, plain, schema};
use crate::support::Run;

fn run(folder: &Folder, line: &str) -> Run {
    let mut command = folder.command(&Vec::from_iter(line.split(' ')));
    Run::of(command.env("PATH", "/usr/bin:/bin"))
}

fn build(folder: &Folder, keys: &str) -> Run {
    folder.write(
        "tfwasm.toml",
        format!("name = \"demo\"\nlanguage = \"other\"\n{keys}\n"),
    );
    run(folder, "build")
}

fn project() -> Folder {
    let folder = Folder::new();
    folder.write(
        "my guest.bin",
        plain(&schema("demo"), r#"{"value":{"result":"A"}}"#, SAY),
    );
    folder
}

#[test]
fn a_failed_build_names_its_cause_and_keeps_the_guest() {
    let folder = project();
    build(&folder, r#"build = ["cp", "my guest.bin", "demo.wasm"]"#).ok();
    let built = fs::read(folder.path("demo.wasm")).unwrap();
    for (keys, message) in [
        ("", "needs `build`"),
        ("build = []", "needs `build`"),
        (r#"build = "make all""#, "expected a sequence"),
        (r#"build = ["make all"]"#, "No shell runs it"),
        (r#"build = ["true"]"#, "wrote no demo.wasm"),
        (
            r#"build = ["cp", "tfwasm.toml", "demo.wasm"]"#,
            "is not WebAssembly",
        ),
        (
            r#"build = ["sh", "-c", "echo half > demo.wasm; echo line 3 >&2; exit 4"]"#,
            "line 3",
        ),
    ] {
        assert_refused(&build(&folder, keys), 1, message);
        assert_eq!(fs::read(folder.path("demo.wasm")).unwrap(), built);
    }
    folder.write(
        "tfwasm.toml",
        "name = \"demo\"\nlanguage = \"c\"\nbuild = [\"true\"]",
    );
    assert_refused(&run(&folder, "build"), 1, "only for language = \"other\"");
}

#[test]
fn an_edit_makes_the_guest_stale_and_what_the_build_wrote_does_not() {
    let folder = project();
    folder.write(
        "tools/make",
        "#!/bin/sh\necho $$ > stamp.o\ncp 'my guest.bin' demo.wasm\n",
    );
    fs::set_permissions(folder.path("tools/make"), PermissionsExt::from_mode(0o755)).unwrap();
    folder.write("LICENSE", "Terms.");
    for _ in 0..2 {
        build(
            &folder,
            "build = [\"./tools/make\"]\nlicense_file = \"LICENSE\"",
        )
        .ok();
    }
    let fresh = run(&folder, "call demo_value").ok();
    assert!(!fresh.stderr.contains("warning"), "{fresh}");
    folder.write("another.bin", "");
    assert_contains(
        &run(&folder, "call demo_value").ok().stderr,
        &["another.bin is not as"],
    );

    run(&folder, "install demo.wasm --dir plugins").ok();
    let files = folder.files("plugins");
    let terms = files.iter().find(|name| name.ends_with("LICENSE-demo.txt"));
    assert_eq!(
        folder.read(&format!("plugins/{}", terms.unwrap())),
        "Terms."
    );
}
