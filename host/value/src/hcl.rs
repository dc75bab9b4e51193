//! Writes values as Terraform would read them.

use crate::{Value, printable};

/// A value on one line, without any type.
pub fn literal(value: &Value) -> String {
    match value {
        Value::Null | Value::Unknown => "null".to_owned(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => quote(text),
        Value::List(items) | Value::Set(items) => list(items.iter().map(literal)),
        Value::Map(entries) => object(entries.iter().map(|(name, item)| (name, literal(item)))),
        Value::Dynamic(typed) => literal(&typed.1),
    }
}

/// Of items that are already written.
pub fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
}

pub fn object<'k>(entries: impl Iterator<Item = (&'k str, String)>) -> String {
    let entries: Vec<String> = entries
        .map(|(name, item)| format!("{} = {item}", key(name)))
        .collect();
    match entries.as_slice() {
        [] => "{}".to_owned(),
        entries => format!("{{ {} }}", entries.join(", ")),
    }
}

pub fn key(name: &str) -> String {
    let is_name = name.starts_with(|c: char| c.is_ascii_alphabetic())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        && !["for", "null", "true", "false"].contains(&name);
    if is_name {
        name.to_owned()
    } else {
        quote(name)
    }
}

pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '$' | '%' if chars.peek() == Some(&'{') => out.extend([c, c]),
            _ if is_hidden(c) => out.push_str(&format!("\\u{:04x}", u32::from(c))),
            _ => out.push(c),
        }
    }
    out + "\""
}

/// All of these lie in the first plane, so four digits hold them.
fn is_hidden(c: char) -> bool {
    let alone = c.to_string();
    printable(&alone) != alone || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
