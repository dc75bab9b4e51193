//! Making and opening projects. `tests/authoring` builds them with each language's real tools.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::tempdir;
use tfwasm_author::{Error, Language, Project, create};

fn files_in(dir: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(dir)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files_in(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

#[test]
fn a_new_project_is_complete_and_holds_nothing_of_our_development() {
    for language in Language::ALL {
        let parent = tempdir().unwrap();
        let dir = parent.path().join("my-guest2");
        create(parent.path(), "my-guest2", language).unwrap();

        let project = Project::open(&dir).unwrap();
        assert_eq!(
            (project.name(), project.language()),
            ("my-guest2", language)
        );
        assert_eq!(project.component_path(), dir.join("my-guest2.wasm"));
        for name in [
            "cases.hcl",
            "example/main.tf",
            ".gitignore",
            ".tfwasm/wit/guest.wit",
        ] {
            assert!(dir.join(name).is_file(), "{language} lacks {name}");
        }
        assert!(language == Language::Other || !files_in(&dir.join(".tfwasm/sdk")).is_empty());
        for path in files_in(&dir) {
            let name = path.strip_prefix(&dir).unwrap().to_str().unwrap();
            let unwanted = [
                "tests/",
                "_test.go",
                "__pycache__",
                "node_modules",
                "target/",
            ];
            assert!(!unwanted.iter().any(|part| name.contains(part)), "{name}");
            assert!(!name.ends_with(".in") && !path.is_symlink(), "{name}");
            assert!(
                !String::from_utf8_lossy(&fs::read(&path).unwrap()).contains("__NAME__"),
                "{name}"
            );
        }
    }
}

#[test]
fn a_name_that_no_guest_can_have_makes_nothing() {
    let parent = tempdir().unwrap();
    let long = "a".repeat(101);
    for name in [
        "", "Demo", "1a", "-a", "a-", "a--b", "a_b", "a b", "a/b", "..", "é", "a\n", &long,
    ] {
        let error = create(parent.path(), name, Language::Python).unwrap_err();
        assert!(matches!(error, Error::InvalidName(_)), "{name:?}: {error}");
    }
    assert_eq!(fs::read_dir(parent.path()).unwrap().count(), 0);
}

#[test]
fn only_an_empty_folder_is_taken_over() {
    let parent = tempdir().unwrap();
    fs::create_dir(parent.path().join("demo")).unwrap();
    fs::write(parent.path().join("file"), "mine").unwrap();
    create(parent.path(), "demo", Language::Python).unwrap();

    let before = files_in(parent.path());
    for name in ["demo", "file"] {
        let error = create(parent.path(), name, Language::Js).unwrap_err();
        assert!(matches!(error, Error::Occupied(_)), "{error}");
    }
    assert_eq!(files_in(parent.path()), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_failure_halfway_leaves_nothing_behind() {
    // Linux takes paths of 4,095 bytes. The template's fit below this one, and the SDK's do not.
    let root = tempdir().unwrap();
    let mut parent = root.path().to_owned();
    while parent.as_os_str().len() < 4070 {
        parent.push("d".repeat((4070 - parent.as_os_str().len()).min(200)));
    }
    fs::create_dir_all(&parent).unwrap();

    let error = create(&parent, "demo", Language::Python).unwrap_err();
    assert!(error.to_string().contains(".tfwasm"), "{error}");
    assert_eq!(fs::read_dir(&parent).unwrap().count(), 0);
}

#[test]
fn a_manifest_from_a_windows_editor_is_read() {
    let dir = tempdir().unwrap();
    let text = "\u{feff}name = \"demo\"\r\nlanguage = \"go\"\r\n";
    fs::write(dir.path().join("tfwasm.toml"), text).unwrap();
    assert_eq!(Project::open(dir.path()).unwrap().name(), "demo");
}

#[test]
fn a_faulty_manifest_is_explained() {
    let dir = tempdir().unwrap();
    let problem = || Project::open(dir.path()).unwrap_err().to_string();
    assert!(problem().contains("`tfwasm new NAME`"));

    let cases: [(&[u8], &str); 6] = [
        (b"name = 'a'", "missing field `language`"),
        (b"name = 'a'\nlang = 'c'", "unknown field `lang`"),
        (
            b"name = 'a'\nlanguage = 'java'",
            "Choose rust, python, js, go or c",
        ),
        (b"name = '../a'\nlanguage = 'c'", "cannot be a guest's name"),
        (b"\nname = ", "line 2"),
        (b"\xff\xfen\0", "not UTF-8"),
    ];
    for (text, expected) in cases {
        fs::write(dir.path().join("tfwasm.toml"), text).unwrap();
        let problem = problem();
        assert!(problem.contains("tfwasm.toml is not valid"), "{problem}");
        assert!(problem.contains(expected), "{problem}");
    }
}

#[test]
fn a_missing_or_ambiguous_source_is_named() {
    let parent = tempdir().unwrap();
    let project = create(parent.path(), "demo", Language::Js).unwrap();
    let problem = || project.build(&|_| {}).unwrap_err().to_string();

    fs::write(project.dir().join("main.ts"), "").unwrap();
    assert!(problem().contains("both main.js and main.ts"));
    for name in ["main.js", "main.ts"] {
        fs::remove_file(project.dir().join(name)).unwrap();
    }
    assert!(problem().contains("has no main.js or main.ts"));
}

#[test]
fn a_build_restores_the_sdk() {
    let parent = tempdir().unwrap();
    let project = create(parent.path(), "demo", Language::Python).unwrap();
    let sdk = project.dir().join(".tfwasm/sdk");
    let (edited, stale) = (sdk.join("tfwasm/__init__.py"), sdk.join("tfwasm/stale.py"));
    let original = fs::read(&edited).unwrap();
    fs::write(&edited, "edited").unwrap();
    fs::write(&stale, "").unwrap();

    fs::remove_file(project.dir().join("main.py")).unwrap();
    project.build(&|_| {}).unwrap_err();
    assert_eq!(fs::read(&edited).unwrap(), original);
    assert!(!stale.exists());
}

#[test]
fn a_failed_build_shows_the_compilers_words_and_keeps_the_previous_component() {
    let parent = tempdir().unwrap();
    let project = create(parent.path(), "demo", Language::Rust).unwrap();
    // With no dependency, so that it is quick.
    let manifest = "[package]\nname = 'demo'\nedition = '2024'\n[workspace]";
    fs::write(project.dir().join("Cargo.toml"), manifest).unwrap();
    fs::write(
        project.dir().join("src/lib.rs"),
        "compile_error!(\"oops\");",
    )
    .unwrap();
    fs::write(project.component_path(), "previous").unwrap();

    let problem = project.build(&|_| {}).unwrap_err().to_string();
    assert!(
        problem.starts_with("cargo failed") && problem.contains("error: oops"),
        "{problem}"
    );
    assert!(!problem.contains("\"reason\""), "{problem}");

    fs::write(project.dir().join("src/lib.rs"), "").unwrap();
    let problem = project.build(&|_| {}).unwrap_err().to_string();
    assert!(problem.contains("crate-type = [\"cdylib\"]"), "{problem}");
    assert_eq!(fs::read(project.component_path()).unwrap(), b"previous");
}
