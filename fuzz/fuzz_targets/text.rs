#![no_main]

#[allow(dead_code)]
#[path = "../../host/package/src/address.rs"]
mod address;

use std::path::Component;

use address::Address;
use tfwasm_value::nfc;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Terraform normalises again what we send.
    let normal = nfc(text.to_owned());
    assert_eq!(nfc(normal.clone()), normal);

    for text in [text, &format!("{text}/a/b"), &format!("a.b/{text}/c")] {
        if let Ok(address) = text.parse::<Address>() {
            let folder = address.folder();
            let names = folder
                .components()
                .filter(|part| matches!(part, Component::Normal(_)));
            assert_eq!((names.count(), folder.components().count()), (3, 3));
            assert_eq!(address.to_string().parse::<Address>().ok(), Some(address));
        }
    }
});
