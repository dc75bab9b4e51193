//! `random_assignment`
//!
//! This is rendezvous hashing: each pair of a key and a bucket has a score that depends on nothing
//! else but the seed, and a key goes to the bucket with its highest score.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};
use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Set, Value, object};

use crate::parts::adoption::bad_id;
use crate::parts::sizes::{LIMIT, refuse_huge_result};

const MAX_PAIRS: u64 = 50_000_000;

type Map = BTreeMap<String, String>;

object! {
    /// Spreads keys over buckets, such as services over availability zones, and moves as few as
    /// possible when either changes.
    ///
    /// - Adding or removing a key moves no other key.
    /// - Adding a bucket moves keys only into it.
    /// - Removing a bucket moves only its own keys.
    ///
    /// These edits update the resource in place, and the new result is in the plan. Each key is
    /// equally likely to be in each bucket, whatever the other keys do, so with few keys the buckets
    /// may be uneven or empty.
    pub struct Assignment {
        /// The things to place.
        keys: Set<String> = update_in_place().limit(LIMIT)
            .examples([vec!["api", "db", "web"], vec!["api", "cache"]]),
        /// The places for them. The number of keys times the number of buckets may be at most 50
        /// million.
        buckets: Set<String> = update_in_place().limit(LIMIT)
            .examples([vec!["a", "b"], vec!["a", "b", "c"]]),
    }

    pub struct Assigned {
        /// The bucket of each key.
        result: Map = follows(),
    }
}

pub const RESOURCE: Resource<Assignment, Assigned> = Resource::new("random_assignment", generate)
    .seed()
    .keepers()
    .validate(|config, _| config.read::<Assignment>()?.check())
    .import(
        import,
        "The id is a JSON object with the keys of each bucket. Name the empty buckets too: a \
         configuration with other keys or buckets counts as an edit, and keys move accordingly.",
        &[r#"{"a":["api","web"],"b":["db"],"c":[]}"#],
    )
    .example(
        r#"resource "random_assignment" "zones" {
  keys    = ["api", "billing", "search", "web"]
  buckets = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
}
"#,
    );

fn generate(assignment: Assignment, context: &mut Context) -> Result<Assigned> {
    assignment.check()?;
    assignment.check_size()?;
    let Assignment { keys, buckets } = assignment;
    let key_secret = context.stream("keys").bytes(32);
    let bucket_secret = context.stream("buckets").bytes(32);
    let hashes = Vec::from_iter(buckets.iter().map(|it| hash(&bucket_secret, it)));

    // An imported result did not come from the scores, and must be just as stable. So a key leaves
    // a bucket that remains only for one that is new.
    let placed: Option<Map> = context.prior().get("result")?;
    let old: Option<Set<String>> = context.prior().get("buckets")?;
    let (old, current) = (sorted(old.as_deref().unwrap_or_default()), sorted(&buckets));

    let mut result = Map::new();
    for key in keys.0 {
        let best = &buckets[highest_score(hash(&key_secret, &key), &hashes)];
        let stays = |bucket: &&String| contains(&current, bucket) && contains(&old, best);
        let kept = placed.as_ref().and_then(|it| it.get(&key)).filter(stays);
        result.insert(key, kept.unwrap_or(best).clone());
    }
    Ok(Assigned { result })
}

fn hash(secret: &[u8], name: &str) -> u64 {
    let digest = Sha256::new().chain_update(secret).chain_update(name);
    let digest = digest.finalize();
    u64::from_be_bytes(std::array::from_fn(|index| digest[index]))
}

fn highest_score(key: u64, buckets: &[u64]) -> usize {
    let (mut best, mut highest) = (0, 0);
    for (index, bucket) in buckets.iter().enumerate() {
        // The mixing steps of SplitMix64, which cost a hundredth of a hash for each pair.
        let mut score = key ^ bucket;
        score = (score ^ score >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        score = (score ^ score >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        if score > highest {
            (best, highest) = (index, score);
        }
    }
    best
}

fn sorted(names: &[String]) -> Vec<&str> {
    let mut names = Vec::from_iter(names.iter().map(String::as_str));
    names.sort_unstable();
    names
}

fn contains(sorted: &[&str], name: &str) -> bool {
    sorted.binary_search(&name).is_ok()
}

impl Assignment {
    fn check(&self) -> Result<()> {
        if self.buckets.is_empty() && !self.keys.is_empty() {
            let detail = "Each key needs a bucket. Add at least one.";
            return Err(Diagnostic::new("`buckets` is empty", detail).at("buckets"));
        }
        Ok(())
    }

    fn check_size(&self) -> Result<()> {
        let keys = self.keys.len() as u64;
        if keys * self.buckets.len() as u64 > MAX_PAIRS {
            let detail = "The number of keys times the number of buckets may be at most 50 \
                          million. Split the keys over several resources.";
            return Err(Diagnostic::new("There are too many keys and buckets", detail).at("keys"));
        }
        let longest = self.buckets.iter().map(String::len).max().unwrap_or(0);
        refuse_huge_result(keys * longest as u64, "buckets")
    }
}

/// Takes the keys of each bucket, since the bucket of each key could not name an empty bucket.
fn import(id: &str, _: &mut Context) -> Result<Value> {
    let refuse = |detail| bad_id("random_assignment", detail);
    let buckets: BTreeMap<String, Vec<String>> = serde_json::from_str(id).map_err(|_| {
        refuse(r#"It must be a JSON object with the keys of each bucket, such as `{"a":["api"],"b":[]}`."#)
    })?;
    let mut result = Map::new();
    for (bucket, keys) in &buckets {
        for key in keys {
            if result.insert(key.clone(), bucket.clone()).is_some() {
                return Err(refuse("It lists a key twice. Put each key in one bucket."));
            }
        }
    }
    Ok(Value::mapping()
        .with("keys", Vec::from_iter(result.keys().cloned()))
        .with("buckets", Vec::from_iter(buckets.into_keys()))
        .with("result", result))
}
