//! Shows that a long step is under way.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tfwasm_value::printable;

use crate::output;

/// A spinner on a terminal, and elsewhere one line a step on stderr.
pub fn steps<T>(work: impl FnOnce(&dyn Fn(&str)) -> T) -> T {
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})");
    let spinner = ProgressBar::new_spinner()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()))
        .with_finish(ProgressFinish::AndClear);
    if spinner.is_hidden() {
        return work(&|message| output::note(message));
    }
    work(&|message| {
        spinner.set_message(printable(message));
        spinner.enable_steady_tick(Duration::from_millis(100));
    })
}

pub fn step<T>(message: &str, work: impl FnOnce() -> T) -> T {
    steps(|show| {
        show(message);
        work()
    })
}
