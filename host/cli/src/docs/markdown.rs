//! Puts a guest's text into Markdown so that it stays text.
//!
//! Renderers disagree on where inline code ends, in tables and links for example. So outside a
//! fence, nothing that could begin a tag, an image or a link that runs code is written at all, not even between backticks.

use tfwasm_value::printable;

/// A guest's Markdown, with its HTML shown as text and each of its fences closed.
pub fn prose(text: &str) -> String {
    let text = printable(text);
    let (mut parts, mut paragraph) = (Vec::new(), Vec::new());
    let mut lines = text.lines();
    while let Some(line) = lines.next() {
        let fence = Fence::opened_by(line);
        if fence.is_none() && !line.trim().is_empty() {
            paragraph.push(line);
            continue;
        }
        parts.push(inline(&paragraph.join("\n")));
        paragraph.clear();
        parts.extend(fence.map(|fence| fence.read(&mut lines)));
    }
    parts.push(inline(&paragraph.join("\n")));
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n").trim().to_owned()
}

struct Fence<'a> {
    indent: usize,
    marks: &'a str,
    language: &'a str,
}

impl<'a> Fence<'a> {
    fn opened_by(line: &'a str) -> Option<Self> {
        let rest = line.trim_start_matches(' ');
        let mark = rest.chars().next().filter(|c| matches!(c, '`' | '~'))?;
        let (marks, info) = rest.split_at(run(rest, mark));
        let is_name = |word: &&str| word.bytes().all(|b| b.is_ascii_alphanumeric());
        (marks.len() >= 3 && !info.contains('`')).then(|| Self {
            indent: line.len() - rest.len(),
            marks,
            language: info.split_whitespace().next().filter(is_name).unwrap_or(""),
        })
    }

    /// Takes the fence's lines, and writes it anew at the margin, where every renderer sees it.
    fn read(&self, lines: &mut impl Iterator<Item = &'a str>) -> String {
        let closes = |line: &str| {
            line.starts_with(self.marks) && line.chars().all(|c| self.marks.contains(c))
        };
        let body: Vec<&str> = lines
            .take_while(|line| !closes(line.trim()))
            .map(|line| &line[run(line, ' ').min(self.indent)..])
            .collect();
        fenced(self.language, &body.join("\n"))
    }
}

fn inline(paragraph: &str) -> String {
    let (mut out, mut rest) = (String::new(), paragraph);
    while let Some(first) = rest.chars().next() {
        let (taken, written) = match (first, rest.as_bytes().get(1)) {
            ('\\', Some(b'<')) => (2, "&lt;".to_owned()),
            ('\\', Some(b'\\' | b'`' | b'~')) => (2, rest[..2].to_owned()),
            ('`', _) => span(rest),
            ('<', _) if !is_autolink(rest) => (1, "&lt;".to_owned()),
            ('!', Some(b'[')) => (1, "&#33;".to_owned()),
            (']', Some(mark @ (b'(' | b':'))) if !is_harmless_link(&rest[2..]) => {
                (2, format!("]&#{mark};"))
            }
            ('~', _) if rest.starts_with("~~~") => (1, "\\~".to_owned()),
            _ => (first.len_utf8(), first.to_string()),
        };
        out += &written;
        rest = &rest[taken..];
    }
    out
}

/// The length and the new form of the inline code that begins `text`, or of its stray backticks.
fn span(text: &str) -> (usize, String) {
    let ticks = run(text, '`');
    let mut end = ticks;
    while let Some(distance) = text[end..].find('`') {
        let start = end + distance;
        end = start + run(&text[start..], '`');
        if end - start == ticks {
            let inside = &text[ticks..start];
            let unpadded = inside.strip_prefix(' ').and_then(|t| t.strip_suffix(' '));
            let unpadded = unpadded.filter(|t| !t.trim().is_empty());
            return (end, code(unpadded.unwrap_or(inside)));
        }
    }
    (ticks, "\\`".repeat(ticks))
}

fn is_autolink(text: &str) -> bool {
    let address = ["<https://", "<http://"].map(|start| text.strip_prefix(start));
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@&+,;=%".contains(c);
    (address.into_iter().flatten()).any(|rest| rest.trim_start_matches(is_plain).starts_with('>'))
}

/// Whether the address that begins `text` is on the web, or has no scheme in any spelling.
fn is_harmless_link(text: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-._~/#".contains(c);
    let text = text.trim_start();
    let rest = text.trim_start_matches(is_plain);
    text.starts_with("https://")
        || text.starts_with("http://")
        || rest.is_empty()
        || rest.starts_with([')', ' ', '\n'])
}

