//! All that one call of a guest can observe: a seed, and clocks that depend on nothing else.

use hmac::{Hmac, Mac};
use sha2::Sha256;
use tfwasm_lifecycle::Seed;
use tfwasm_lifecycle::guest::Fault;

use crate::meter::Meter;

/// The generator's stream that WASI draws from.
const STREAM: &[u8] = b"wasi:random";

/// Nanoseconds that pass at each look at the monotonic clock. Go traps if it stands still.
pub(super) const TICK: u64 = 1000;

pub(crate) struct State {
    pub meter: Meter,
    pub(super) unix_ms: u64,
    seed: [u8; 32],
    next_block: u64,
    unread: Vec<u8>,
    monotonic: u64,
    deadlines: Vec<u64>,
}

impl State {
    pub fn new(meter: Meter, seed: Option<&Seed>) -> Self {
        Self {
            meter,
            unix_ms: seed.and_then(|seed| seed.unix_ms).unwrap_or(0),
            seed: seed.map_or([0; 32], |seed| seed.bytes),
            next_block: 0,
            unread: Vec::new(),
            monotonic: 0,
            deadlines: Vec::new(),
        }
    }

    pub(super) fn random_bytes(&mut self, count: u64) -> Result<Vec<u8>, Fault> {
        self.meter.work(count / 32)?;
        let keyed = Hmac::<Sha256>::new_from_slice(&self.seed).expect("HMAC takes any key");
        let mut bytes = std::mem::take(&mut self.unread);
        while (bytes.len() as u64) < count {
            let block = keyed
                .clone()
                .chain_update(STREAM)
                .chain_update(self.next_block.to_be_bytes());
            bytes.extend(block.finalize().into_bytes());
            self.next_block += 1;
        }
        self.unread = bytes.split_off(count as usize);
        Ok(bytes)
    }

    pub(super) fn random_u64(&mut self) -> Result<u64, Fault> {
        Ok(self
            .random_bytes(8)?
            .into_iter()
            .fold(0, |number, byte| number << 8 | u64::from(byte)))
    }

    pub(super) fn tick(&mut self) -> u64 {
        self.monotonic = self.monotonic.saturating_add(TICK);
        self.monotonic
    }

    pub(super) fn subscribe(&mut self, deadline: u64) -> u32 {
        self.deadlines.push(deadline);
        self.deadlines.len() as u32 - 1
    }

    /// Jumps to the first deadline in place of sleeping, and gives the positions that are due.
    pub(super) fn wait(&mut self, subscriptions: &[u32]) -> Vec<u32> {
        let deadline = |id: &u32| self.deadlines.get(*id as usize).copied().unwrap_or(0);
        self.monotonic = self
            .monotonic
            .max(subscriptions.iter().map(deadline).min().unwrap_or(0));
        let due = subscriptions
            .iter()
            .zip(0..)
            .filter(|(id, _)| deadline(id) <= self.monotonic);
        due.map(|(_, position)| position).collect()
    }
}
