//! Measures a provider's own CPU time and memory. Terraform starts this program in the provider's
//! place; it runs the real one, and records what the kernel says that it used.

use std::env;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::Path;
use std::process::{self, Command};

use wait4::Wait4;

use crate::support::Run;

const PROVIDER: &str = "TFWASM_BENCH_PROVIDER";
const RECORD: &str = "TFWASM_BENCH_RECORD";

/// Returns at once, unless Terraform started this program.
pub fn act_as_wrapper() {
    let (Some(provider), Some(record)) = (env::var_os(PROVIDER), env::var_os(RECORD)) else {
        return;
    };
    let usage = Command::new(provider)
        .spawn()
        .unwrap()
        .wait4()
        .unwrap()
        .rusage;
    let line = format!(
        "{} {}\n",
        (usage.utime + usage.stime).as_secs_f64(),
        usage.maxrss
    );
    OpenOptions::new()
        .append(true)
        .create(true)
        .open(record)
        .unwrap()
        .write_all(line.as_bytes())
        .unwrap();
    process::exit(0);
}

pub fn measure(mut terraform: Command, source: &str, provider: &Path) -> [f64; 2] {
    let folder = tempfile::tempdir().unwrap();
    let (record, settings) = (
        folder.path().join("usage"),
        folder.path().join("terraformrc"),
    );
    fs::copy(
        env::current_exe().unwrap(),
        folder.path().join(provider.file_name().unwrap()),
    )
    .unwrap();
    let overrides = format!(
        "provider_installation {{\n dev_overrides {{\n {source:?} = {:?}\n }}\n}}\n",
        folder.path()
    );
    fs::write(&settings, overrides).unwrap();
    Run::of(
        terraform
            .env("TF_CLI_CONFIG_FILE", settings)
            .env(PROVIDER, provider)
            .env(RECORD, &record),
    )
    .ok();

    let starts = fs::read_to_string(record).unwrap();
    starts.lines().fold([0.0, 0.0], |[cpu, memory], line| {
        let (seconds, bytes) = line.split_once(' ').unwrap();
        [
            cpu + seconds.parse::<f64>().unwrap(),
            f64::max(memory, bytes.parse().unwrap()),
        ]
    })
}
