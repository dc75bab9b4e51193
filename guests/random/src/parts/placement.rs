//! Gives each key a bucket, by rendezvous hashing: each pair of the two has a score that depends on
//! nothing else but the seed, and a key prefers the bucket with its highest score.
//!
//! Keys and buckets come as hashes. A key's *home* is the bucket that it had, if that is still there.

use std::cmp::Reverse;

/// An imported result did not come from the scores, and must be just as stable. So a key leaves its
/// home only for a bucket that is new.
pub fn independent(
    keys: &[u64],
    buckets: &[u64],
    homes: &[Option<usize>],
    is_new: &[bool],
) -> Vec<usize> {
    let any_new = is_new.contains(&true);
    let place = |(&key, &home): (&u64, &Option<usize>)| match home {
        Some(home) if !any_new => home,
        _ => {
            let best = highest_score(key, buckets);
            home.filter(|_| !is_new[best]).unwrap_or(best)
        }
    };
    keys.iter().zip(homes).map(place).collect()
}

/// The fullest buckets get the larger shares, so that the fewest keys have to leave.
pub fn balanced(keys: &[u64], buckets: &[u64], homes: &[Option<usize>]) -> Vec<usize> {
    let mut members = vec![Vec::new(); buckets.len()];
    let mut homeless = Vec::new();
    for (key, home) in homes.iter().enumerate() {
        home.map_or(&mut homeless, |home| &mut members[home])
            .push(key);
    }
    let mut fullest = Vec::from_iter(0..buckets.len());
    fullest.sort_by_key(|&bucket| (Reverse(members[bucket].len()), buckets[bucket]));

    let mut chosen = vec![0; keys.len()];
    // The buckets with room, as their hashes, and beside those their indices and their room.
    let (mut hashes, mut open) = (Vec::new(), Vec::new());
    for (rank, bucket) in fullest.into_iter().enumerate() {
        let share = keys.len() / buckets.len() + usize::from(rank < keys.len() % buckets.len());
        let members = &mut members[bucket];
        if members.len() > share {
            members.sort_by_key(|&key| Reverse(score(keys[key], buckets[bucket])));
            homeless.extend(members.drain(share..));
        }
        members.iter().for_each(|&key| chosen[key] = bucket);
        if members.len() < share {
            hashes.push(buckets[bucket]);
            open.push((bucket, share - members.len()));
        }
    }
    // By hash, so that no name has first choice.
    homeless.sort_by_key(|&key| keys[key]);
    for key in homeless {
        let best = highest_score(keys[key], &hashes);
        let (bucket, room) = &mut open[best];
        (chosen[key], *room) = (*bucket, *room - 1);
        if *room == 0 {
            hashes.swap_remove(best);
            open.swap_remove(best);
        }
    }
    chosen
}

fn highest_score(key: u64, buckets: &[u64]) -> usize {
    let (mut best, mut highest) = (0, 0);
    for (index, &bucket) in buckets.iter().enumerate() {
        let score = score(key, bucket);
        if score > highest {
            (best, highest) = (index, score);
        }
    }
    best
}

/// The mixing steps of SplitMix64, which cost a hundredth of a hash for each pair.
fn score(key: u64, bucket: u64) -> u64 {
    let mixed = key ^ bucket;
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb)
}
