//! All that the lifecycle takes from the machine, so that tests can fix it.

use std::env::{self, VarError};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};
use std::{fs, io};

use sha2::{Digest, Sha256};

use crate::Seed;

pub trait Environment: Send + Sync {
    /// New entropy, with the time at which it was drawn.
    fn fresh_seed(&self) -> io::Result<Seed>;

    fn variable(&self, name: &str) -> Result<String, VarError>;

    /// Entropy that no guest gets as its seed.
    fn nonce(&self) -> io::Result<[u8; 32]> {
        Ok(self.fresh_seed()?.bytes)
    }

    fn unix_ms(&self) -> io::Result<u64> {
        let now = SystemTime::now().duration_since(UNIX_EPOCH);
        Ok(now.map_err(io::Error::other)?.as_millis() as u64)
    }

    /// Lets another process on this machine tell that data is from this one, and not from a state.
    fn vouch_for(&self, data: &[u8]) -> io::Result<()> {
        fs::File::create_new(voucher(data)).map(drop)
    }

    /// True once for each piece of data that was vouched for.
    fn redeem(&self, data: &[u8]) -> bool {
        fs::remove_file(voucher(data)).is_ok()
    }

    /// None where the system does not tell.
    fn command(&self) -> Option<Command> {
        None
    }
}

/// What the CLI was asked to do, which the protocol does not say.
#[derive(Clone, Copy, Default)]
pub struct Command {
    pub only_plans: bool,
    pub only_refreshes: bool,
    pub destroys: bool,
}

fn voucher(data: &[u8]) -> PathBuf {
    env::temp_dir().join(format!("tfwasm-{}", hex::encode(Sha256::digest(data))))
}

/// The operating system's entropy, clock and environment variables.
pub struct System;

impl Environment for System {
    fn fresh_seed(&self) -> io::Result<Seed> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Seed {
            bytes,
            unix_ms: Some(self.unix_ms()?),
        })
    }

    fn variable(&self, name: &str) -> Result<String, VarError> {
        env::var(name)
    }

    #[cfg(target_os = "linux")]
    fn command(&self) -> Option<Command> {
        let parent = std::os::unix::process::parent_id();
        let line = fs::read_to_string(format!("/proc/{parent}/cmdline")).ok()?;
        let name = line.split('\0').skip(1).find(|it| !it.starts_with('-'))?;
        let more = ["TF_CLI_ARGS".to_owned(), format!("TF_CLI_ARGS_{name}")].map(env::var);
        let more = more.iter().flatten().flat_map(|it| it.split_whitespace());
        let flags = line
            .split('\0')
            .chain(more)
            .filter_map(|it| it.strip_prefix('-'));
        let has = |flag| {
            (flags.clone()).any(|it| it.trim_start_matches('-').trim_end_matches("=true") == flag)
        };
        ["plan", "import", "refresh", "apply", "destroy"]
            .contains(&name)
            .then(|| Command {
                only_plans: !["apply", "destroy"].contains(&name),
                only_refreshes: name == "refresh" || has("refresh-only"),
                destroys: name == "destroy" || has("destroy"),
            })
    }
}
