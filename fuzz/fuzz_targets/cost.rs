#![no_main]

#[path = "../../host/sandbox/src/compile/cost.rs"]
mod cost;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    // Mutation alone would seldom find a header.
    for header in [b"\0asm\x0d\0\x01\0", b"\0asm\x01\0\0\0"] {
        let _ = cost::excess(&[header, data].concat());
    }
});
