//! Runs the blocks of a page of the docs, as a reader would.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use crate::support::{Cli, Run, Workspace, repository, tfwasm};

/// The fenced blocks of a language under a heading, as in `secrets.md#Rotate`.
#[track_caller]
pub fn blocks(section: &str, language: &str) -> Vec<String> {
    let (page, heading) = section.split_once('#').unwrap();
    let text = fs::read_to_string(repository().join("docs/guides").join(page)).unwrap();
    let (_, text) = text.split_once(&format!("# {heading}\n")).expect(section);
    let fenced = text
        .split("\n##")
        .next()
        .unwrap()
        .split("```")
        .skip(1)
        .step_by(2);
    let found = Vec::from_iter(fenced.filter_map(|it| Some(it.strip_prefix(language)?.to_owned())));
    assert!(!found.is_empty(), "{section} has no {language}");
    found
}

/// One terminal, whose exported variables last.
pub struct Shell(pub Workspace);

impl Shell {
    /// `terraform` is that CLI. `first` leads the PATH.
    pub fn new(cli: &Cli, first: Option<&Path>) -> Self {
        let workspace = Workspace::new(cli);
        let bin = workspace.path().join("bin");
        fs::create_dir(&bin).unwrap();
        symlink(&cli.path, bin.join("terraform")).unwrap();
        symlink(tfwasm().get_program(), bin.join("tfwasm")).unwrap();
        let rest = env::var_os("PATH").unwrap();
        let folders = [bin]
            .into_iter()
            .chain(first.map(Path::to_owned))
            .chain(env::split_paths(&rest));
        workspace.env("PATH", env::join_paths(folders).unwrap().to_str().unwrap());
        workspace.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        workspace.env("TF_CLI_ARGS_apply", "-auto-approve");
        workspace.write("exports", "");
        Self(workspace)
    }

    /// `typed` is for `read`.
    pub fn try_run(&self, script: &str, typed: &str) -> Run {
        self.0.write("typed", format!("{typed}\n"));
        let script =
            format!("exec <typed\n. ./exports\n{script}\nexport -p | grep -v ' PG' >exports");
        let (mut bash, cli) = (Command::new("bash"), self.0.command(&[]));
        bash.args(["-ec", &script])
            .current_dir(self.0.path())
            .env_clear();
        Run::of(
            bash.envs(
                cli.get_envs()
                    .filter_map(|(name, value)| Some((name, value?))),
            ),
        )
    }

    #[track_caller]
    pub fn run(&self, script: &str) -> String {
        self.try_run(script, "").ok().stdout
    }
}
