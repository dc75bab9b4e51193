#![no_main]

use tfwasm_sdk::wire::exports::tfwasm::guest::importing::ImportRequest;
use tfwasm_sdk::wire::tfwasm::guest::types::Seed;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let timed = format!("1,2025-01-31T12:00:00Z,{text}");
    for (name, id) in [
        ("allocation", text),
        ("rotation", text),
        ("rotation", &timed),
    ] {
        let answer = tfwasm_random::GUEST.import(ImportRequest {
            type_name: format!("random_{name}"),
            id: id.to_owned(),
            seed: Seed {
                bytes: vec![0; 32],
                unix_ms: Some(0),
            },
            extras: Vec::new(),
        });
        assert!(answer.value.len() > 1 || !answer.diagnostics.is_empty());
    }
});
