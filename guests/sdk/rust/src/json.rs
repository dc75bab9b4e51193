//! Writes the schema document. A JSON library would be most of a small guest.

use std::fmt::Write;

use crate::Value;

pub(crate) fn write(value: &Value, json: &mut String) {
    match value {
        Value::Null | Value::Unknown => json.push_str("null"),
        Value::Bool(flag) => json.push_str(if *flag { "true" } else { "false" }),
        Value::Number(number) => json.push_str(number.as_str()),
        Value::Text(text) => quote(text, json),
        Value::Typed(_, value) => write(value, json),
        Value::Sequence(items) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                json.push_str(if index > 0 { "," } else { "" });
                write(item, json);
            }
            json.push(']');
        }
        Value::Mapping(entries) => {
            json.push('{');
            for (index, (key, item)) in entries.iter().enumerate() {
                json.push_str(if index > 0 { "," } else { "" });
                quote(key, json);
                json.push(':');
                write(item, json);
            }
            json.push('}');
        }
    }
}

fn quote(text: &str, json: &mut String) {
    json.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            // Writing to a string cannot fail.
            ..' ' => _ = write!(json, "\\u{:04x}", u32::from(character)),
            _ => json.push(character),
        }
    }
    json.push('"');
}
