//! What an author waits for after an edit, with the cache of compiled code and without.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use wait4::Wait4;

use crate::guests::Built;
use crate::support::{Run, tfwasm};
use crate::table::{Table, Unit};

pub fn edit_loop(table: &mut Table) {
    let mut rows = String::from(
        "| Template | `build` | First `install` | Unchanged: `install`, `test --runs 0` | Ratio \
         | Edited: `test`, `install` | With no cache | Ratio |\n|---|---|---|---|---|---|---|---|",
    );
    for (language, source) in [("go", "main.go"), ("python", "main.py"), ("js", "main.js")] {
        let scratch = tempfile::tempdir().unwrap();
        let (project, cache) = (scratch.path().join("demo"), scratch.path().join("cache"));
        // No cache can be made below a file.
        let no_cache = project.join("tfwasm.toml");
        Run::of(
            tfwasm()
                .args(["new", "demo", "--lang", language])
                .current_dir(&scratch),
        )
        .ok();
        let time = |cache, lines: &[&str]| {
            let begun = Instant::now();
            for line in lines {
                let mut command = tfwasm();
                command.args(line.split(' ')).current_dir(&project);
                // Go keeps its own cache there too.
                if *line != "build" {
                    command.env("XDG_CACHE_HOME", cache);
                }
                Run::of(&mut command).ok();
            }
            begun.elapsed().as_secs_f64()
        };
        let install = "install demo.wasm --dir ../plugins";
        time(&cache, &["build"]);
        let first = time(&cache, &[install]);
        let unchanged = time(&cache, &[install, "test --runs 0"]);

        let text = fs::read_to_string(project.join(source)).unwrap();
        fs::write(
            project.join(source),
            text.replace("The string.", "The string, once more."),
        )
        .unwrap();
        let build = time(&cache, &["build"]);
        let edited = time(&cache, &["test --seed 1", install]);
        let uncached = time(
            &no_cache,
            &["test --seed 1", "install demo.wasm --dir ../others"],
        );

        let (ratio, edited_ratio) = (unchanged / first, edited / uncached);
        let [build, first, unchanged, edited, uncached] =
            [build, first, unchanged, edited, uncached].map(|time| Unit::Time.show(time));
        rows += &format!(
            "\n| `{language}` | {build} | {first} | {unchanged} | {ratio:.2} | {edited} | {uncached} | {edited_ratio:.2} |"
        );
    }
    table.note(rows);
}

pub fn diff(table: &mut Table) {
    let guest = Built::new("bench", "go", Some("benches/guests/accounts"));
    let source = fs::read_to_string(guest.folder.join("main.go")).unwrap();
    let [few, many] = [10, 100].map(|options| {
        let edited = source.replace("options = 10", &format!("options = {options}"));
        fs::write(guest.folder.join("main.go"), edited).unwrap();
        // Compiling is not the comparison's cost.
        for command in ["build", "inspect"] {
            Run::of(tfwasm().arg(command).current_dir(&guest.folder)).ok();
        }
        let (mut command, begun) = (tfwasm(), Instant::now());
        command
            .args(["diff", "bench.wasm"])
            .current_dir(&guest.folder);
        let ended = command
            .stdout(Stdio::null())
            .spawn()
            .unwrap()
            .wait4()
            .unwrap();
        assert!(ended.status.success());
        [(ended.rusage.utime + ended.rusage.stime), begun.elapsed()].map(|it| it.as_secs_f64())
    });
    let [cpu, wall] = few.map(|time| Unit::Time.show(time));
    table.note(format!(
        "`diff` of a Go guest with a slow hash for each user: {cpu} of CPU time, in {wall}. Ten times the attributes take {:.2} times that.",
        many[0] / few[0]
    ));
}
