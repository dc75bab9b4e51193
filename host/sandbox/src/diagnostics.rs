//! Bounds a guest's diagnostics, and makes them safe to show.

use tfwasm_lifecycle::Diagnostic;
use tfwasm_value::printable;

use crate::Limits;

const MAX_DIAGNOSTICS: usize = 20;
const MAX_SUMMARY: usize = 300;
pub(crate) const MAX_DETAIL: usize = 8000;

/// Errors go first, so that a flood of warnings cannot push one out.
pub(crate) fn tidy(mut all: Vec<Diagnostic>, limits: &Limits) -> Vec<Diagnostic> {
    all.sort_by_key(|diagnostic| !diagnostic.is_error());
    all.truncate(MAX_DIAGNOSTICS);
    for diagnostic in &mut all {
        diagnostic.summary = match text(&diagnostic.summary, MAX_SUMMARY).replace('\n', " ") {
            blank if blank.trim().is_empty() => "The guest gave no summary".to_owned(),
            summary => summary,
        };
        diagnostic.detail = text(&diagnostic.detail, MAX_DETAIL);
        diagnostic.path.0.truncate(limits.depth as usize + 1);
    }
    all
}

pub(crate) fn text(raw: &str, most: usize) -> String {
    match raw.char_indices().nth(most) {
        Some((end, _)) => format!("{} [cut]", printable(&raw[..end])),
        None => printable(raw),
    }
}
