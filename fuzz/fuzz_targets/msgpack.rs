#![no_main]

use tfwasm_fuzz::{assert_round_trip, typed};
use tfwasm_value::msgpack;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((ty, bytes)) = typed(data)
        && let Ok(value) = msgpack::decode(bytes, &ty)
    {
        assert_round_trip(&value, &ty);
    }
});
