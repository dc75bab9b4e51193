//! What the fuzz targets share.

use tfwasm_value::{Type, Value, msgpack};

const TYPES: [&str; 6] = [
    r#""dynamic""#,
    r#"["list","number"]"#,
    r#"["set",["tuple",["string","bool"]]]"#,
    r#"["map",["set","number"]]"#,
    r#"["list","dynamic"]"#,
    r#"["object",{"a":"dynamic","b":["map","string"],"c":["set",["object",{"d":"number"}]]}]"#,
];

/// The first byte chooses a type, and the rest is the input.
pub fn typed(data: &[u8]) -> Option<(Type, &[u8])> {
    let (choice, rest) = data.split_first()?;
    Some((
        Type::parse(TYPES[usize::from(*choice) % TYPES.len()].as_bytes())?,
        rest,
    ))
}

/// Whatever the host accepts, it must be able to send to Terraform and read back.
pub fn assert_round_trip(value: &Value, ty: &Type) {
    assert_eq!(
        msgpack::decode(&msgpack::encode(value), ty).as_ref(),
        Ok(value)
    );
}
