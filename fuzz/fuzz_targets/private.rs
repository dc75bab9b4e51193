#![no_main]

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfwasm_lifecycle::Private;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Mutation alone would seldom get past the base64.
    let wrapped = format!(r#"{{"tfwasm":"{}"}}"#, BASE64_STANDARD.encode(data));
    for bytes in [data, wrapped.as_bytes()] {
        if let Ok(private) = Private::decode(bytes) {
            assert_eq!(Private::decode(&private.encode()), Ok(private));
        }
    }
});
