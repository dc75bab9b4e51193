//! A guest is a pure function, and Terraform asks it most things several times.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError};

use tfwasm_lifecycle::Guest;
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_value::schema::GuestSchema;

struct Remembering {
    guest: Arc<dyn Guest>,
    /// By the hash of the request.
    answers: Mutex<HashMap<u64, Result<Answer, Fault>>>,
}

/// The same guest, which answers each request only once.
pub(super) fn remembering(guest: &Arc<dyn Guest>) -> Arc<dyn Guest> {
    Arc::new(Remembering {
        guest: guest.clone(),
        answers: Mutex::default(),
    })
}

impl Guest for Remembering {
    fn schema(&self) -> &GuestSchema {
        self.guest.schema()
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        let mut answers = self.answers.lock().unwrap_or_else(PoisonError::into_inner);
        let key = answers.hasher().hash_one(request);
        (answers
            .entry(key)
            .or_insert_with(|| self.guest.ask(request)))
        .clone()
    }

    fn adopt(&self, request: &Adopt<'_>) -> Result<Verdict, Fault> {
        self.guest.adopt(request)
    }

    fn interrupt(&self) {
        self.guest.interrupt();
    }
}
