//! A guest project in a temporary folder.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

use crate::support::{self, Cli, Run, Workspace, tfwasm};

pub struct Project {
    pub name: String,
    pub dir: PathBuf,
    scratch: TempDir,
}

impl Project {
    /// Runs `tfwasm new`.
    pub fn new(name: &str, language: &str) -> Project {
        let project = Project::empty(name);
        let mut command = tfwasm();
        command.args(["new", name, "--lang", language]);
        Run::of(command.current_dir(project.parent())).ok();
        project
    }

    /// A project whose folder does not exist yet.
    pub fn empty(name: &str) -> Project {
        let scratch = TempDir::with_prefix("my guests ").unwrap();
        assert!(
            !scratch.path().starts_with(support::repository()),
            "TMPDIR must lie outside the checkout"
        );
        Project {
            name: name.to_owned(),
            dir: scratch.path().join(name),
            scratch,
        }
    }

    pub fn parent(&self) -> &Path {
        self.scratch.path()
    }

    pub fn component(&self) -> PathBuf {
        self.dir.join(format!("{}.wasm", self.name))
    }

    /// Lays a folder of the checkout over the project, without what a build there left behind.
    pub fn copy_from(&self, source: &Path) {
        copy_sources(source, &self.dir);
    }

    /// `tfwasm`, in the project's folder.
    pub fn command(&self, subcommand: &str) -> Command {
        // Shared, so that the Rust SDK's dependencies compile once.
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("guests");
        let mut command = tfwasm();
        command.arg(subcommand).current_dir(&self.dir);
        command.env("CARGO_TARGET_DIR", target);
        if self.dir.join("main.zig").exists() {
            command.env("PATH", path_with_new_zig());
        }
        command
    }

    #[track_caller]
    pub fn run(&self, subcommand: &str) -> Run {
        Run::of(&mut self.command(subcommand))
    }

    /// Runs `tfwasm test`, which must pass and report every case of `cases.hcl`.
    #[track_caller]
    pub fn assert_tests_pass(&self) {
        let report = self.run("test").ok().text();
        let cases = fs::read_to_string(self.dir.join("cases.hcl")).unwrap();
        let names =
            (cases.lines()).filter_map(|line| line.strip_prefix("case \"")?.split('"').next());
        let names: Vec<_> = names.collect();
        assert!(!names.is_empty(), "{} has no cases", self.name);
        for name in names {
            assert!(report.contains(name), "{name:?} did not run: {report}");
        }
    }

    /// Runs `tfwasm install` with these options, and returns the plugin folder.
    #[track_caller]
    pub fn install(&self, options: &[&str]) -> PathBuf {
        let plugins = self.parent().join("plugins");
        let mut command = self.command("install");
        command.arg(self.component()).args(options);
        Run::of(command.arg("--dir").arg(&plugins)).ok();
        plugins
    }

    /// Updates the type `NAME_drawn`, also back to a configuration that it has had.
    #[track_caller]
    pub fn assert_each_update_draws_anew(&self, plugins: &Path) {
        let (workspace, name) = (Workspace::new(Cli::terraform()), &self.name);
        workspace.require(&[(name, &format!("terraform.local/tfwasm/{name}"))]);
        workspace.init(&[plugins]);
        let results = BTreeSet::from_iter([1, 2, 1, 2].map(|round| {
            workspace.config(&format!(
                "resource \"{name}_drawn\" \"a\" {{ round = {round} }}"
            ));
            let (plan, address) = (workspace.plan(), format!("{name}_drawn.a"));
            assert!(round == 1 || plan.change(&address).is_known("result"));
            workspace
                .apply_plan(&plan)
                .text(&address, "result")
                .to_owned()
        }));
        assert_eq!(results.len(), 4, "{results:?}");
    }

    /// A CLI, initialised in a copy of the project's `example` folder.
    #[track_caller]
    pub fn example(&self, cli: &Cli, plugins: &Path) -> Workspace {
        let workspace = Workspace::new(cli);
        workspace.copy_config(&self.dir.join("example"));
        workspace.init(&[plugins]);
        workspace
    }
}

/// The Zig on PATH compiles C, and may be older than Zig source needs.
fn path_with_new_zig() -> OsString {
    let new = env::var_os("TFWASM_NEW_ZIG").map(|folder| support::repository().join(folder));
    let path = env::var_os("PATH").unwrap_or_default();
    env::join_paths(new.into_iter().chain(env::split_paths(&path))).unwrap()
}

fn copy_sources(from: &Path, to: &Path) {
    const PRODUCTS: [&str; 4] = [".tfwasm", ".terraform", "node_modules", "target"];
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap_or_else(|error| panic!("{from:?}: {error}")) {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let (from, to) = (from.join(&name), to.join(&name));
        if PRODUCTS.contains(&name.as_str()) || name.ends_with(".wasm") {
            continue;
        }
        if from.is_dir() {
            copy_sources(&from, &to);
        } else {
            // Unlike a copy, this sets the time of modification, by which cargo sees the change.
            fs::write(to, fs::read(from).unwrap()).unwrap();
        }
    }
}
