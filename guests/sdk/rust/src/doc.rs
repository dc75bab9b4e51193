//! Turns doc comments into descriptions.

/// A doc comment as Markdown with one line a paragraph, which reads well wherever it is shown.
pub(crate) fn unwrap_lines(doc: &str) -> String {
    let mut text = String::new();
    let (mut fenced, mut open) = (false, false);
    for line in doc.lines() {
        let line = line.strip_prefix(' ').unwrap_or(line);
        let content = line.trim_ascii_start();
        let fence = content.starts_with("```");
        let unnumbered = content.trim_start_matches(|c: char| c.is_ascii_digit());
        let item = ["- ", "* ", ". "]
            .iter()
            .any(|it| unnumbered.starts_with(it));
        let prose = !(fenced || fence || content.is_empty() || content.starts_with(['|', '#']));
        if open && prose && !item {
            text.push(' ');
            text.push_str(content);
        } else {
            text.push('\n');
            text.push_str(line);
        }
        fenced ^= fence;
        open = prose;
    }
    text.trim_ascii().to_owned()
}
