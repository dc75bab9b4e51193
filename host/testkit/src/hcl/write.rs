//! Writes configurations as Terraform would read them.

use std::collections::BTreeMap;

use tfwasm_value::hcl::{list, literal, object, quote};
use tfwasm_value::schema::Nesting;
use tfwasm_value::{Type, Value};

/// A value as it is written: in its own order, and with what a plan does not know marked.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Expr {
    /// Null or a primitive.
    Plain(Value),
    List(Vec<Expr>),
    Object(BTreeMap<String, Expr>),
    /// In the place of `dynamic`.
    Typed(Type, Box<Expr>),
    /// Nested blocks, around the object, list or map that they come to.
    Blocks(Nesting, Box<Expr>),
    /// Unknown until apply.
    Later(Box<Expr>),
}

const LATER: &str = "unknown in the plan";

impl From<&Value> for Expr {
    fn from(value: &Value) -> Self {
        match value {
            Value::List(items) | Value::Set(items) => {
                Self::List(items.iter().map(Self::from).collect())
            }
            Value::Map(fields) => Self::Object(
                fields
                    .iter()
                    .map(|(k, v)| (k.to_owned(), v.into()))
                    .collect(),
            ),
            Value::Dynamic(typed) => Self::Typed(typed.0.clone(), Box::new((&typed.1).into())),
            plain => Self::Plain(plain.clone()),
        }
    }
}

impl Expr {
    pub fn at_plan(&self) -> Value {
        self.value(false)
    }

    pub fn at_apply(&self) -> Value {
        self.value(true)
    }

    fn value(&self, applying: bool) -> Value {
        match self {
            Self::Plain(value) => value.clone(),
            Self::List(items) => Value::List(items.iter().map(|e| e.value(applying)).collect()),
            Self::Object(fields) => {
                Value::object(fields.iter().map(|(name, e)| (name, e.value(applying))))
            }
            Self::Typed(ty, inner) => Value::dynamic(ty.clone(), inner.value(applying)),
            Self::Later(_) if !applying => Value::Unknown,
            Self::Blocks(_, inner) | Self::Later(inner) => inner.value(applying),
        }
    }

    pub fn inline(&self) -> String {
        match self {
            Self::Plain(value) => literal(value),
            Self::List(items) => list(items.iter().map(Self::inline)),
            Self::Object(fields) => object(fields.iter().map(|(name, e)| (&**name, e.inline()))),
            Self::Typed(ty, inner) if ty.is_collection() => {
                format!("to{}({})", ty.name(), inner.inline())
            }
            Self::Typed(_, inner) | Self::Blocks(_, inner) => inner.inline(),
            Self::Later(inner) => format!("{} /* {LATER} */", inner.inline()),
        }
    }

    /// Writes an object as a block, such as `resource "a" "b" { ... }`.
    pub fn block(&self, header: &str) -> String {
        let Self::Object(fields) = self else {
            return format!("{header} {{}}");
        };
        let (blocks, arguments): (Vec<_>, Vec<_>) = fields.iter().partition(|(_, e)| e.is_blocks());
        let width = arguments.iter().map(|(name, _)| name.len()).max();
        let width = width.unwrap_or_default();
        let arguments =
            (arguments.iter()).map(|(name, e)| format!("{name:width$} = {}", e.inline()));
        let blocks = blocks.iter().flat_map(|(name, e)| e.blocks(name));
        let parts: Vec<String> = arguments.chain(blocks).collect();
        if parts.is_empty() {
            return format!("{header} {{}}");
        }
        format!(
            "{header} {{\n  {}\n}}",
            parts.join("\n").replace('\n', "\n  ")
        )
    }

    fn is_blocks(&self) -> bool {
        match self {
            Self::Later(inner) => inner.is_blocks(),
            other => matches!(other, Self::Blocks(..)),
        }
    }

    fn blocks(&self, name: &str) -> Vec<String> {
        match self {
            Self::Later(inner) => {
                let note = format!("# The `{name}` blocks are {LATER}, as with `dynamic`.");
                [vec![note], inner.blocks(name)].concat()
            }
            Self::Blocks(nesting, inner) => match (nesting, &**inner) {
                (Nesting::Map, Self::Object(entries)) => (entries.iter())
                    .map(|(label, body)| body.block(&format!("{name} {}", quote(label))))
                    .collect(),
                (_, Self::List(bodies)) => bodies.iter().map(|body| body.block(name)).collect(),
                (_, body @ Self::Object(_)) => vec![body.block(name)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hcl::parse_value;

    #[test]
    fn awkward_text_reads_back_as_a_key_and_as_a_value() {
        let texts = [
            "",
            "for",
            "null",
            "a b",
            "a-b",
            "1a",
            "${x}",
            "%{ if }",
            "$${x}",
            "%%{",
            "$",
            "$$",
            "\"\\",
            "\n\r\t",
            "\0\u{1b}[31m\u{7f}",
            "\u{202e}\u{feff}\u{ffff}",
            "größe 🎲",
            "*/ # //",
            "123456789012345678901234567890",
        ];
        for text in texts {
            let value = Value::object([(text, Value::from(text))]);
            let written = literal(&value);
            assert!(
                !written
                    .contains(|c: char| c.is_control() || "\u{202e}\u{feff}\u{ffff}".contains(c)),
                "{written:?}"
            );
            assert_eq!(parse_value(&written), Ok(value), "{written}");
        }
    }
}
