//! Draws evenly from the pet names that fit a length, where they are too many to count.
//!
//! Each word is drawn with a weight of `t` to the power of its extra letters, for some `t` from 0
//! to 1. A name that fits is then accepted with a chance of `t` to the power of the letters that it
//! leaves unused. The product is the same for every name, so `t` only decides how many tries it
//! takes: some tens, when names just fit on average.

use tfwasm_sdk::Stream;

use super::short_names::wide_below;
use super::words::{PetList, SPREAD};

/// `t` is a whole number of parts of this.
const ONE: u64 = 1 << 16;

/// A name with at most `slack` more letters than the shortest.
pub fn draw(lists: &[&'static PetList], slack: usize, stream: &mut Stream) -> Vec<&'static str> {
    let t = tilt(lists, slack);
    let weights: Vec<_> = runs(lists).map(|run| weights(run[0], t)).collect();
    loop {
        let mut extras = Vec::with_capacity(lists.len());
        for (run, weights) in runs(lists).zip(&weights) {
            extras.extend(run.iter().map(|_| draw_extra(weights, stream)));
        }
        let Some(unused) = slack.checked_sub(extras.iter().sum()) else {
            continue;
        };
        if t == ONE || (0..unused).all(|_| stream.below(ONE) < t) {
            let words = lists.iter().zip(extras).map(|(list, extra)| {
                let indices = list.longer_by(extra);
                let offset = stream.below(indices.len() as u64) as usize;
                list.words.get(indices.start + offset)
            });
            return words.collect();
        }
    }
}

/// The largest `t` at which the mean name fits.
fn tilt(lists: &[&'static PetList], slack: usize) -> u64 {
    // In parts of `ONE`, rounded up.
    let mean_extra = |t: u64| -> u128 {
        let means = runs(lists).map(|run| {
            let weights = weights(run[0], t);
            let letters: u128 = (0..).zip(weights).map(|(extra, it)| extra * it).sum();
            let mean = (letters * u128::from(ONE)).div_ceil(weights.iter().sum());
            mean * run.len() as u128
        });
        means.sum()
    };
    let (mut low, mut high) = (0, ONE);
    while low < high {
        let middle = (low + high).div_ceil(2);
        if mean_extra(middle) <= slack as u128 * u128::from(ONE) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}

fn runs<'a>(lists: &'a [&'static PetList]) -> impl Iterator<Item = &'a [&'static PetList]> {
    lists.chunk_by(|a, b| std::ptr::eq(*a, *b))
}

/// The weight of each number of extra letters. Their sum is below 2^105.
fn weights(list: &PetList, t: u64) -> [u128; SPREAD + 1] {
    std::array::from_fn(|extra| {
        list.longer_by(extra).len() as u128
            * u128::from(t).pow(extra as u32)
            * u128::from(ONE).pow((SPREAD - extra) as u32)
    })
}

fn draw_extra(weights: &[u128], stream: &mut Stream) -> usize {
    let drawn = wide_below(stream, weights.iter().sum());
    let mut below = 0;
    let passed = weights.iter().take_while(|weight| {
        below += *weight;
        below <= drawn
    });
    passed.count()
}

#[cfg(test)]
mod tests {
    use super::super::words::pet_lists;
    use super::*;

    // Two words stand in for many, so that every name can be counted.
    #[test]
    fn each_name_that_fits_is_equally_likely() {
        let lists = pet_lists(2);
        let mut stream = Stream::new(&[1; 32], "test");
        let mut counts = std::collections::BTreeMap::new();
        for _ in 0..13_700 {
            *counts.entry(draw(&lists, 1, &mut stream)).or_insert(0.0) += 1.0;
        }
        assert_eq!(counts.len(), 3 + 3 * 40 + 14);
        let deviation = |count: &f64| (count - 100.0).powi(2) / 100.0;
        let chi_squared: f64 = counts.values().map(deviation).sum();
        assert!(chi_squared < 206.0, "{chi_squared}");
    }
}
