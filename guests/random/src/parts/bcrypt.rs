//! bcrypt, version 2a.
//!
//! At cost 10, a hash is half a million Blowfish encryptions, each waiting on the last, and nearly all the time
//! that creating a password takes. The state lies at a fixed address, which saves an addition on
//! every table look-up. The tests compare the hashes with those of the `bcrypt` crate.

use std::cell::Cell;
use std::hint::black_box;

use base64::Engine;
use base64::alphabet::BCRYPT;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD};

use super::encoding::hex_table;

/// That of hashicorp/random.
const USUAL_COST: u32 = 10;
const SUBKEYS: usize = 18;
/// The subkeys, then four S-boxes.
const WORDS: usize = SUBKEYS + 4 * 256;

type State = [Cell<u32>; WORDS];

static BASE64: GeneralPurpose = GeneralPurpose::new(&BCRYPT, NO_PAD);
/// The fraction of pi.
static INITIAL: [u64; WORDS] = hex_table(include_str!("../../data/pi.hex"));

thread_local! {
    static STATE: State = const { [const { Cell::new(0) }; WORDS] };
}

/// The hash of the first 72 bytes of `password`.
pub fn hash(password: &str, salt: [u8; 16]) -> String {
    hash_at(USUAL_COST, password, salt)
}

pub fn hash_at(cost: u32, password: &str, salt: [u8; 16]) -> String {
    let key = subkey_mask(password.bytes().chain([0]));
    let salt_key = subkey_mask(salt.into_iter());
    let digest = STATE.with(|state| {
        for (word, initial) in state.iter().zip(&INITIAL) {
            word.set(*initial as u32);
        }
        rekey(state, &key, |index| salt_key[index % 4]);
        for _ in 0..1_u32 << cost {
            rekey_unsalted(&key);
            rekey_unsalted(&salt_key);
        }
        let mut text = *b"OrpheanBeholderScryDoubt";
        for bytes in text.as_chunks_mut::<8>().0 {
            let block = u64::from_be_bytes(*bytes);
            let halves = ((block >> 32) as u32, block as u32);
            let (left, right) = (0..64).fold(halves, |halves, _| encrypt(state, halves, 0));
            *bytes = (u64::from(left) << 32 | u64::from(right)).to_be_bytes();
        }
        text
    });
    format!(
        "$2a${cost:02}${}{}",
        BASE64.encode(salt),
        BASE64.encode(&digest[..23])
    )
}

/// Whether `stored` is a hash of `password` in the form that [`hash`] gives.
pub fn verify(password: &str, stored: &str) -> bool {
    let salt = stored.get(7..29);
    let salt = salt.and_then(|text| BASE64.decode(text).ok()?.try_into().ok());
    salt.is_some_and(|salt| hash(password, salt) == stored)
}

/// The first 72 bytes of the endless repetition of `bytes`.
fn subkey_mask(bytes: impl Iterator<Item = u8> + Clone) -> [u32; SUBKEYS] {
    let mut bytes = bytes.cycle();
    std::array::from_fn(|_| {
        let word = bytes.by_ref().take(4);
        word.fold(0, |high, byte| high << 8 | u32::from(byte))
    })
}

#[inline(never)]
fn rekey_unsalted(key: &[u32; SUBKEYS]) {
    STATE.with(|state| rekey(state, key, |_| 0));
}

#[inline(always)]
fn rekey(state: &State, key: &[u32; SUBKEYS], salt: impl Fn(usize) -> u32) {
    for (subkey, mask) in state.iter().zip(key) {
        subkey.set(subkey.get() ^ mask);
    }
    let (mut left, mut right, zero) = (0, 0, black_box(0));
    for (index, [first, second]) in state.as_chunks().0.iter().enumerate() {
        let halves = (left ^ salt(2 * index), right ^ salt(2 * index + 1));
        (left, right) = encrypt(state, halves, zero);
        first.set(left);
        second.set(right);
    }
}

/// Adding `zero` keeps the compilers from moving a subkey's XOR behind the look-ups that a round waits for.
#[inline(always)]
fn encrypt(state: &State, (mut left, mut right): (u32, u32), zero: u32) -> (u32, u32) {
    let mix = |half: u32| {
        let [a, b, c, d] = [0, 1, 2, 3].map(|table: usize| {
            let byte = (half >> (24 - 8 * table)) as u8;
            state[SUBKEYS + 256 * table + usize::from(byte)].get()
        });
        (a.wrapping_add(b) ^ c).wrapping_add(d)
    };
    left ^= state[0].get();
    for round in 0..8 {
        right = (right ^ state[2 * round + 1].get()).wrapping_add(zero) ^ mix(left);
        left = (left ^ state[2 * round + 2].get()).wrapping_add(zero) ^ mix(right);
    }
    (right ^ state[17].get(), left)
}
