//! Keeps the end of what a guest prints, which the sandbox hands to the `log` crate.

use std::cell::RefCell;
use std::collections::VecDeque;

use log::{LevelFilter, Log, Metadata, Record};

const MAX_LINES: usize = 30;
const MAX_WIDTH: usize = 300;

thread_local! {
    /// A guest runs on its caller's thread, so tests that run side by side stay apart.
    static LINES: RefCell<VecDeque<String>> = RefCell::default();
}

/// Makes each failure in a report show the last lines that the guest printed.
///
/// This installs the process's logger. If there is one already, that gets the lines, at debug level.
pub fn capture_guest_output() {
    if log::set_logger(&Capture).is_ok() {
        log::set_max_level(LevelFilter::Debug);
    }
}

struct Capture;

impl Log for Capture {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("tfwasm_sandbox")
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        if let Some((_, line)) = record.args().to_string().split_once(" printed: ") {
            LINES.with_borrow_mut(|lines| {
                if lines.len() == MAX_LINES {
                    lines.pop_front();
                }
                lines.push_back(line.chars().take(MAX_WIDTH).collect());
            });
        }
    }

    fn flush(&self) {}
}

pub(crate) fn clear() {
    LINES.take();
}

/// A paragraph for the end of a message, or nothing.
pub(crate) fn take() -> String {
    let lines: String = LINES.take().iter().map(|l| format!("\n  | {l}")).collect();
    if lines.is_empty() {
        return lines;
    }
    format!("\n\nThe last that the guest printed:{lines}")
}
