use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use serde_json::{Value as Json, json};

use crate::host::{self, seeded_cases};
use crate::uniformity::is_uniform;

type Numbers = BTreeMap<String, i64>;

fn allocate(config: &Json, before: Option<&Numbers>, seed: u64) -> (Option<Numbers>, String) {
    let mut request = host::request("random_allocation", config, seed);
    request.prior = host::nodes(&before.map_or(Json::Null, |before| json!({ "result": before })));
    let mut reply = host::plan(request);
    (
        reply
            .value
            .get_mut("result")
            .map(|result| serde_json::from_value(result.take()).unwrap()),
        reply.diagnostics.concat(),
    )
}

proptest! {
    #![proptest_config(seeded_cases(1000))]

    #[test]
    fn every_edit_keeps_each_promise(
        edits in vec((btree_set("[a-j]", 0..9), -3..2i64, 4..10i64, btree_set(-4..11i64, 0..3)), 1..6),
        seed: u64,
    ) {
        let mut before: Option<Numbers> = None;
        for (keys, min, max, reserved) in edits {
            let usable = BTreeSet::from_iter((min..=max).filter(|number| !reserved.contains(number)));
            let config = json!({ "keys": keys, "min": min, "max": max, "reserved": reserved });
            let (after, said) = allocate(&config, before.as_ref(), seed);
            let Some(after) = after else {
                let figures = format!("{} keys, and the range has {} numbers", keys.len(), usable.len());
                prop_assert!(keys.len() > usable.len() && said.contains(&figures), "{said}");
                continue;
            };
            let numbers = BTreeSet::from_iter(after.values().copied());
            prop_assert!(after.keys().eq(&keys) && numbers.len() == keys.len() && numbers.is_subset(&usable));

            let (mut moved, mut reused) = (0, 0);
            for (key, old) in before.iter().flatten() {
                match after.get(key) {
                    Some(new) if usable.contains(old) => prop_assert_eq!(new, old),
                    Some(_) => moved += 1,
                    None => reused += usize::from(numbers.contains(old)),
                }
            }
            let was_held = |number: &i64| before.iter().flatten().any(|(_, old)| old == number);
            prop_assert!(reused == 0 || usable.difference(&numbers).all(was_held));
            for (count, text) in [(moved, "must move"), (reused, "must take a number")] {
                let warning = format!(": {count} key{} {text}", if count == 1 { "" } else { "s" });
                prop_assert!(if count > 0 { said.contains(&warning) } else { !said.contains(text) }, "{said}");
            }
            before = Some(after);
        }
    }
}

#[test]
fn each_free_number_is_equally_likely() {
    let config = json!({ "keys": ["a", "b"], "min": 1, "max": 8, "reserved": [1, 4] });
    assert!(is_uniform(30, |seed| json!(
        allocate(&config, None, seed).0
    )));
}

#[test]
fn the_whole_64_bit_range_works() {
    let config = json!({ "keys": ["a", "b"], "min": i64::MIN, "max": i64::MAX, "reserved": [i64::MIN, i64::MAX] });
    let numbers = allocate(&config, None, 1).0.unwrap();
    assert!(numbers["a"].abs_diff(numbers["b"]) > 1 << 53);
}
