//! The primes of an RSA key. Those of the `rsa` crate take several times as long in WebAssembly.
//!
//! They meet the conditions of FIPS 186-5, A.1.1, but the candidates follow one another from a
//! random start, so that one sieve serves them all. Each is 3 modulo 4, as A.1.3 allows.

mod digit;
mod montgomery;
#[cfg(test)]
mod tests;

use crypto_bigint::{BoxedUint, CheckedAdd, CtEq, Limb, NonZero, Odd, Word};
use tfwasm_sdk::Stream;

use crate::montgomery::Modulus;

/// The public exponent, which is prime.
pub const EXPONENT: u32 = 65_537;
/// Of Miller-Rabin with random bases: the most that table B.1 asks for any of these sizes.
const ROUNDS: usize = 5;
/// From one start. At 2048 bits, one start in 300 has no prime among them.
const CANDIDATES: usize = 4096;

/// The factors of a modulus of exactly 2048, 3072 or 4096 bits.
pub fn factors(modulus_bits: u32, stream: &mut Stream) -> [BoxedUint; 2] {
    assert!(matches!(modulus_bits, 2048 | 3072 | 4096));
    let bits = modulus_bits / 2;
    // A test's cost grows with the cube. Past this, sieving costs more than the tests that it saves.
    let small = odd_primes_below((bits as usize / 32).pow(3) * 4);
    loop {
        let [p, q] = [(); 2].map(|()| prime(bits, &small, stream));
        if are_far_apart(&p, &q) {
            return [p, q];
        }
    }
}

fn are_far_apart(p: &BoxedUint, q: &BoxedUint) -> bool {
    // If one difference wraps around, it is still large, since both are in the top quarter.
    let is_large = |it: BoxedUint| it.bit_width() > p.bit_width() - 99;
    is_large(p.wrapping_sub(q)) & is_large(q.wrapping_sub(p))
}

fn prime(bits: u32, small: &[Word], stream: &mut Stream) -> BoxedUint {
    loop {
        let mut bytes = stream.bytes(bits as usize / 8);
        // With the top two bits, it is above √2 · 2^(bits - 1).
        bytes[0] |= 0b1100_0000;
        bytes[bits as usize / 8 - 1] |= 0b11;
        let start = BoxedUint::from_be_slice_truncated(&bytes, bits);
        let found = sieve(&start, small)
            .filter_map(|step| start.checked_add(&Limb(step)).into_option())
            .find(|it| is_prime(it, stream));
        if let Some(prime) = found {
            return prime;
        }
    }
}

/// The multiples of 4 to add to `start` for a p with no small factor, and a p - 1 that `EXPONENT` does not divide.
fn sieve(start: &BoxedUint, small: &[Word]) -> impl Iterator<Item = Word> + use<> {
    let remainder = |divisor| start.rem_limb(NonZero::<Limb>::new_unwrap(Limb(divisor))).0;
    let mut is_struck = vec![false; CANDIDATES];
    let mut strike = |divisor: Word, excess: Word| {
        let gap = (divisor - excess % divisor) % divisor;
        // An odd number is its own inverse modulo 4, so this makes the gap a multiple of 4.
        let first = (gap + (3 * gap * divisor) % 4 * divisor) / 4;
        for at in (first as usize..CANDIDATES).step_by(divisor as usize) {
            is_struck[at] = true;
        }
    };
    // Three fit into a word, and share one long division.
    for group in small.chunks(3) {
        let excess = remainder(group.iter().product());
        group.iter().for_each(|it| strike(*it, excess));
    }
    let exponent = EXPONENT.into();
    strike(exponent, remainder(exponent) + exponent - 1);
    let steps = (0..).step_by(4).zip(is_struck);
    steps.filter_map(|(step, is_struck)| (!is_struck).then_some(step))
}

fn odd_primes_below(end: usize) -> Vec<Word> {
    let (mut primes, mut is_struck) = (Vec::new(), vec![false; end / 2]);
    for number in (3..end).step_by(2) {
        if !is_struck[number / 2] {
            primes.push(number as Word);
            for multiple in (number.saturating_mul(number) / 2..end / 2).step_by(number) {
                is_struck[multiple] = true;
            }
        }
    }
    primes
}

/// Miller-Rabin, as in B.3.1, for an n above 3 that is 3 modulo 4. A round is then a single power,
/// whose time says nothing of n. The base 2 goes first, since it is the cheapest.
fn is_prime(n: &BoxedUint, stream: &mut Stream) -> bool {
    let odd = Odd::new(n.clone()).expect("it is 3 modulo 4");
    let (mut modulus, one) = (Modulus::new(&odd), BoxedUint::one());
    let (half, last) = (n >> 1u32, n.wrapping_sub(&one));
    let passes = |power: BoxedUint| (power.ct_eq(&one) | power.ct_eq(&last)).to_bool();
    let mut base = || loop {
        let bytes = stream.bytes(n.bit_width().div_ceil(8) as usize);
        let base = BoxedUint::from_be_slice_truncated(&bytes, n.bit_width());
        if one < base && base < last {
            return base;
        }
    };
    passes(modulus.power_of_two(&half))
        && (0..ROUNDS).all(|_| passes(modulus.power(&base(), &half)))
}
