//! All that the lifecycle takes from the machine, so that tests can fix it.

use std::env::{self, VarError};
use std::io;
use std::time::{SystemTime, UNIX_EPOCH};

use crate::Seed;

pub trait Environment: Send + Sync {
    /// New entropy, with the time at which it was drawn.
    fn fresh_seed(&self) -> io::Result<Seed>;

    fn variable(&self, name: &str) -> Result<String, VarError>;
}

/// The operating system's entropy, clock and environment variables.
pub struct System;

impl Environment for System {
    fn fresh_seed(&self) -> io::Result<Seed> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
        let now = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .map_err(io::Error::other)?;
        Ok(Seed {
            bytes,
            unix_ms: Some(now.as_millis() as u64),
        })
    }

    fn variable(&self, name: &str) -> Result<String, VarError> {
        env::var(name)
    }
}
