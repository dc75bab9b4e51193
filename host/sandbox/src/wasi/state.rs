//! All that one call of a guest can observe: its request, a seed, and clocks that depend on nothing else.

use hmac::{Hmac, Mac};
use sha2::Sha256;
use tfwasm_lifecycle::Seed;
use tfwasm_lifecycle::guest::Fault;

use crate::limits::Limit;
use crate::meter::Meter;

/// The generator's stream that WASI draws from.
const STREAM: &[u8] = b"wasi:random";

/// Nanoseconds that pass at each look at the monotonic clock. Go traps if it stands still.
pub(super) const TICK: u64 = 1000;

pub(crate) struct State {
    pub meter: Meter,
    /// A plain guest's request, and how much of it has been read.
    stdin: Option<(Vec<u8>, usize)>,
    /// A plain guest's stdout. Another guest's goes to its output.
    pub answer: Vec<u8>,
    pub(super) unix_ms: u64,
    seed: [u8; 32],
    next_block: u64,
    unread: Vec<u8>,
    monotonic: u64,
    deadlines: Vec<u64>,
}

impl State {
    pub fn new(meter: Meter, seed: Option<&Seed>, stdin: Option<Vec<u8>>) -> Self {
        Self {
            meter,
            stdin: stdin.map(|bytes| (bytes, 0)),
            answer: Vec::new(),
            unix_ms: seed.and_then(|seed| seed.unix_ms).unwrap_or(0),
            seed: seed.map_or([0; 32], |seed| seed.bytes),
            next_block: 0,
            unread: Vec::new(),
            monotonic: 0,
            deadlines: Vec::new(),
        }
    }

    /// Runtimes expect a program to have a name.
    pub(super) fn arguments(&self) -> &'static [&'static str] {
        self.stdin.as_ref().map_or(&[], |_| &["guest"])
    }

    /// Go's collector traps if it runs while the host is writing a call's arguments.
    pub(super) fn environment(&self) -> &'static [(&'static str, &'static str)] {
        self.stdin.as_ref().map_or(&[("GOGC", "off")], |_| &[])
    }

    /// There is nothing once stdin has ended.
    pub(super) fn read(&mut self, most: usize) -> Option<&[u8]> {
        let (bytes, read) = self.stdin.as_mut()?;
        let rest = Some(&bytes[*read..]).filter(|rest| !rest.is_empty())?;
        let part = &rest[..most.min(rest.len())];
        *read += part.len();
        Some(part)
    }

    fn is_answer(&self, descriptor: u32) -> bool {
        descriptor == 1 && self.stdin.is_some()
    }

    pub(super) fn written(&mut self, descriptor: u32) -> &mut Vec<u8> {
        match self.is_answer(descriptor) {
            true => &mut self.answer,
            false => &mut self.meter.output,
        }
    }

    /// Stdout or stderr, if it has room for so many more bytes.
    pub(super) fn stream(&mut self, descriptor: u32, count: u64) -> Result<&mut Vec<u8>, Fault> {
        if !self.is_answer(descriptor) {
            self.meter.room_for_output(count)?;
        } else if count.saturating_add(self.answer.len() as u64) > self.meter.limits.value {
            return Err(self.meter.limits.exceeded(Limit::Value));
        } else {
            self.meter.work(1)?;
        }
        Ok(self.written(descriptor))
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
