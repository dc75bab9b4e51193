//! Reads literal values. Numbers come from the source text, since the parser holds only 64 bits.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey};
use hcl_edit::parser;
use hcl_edit::structure::Body;
use tfwasm_value::{Attributes, Value, nfc, printable, quoted};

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
    source.value(&parser::parse_expr(&mask_wide_numbers(&source.text))?)
}

pub(crate) struct Source {
    text: String,
}

impl Source {
    pub fn new(text: &str) -> Self {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self {
            text: text.replace("\r\n", "\n").replace('\r', "\n"),
        }
    }

    pub fn body(&self) -> Result<Body, SyntaxError> {
        Ok(parser::parse_body(&mask_wide_numbers(&self.text))?)
    }

    pub fn line(&self, item: &impl Span) -> usize {
        let start = item.span().map_or(0, |span| span.start);
        1 + self
            .text
            .bytes()
            .take(start)
            .filter(|b| *b == b'\n')
            .count()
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
                let mut fields = Attributes::new();
                for (key, entry) in entries.iter() {
                    let name = self.key(key)?;
                    if fields.contains_key(&name) {
                        let problem = format!("the key {} is written twice", quoted(&name));
                        return Err(self.error(key, problem));
                    }
                    fields.insert(name, self.value(entry.expr())?);
                }
                Value::Map(fields)
            }
            _ => return Err(not_literal()),
        })
    }

    fn key(&self, key: &ObjectKey) -> Result<String, SyntaxError> {
        match key {
            ObjectKey::Ident(name) => Ok(nfc(name.as_str().to_owned())),
            ObjectKey::Expression(expression) => match self.value(expression)? {
                Value::String(text) => Ok(text),
                Value::Number(number) => Ok(number.to_string()),
                Value::Bool(flag) => Ok(flag.to_string()),
                _ => Err(self.error(expression, "a key must be a name or a string")),
            },
        }
    }
}

/// Overwrites with zeros each number that the parser would refuse. Every offset stays as it is.
fn mask_wide_numbers(text: &str) -> String {
    let mut masked = text.to_owned();
    for span in numbers(text) {
        let number = &text[span.clone()];
        let fits = if number.contains(['.', 'e', 'E']) {
            number.parse().is_ok_and(f64::is_finite)
        } else {
            number.parse::<u64>().is_ok()
        };
        if !fits {
            masked.replace_range(span, &number.replace(|c: char| c.is_ascii_digit(), "0"));
        }
    }
    masked
}

/// Finds the numbers that lie outside strings, comments and names.
fn numbers(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |end: &str| rest.find(end).map_or(rest.len(), |i| i + end.len());
        let run = |of: &dyn Fn(char) -> bool| rest.find(|c| !of(c)).unwrap_or(rest.len());
        let length = match first {
            '0'..='9' => {
                let length = run(&|c| c.is_ascii_digit() || ".eE+-".contains(c));
                spans.push(at..at + length);
                length
            }
            '"' => string_length(rest),
            '#' => through("\n"),
            '/' if rest.starts_with("//") => through("\n"),
            '/' if rest.starts_with("/*") => through("*/"),
            '<' if rest.starts_with("<<") => heredoc_length(rest),
            c if c.is_alphabetic() || c == '_' => run(&|c| c.is_alphanumeric() || "_-".contains(c)),
            other => other.len_utf8(),
        };
        at += length;
    }
    spans
}

fn string_length(text: &str) -> usize {
    let mut escaped = false;
    for (index, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !escaped {
            return index + 1;
        }
        escaped = byte == b'\\' && !escaped;
    }
    text.len()
}

fn heredoc_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let opening = lines.next().unwrap_or(text);
    let delimiter = opening.trim_start_matches(['<', '-']).trim_end();
    let content = lines.take_while(|line| line.trim() != delimiter);
    opening.len() + content.map(str::len).sum::<usize>()
}
