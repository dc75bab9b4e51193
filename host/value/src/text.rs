//! Text as people may safely see it.

/// Escapes whatever could steer a terminal or a CI runner, or reorder the text around it. Keeps lines and tabs.
pub fn printable(text: &str) -> String {
    let is_plain = text.bytes().all(|b| matches!(b, b' '..=b'~' | b'\n'));
    if is_plain && !text.contains("::") && !text.contains("##") {
        return text.to_owned();
    }
    let text = text.replace("\r\n", "\n");
    let mut out = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let reorders = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if reorders
            || starts_command(text.split_at(at))
            || (c.is_control() && c != '\n' && c != '\t')
        {
            out.extend(c.escape_unicode());
        } else {
            out.push(c);
        }
    }
    out
}

/// GitHub obeys `::name` at the start of a line, which Terraform's wrapping can make of any word. Its runner,
/// Azure's and TeamCity's also obey `##name[` anywhere.
fn starts_command((before, text): (&str, &str)) -> bool {
    let is_name = |c: char| c.is_ascii_alphabetic() || c == '-';
    match text.split_at_checked(2) {
        Some(("::", rest)) if before.chars().next_back().is_none_or(char::is_whitespace) => {
            let after = rest.trim_start_matches(is_name);
            after.len() < rest.len()
                && (after.starts_with("::") || after.starts_with(char::is_whitespace))
        }
        Some(("##", rest)) => rest.trim_start_matches(is_name).starts_with('['),
        _ => false,
    }
}

/// A name from outside, made fit for one line of a message.
pub fn quoted(name: &str) -> String {
    const LONGEST: usize = 100;
    printable(&match name.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{:?}...", &name[..end]),
        None => format!("{name:?}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_for_a_ci_runner_stays_text() {
        for (text, shown) in [
            ("::error::x", "\\u{3a}:error::x"),
            ("a\n  ::add-mask::x", "a\n  \\u{3a}:add-mask::x"),
            ("wraps ::error file=a::x", "wraps \\u{3a}:error file=a::x"),
            (
                "a##[error]x ##vso[task.x]",
                "a\\u{23}#[error]x \\u{23}#vso[task.x]",
            ),
        ] {
            assert_eq!([printable(text), printable(shown)], [shown; 2]);
        }
        let harmless = "provider::demo::f ::1 ::/0 ::ffff:1.2.3.4\n## [A heading](#a)";
        assert_eq!(printable(harmless), harmless);
    }
}
