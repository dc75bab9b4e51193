#![no_main]

#[path = "../../host/sandbox/src/plain/answer.rs"]
mod answer;

use tfwasm_fuzz::{assert_round_trip, typed};
use tfwasm_value::conform;
use tfwasm_value::flat::Budget;

const BUDGET: Budget = Budget {
    size: 1 << 12,
    depth: 8,
};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((ty, text)) = typed(data) else {
        return;
    };
    // Mutation alone would seldom find the keys.
    let starts = ["", r#"{"value":"#, r#"{"error":{"summary":"","path":"#];
    for (start, end) in starts.into_iter().zip(["", "}", "}}"]) {
        let stdout = [start.as_bytes(), text, end.as_bytes()].concat();
        let Ok(written) = answer::read(&stdout, BUDGET) else {
            continue;
        };
        let errors = written.diagnostics.iter().filter(|it| it.is_error());
        assert!(errors.count() <= 1);
        if let Some(value) = written.value {
            assert!(value.is_known() && BUDGET.admit(&value).is_ok());
            if let Ok(value) = conform(value, &ty) {
                assert_round_trip(&value, &ty);
            }
        }
    }
});
