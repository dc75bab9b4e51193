//! Entropy and a clock that a piece of text fixes. Cases files depend on both definitions.

use std::collections::HashSet;
use std::env::VarError;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use sha2::{Digest, Sha256};
use tfwasm_lifecycle::{Command, Environment, Seed};

/// 2025-01-01T00:00:00Z.
const START_MS: u64 = 1_735_689_600_000;
pub(crate) const SECOND_MS: u64 = 1_000;

pub(crate) struct Entropy {
    text: String,
    /// The time between one seed and the next.
    tick_ms: u64,
    pub drawn: AtomicU64,
    /// How far a test has moved the clock.
    waited_ms: AtomicU64,
    /// Counted apart, since the kinds of CLI draw them in another order.
    nonces: AtomicU64,
    vouched: Mutex<HashSet<Vec<u8>>>,
    pub is_destroying: AtomicBool,
}

impl Entropy {
    pub fn new(text: &str, tick_ms: u64) -> Self {
        Self {
            text: text.to_owned(),
            tick_ms,
            drawn: AtomicU64::new(0),
            waited_ms: AtomicU64::new(0),
            nonces: AtomicU64::new(0),
            vouched: Mutex::default(),
            is_destroying: AtomicBool::new(false),
        }
    }

    pub fn wait(&self, time: Duration) {
        let more = u64::try_from(time.as_millis()).unwrap_or(u64::MAX);
        let waited = self.waited_ms.load(Ordering::Relaxed).saturating_add(more);
        self.waited_ms.store(waited, Ordering::Relaxed);
    }

    pub fn now(&self) -> u64 {
        let ticks = self.drawn.load(Ordering::Relaxed) * self.tick_ms;
        (START_MS + ticks).saturating_add(self.waited_ms.load(Ordering::Relaxed))
    }
}

impl Environment for Entropy {
    fn fresh_seed(&self) -> io::Result<Seed> {
        let unix_ms = Some(self.unix_ms()?);
        let n = self.drawn.fetch_add(1, Ordering::Relaxed);
        Ok(Seed {
            bytes: Sha256::digest(format!("{}/{n}", self.text)).into(),
            unix_ms,
        })
    }

    fn unix_ms(&self) -> io::Result<u64> {
        Ok(self.now())
    }

    fn nonce(&self) -> io::Result<[u8; 32]> {
        let n = self.nonces.fetch_add(1, Ordering::Relaxed);
        Ok(Sha256::digest(format!("{}/nonce {n}", self.text)).into())
    }

    fn vouch_for(&self, data: &[u8]) -> io::Result<()> {
        let mut vouched = self.vouched.lock().unwrap_or_else(PoisonError::into_inner);
        vouched.insert(data.to_vec());
        Ok(())
    }

    fn redeem(&self, data: &[u8]) -> bool {
        (self.vouched.lock().unwrap_or_else(PoisonError::into_inner)).remove(data)
    }

    fn command(&self) -> Option<Command> {
        Some(Command {
            destroys: self.is_destroying.load(Ordering::Relaxed),
            ..Command::default()
        })
    }

    /// Reports show values, so nothing from the real environment may become one.
    fn variable(&self, _: &str) -> Result<String, VarError> {
        Err(VarError::NotPresent)
    }
}
