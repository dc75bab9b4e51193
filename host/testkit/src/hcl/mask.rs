//! Hides from the parser what it cannot read well: numbers beyond 64 bits, and large objects, which
//! take it quadratic time. Every offset stays as it is.

use std::collections::BTreeMap;
use std::ops::Range;

/// The most lines or entries that the parser gets of one object at a time.
const PIECE: usize = 200;

pub(super) struct Masked {
    pub text: String,
    /// The contents of each emptied object, in pieces, by where its brace is.
    pub objects: BTreeMap<usize, Vec<Range<usize>>>,
}

/// An open bracket of any kind.
struct Open {
    at: usize,
    is_object: bool,
    /// Where its contents start, and then each entry.
    cuts: Vec<usize>,
}

pub(super) fn mask(text: &str) -> Masked {
    let mut masked = Masked {
        text: text.to_owned(),
        objects: BTreeMap::new(),
    };
    let (mut open, mut previous) = (Vec::<Open>::new(), "=");
    for span in tokens(text) {
        let token = &text[span.clone()];
        let is_comment = token.starts_with(['#', '/']);
        match token {
            // A block's brace follows its name or a label.
            "{" | "[" | "(" => open.push(Open {
                at: span.start,
                is_object: token == "{" && ["=", ":", ",", "[", "("].contains(&previous),
                cuts: vec![span.end],
            }),
            "}" | "]" | ")" => {
                if let Some(closed) = open
                    .pop()
                    .filter(|closed| closed.is_object && closed.cuts.len() > 2 * PIECE)
                {
                    let cuts: Vec<usize> = closed
                        .cuts
                        .into_iter()
                        .step_by(PIECE)
                        .chain([span.start])
                        .collect();
                    masked
                        .text
                        .replace_range(cuts[0]..span.start, &blank(&text[cuts[0]..span.start]));
                    masked.objects.insert(
                        closed.at,
                        cuts.array_windows().map(|&[from, to]| from..to).collect(),
                    );
                }
            }
            _ if [",", "\n"].contains(&token) || (is_comment && token.ends_with('\n')) => {
                open.last_mut()
                    .into_iter()
                    .for_each(|inner| inner.cuts.push(span.end));
            }
            _ if token.starts_with(|c: char| c.is_ascii_digit()) && !fits(token) => {
                masked
                    .text
                    .replace_range(span, &token.replace(|c: char| c.is_ascii_digit(), "0"));
            }
            _ => {}
        }
        if !is_comment && !token.trim().is_empty() {
            previous = token;
        }
    }
    masked
}

/// Keeps the lines, for the parser's own errors further on.
fn blank(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte == b'\n' { '\n' } else { ' ' })
        .collect()
}

fn fits(number: &str) -> bool {
    if number.contains(['.', 'e', 'E']) {
        number.parse().is_ok_and(f64::is_finite)
    } else {
        number.parse::<u64>().is_ok()
    }
}

/// Numbers, strings, comments and names, and any other character by itself.
fn tokens(text: &str) -> Vec<Range<usize>> {
    let (mut spans, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let through = |end: &str| rest.find(end).map_or(rest.len(), |i| i + end.len());
        let run = |of: &dyn Fn(char) -> bool| rest.find(|c| !of(c)).unwrap_or(rest.len());
        let length = match first {
            '0'..='9' => run(&|c| c.is_ascii_digit() || ".eE+-".contains(c)),
            '"' => string_length(rest),
            '#' => through("\n"),
            '/' if rest.starts_with("//") => through("\n"),
            '/' if rest.starts_with("/*") => through("*/"),
            '<' if rest.starts_with("<<") => heredoc_length(rest),
            c if c.is_alphabetic() || c == '_' => run(&|c| c.is_alphanumeric() || "_-".contains(c)),
            other => other.len_utf8(),
        };
        spans.push(at..at + length);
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