/// Any text but the empty one, as inline code.
pub fn code(text: &str) -> String {
    let text = printable(text).replace('\n', " ");
    let begins_tag = |c: char| c.is_ascii_alphabetic() || "/!?".contains(c);
    let may_link = ["![", "](", "]:"].iter().any(|it| text.contains(it));
    if may_link || text.split('<').skip(1).any(|t| t.starts_with(begins_tag)) {
        let entities = text.chars().map(|c| match c {
            '<' => "&lt;".to_owned(),
            '>' => "&gt;".to_owned(),
            c if "&\\`*_[]|~".contains(c) => format!("&#{};", u32::from(c)),
            c => c.to_string(),
        });
        return format!("<code>{}</code>", entities.collect::<String>());
    }
    let ticks = "`".repeat(longest_ticks(&text) + 1);
    // A renderer strips one space from each end if both have one.
    let spaced = text.starts_with(' ') && text.ends_with(' ') && !text.trim().is_empty();
    let pad = if spaced || ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{pad}{text}{pad}{ticks}")
}

pub fn fenced(language: &str, text: &str) -> String {
    let text = printable(text);
    let ticks = "`".repeat(longest_ticks(&text).max(2) + 1);
    format!("{ticks}{language}\n{}\n{ticks}", text.trim_matches('\n'))
}

/// An item of a list, whose further lines stay inside it.
pub fn item(marker: &str, markdown: &str) -> String {
    let indent = " ".repeat(marker.len() + 1);
    let lines = markdown.lines().enumerate().map(|line| match line {
        (0, line) => format!("{marker} {line}"),
        (_, "") => String::new(),
        (_, line) => format!("{indent}{line}"),
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A quoted YAML string on one line.
pub fn yaml(text: &str) -> String {
    let text = printable(text);
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let escaped = line.chars().map(|c| match c {
        '"' | '\\' => format!("\\{c}"),
        '<' | '\u{feff}' | '\u{fffe}' | '\u{ffff}' => format!("\\u{:04x}", u32::from(c)),
        c => c.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// How many of the ASCII character `mark` begin `text`.
fn run(text: &str, mark: char) -> usize {
    text.len() - text.trim_start_matches(mark).len()
}

fn longest_ticks(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_markdown_is_unchanged() {
        for text in [
            "One *two* **three** ~~four~~ `a <> b` and [a link](https://example.com).",
            "- a\n  - b\n\n| a | b |\n|---|---|\n| 1 | 2 |",
            "See <https://example.com/a?b=c>, \\`this\\` and `` a`b ``.",
            "[a](../b.md#c), [d][e]\n\n[e]: https://example.com",
            "Before.\n\n```html\n<b>\n\n</b>\n```\n\nAfter.",
        ] {
            assert_eq!(prose(text), text);
        }
    }

    #[test]
    fn html_and_open_fences_become_text() {
        for (text, written) in [
            ("<script>x</script>", "&lt;script>x&lt;/script>"),
            ("a <!-- b", "a &lt;!-- b"),
            ("\\<b> \\\\<b>", "&lt;b> \\\\&lt;b>"),
            ("\\`<b>`", "\\`&lt;b>\\`"),
            ("`a\n\n<b>`", "\\`a\n\n&lt;b>\\`"),
            ("| `a|<b>` |", "| <code>a&#124;&lt;b&gt;</code> |"),
            ("<https://a onclick=b>", "&lt;https://a onclick=b>"),
            ("```\nopen", "```\nopen\n```"),
            ("~~~ \"><b>\n```\n~~~\n<b>", "````\n```\n````\n\n&lt;b>"),
            ("- a\n  ```\n<b>\n  ```", "- a\n\n```\n<b>\n```"),
            ("> ~~~\n> ```", "> \\~~~\n> \\`\\`\\`"),
            ("[a](javascript:b)", "[a]&#40;javascript:b)"),
            ("[a]( JavaScript&#58;b)", "[a]&#40; JavaScript&#58;b)"),
            ("[a](<data:b>)", "[a]&#40;&lt;data:b>)"),
            ("[a]:\n javascript:b", "[a]&#58;\n javascript:b"),
            (
                "![a](https://example.com/b.png)",
                "&#33;[a](https://example.com/b.png)",
            ),
            ("| `a|![b](c)` |", "| <code>a&#124;!&#91;b&#93;(c)</code> |"),
            ("a\r<b>\u{1b}", "a\\u{d}&lt;b>\\u{1b}"),
        ] {
            assert_eq!(prose(text), written, "{text:?}");
        }
    }

    #[test]
    fn inline_code_holds_any_text() {
        for (text, written) in [
            ("`", "`` ` ``"),
            ("a``b\nc", "``` a``b c ```"),
            (" a ", "`  a  `"),
            (" ", "` `"),
            ("</code>*", "<code>&lt;/code&gt;&#42;</code>"),
        ] {
            assert_eq!(code(text), written);
        }
    }
}
