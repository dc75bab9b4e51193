//! From `tfwasm new` to an empty plan, with no edit.

use std::fs;
use std::path::{Path, PathBuf};

use crate::each_language;
use crate::project::Project;
use crate::support::Cli;

/// What every language gives for the seed below.
const SEEDED_RESULT: &str = "qcsvsaqy6k2ucrja7bnc5b0bwb4wo371kge7ogxd";

const SEEDED: &str = r#"
    resource "my-guest_example" "in_every_language" {
      length  = 40
      seed    = "größe"
      keepers = { release = "1" }
    }
"#;

each_language!([rust, go, c, other; python, js] a_new_project_reaches_an_empty_plan);

fn a_new_project_reaches_an_empty_plan(language: &str) {
    let project = Project::new("my-guest", language);
    project.run("build").ok();
    project.assert_tests_pass();
    let plugins = project.install(&[]);
    let workspace = project.example(Cli::terraform(), &plugins);

    assert_nothing_to_compile(&plugins, &fs::read(project.component()).unwrap());
    fs::remove_dir_all(&project.dir).unwrap();

    workspace.write("seeded.tf", SEEDED);
    let (plan, address) = (workspace.plan(), "my-guest_example.in_every_language");
    assert_eq!(plan.change(address).after["result"], SEEDED_RESULT);
    let state = workspace.apply_plan(&plan);
    assert_eq!(state.text(address, "result"), SEEDED_RESULT);
    assert!(state.instances.len() > 1, "the example made nothing");
    workspace.assert_settled();
}

/// A provider cannot compile at start-up what it does not have. Beside the executable, it must
/// have the guest as native code, and none of the guest's WebAssembly code.
fn assert_nothing_to_compile(plugins: &Path, component: &[u8]) {
    let code = longest_function(component);
    let mut native_files = 0;
    for path in files(plugins) {
        let bytes = fs::read(&path).unwrap();
        let name = path.file_name().unwrap().to_string_lossy();
        if !name.starts_with("terraform-provider-") {
            assert!(!contains(&bytes, code), "{name} holds WebAssembly code");
            // wasmtime writes ELF on every platform.
            native_files += usize::from(contains(&bytes, b"\x7fELF"));
        }
    }
    assert!(native_files > 0, "the provider has no native code");
}

fn longest_function(component: &[u8]) -> &[u8] {
    let payloads = wasmparser::Parser::new(0).parse_all(component);
    let bodies = payloads.filter_map(|payload| match payload.unwrap() {
        wasmparser::Payload::CodeSectionEntry(body) => Some(body.as_bytes()),
        _ => None,
    });
    bodies.max_by_key(|body| body.len()).unwrap()
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    (bytes.windows(part.len())).any(|window| window[0] == part[0] && window == part)
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries
            .flat_map(|entry| files(&entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path.to_owned()],
    }
}
