//! What a guest printed in one call.

use log::Level;
use tfwasm_value::printable;

/// Gets the output of each call as it ends, on the caller's thread.
pub type Sink = fn(&Output<'_>);

pub struct Output<'a> {
    /// The guest's name.
    pub guest: &'a str,
    /// What the call used.
    pub fuel: u64,
    /// Its stdout and stderr, as one stream. Of a plain guest, only stderr.
    pub(crate) printed: &'a [u8],
    pub(crate) backtrace: Option<Vec<String>>,
}

impl Output<'_> {
    /// Its lines as a paragraph for the end of a message, or nothing. A plain guest's fault has shown some already.
    pub fn paragraph(lines: impl IntoIterator<Item = String>, message: &str) -> String {
        let lines = lines.into_iter().map(|line| format!("\n  | {line}"));
        let lines: String = lines.filter(|line| !message.contains(line)).collect();
        if lines.is_empty() {
            return lines;
        }
        format!("\n\nThe last that the guest printed:{lines}")
    }

    /// Whether the call trapped, and the lines end with where. A provider keeps no backtraces.
    pub fn has_backtrace(&self) -> bool {
        self.backtrace.is_some()
    }

    /// Safe to show on a terminal.
    pub fn lines(&self) -> Vec<String> {
        let printed = String::from_utf8_lossy(self.printed);
        let frames = self.backtrace.iter().flatten().map(String::as_str);
        printed.lines().chain(frames).map(printable).collect()
    }

    pub(crate) fn log(&self) {
        let level = if self.has_backtrace() {
            Level::Error
        } else {
            Level::Debug
        };
        if log::log_enabled!(level) {
            for line in self.lines() {
                log::log!(level, "guest {} printed: {line}", self.guest);
            }
        }
    }
}
