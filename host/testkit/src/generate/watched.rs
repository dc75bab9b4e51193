//! Counts the calls that ran into a limit. Each may take seconds, and a diagnostic does not tell
//! them from other faults but by its wording.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tfwasm_lifecycle::Guest;
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_value::schema::GuestSchema;

pub(super) struct Watched {
    guest: Arc<dyn Guest>,
    exhaustions: AtomicUsize,
}

impl Watched {
    pub fn new(guest: Arc<dyn Guest>) -> Self {
        Self {
            guest,
            exhaustions: AtomicUsize::new(0),
        }
    }

    pub fn exhaustions(&self) -> usize {
        self.exhaustions.load(Ordering::Relaxed)
    }

    fn note(&self, fault: &Fault) {
        if matches!(fault, Fault::Limit { .. }) {
            self.exhaustions.fetch_add(1, Ordering::Relaxed);
        }
    }
}

impl Guest for Watched {
    fn schema(&self) -> &GuestSchema {
        self.guest.schema()
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        self.guest
            .ask(request)
            .inspect_err(|fault| self.note(fault))
    }

    fn adopt(&self, request: &Adopt<'_>) -> Result<Verdict, Fault> {
        self.guest
            .adopt(request)
            .inspect_err(|fault| self.note(fault))
    }

    fn interrupt(&self) {
        self.guest.interrupt();
    }
}
