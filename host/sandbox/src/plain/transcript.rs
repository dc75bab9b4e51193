//! Shows what a plain guest wrote, in the error of a call that failed.

use crate::diagnostics::text;

/// So many lines from each end: a Go panic says why at its start, and a Python one at its end.
const LINES: usize = 8;
pub(crate) const WIDTH: usize = 300;

/// Paragraphs that each begin with an empty line.
pub(super) fn show(stdout: &[u8], stderr: &[u8]) -> String {
    let shown = [("stdout", stdout), ("stderr", stderr)].map(|(name, bytes)| {
        let written = String::from_utf8_lossy(bytes);
        let count = written.lines().count();
        let lines = written.lines().enumerate().filter_map(|(index, line)| {
            let line = match index {
                _ if index < LINES || index + LINES >= count => text(line, WIDTH),
                LINES => "[...]".to_owned(),
                _ => return None,
            };
            Some(format!("\n  | {line}"))
        });
        match count {
            0 => String::new(),
            _ => format!("\n\nOn {name} it wrote:{}", String::from_iter(lines)),
        }
    });
    shown.concat()
}

pub(super) const WITHHELD: &str = "\n\nWhat it wrote may hold a sensitive value, so it is not \
    shown. `tfwasm call` and `tfwasm test` show it.";
