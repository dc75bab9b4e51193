//! Runs the blocks of a page of the docs, as a reader would.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

use crate::support::markdown::{Block, Page, pages};
use crate::support::{Cli, Run, Workspace, repository, tfwasm};

/// The fenced blocks of the README, and of the docs that are not generated.
pub fn written_blocks() -> impl Iterator<Item = &'static Block> {
    static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let readme = Page::read(&repository().join("README.md"));
        Vec::from_iter(pages("docs").filter(|it| !it.is_generated).chain([readme]))
    });
    PAGES.iter().flat_map(|page| &page.blocks)
}

/// The fenced blocks of a language under a heading, as in `secrets.md#Rotate`.
#[track_caller]
pub fn blocks(section: &str, language: &str) -> Vec<String> {
    let found = written_blocks().filter(|it| it.section == section && it.language == language);
    let found = Vec::from_iter(found.map(|it| it.text.clone()));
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
