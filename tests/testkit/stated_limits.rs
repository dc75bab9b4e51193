//! Each type of the random guest works at each limit that its reference states.

use std::fmt::Write;

use crate::support::{Run, tfwasm};

/// A list of distinct texts with the form of a UUID.
fn names(count: u32) -> String {
    let name = |n: u32| {
        format!(
            "{:08x}-0000-4000-8000-{n:012x}",
            n.wrapping_mul(0x9e37_79b9)
        )
    };
    format!("{:?}", Vec::from_iter((0..count).map(name)))
}

#[track_caller]
fn assert_creates(cases: &[(&str, String)]) {
    assert_creates_with(cases, &[]);
}

#[track_caller]
fn assert_creates_with(cases: &[(&str, String)], options: &[&str]) {
    let mut text = String::new();
    for (index, (name, config)) in cases.iter().enumerate() {
        let step = format!("step {{ config = {{ {config} }} }}");
        writeln!(
            text,
            "case \"{index}\" {{\nresource = \"random_{name}\"\n{step}\n}}"
        )
        .unwrap();
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let mut command = tfwasm();
    Run::of(
        command
            .args(["test", "--builtin", "--runs", "0", "--cases"])
            .arg(file.path())
            .args(options),
    )
    .ok();
}

#[test]
fn the_largest_collections() {
    let (most, reserved) = (names(100_000), Vec::from_iter(1..=100_000));
    assert_creates(&[
        (
            "allocation",
            format!("keys = {most}, reserved = {reserved:?}, min = 1, max = 200000"),
        ),
        (
            "assignment",
            format!("keys = {most}, buckets = {}", names(500)),
        ),
        (
            "assignment",
            format!("keys = {most}, buckets = {}, balanced = true", names(500)),
        ),
        (
            "assignment",
            format!("keys = {}, buckets = {most}, balanced = true", names(500)),
        ),
        ("shuffle", format!("input = {most}, result_count = 100000")),
    ]);
}

#[test]
fn the_longest_chain_of_renames() {
    let name = |n: u32| format!("\"payments/production/listener-{n}\"");
    let chain = Vec::from_iter((0..100_000).map(|n| format!("{} = {}", name(n), name(n + 1))));
    let config = format!(
        "keys = [{}], renamed = {{ {} }}",
        name(100_000),
        chain.join(", ")
    );
    assert_creates(&[("allocation", config + ", min = 1, max = 9")]);
}

#[test]
fn a_full_range_and_a_vast_one_need_no_more_than_the_default_fuel() {
    let cases = [(10_000, 10_000), (10, 1_u64 << 53)].map(|(keys, max)| {
        (
            "allocation",
            format!("keys = {}, min = 1, max = {max}", names(keys)),
        )
    });
    assert_creates_with(&cases, &["--limit", "fuel=5000000000"]);
}

#[test]
fn the_longest_results() {
    let rules = r#"min_upper = 100, max_repeat = 1, first_character = "lower", last_character = "upper", forbidden_substrings = ["ab"]"#;
    let cases = [
        ("bytes", "length = 100000"),
        ("id", "byte_length = 100000"),
        ("passphrase", "words = 100000"),
        ("password", "length = 100000"),
        ("string", &format!("length = 100000, {rules}")),
        ("pet", "length = 1000"),
        (
            "pet",
            r#"length = 10, seed = "s", ordinal = 100000, separator = "", forbidden_substrings = ["ugly"]"#,
        ),
        ("rotation", r#"every = "36500d""#),
    ];
    assert_creates(&cases.map(|(name, config)| (name, config.to_owned())));
}

#[test]
fn the_costliest_hashes_of_the_longest_passwords() {
    let limits = [
        ("bcrypt", 14, 72),
        ("sha512-crypt", 700_000, 256),
        ("scram-sha-256", 1_000_000, 1024),
        ("argon2id", 50, 1024),
    ];
    assert_creates(&limits.map(|(algorithm, cost, bytes)| {
        let password = "x".repeat(bytes);
        (
            "password_hash",
            format!("algorithm = {algorithm:?}, cost = {cost}, password = {password:?}"),
        )
    }));
}
