//! Files that are not guests.

use std::fs;

use crate::fixtures::{Folder, assert_refused, guest, schema};

const COMMANDS: [&str; 4] = ["inspect", "docs", "install", "package"];

#[test]
fn each_command_says_what_the_file_is_and_writes_nothing() {
    let installed = Folder::with_demo();
    installed.run(&["install", "demo.wasm", "--dir", "."]).ok();
    let files = installed.files("");
    let precompiled = files.iter().find(|name| name.ends_with("/demo.cwasm"));
    let precompiled = fs::read(installed.path(precompiled.unwrap())).unwrap();
    let wat = |text: &str| wat::parse_str(text).unwrap();
    let exporting = |name: &str| {
        wat(&format!(
            r#"(component (instance $i) (export "{name}" (instance $i)))"#
        ))
    };

    for (contents, message) in [
        (Vec::new(), "is empty"),
        (wat("(module)"), "does not export `_start`"),
        (
            wat(
                r#"(module (import "env" "abort" (func)) (memory (export "memory") 1) (func (export "_start")))"#,
            ),
            r#"imports "env::abort", which the sandbox does not offer"#,
        ),
        (
            exporting("wasi:http/proxy@0.2.0"),
            r#"is a component of another world, not a tfwasm guest: it exports "wasi:http/proxy@0.2.0""#,
        ),
        (
            exporting("wasi:cli/run@0.2.0"),
            "cannot be run: it does not export `run`",
        ),
        (
            exporting("tfwasm:guest/schema@2.0.0"),
            r#"was built for version "2.0.0" of the guest contract"#,
        ),
        (precompiled, "is precompiled native code"),
        (b"(component)\n".to_vec(), "is text"),
        (b"PK\x03\x04\xff".to_vec(), "is a zip archive"),
        (b"\x7fELF\x02\x01".to_vec(), "is a native program"),
        (vec![0xff; 64], "is data of an unknown kind"),
        (
            guest(&serde_json::json!({"name": "demo"}), ""),
            "has an invalid schema",
        ),
    ] {
        let folder = Folder::new();
        folder.write("x.wasm", contents);
        for command in COMMANDS {
            let run = folder.run(&[command, "x.wasm"]);
            assert_refused(&run, 1, &format!("error: x.wasm {message}"));
        }
        assert_eq!(folder.files(""), ["x.wasm"]);
    }
}

#[test]
fn a_folder_and_a_missing_file_are_named() {
    let folder = Folder::new();
    folder.write("demo/tfwasm.toml", "");
    for command in COMMANDS {
        assert_refused(&folder.run(&[command, "demo"]), 1, "demo is a folder");
        assert_refused(
            &folder.run(&[command, "x.wasm"]),
            1,
            "cannot read x.wasm: No such file",
        );
    }
}

#[test]
fn a_guest_that_is_cut_short_is_called_truncated() {
    let (folder, whole) = (Folder::new(), guest(&schema("demo"), "A"));
    for cut in [
        1,
        3,
        4,
        7,
        9,
        whole.len() / 3,
        whole.len() / 2,
        whole.len() - 1,
    ] {
        folder.write("x.wasm", &whole[..cut]);
        let run = folder.run(&["inspect", "x.wasm"]);
        assert_refused(&run, 1, "x.wasm is truncated");
    }
    // A cut between two sections, as after the header, leaves a well-formed component.
    folder.write("x.wasm", &whole[..8]);
    assert_refused(&folder.run(&["inspect", "x.wasm"]), 1, "exports nothing");
}
