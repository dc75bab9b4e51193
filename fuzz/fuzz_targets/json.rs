#![no_main]

use tfwasm_fuzz::{assert_round_trip, typed};
use tfwasm_value::json;
use tfwasm_value::schema::GuestSchema;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((ty, bytes)) = typed(data) else {
        return;
    };
    let _ = json::decode_untyped(bytes);
    let _ = str::from_utf8(bytes).map(GuestSchema::parse);
    if let Ok(value) = json::decode(bytes, &ty) {
        assert_round_trip(&value, &ty);
    }
});
