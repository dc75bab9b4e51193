//! Remembers the last configuration that was found valid.
//!
//! Terraform validates each instance of a `count` or `for_each` anew, mostly with the same bytes.
//! Validation is a pure function of them, so the answer cannot differ.

use std::sync::{Mutex, PoisonError};

use tfwasm_value::schema::Kind;

use crate::proto::tfplugin6::DynamicValue;

/// A larger configuration is not worth a copy.
const MAX_BYTES: usize = 16 << 10;

#[derive(Clone, PartialEq)]
pub(crate) struct Validation {
    pub kind: Kind,
    pub type_name: String,
    pub config: DynamicValue,
    pub write_only_allowed: bool,
}

#[derive(Default)]
pub(crate) struct LastValid(Mutex<Option<Validation>>);

impl Validation {
    pub fn small_copy(&self) -> Option<Self> {
        (self.config.msgpack.len() + self.config.json.len() <= MAX_BYTES).then(|| self.clone())
    }
}

impl LastValid {
    pub fn is(&self, validation: &Validation) -> bool {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .as_ref()
            == Some(validation)
    }

    pub fn set(&self, validation: Option<Validation>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = validation;
    }
}
