use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::btree_set;
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::host::{self, seeded_cases};
use crate::uniformity::is_uniform;

type Names = BTreeSet<String>;

fn assign(keys: &Names, buckets: &Names, prior: &Json, seed: u64) -> Json {
    let mut state = json!({"keys": keys, "buckets": buckets});
    let mut request = host::request("random_assignment", &state, seed);
    request.prior = host::nodes(prior);
    state["result"] = host::plan(request).ok()["result"].take();
    state
}

fn imported(keys: &Names, buckets: &Names) -> Json {
    let mut id = BTreeMap::from_iter(buckets.iter().map(|bucket| (bucket, Vec::new())));
    for (key, bucket) in keys.iter().zip(buckets.iter().cycle()) {
        id.get_mut(bucket).unwrap().push(key);
    }
    host::import("random_assignment", &json!(id).to_string()).ok()
}

fn keys() -> impl Strategy<Value = Names> {
    btree_set("[a-fé]{0,2}", 0..30)
}

fn buckets() -> impl Strategy<Value = Names> {
    btree_set("[a-h]", 1..6)
}

proptest! {
    #![proptest_config(seeded_cases(300))]

    #[test]
    fn a_balanced_edit_makes_the_fewest_moves(edits in prop::collection::vec((keys(), buckets()), 1..5), seed: u64) {
        let mut prior = Json::Null;
        for (keys, buckets) in edits {
            let mut state = json!({"keys": keys, "buckets": buckets, "balanced": true});
            let mut request = host::request("random_assignment", &state, seed);
            request.prior = host::nodes(&prior);
            state["result"] = host::plan(request).ok()["result"].take();
            let sizes = |state: &Json| Vec::from_iter(buckets.iter().map(|bucket| {
                keys.iter().filter(|key| state["result"][*key] == *bucket).count()
            }));
            let (least, larger) = (keys.len() / buckets.len(), keys.len() % buckets.len());
            prop_assert!(sizes(&state).iter().all(|size| (least..=least + 1).contains(size)));
            prop_assert_eq!(sizes(&state).iter().sum::<usize>(), keys.len());

            // Tries every choice of the buckets that hold one more.
            let choices = (0..1_u32 << buckets.len()).filter(|set| set.count_ones() as usize == larger);
            let can_stay = |set: u32| (0..).zip(sizes(&prior)).map(|(n, size)| size.min(least + (set >> n & 1) as usize)).sum::<usize>();
            let stayed = keys.iter().filter(|key| state["result"][*key] == prior["result"][*key]);
            prop_assert_eq!(Some(stayed.count()), choices.map(can_stay).max());
            prior = state;
        }
    }

    #[test]
    fn a_key_moves_only_into_a_new_bucket_or_out_of_a_removed_one(
        first in (keys(), buckets()),
        edits in prop::collection::vec((keys(), buckets()), 1..4),
        import: bool,
        seed: u64,
    ) {
        let (keys, mut old) = first;
        let mut prior = if import { imported(&keys, &old) } else { assign(&keys, &old, &Json::Null, seed) };
        for (keys, buckets) in edits {
            let state = assign(&keys, &buckets, &prior, seed);
            let result = state["result"].as_object().unwrap();
            prop_assert!(result.keys().eq(&keys));
            for (key, to) in result {
                let to = to.as_str().unwrap();
                prop_assert!(buckets.contains(to));
                if let Some(from) = prior["result"][key].as_str() {
                    prop_assert!(from == to || !buckets.contains(from) || !old.contains(to));
                }
            }
            (prior, old) = (state, buckets);
        }
    }

    #[test]
    fn an_update_gives_what_a_create_would(
        first in (keys(), buckets()),
        (keys, buckets) in (keys(), buckets()),
        seed: u64,
    ) {
        let prior = assign(&first.0, &first.1, &Json::Null, seed);
        let created = assign(&keys, &buckets, &Json::Null, seed);
        prop_assert_eq!(assign(&keys, &buckets, &prior, seed), created);
    }
}

#[test]
fn keys_take_their_buckets_evenly_and_independently() {
    let config = json!({"keys": ["a", "b"], "buckets": ["a", "b", "c", "d", "e"]});
    assert!(is_uniform(25, |seed| host::create(
        "random_assignment",
        &config,
        seed
    )
    .ok()));
}

#[test]
fn one_seed_spreads_many_keys_evenly() {
    let draw = |key: u64| {
        let config =
            json!({"keys": [key.to_string()], "buckets": ["a", "b", "c", "d", "e", "f", "g"]});
        host::create("random_assignment", &config, 1).ok()["result"][key.to_string()].take()
    };
    assert!(is_uniform(7, draw));
}
