#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../host/testkit/src/hcl/mod.rs"]
mod hcl;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The second is large enough to be read in pieces.
    for text in [text.to_owned(), format!("{{{text}{}}}", "\n".repeat(400))] {
        if let Ok(value) = hcl::parse_value(&text) {
            assert_eq!(hcl::parse_value(&hcl::show(&value)).ok(), Some(value));
        }
    }
});
