//! The generator that every SDK shares. `vectors.json` freezes its output.

use hmac::{Hmac, Mac};
use sha2::Sha256;

const BLOCK: usize = 32;

/// An endless, reproducible sequence of random bytes: HMAC-SHA-256 in counter mode.
///
/// Streams of one seed with different names are independent.
#[derive(Clone)]
pub struct Stream {
    /// Has absorbed the key and the name.
    keyed: Hmac<Sha256>,
    counter: u64,
    block: [u8; BLOCK],
    used: usize,
}

impl Stream {
    /// Starts the stream of `seed` that is called `name`.
    pub fn new(seed: &[u8; 32], name: &str) -> Self {
        // HMAC pads its key with zeros to the hash's block size.
        let mut key = [0; 64];
        key[..32].copy_from_slice(seed);
        Self {
            keyed: Hmac::<Sha256>::new(&key.into()).chain_update(name),
            counter: 0,
            block: [0; BLOCK],
            used: BLOCK,
        }
    }

    /// The next `count` bytes.
    pub fn bytes(&mut self, count: usize) -> Vec<u8> {
        let mut bytes = vec![0; count];
        self.fill(&mut bytes);
        bytes
    }

    /// Overwrites `bytes` with the next bytes.
    pub fn fill(&mut self, bytes: &mut [u8]) {
        bytes.fill_with(|| self.byte());
    }

    /// A number from 0 to `bound - 1`, each equally likely.
    ///
    /// # Panics
    /// If `bound` is 0.
    pub fn below(&mut self, bound: u64) -> u64 {
        assert!(bound > 0, "no number is below 0");
        self.up_to(bound - 1)
    }

    /// A number from `min` to `max`, both included, each equally likely.
    ///
    /// # Panics
    /// If `min` is above `max`.
    pub fn integer(&mut self, min: i64, max: i64) -> i64 {
        assert!(min <= max, "min is above max");
        min.wrapping_add_unsigned(self.up_to(max.abs_diff(min)))
    }

    /// One of `items`, each equally likely.
    ///
    /// # Panics
    /// If there are none.
    pub fn choice<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len() as u64) as usize]
    }

    /// Reorders `items`, each order equally likely.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.up_to(last as u64) as usize);
        }
    }

    fn up_to(&mut self, max: u64) -> u64 {
        let Some(mask) = u64::MAX.checked_shr(max.leading_zeros()) else {
            return 0;
        };
        let width = max.ilog2() / 8 + 1;
        loop {
            let drawn = (0..width).fold(0, |high, _| high << 8 | u64::from(self.byte())) & mask;
            if drawn <= max {
                return drawn;
            }
        }
    }

    #[inline]
    fn byte(&mut self) -> u8 {
        if self.used >= BLOCK {
            self.refill();
        }
        let byte = self.block[self.used];
        self.used += 1;
        byte
    }

    #[inline(never)]
    fn refill(&mut self) {
        let mac = self.keyed.clone().chain_update(self.counter.to_be_bytes());
        self.block = mac.finalize().into_bytes().into();
        self.counter += 1;
        self.used = 0;
    }
}
