//! `new` and `build`, and which guest a command takes when none is named.

use std::fs;

use crate::fixtures::{Folder, assert_contains, assert_refused};
use crate::support::Run;

const MANIFEST: &str = "name = \"demo\"\nlanguage = \"c\"\n";

#[test]
fn new_makes_a_project_and_says_what_comes_next() {
    let folder = Folder::new();
    let run = folder.run(&["new", "my-guest", "--lang", "python"]).ok();
    assert_contains(
        &run.stderr,
        &["cd my-guest", "tfwasm install my-guest.wasm"],
    );
    assert_contains(&folder.read("my-guest/main.py"), &["my-guest_example"]);

    folder.write("my-guest/main.py", "mine");
    let again = folder.run(&["new", "my-guest", "--lang", "python"]);
    assert_refused(&again, 1, "already exists");
    assert_eq!(folder.read("my-guest/main.py"), "mine");
}

#[test]
fn new_refuses_a_name_that_could_not_be_installed() {
    let folder = Folder::new();
    fs::create_dir(folder.path("here")).unwrap();
    for (name, message) in [
        ("../up", "not a valid name"),
        ("a/b", "not a valid name"),
        ("", "not a valid name"),
        ("My_Guest", "not a valid name"),
        (&"a".repeat(101), "at most 100"),
        ("terraform-provider-demo", "as the name of a provider"),
    ] {
        let mut command = folder.command(&["new", name, "--lang", "c"]);
        assert_refused(
            &Run::of(command.current_dir(folder.path("here"))),
            2,
            message,
        );
    }
    assert!(folder.files("").is_empty());
}

#[test]
fn build_says_what_it_lacks() {
    let folder = Folder::new();
    assert_refused(&folder.run(&["build"]), 1, "tfwasm new NAME");

    folder.run(&["new", "demo", "--lang", "python"]).ok();
    let mut build = folder.command(&["build"]);
    let run = Run::of(build.current_dir(folder.path("demo")));
    assert_refused(&run, 1, "install componentize-py");
}

#[test]
fn in_a_project_its_guest_is_the_default() {
    let folder = Folder::with_demo();
    folder.write("tfwasm.toml", MANIFEST);
    assert_contains(&folder.run(&["inspect"]).ok().stdout, &["demo_value"]);
    folder.run(&["docs"]).ok();
    assert_contains(&folder.read("docs/resources/value.md"), &["demo_value"]);
    let packaged = folder.run(&["package"]).ok().stdout;
    assert_contains(
        &packaged,
        &["dist/terraform-provider-demo_1.2.0_SHA256SUMS"],
    );
}

#[test]
fn a_project_that_is_not_ready_never_falls_back_to_the_random_guest() {
    for (manifest, message) in [
        (MANIFEST, "no demo.wasm yet; run `tfwasm build`"),
        ("name = 1", "tfwasm.toml is not valid"),
    ] {
        let folder = Folder::new();
        folder.write("tfwasm.toml", manifest);
        for command in ["inspect", "docs", "package"] {
            assert_refused(&folder.run(&[command]), 1, message);
        }
    }
}

#[test]
fn outside_a_project_inspect_needs_a_guest() {
    assert_refused(&Folder::new().run(&["inspect"]), 1, "--builtin");
}

#[test]
fn outside_a_project_package_takes_the_random_guest_and_says_so() {
    let run = Folder::new().run(&["package"]).ok();
    assert_contains(&run.stderr, &["Using the built-in random guest"]);
    assert_contains(&run.stdout, &["terraform-provider-random_"]);
}

#[test]
fn builtin_wins_over_the_project() {
    let folder = Folder::with_demo();
    folder.write("tfwasm.toml", MANIFEST);
    let run = folder.run(&["inspect", "--builtin"]).ok();
    assert_contains(
        &run.stdout,
        &["random_sealed_password (secret, sealed, importable)"],
    );
}

#[test]
fn in_a_project_a_bare_install_takes_the_random_guest_with_a_hint() {
    let folder = Folder::with_demo();
    folder.write("tfwasm.toml", MANIFEST);
    let run = folder.run(&["install"]).ok();
    assert_contains(&run.stdout, &["terraform.local/tfwasm/random"]);
    assert_contains(&run.stderr, &["hint: ", "`tfwasm install demo.wasm`"]);
}
