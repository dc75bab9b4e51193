//! The judge is crypto-bigint. A column that overflows panics here, since tests check for that.

use crypto_bigint::{ConcatenatingMul, Resize};

use super::*;

/// The primes' sizes, and each side of each step in the count of digits.
const SIZES: [u32; 12] = [
    2, 61, 528, 529, 1024, 1060, 1061, 1536, 1592, 1593, 2048, 2124,
];

fn stream() -> Stream {
    Stream::new(&[7; 32], "primes")
}

fn ones(bits: u32) -> BoxedUint {
    BoxedUint::from_be_slice_truncated(&[0xff; 300], bits)
}

/// Long runs of ones and zeros find the faults of a carry, which random bits rarely do.
fn number(bits: u32, stream: &mut Stream) -> BoxedUint {
    let mut bytes = Vec::new();
    while bytes.len() * 8 < bits as usize {
        let length = stream.below(24) as usize;
        let runs = [vec![0; length], vec![0xff; length], stream.bytes(length)];
        bytes.extend(stream.choice(&runs));
    }
    BoxedUint::from_be_slice_truncated(&bytes, bits)
}

/// With the highest and the lowest bit set.
fn modulus(n: BoxedUint, bits: u32) -> Odd<BoxedUint> {
    let one = BoxedUint::one().resize(bits);
    Odd::new(n | &one << (bits - 1) | one).unwrap()
}

fn assert_powers(n: &Odd<BoxedUint>, base: &BoxedUint, exponent: &BoxedUint) {
    let expected = |base: &BoxedUint| base.rem(n.as_nz_ref()).pow_mod(exponent, n);
    let mut modulus = Modulus::new(n);
    assert_eq!(modulus.power(base, exponent), expected(base), "{n}");
    assert_eq!(modulus.power_of_two(exponent), expected(&2u8.into()), "{n}");
}

fn remainder(n: &BoxedUint, divisor: Word) -> Word {
    n.rem_limb(NonZero::new(Limb(divisor)).unwrap()).0
}

#[test]
fn powers_are_those_of_the_library() {
    let stream = &mut stream();
    for bits in SIZES {
        for exponent_bits in [64; 20].into_iter().chain([bits]) {
            let n = modulus(number(bits, stream), bits);
            assert_powers(&n, &number(bits, stream), &number(exponent_bits, stream));
        }
    }
}

#[test]
fn the_fullest_and_the_emptiest_limbs_give_the_right_powers() {
    for bits in SIZES {
        let zero = BoxedUint::zero_with_precision(bits);
        for n in [ones(bits), zero.clone()].map(|it| modulus(it, bits)) {
            for base in [&zero, &ones(1), &ones(bits - 1), &(&*n - ones(1)), &n] {
                for exponent in [&BoxedUint::zero(), &ones(64)] {
                    assert_powers(&n, base, exponent);
                }
            }
        }
    }
}

#[test]
fn small_numbers_are_judged_as_by_trial_division() {
    let (stream, primes) = (&mut stream(), odd_primes_below(5000));
    for n in (3..5000 as Word).step_by(2) {
        let expected = (2..n).all(|it| n % it != 0);
        assert_eq!(primes.contains(&n), expected, "{n}");
        if n > 3 && n % 4 == 3 {
            assert_eq!(is_prime(&n.into(), stream), expected, "{n}");
        }
    }
}

#[test]
fn strong_pseudoprimes_pass_the_base_2_and_no_more() {
    // The least for the first one, four, five, six and nine prime bases.
    let least = [
        2047u64,
        3_215_031_751,
        2_152_302_898_747,
        3_474_749_660_383,
        3_825_123_056_546_413_051,
    ];
    // So is each composite 2^p - 1.
    let mersenne = [1021, 1531, 2039].map(ones);
    for n in least.map(BoxedUint::from).into_iter().chain(mersenne) {
        let power = Modulus::new(&n.to_odd().unwrap()).power_of_two(&(&n >> 1u32));
        assert!(power == ones(1) || power == &n - ones(1), "{n}");
        assert!(!is_prime(&n, &mut stream()), "{n}");
    }
}

#[test]
fn mersenne_primes_pass() {
    for bits in [61, 521, 607, 1279] {
        assert!(is_prime(&ones(bits), &mut stream()), "{bits}");
    }
}

#[test]
fn the_sieve_strikes_just_what_it_should() {
    let (stream, small) = (&mut stream(), odd_primes_below(100));
    // The last three are primes near the largest that any size uses.
    let small = [&small[..], &[1_048_559, 1_048_571, 1_048_573]].concat();
    let near = |it: Word| BoxedUint::from(it - 400);
    let starts = [near(65_537 * 1_000_002 + 1), near(1_048_573 * 1_000_003)];
    for start in starts.into_iter().chain([number(1024, stream) >> 1u32]) {
        let is_kept = |step: &Word| {
            let n = &start + BoxedUint::from(*step);
            remainder(&n, 65_537) != 1 && small.iter().all(|it| remainder(&n, *it) != 0)
        };
        let expected = (0..).step_by(4).take(CANDIDATES).filter(is_kept);
        assert!(sieve(&start, &small).eq(expected), "{start}");
    }
}

#[test]
fn close_factors_are_refused() {
    let p = ones(1024);
    for (gap, expected) in [(0, false), (924, false), (926, true), (1021, true)] {
        let q = &p - (BoxedUint::one().resize(1024) << gap as u32);
        assert_eq!(
            [are_far_apart(&p, &q), are_far_apart(&q, &p)],
            [expected; 2]
        );
    }
}

#[test]
fn factors_meet_the_conditions() {
    let [p, q] = factors(2048, &mut stream());
    assert_eq!(p.concatenating_mul(&q).bit_width(), 2048);
    for it in [p, q] {
        assert_eq!(&it >> 1022u32, ones(2));
        assert_eq!(remainder(&it, 4), 3);
        assert_ne!(remainder(&it, 65_537), 1);
        let base = BoxedUint::from(3u8).resize(1024);
        assert_eq!(base.pow_mod(&it, &it.to_odd().unwrap()), base);
    }
}
