//! The test guests under real Terraform and OpenTofu.

mod containment;
mod model;
mod spelling;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::support::{Cli, Run, Workspace, test_guest, tfwasm};

fn install(guests: &[&str], dir: &Path, options: &[&str]) -> Run {
    let mut command = tfwasm();
    command
        .arg("install")
        .args(guests.iter().map(|name| test_guest(name)));
    Run::of(
        command
            .args(["--source", SOURCE, "--dir"])
            .arg(dir)
            .args(options),
    )
}

const SOURCE: &str = "terraform.local/tfwasm/tests";

/// A workspace whose one provider holds every test guest, each under its own name.
fn workspace(cli: &Cli, config: &str) -> Workspace {
    static PLUGINS: LazyLock<PathBuf> = LazyLock::new(|| {
        let dir = Path::new(env!("CARGO_TARGET_TMPDIR")).join("test-guests");
        if dir.exists() {
            fs::remove_dir_all(&dir).unwrap();
        }
        install(
            &["model", "good", "bad", "probe"],
            &dir,
            &["--limit", "fuel=1_000_000_000"],
        )
        .ok();
        dir
    });
    workspace_with(cli, config, &PLUGINS)
}

fn workspace_with(cli: &Cli, config: &str, plugins: &Path) -> Workspace {
    let workspace = Workspace::new(cli);
    workspace.require(&["model", "good", "bad", "probe"].map(|name| (name, SOURCE)));
    workspace.config(config);
    workspace.init(&[plugins]);
    workspace
}
