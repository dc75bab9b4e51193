use serde_json::json;

use crate::host::{UNKNOWN, create, validate};

const HUGE: i64 = 100_000_000_000;

#[test]
#[rustfmt::skip]
fn validation_refuses_what_never_worked_and_warns_of_the_dubious() {
    for (name, config, expected) in [
        ("bytes", json!({"length": HUGE}), "error at length: `length` is too large. The upper limit is 100000"),
        ("id", json!({"byte_length": HUGE}), "error at byte_length"),
        ("id", json!({"byte_length": 0}), "warning at byte_length"),
        ("integer", json!({"min": 2, "max": 1}), "error at min"),
        ("pet", json!({"length": HUGE}), "error at length: `length` is too large. The upper limit is 1000."),
        ("pet", json!({"length": -3, "prefix": UNKNOWN}), "warning at length"),
        ("pet", json!({"max_length": 4}), "error at max_length: No name fits"),
        ("pet", json!({"ordinal": 0, "seed": ""}), "error at ordinal: `ordinal` needs a `seed`"),
        ("pet", json!({"ordinal": 1, "seed": "a", "length": 11}), "error at ordinal: The name is too long"),
        ("shuffle", json!({"input": [UNKNOWN], "result_count": -1}), "error at result_count"),
        ("shuffle", json!({"input": ["a"], "result_count": HUGE}), "error at result_count"),
        ("shuffle", json!({"input": [], "result_count": -1}), "warning at result_count"),
        ("string", json!({"length": i64::MAX}), "error at length: `length` is too large"),
        ("string", json!({"length": 8, "min_upper": i64::MAX, "min_lower": i64::MAX}), "error"),
        ("string", json!({"length": 8, "forbidden_substrings": [null]}), "error at forbidden_substrings"),
        ("string", json!({"length": 8, "override_special": ""}), "warning at override_special"),
        ("password", json!({"length": UNKNOWN, "lower": false, "min_lower": 1}), "warning at min_lower"),
        ("assignment", json!({"keys": ["a"], "buckets": []}), "error at buckets"),
        ("assignment", json!({"keys": [null], "buckets": ["a"]}), "error at keys"),
    ] {
        validate(&format!("random_{name}"), &config).says(expected);
    }
}

#[test]
#[rustfmt::skip]
fn validation_passes_what_may_exist_or_is_not_known() {
    for (name, config) in [
        ("bytes", json!({"length": 200_000})),
        ("integer", json!({"min": UNKNOWN, "max": -1})),
        ("pet", json!({"length": 2000, "separator": "\u{301}"})),
        ("pet", json!({"ordinal": 1, "seed": UNKNOWN})),
        ("shuffle", json!({"input": UNKNOWN, "result_count": -1})),
        ("password", json!({"length": 200_000, "override_special": "\u{301}"})),
        ("string", json!({"length": 8, "upper": false, "lower": false, "special": false, "numeric": UNKNOWN})),
        ("string", json!({"length": 8, "special": false, "override_special": ""})),
        ("assignment", json!({"keys": [], "buckets": []})),
    ] {
        validate(&format!("random_{name}"), &config).ok();
    }
}

#[test]
#[rustfmt::skip]
fn a_create_refuses_what_would_be_garbled_or_too_large() {
    let (long, many) = ("x".repeat(100_000), Vec::from_iter((0..10_001).map(|n| n.to_string())));
    for (name, config, expected) in [
        ("password", json!({"length": 8, "override_special": "\u{301}"}), "error at override_special"),
        ("pet", json!({"separator": "\u{301}"}), "error at separator"),
        ("pet", json!({"length": 1, "prefix": "\u{1100}", "separator": "\u{1161}"}), "error at separator"),
        ("passphrase", json!({"separator": "\u{308}"}), "error at separator"),
        ("pet", json!({"length": 1000, "separator": long}), "error at separator: The result would be too large"),
        ("passphrase", json!({"words": 1000, "separator": long}), "error at separator: The result would be too large"),
        ("shuffle", json!({"input": [long], "result_count": 1000}), "error at input: The result would be too large"),
        ("shuffle", json!({"input": UNKNOWN, "result_count": -1}), "error at result_count"),
        ("assignment", json!({"keys": many, "buckets": many}), "error at keys: There are too many"),
    ] {
        create(&format!("random_{name}"), &config, 0).says(expected);
    }
}
