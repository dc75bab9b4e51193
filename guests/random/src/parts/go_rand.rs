//! The sequence of Go's original `math/rand`, so that a seed gives what it gives in
//! hashicorp/random. It is an additive lagged Fibonacci generator, and not fit for secrets.

use crc::{CRC_64_GO_ISO, Crc};

use super::encoding::hex_table;

const LONG_LAG: usize = 607;
const SHORT_LAG: usize = 273;
const PRIME: u64 = (1 << 31) - 1;

static WARMED_UP: [u64; LONG_LAG] = hex_table(include_str!("../../data/go-rand.hex"));
static CHECKSUM: Crc<u64> = Crc::<u64>::new(&CRC_64_GO_ISO);

pub struct GoRand {
    ring: [u64; LONG_LAG],
    position: usize,
}

impl GoRand {
    /// The generator for a `seed` argument, unless that is null or empty.
    pub fn seeded(seed: Option<&str>) -> Option<Self> {
        let seed = seed.filter(|seed| !seed.is_empty())?;
        let checksum = CHECKSUM.checksum(seed.as_bytes()).cast_signed();
        let mut lehmer = match checksum.rem_euclid(PRIME.cast_signed()) {
            0 => 89_482_311,
            residue => residue.cast_unsigned(),
        };
        let mut step = || {
            lehmer = lehmer * 48_271 % PRIME;
            lehmer
        };
        for _ in 0..20 {
            step();
        }
        Some(Self {
            ring: WARMED_UP.map(|word| word ^ step() << 40 ^ step() << 20 ^ step()),
            position: LONG_LAG - SHORT_LAG,
        })
    }

    /// A number from 0 to `max`. It is Go's `Intn(max + 1)` wherever that is defined.
    pub fn up_to(&mut self, max: u64) -> u64 {
        let span = u128::from(max) + 1;
        // Go takes 31 or 63 bits from below the sign bit. Wider spans take that bit too.
        let (bits, shift) = match span {
            ..0x8000_0000 => (31, 32),
            0x8000_0000..0x8000_0000_0000_0000 => (63, 0),
            _ => (64, 0),
        };
        let outcomes = 1_u128 << bits;
        let fair = outcomes - outcomes % span;
        loop {
            let drawn = u128::from(self.next() >> shift) & (outcomes - 1);
            if drawn < fair {
                return (drawn % span) as u64;
            }
        }
    }

    /// Go's `Perm(length)`.
    pub fn permutation(&mut self, length: usize) -> Vec<usize> {
        let mut order = Vec::with_capacity(length);
        for last in 0..length {
            order.push(last);
            order.swap(last, self.up_to(last as u64) as usize);
        }
        order
    }

    fn next(&mut self) -> u64 {
        self.position = self.position.checked_sub(1).unwrap_or(LONG_LAG - 1);
        let lagged = self.ring[(self.position + SHORT_LAG) % LONG_LAG];
        self.ring[self.position] = self.ring[self.position].wrapping_add(lagged);
        self.ring[self.position]
    }
}
