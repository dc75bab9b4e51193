//! The guests in `examples/guests`.

use std::fs;

use crate::each_language;
use crate::project::Project;
use crate::support::repository;

each_language!(an_example_passes_its_cases_and_applies);

fn an_example_passes_its_cases_and_applies(language: &str) {
    let mut tried = 0;
    for entry in fs::read_dir(repository().join("examples/guests")).unwrap() {
        let source = entry.unwrap().path();
        if !source.is_dir() {
            continue;
        }
        let example = tfwasm_author::Project::open(&source).unwrap();
        if example.language().as_str() != language {
            continue;
        }
        let project = Project::empty(example.name());
        project.copy_from(&source);
        project.run("build").ok();
        project.assert_tests_pass();

        let workspace = project.example(&project.install(&[]));
        let outputs = &workspace.apply().json["outputs"];
        assert!(
            !outputs.as_object().unwrap().is_empty(),
            "{source:?} shows nothing"
        );
        workspace.assert_settled();
        tried += 1;
    }
    assert!(tried > 0, "there is no example in {language}");
}
