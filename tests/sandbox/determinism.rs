//! A guest observes its seed, and nothing else.

use std::fs;

use hmac::{Hmac, Mac};
use serde_json::json;
use sha2::Sha256;
use tfwasm_sandbox::{Compiled, Limits};
use tfwasm_testkit::Player;
use tfwasm_value::Value;

use crate::guests::{compile, config, first_seed, player, player_of};
use crate::support::repository;

/// The first 40 bytes of the generator's stream `wasi:random`.
fn stream(seed: [u8; 32]) -> Value {
    let block = |index: u64| {
        let hmac = Hmac::<Sha256>::new_from_slice(&seed).unwrap();
        hmac.chain_update("wasi:random")
            .chain_update(index.to_be_bytes())
            .finalize()
            .into_bytes()
    };
    hex::encode(&[block(0), block(1)].concat()[..40]).into()
}

fn seen(mut player: Player, written: serde_json::Value) -> Value {
    let applied = player.apply("probe_world", &config(written)).unwrap();
    applied.state.get("seen").clone()
}

#[test]
fn wasi_is_answered_from_the_seed_alone() {
    let seen = seen(player("probe", &[]), json!({}));
    assert_eq!(seen.get("random"), &stream(first_seed()));
    for (name, expected) in [
        ("unix_ms", "[1735689600000, 1735689600000]"),
        ("ticks", "[1000, 2000]"),
        ("years_slept", "1"),
        ("environment", r#"[("GOGC", "off")]"#),
        ("arguments", "[]"),
        ("folder", "None"),
        ("preopens", "0"),
        ("stdin", "Err(StreamError::Closed)"),
    ] {
        assert_eq!(seen.get(name).as_str(), Some(expected), "{name}");
    }
}

#[test]
fn every_nan_has_the_canonical_bits() {
    let seen = seen(player("probe", &[]), json!({}));
    assert_eq!(
        seen.get("nans").as_str(),
        Some("[7ff8000000000000, 7ff8000000000000]")
    );
}

/// Whether a SIMD instruction gives exactly these bits. Each vector has one number in all lanes.
fn gives(instruction: &str, operands: &[&str], result: &str) -> bool {
    let (shape, _) = instruction.split_once('.').unwrap();
    let lanes = if shape == "f32x4" { 4 } else { 2 };
    let vector = |lane: &str| format!("v128.const {shape} {}", vec![lane; lanes].join(" "));
    let (mut globals, mut reads) = (String::new(), String::new());
    for (n, operand) in operands.iter().enumerate() {
        // Mutable and exported, so that the compiler cannot fold the instruction away.
        globals += &format!(r#"(global (export "g{n}") (mut v128) {})"#, vector(operand));
        reads += &format!("global.get {n} ");
    }
    let describe = r#"(func (export "describe") (result i32)"#;
    let trap_unless_equal = format!(
        "{} v128.xor v128.any_true if unreachable end",
        vector(result)
    );
    let guest = fs::read_to_string(repository().join("tests/guests/smallest.wat"))
        .unwrap()
        .replace(
            describe,
            &format!("{globals} {describe} {reads} {instruction} {trap_unless_equal}"),
        );
    match Compiled::new(&wat::parse_str(guest).unwrap(), &Limits::default()) {
        Ok(_) => true,
        Err(error) if error.to_string().contains("it crashed") => false,
        Err(error) => panic!("{instruction}: {error}"),
    }
}

#[test]
fn a_relaxed_multiply_and_add_is_always_fused() {
    // Rounding the product first would lose the last digit.
    for (instruction, factor, result) in [
        ("f32x4.relaxed_madd", "0x1.001", "0x1.0008p-11"),
        ("f64x2.relaxed_madd", "0x1.0000002", "0x1.0000001p-26"),
    ] {
        assert!(gives(instruction, &[factor, factor, "-1"], result));
    }
}

#[test]
fn simd_gives_the_canonical_nan_but_for_a_multiply_and_add_on_x86() {
    // The baseline of x86-64 has no such instruction, and wasmtime's routine for it keeps the payload.
    let fused = !cfg!(target_arch = "x86_64");
    for shape in ["f32x4", "f64x2"] {
        for (operation, operands, is_canonical) in [
            ("add", 2, true),
            ("sqrt", 1, true),
            ("nearest", 1, true),
            ("relaxed_min", 2, true),
            ("relaxed_max", 2, true),
            ("relaxed_madd", 3, fused),
            ("relaxed_nmadd", 3, fused),
        ] {
            let instruction = format!("{shape}.{operation}");
            let operands = vec!["-nan:0x1234"; operands];
            assert_eq!(
                gives(&instruction, &operands, "nan"),
                is_canonical,
                "{instruction}"
            );
        }
    }
}

#[test]
fn every_call_gets_a_fresh_instance() {
    for _ in 0..50 {
        assert_eq!(
            seen(player("probe", &[]), json!({}))
                .get("earlier_calls")
                .as_str(),
            Some("0")
        );
    }
}

#[test]
fn one_seed_gives_the_same_bytes_for_the_same_fuel_and_another_seed_does_not() {
    let run = |seed| {
        let guest = compile("probe", &[]);
        (
            seen(player_of(guest.clone()), json!({ "seed": seed })),
            guest.take_usage(),
        )
    };
    let (first, other) = (run("a"), run("b").0);
    assert_eq!(first, run("a"));
    for name in ["random", "hash_seed"] {
        assert_ne!(first.0.get(name), other.get(name));
    }
}

#[test]
fn data_sources_and_functions_have_no_time_and_no_entropy_but_a_derived_seed() {
    let read = |name, written| {
        let value = player("probe", &[]).read(name, &config(written)).unwrap();
        value.get("seen").clone()
    };
    let call = |name, arguments: &[Value]| player("probe", &[]).call(name, arguments).unwrap();
    let derived = seen(player("probe", &[]), json!({ "seed": "a" }));
    assert_eq!(derived.get("unix_ms").as_str(), Some("[0, 0]"));
    assert_eq!(read("probe_world", json!({ "seed": "a" })), derived);
    assert_eq!(call("world", &["a".into()]), derived);

    for seen in [read("probe_unseeded", json!({})), call("unseeded", &[])] {
        assert_eq!(seen.get("random"), &stream([0; 32]));
        assert_eq!(seen.get("unix_ms").as_str(), Some("[0, 0]"));
    }
}

#[test]
fn an_ephemeral_resource_gets_a_fresh_seed() {
    let opened = player("probe", &[])
        .open("probe_world", &config(json!({})))
        .unwrap();
    assert_eq!(opened.get("seen").get("random"), &stream(first_seed()));
}

#[test]
fn what_a_guest_draws_without_a_seed_is_not_planned() {
    let mut player = player("probe", &[]).generate_at("apply");
    let applied = player.apply("probe_world", &config(json!({}))).unwrap();
    assert_eq!(applied.planned.get("seen"), &Value::Unknown);
}
