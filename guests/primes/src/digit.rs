//! Products of digits, in the shape that Wasmtime compiles best: three instructions for each limb by a limb.
//!
//! WebAssembly has no carry flag and no 128-bit product, so a limb has only 28 bits, and a `u64`
//! adds up 256 products before it must carry. Each turn of a loop pays for a check of the fuel, so
//! 19 limbs form a digit, and two digits are multiplied with no loop.

use std::hint::black_box;
use std::mem;
use std::ops::Range;

pub const LIMB_BITS: usize = 28;
pub const MASK: u64 = (1 << LIMB_BITS) - 1;
/// The primes of RSA-2048, 3072 and 4096 just fit into two, three and four digits.
pub const LIMBS: usize = 19;
/// How many limbs of one factor stay in registers.
const BAND: usize = 5;

/// The lowest limb is first.
pub type Digit = [u64; LIMBS];
/// Two digits of a product, with no carry passed on.
pub type Columns = [u64; 2 * LIMBS];

/// The compiler would not unroll such long loops.
macro_rules! unroll {
    ($name:ident in [$($value:literal)*] $body:block) => {
        $({ let $name: usize = $value; $body })*
    };
}

/// Band by band, runs the body for each column `k`, with the band's rows that reach it.
/// `held` is a copy of `a`, of which only the band is ever loaded.
macro_rules! each_column {
    ($columns:ident, $a:ident, $b:ident, |$held:pat_param, $k:ident, $rows:ident| $body:block) => {
        unroll!(band in [0 1 2 3] {
            // Otherwise LLVM keeps every limb in a local, and Wasmtime spills them all.
            let ($columns, a, $b) = black_box((&mut *$columns, &*$a, $b));
            let $held = *a;
            let (first, end) = (band * BAND, LIMBS.min((band + 1) * BAND));
            unroll!(step in [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22] {
                let $k = first + step;
                let $rows = first.max(($k + 1).saturating_sub(LIMBS))..end.min($k + 1);
                $body
            });
        })
    };
}

#[inline(never)]
pub fn add_product(columns: &mut Columns, a: &Digit, b: &Digit) {
    each_column!(columns, a, b, |held, k, rows| {
        columns[k] += column(&held, b, k, rows);
    });
}

/// `twice` is `a` with each limb doubled, which halves the products.
#[inline(never)]
pub fn add_square(columns: &mut Columns, twice: &Digit, a: &Digit) {
    each_column!(columns, twice, a, |held, k, rows| {
        columns[k] += column(&held, a, k, rows.start..rows.end.min(k.div_ceil(2)));
        if k.is_multiple_of(2) && rows.contains(&(k / 2)) {
            columns[k] += a[k / 2] * a[k / 2];
        }
    });
}

/// Finds the factor whose product with `n` makes the lower digit zero, and adds that product.
/// `inverse` is -1/n, modulo a limb.
#[inline(never)]
pub fn cancel(columns: &mut Columns, factor: &mut Digit, n: &Digit, inverse: u64) {
    each_column!(columns, factor, n, |mut held, k, rows| {
        columns[k] += column(&held, n, k, rows.start..rows.end.min(k));
        if rows.contains(&k) {
            let low = mem::take(&mut columns[k]);
            held[k] = low.wrapping_mul(inverse) & MASK;
            factor[k] = held[k];
            columns[k + 1] += (low + held[k] * n[0]) >> LIMB_BITS;
        }
    });
}

#[inline(always)]
fn column(a: &Digit, b: &Digit, k: usize, rows: Range<usize>) -> u64 {
    let mut sum = 0;
    for i in rows {
        sum += a[i] * b[k - i];
    }
    sum
}
