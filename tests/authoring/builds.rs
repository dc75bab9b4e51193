//! `tfwasm build` in surroundings that are not ideal.

use std::fs;

use crate::each_language;
use crate::project::Project;
use crate::support::Run;

each_language!([rust, python, js, go, c] a_missing_tool_names_the_command_that_installs_it);
each_language!([go, c] equal_sources_give_equal_components);
each_language!([go, c] a_compile_error_is_shown_and_keeps_the_last_component);

fn a_missing_tool_names_the_command_that_installs_it(language: &str) {
    let tools: &[_] = match language {
        "rust" => &[("cargo", "https://sh.rustup.rs")],
        "python" => &[("componentize-py", "pip install componentize-py")],
        "js" => &[("node", "https://nodejs.org"), ("jco", "npm install")],
        "go" => &[("go", "install go")],
        _ => &[("zig", "install zig")],
    };
    let project = Project::new("demo", language);
    for (tool, wanted) in tools {
        let run = Run::of(project.command("build").env("PATH", project.parent())).failed();
        assert!(run.stderr.contains(wanted), "expected {wanted:?} of {run}");
        // So that the build gets as far as the next tool.
        fs::write(project.parent().join(tool), "").unwrap();
    }
    assert!(!project.component().exists());
}

fn equal_sources_give_equal_components(language: &str) {
    let [one, other] = [(); 2].map(|()| {
        let project = Project::new("demo", language);
        project.run("build").ok();
        fs::read(project.component()).unwrap()
    });
    assert!(one == other, "the folder shows in the component");
}

fn a_compile_error_is_shown_and_keeps_the_last_component(language: &str) {
    let project = Project::new("demo", language);
    project.run("build").ok();
    let built = fs::read(project.component()).unwrap();

    let file = format!("second.{language}");
    fs::write(project.dir.join(&file), "not a program\n").unwrap();
    let run = project.run("build").failed();
    assert!(run.stderr.contains(&format!("{file}:1")), "{run}");
    assert!(fs::read(project.component()).unwrap() == built);
}

#[test]
fn go_builds_offline_inside_a_workspace_that_does_not_list_it() {
    let project = Project::new("demo", "go");
    fs::write(project.parent().join("go.work"), "go 1.26\n").unwrap();
    let mut build = project.command("build");
    build.env("GOPROXY", "off");
    Run::of(build.env("GOMODCACHE", project.parent().join("modules"))).ok();
    assert!(project.component().exists());
}

#[test]
fn a_zig_project_names_the_release_that_it_needs() {
    let project = Project::new("demo", "other");
    let path = project.dir.join("main.zig");
    let source = fs::read_to_string(&path).unwrap();
    // No release fits then, so the test needs no second Zig.
    fs::write(&path, source.replace("minor != 17", "minor != 1")).unwrap();
    let run = project.run("build").failed();
    let first = run.stderr.lines().find(|line| line.starts_with("main.zig"));
    let message = "This project needs Zig 0.17, and this is Zig 0.17.";
    assert!(first.is_some_and(|line| line.contains(message)), "{run}");
}
