//! Keeps the end of what a guest prints, and counts its fuel.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};

use tfwasm_sandbox::Output;

const MAX_LINES: usize = 30;
const MAX_WIDTH: usize = 300;

static IS_CAPTURING: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// A guest runs on its caller's thread, so tests that run side by side stay apart.
    static LINES: RefCell<VecDeque<String>> = RefCell::default();
    static FUEL: Cell<u64> = const { Cell::new(0) };
}

/// Makes each failure in a report show the last lines that the guest printed.
///
/// This holds for the whole process. Its logger, if it has one, still gets the lines at debug level.
pub fn capture_guest_output() {
    IS_CAPTURING.store(true, Ordering::Relaxed);
}

/// The sink of a suite's guest.
pub(crate) fn keep(output: &Output<'_>) {
    FUEL.set(FUEL.get().saturating_add(output.fuel));
    if !IS_CAPTURING.load(Ordering::Relaxed) {
        return;
    }
    LINES.with_borrow_mut(|lines| {
        for line in output.lines() {
            if lines.len() == MAX_LINES {
                lines.pop_front();
            }
            lines.push_back(line.chars().take(MAX_WIDTH).collect());
        }
    });
}

/// What this thread's calls have used since this was last asked.
pub(crate) fn take_fuel() -> u64 {
    FUEL.take()
}

pub(crate) fn clear() {
    LINES.take();
}

/// A paragraph for the end of a message, or nothing.
pub(crate) fn take(message: &str) -> String {
    Output::paragraph(LINES.take(), message)
}
