//! Modular powers by Montgomery's method. No branch or address depends on a number's value.

use std::{array, mem};

use crypto_bigint::{BoxedUint, CtAssign, CtEq, Odd, Resize, Word};

use crate::digit::{Columns, Digit, LIMB_BITS, LIMBS, MASK, add_product, add_square, cancel};

const DIGIT_BITS: usize = LIMBS * LIMB_BITS;
/// A column then has at most 152 products.
const MOST_DIGITS: usize = 4;
/// Numbers stay below 4n, not n, which saves a subtraction. That holds while 16n is at most R.
const SPARE_BITS: usize = 4;
const WINDOW_BITS: u32 = 4;

/// The lowest digit is first.
type Number = [Digit; MOST_DIGITS];

/// An odd n of up to 2124 bits. R is 2 to the bits of its digits, and x is held as xR mod n.
pub struct Modulus<'n> {
    value: &'n Odd<BoxedUint>,
    n: Number,
    digits: usize,
    /// -1/n, modulo a limb.
    inverse: u64,
    /// `reduce` leaves it zero.
    product: [Digit; 2 * MOST_DIGITS],
}

impl<'n> Modulus<'n> {
    pub fn new(value: &'n Odd<BoxedUint>) -> Self {
        let n = split(value);
        // Each step of Newton's method doubles the correct bits, of which an odd n has three.
        let step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(n[0][0])));
        Self {
            value,
            n,
            digits: (value.bit_width() as usize + SPARE_BITS).div_ceil(DIGIT_BITS),
            inverse: (0..4).fold(n[0][0], step).wrapping_neg() & MASK,
            product: [[0; LIMBS]; _],
        }
    }

    /// Needs only squarings, since to multiply by 2 is to shift.
    pub fn power_of_two(&mut self, exponent: &BoxedUint) -> BoxedUint {
        let mut x = self.enter(&BoxedUint::one());
        for at in (0..exponent.bits_precision()).rev() {
            self.square(&x);
            self.reduce(&mut x, bits(exponent, at, 1));
        }
        self.leave(x)
    }

    pub fn power(&mut self, base: &BoxedUint, exponent: &BoxedUint) -> BoxedUint {
        let (mut x, base) = (self.enter(&BoxedUint::one()), self.enter(base));
        let mut table = [x; 1 << WINDOW_BITS];
        for at in 1..table.len() {
            self.multiply(&table[at - 1], &base);
            self.reduce(&mut table[at], 0);
        }
        let mut factor = x;
        for window in (0..exponent.bits_precision() / WINDOW_BITS).rev() {
            for _ in 0..WINDOW_BITS {
                self.square(&x);
                self.reduce(&mut x, 0);
            }
            let wanted = bits(exponent, window * WINDOW_BITS, WINDOW_BITS);
            for (at, entry) in (0..).zip(&table) {
                let is_wanted = wanted.ct_eq(&at);
                for (to, from) in factor.iter_mut().zip(&entry[..self.digits]) {
                    to.ct_assign(from, is_wanted);
                }
            }
            self.multiply(&x, &factor);
            self.reduce(&mut x, 0);
        }
        self.leave(x)
    }

    fn enter(&self, x: &BoxedUint) -> Number {
        let shift = (self.digits * DIGIT_BITS) as u32;
        let shifted = x.resize(x.bits_precision() + shift) << shift;
        split(&shifted.rem(self.value.as_nz_ref()))
    }

    fn leave(&mut self, mut x: Number) -> BoxedUint {
        self.product[..MOST_DIGITS].copy_from_slice(&x);
        self.reduce(&mut x, 0);
        join(&x).rem(self.value.as_nz_ref())
    }

    fn multiply(&mut self, a: &Number, b: &Number) {
        for (i, a) in a[..self.digits].iter().enumerate() {
            for (j, b) in b[..self.digits].iter().enumerate() {
                add_product(pair(&mut self.product, i + j), a, b);
            }
        }
    }

    fn square(&mut self, x: &Number) {
        for (i, a) in x[..self.digits].iter().enumerate() {
            let twice = a.map(|it| 2 * it);
            add_square(pair(&mut self.product, 2 * i), &twice, a);
            for (j, b) in x[..i].iter().enumerate() {
                add_product(pair(&mut self.product, i + j), &twice, b);
            }
        }
    }

    /// Divides the product by R, and shifts it left by 0 or 1.
    fn reduce(&mut self, result: &mut Number, shift: u64) {
        let mut factor = [0; LIMBS];
        for i in 0..self.digits {
            cancel(
                pair(&mut self.product, i),
                &mut factor,
                &self.n[0],
                self.inverse,
            );
            for j in 1..self.digits {
                add_product(pair(&mut self.product, i + j), &factor, &self.n[j]);
            }
        }
        let mut carry = 0;
        for (to, from) in result
            .iter_mut()
            .zip(&mut self.product[self.digits..][..self.digits])
        {
            for (to, from) in to.iter_mut().zip(from) {
                // A whole column has no room for the shift.
                let column = mem::take(from);
                carry += (column & MASK) << shift;
                *to = carry & MASK;
                carry = (carry >> LIMB_BITS) + (column >> LIMB_BITS << shift);
            }
        }
    }
}

fn pair(product: &mut [Digit], at: usize) -> &mut Columns {
    let limbs = product[at..].as_flattened_mut();
    limbs.first_chunk_mut().expect("a product has the room")
}

/// Up to 32 bits, from a public place.
fn bits(x: &BoxedUint, at: u32, count: u32) -> u64 {
    let word = |at: u32| {
        x.as_words()
            .get(at as usize)
            .map_or(0, |it| u128::from(*it))
    };
    let index = at / Word::BITS;
    let both = word(index) | word(index + 1) << Word::BITS;
    (both >> (at % Word::BITS)) as u64 & ((1 << count) - 1)
}

fn split(x: &BoxedUint) -> Number {
    let limb = |at| bits(x, (at * LIMB_BITS) as u32, LIMB_BITS as u32);
    array::from_fn(|digit| array::from_fn(|at| limb(digit * LIMBS + at)))
}

fn join(x: &Number) -> BoxedUint {
    let limb = |at| x.as_flattened().get(at).copied().unwrap_or(0);
    let byte = |at: usize| {
        let index = at / LIMB_BITS;
        ((limb(index) | limb(index + 1) << LIMB_BITS) >> (at % LIMB_BITS)) as u8
    };
    let bytes = Vec::from_iter((0..MOST_DIGITS * DIGIT_BITS).step_by(8).map(byte));
    BoxedUint::from_le_slice_vartime(&bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No power that can be asked for is known to get here: the number, n and the factor are all ones.
    #[test]
    fn the_fullest_columns_do_not_overflow() {
        let r = (MOST_DIGITS * DIGIT_BITS) as u32;
        let wide = |it: u64| BoxedUint::from(it).resize(3 * r);
        let ones = |bits: u32| (wide(1) << bits) - wide(1);
        let n = ones(r - SPARE_BITS as u32).to_odd().unwrap();
        let (mut modulus, mut x) = (Modulus::new(&n), split(&ones(r - 2)));
        modulus.square(&x);
        modulus.product[..MOST_DIGITS].copy_from_slice(&split(&n));
        let columns = modulus.product.as_flattened().iter().rev();
        let product = columns.fold(wide(0), |sum, it| (sum << LIMB_BITS) + wide(*it));
        modulus.reduce(&mut x, 1);
        assert_eq!(join(&x), (product + ones(r).wrapping_mul(&*n)) >> (r - 1));
    }
}
