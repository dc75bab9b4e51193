//! Reads literal values. Numbers come from the source text, since the parser holds only 64 bits.

use std::collections::BTreeMap;
use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::parser;
use hcl_edit::structure::Body;
use tfwasm_value::{Value, nfc, printable, quoted};

use super::mask::{Masked, mask};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
#[non_exhaustive]
pub struct SyntaxError {
    pub line: usize,
    pub problem: String,
}

impl From<parser::Error> for SyntaxError {
    fn from(error: parser::Error) -> Self {
        let message = printable(error.message()).replace('\n', "\\n");
        Self {
            line: error.location().line(),
            problem: format!(
                "not valid HCL at column {}: {message}",
                error.location().column()
            ),
        }
    }
}

pub(crate) fn parse_value(text: &str) -> Result<Value, SyntaxError> {
    let source = Source::new(text.trim());
    source.value(&parser::parse_expr(&source.masked.text)?)
}

pub(crate) struct Source {
    text: String,
    masked: Masked,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self {
            masked: mask(&text),
            text,
        }
    }

    pub fn body(&self) -> Result<Body, SyntaxError> {
        Ok(parser::parse_body(&self.masked.text)?)
    }

    pub fn line(&self, item: &impl Span) -> usize {
        self.line_at(item.span().map_or(0, |span| span.start))
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self
            .text
            .bytes()
            .take(offset)
            .filter(|b| *b == b'\n')
            .count()
    }

    /// The white space that the line at this offset starts with.
    pub fn indent(&self, offset: usize) -> &str {
        let line = self.text[..offset].rsplit('\n').next().unwrap_or_default();
        &line[..line.len() - line.trim_start().len()]
    }

    /// Replaces spans of this source in the text that it was made of, whose line endings stay.
    pub fn edited(&self, original: &str, mut edits: Vec<(Range<usize>, String)>) -> String {
        let mark = original.len() - original.strip_prefix('\u{feff}').unwrap_or(original).len();
        let pairs = original[mark..].match_indices("\r\n").enumerate();
        let dropped = Vec::from_iter(pairs.map(|(earlier, (at, _))| at - earlier));
        let place = |offset| mark + offset + dropped.partition_point(|at| *at < offset);
        let newline = if dropped.is_empty() { "\n" } else { "\r\n" };
        let mut text = original.to_owned();
        edits.sort_by_key(|(span, _)| span.start);
        for (span, new) in edits.into_iter().rev() {
            text.replace_range(
                place(span.start)..place(span.end),
                &new.replace('\n', newline),
            );
        }
        text
    }

    pub fn error(&self, item: &impl Span, problem: impl Into<String>) -> SyntaxError {
        SyntaxError {
            line: self.line(item),
            problem: problem.into(),
        }
    }

    pub fn value(&self, expression: &Expression) -> Result<Value, SyntaxError> {
        let not_literal = || {
            let problem = "only literal values are allowed: no variables, functions, operators \
                           or templates. Quote text, and write `$${` for `${` and `%%{` for `%{`";
            self.error(expression, problem)
        };
        Ok(match expression {
            Expression::Null(_) => Value::Null,
            Expression::Bool(flag) => Value::Bool(**flag),
            Expression::String(text) => Value::String(nfc(text.value().clone())),
            Expression::Number(_) => {
                let written = expression.span().and_then(|span| self.text.get(span));
                let number = written.unwrap_or_default().replace([' ', '\t'], "").parse();
                Value::Number(number.map_err(|error| {
                    self.error(expression, format!("cannot read the number: {error}"))
                })?)
            }
            Expression::HeredocTemplate(heredoc) => {
                let parts = heredoc.template.iter();
                let text: Option<String> = parts
                    .map(|part| Some(part.as_literal()?.as_str()))
                    .collect();
                Value::String(nfc(text.ok_or_else(not_literal)?))
            }
            Expression::Parenthesis(inner) => self.value(inner.inner())?,
            Expression::Array(items) => {
                let items = items.iter().map(|item| self.value(item));
                Value::List(items.collect::<Result<_, _>>()?)
            }
            Expression::Object(entries) => {
                let mut fields = BTreeMap::new();
                for (key, entry) in entries.iter() {
                    let name = self.key(key)?;
                    if fields.contains_key(&name) {
                        let problem = format!("the key {} is written twice", quoted(&name));
                        return Err(self.error(key, problem));
                    }
                    fields.insert(name, self.value(entry.expr())?);
                }
                let pieces = expression
                    .span()
                    .and_then(|span| self.masked.objects.get(&span.start));
                for piece in pieces.into_iter().flatten() {
                    let here = |error: SyntaxError| SyntaxError {
                        line: error.line + self.line_at(piece.start) - 1,
                        ..error
                    };
                    let read =
                        parse_value(&format!("{{{}}}", &self.text[piece.clone()])).map_err(here)?;
                    for (name, value) in read.as_map().into_iter().flatten() {
                        if fields.insert(name.to_owned(), value.clone()).is_some() {
                            return Err(self.error(
                                expression,
                                format!("the key {} is written twice", quoted(name)),
                            ));
                        }
                    }
                }
                Value::object(fields)
            }
            _ => return Err(not_literal()),
        })
    }

    pub fn key(&self, key: &ObjectKey) -> Result<String, SyntaxError> {
        match key {
            ObjectKey::Ident(name) => Ok(nfc(name.as_str()).into()),
            ObjectKey::Expression(expression) => match self.value(expression)? {
                Value::String(text) => Ok(text.into()),
                Value::Number(number) => Ok(number.to_string()),
                Value::Bool(flag) => Ok(flag.to_string()),
                _ => Err(self.error(expression, "a key must be a name or a string")),
            },
        }
    }
}
