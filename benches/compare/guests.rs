//! Builds guest projects in scratch folders.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use tfwasm_testkit::{Compiled, Limits};

use crate::support::{Run, install, repository, tfwasm};

pub struct Built {
    pub folder: PathBuf,
    name: &'static str,
    scratch: TempDir,
}

impl Built {
    /// A language's template, with a folder of the repository laid over it.
    pub fn new(name: &'static str, language: &str, sources: Option<&str>) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().join(name);
        let new = ["new", name, "--lang", language];
        Run::of(tfwasm().args(new).current_dir(&scratch)).ok();
        if let Some(sources) = sources {
            let sources = repository().join(sources).join(".");
            Run::of(Command::new("cp").arg("-R").args([&sources, &folder])).ok();
        }
        Run::of(tfwasm().arg("build").current_dir(&folder)).ok();
        Self {
            folder,
            name,
            scratch,
        }
    }

    fn wasm(&self) -> PathBuf {
        self.folder.join(format!("{}.wasm", self.name))
    }

    /// Gives the plugin folder.
    pub fn install(&self) -> PathBuf {
        let plugins = self.scratch.path().join("plugins");
        install(&[&self.wasm()], &plugins).ok();
        plugins
    }

    /// With fuel to spare, so that a miss is a figure.
    pub fn compile(&self) -> Compiled {
        let mut limits = Limits::default();
        limits.set("fuel=100_000_000_000").unwrap();
        Compiled::new(&fs::read(self.wasm()).unwrap(), &limits).unwrap()
    }
}
