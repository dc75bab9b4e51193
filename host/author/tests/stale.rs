//! Which files make a guest stale. The projects' own command is `cp`, so that each build is quick.
#![cfg(unix)]

use std::fs;

use tempfile::{TempDir, tempdir};
use tfwasm_author::Project;

const MANIFEST: &str = r#"
name = "demo"
language = "other"
build = ["cp", "engine.wasm", "demo.wasm"]
license_file = "LICENSE"
"#;

/// Its comment and its variables have the names of files that it does not embed.
const MAIN: &str = r#"
// The result ends up in terraform.tfstate.
const schema = @embedFile("schema.json");
fn answer(out: Writer, log: Log) void { std.json.write(out, plan); }
"#;

struct Folder(TempDir);

impl Folder {
    fn new(main: &str) -> Self {
        let folder = Self(tempdir().unwrap());
        folder.write("tfwasm.toml", MANIFEST);
        folder.write("engine.wasm", "\0asm\x01\0\0\0");
        folder.write("main.zig", main);
        for name in ["schema.json", "LICENSE", "Makefile", "src/lib.zig"] {
            folder.write(name, "");
        }
        folder
    }

    fn write(&self, name: &str, text: &str) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn remove(&self, name: &str) {
        fs::remove_file(self.0.path().join(name)).unwrap();
    }

    fn build(&self) {
        let project = Project::open(self.0.path()).unwrap();
        project.build(&|_| {}).unwrap();
        assert_eq!(self.changed(), None);
    }

    fn changed(&self) -> Option<String> {
        Project::open(self.0.path()).unwrap().changed_source()
    }
}

#[test]
fn what_is_no_source_may_come_change_and_go() {
    let names = "build.log run.log.1 log out log.txt nohup.out errors.err logs/today.txt src/debug.log \
        terraform.tfstate terraform.tfstate.1700000000.backup terraform.tfstate.d/a/terraform.tfstate \
        tfplan next.tfplan plan.json main.tf my.tfvars report.xml graph.svg notes.md run.2027-01-01 \
        main.zig~ #main.zig# .main.zig.swp main.zig.bak main.zig.orig src/lib.zig~ 4913 \
        old.wasm demo.zip cases.hcl README.md plugins/linux_amd64/terraform-provider-demo_v0.1.0";
    let plan = format!("PK\x03\x04{}tfplan", "\0".repeat(26));
    let state = "{\n  \"version\": 4,\n  \"terraform_version\": \"1.15.5\"";
    let by_contents = [("saved.bin", &*plan), ("src/pulled.json", state)];
    for (name, text) in (names.split(' ').map(|name| (name, "text"))).chain(by_contents) {
        let folder = Folder::new(MAIN);
        folder.build();
        folder.write(name, text);
        assert_eq!(folder.changed(), None, "a new {name}");
        folder.build();
        folder.write(name, &format!("{text} and more"));
        assert_eq!(folder.changed(), None, "an edit of {name}");
        folder.remove(name);
        assert_eq!(folder.changed(), None, "{name} has gone");
    }
}

#[test]
fn a_source_in_any_language_is_watched() {
    let names = "main.zig util.kt main.rb lib/a.unheard-of log.c app.log.js schema.json LICENSE \
        engine.wasm Makefile pom.xml package.json CMakeLists.txt src/resources/table.csv";
    for (name, text) in (names.split(' ').map(|name| (name, None))).chain([("run", Some("#!"))]) {
        let folder = Folder::new(MAIN);
        if !folder.0.path().join(name).exists() {
            folder.write(name, text.unwrap_or(""));
        }
        folder.build();
        let before = fs::read_to_string(folder.0.path().join(name)).unwrap();
        folder.write(name, &(before + "\n"));
        assert_eq!(folder.changed().as_deref(), Some(name));
        folder.remove(name);
        assert!(folder.changed().is_some(), "{name} has gone");
    }
}

#[test]
fn any_file_that_a_source_names_is_watched() {
    for (main, name) in [
        (r#"@embedFile("sample.log")"#, "sample.log"),
        ("read('./script')", "script"),
        ("//go:embed a.txt script", "script"),
        ("guest: words.txt", "words.txt"),
        ("//go:embed *.tf", "module.tf"),
        (r#"open(f"{region}.csv")"#, "west.csv"),
        (r#"include_dir!("tables")"#, "tables/a/b.txt"),
    ] {
        let folder = Folder::new(main);
        folder.build();
        folder.write(name, "");
        assert_eq!(folder.changed().as_deref(), Some(name), "{main}");
        folder.build();
        folder.write(name, "edited");
        assert_eq!(folder.changed().as_deref(), Some(name), "{main}");
    }
}

#[test]
fn a_named_file_may_name_another() {
    let folder = Folder::new(MAIN);
    folder.write("schema.json", r#"{"$ref": "more.json"}"#);
    folder.write("more.json", "");
    folder.build();
    folder.write("more.json", "{}");
    assert_eq!(folder.changed().as_deref(), Some("more.json"));
}

#[test]
fn new_code_makes_the_guest_stale() {
    let folder = Folder::new(MAIN);
    folder.build();
    folder.write("src/more.zig", "");
    assert_eq!(folder.changed().as_deref(), Some("src/more.zig"));
}
