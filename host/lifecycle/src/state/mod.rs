//! Pure functions over configurations and states: Terraform's rules, with no guest in sight.

mod answer;
mod correlate;
mod diff;
mod draft;
mod fingerprint;
mod keyed;
mod planned;
mod semantic_equality;

pub(crate) use answer::{Knowledge, mapping};
pub(crate) use diff::Diff;
pub(crate) use draft::{Draft, Follows};
pub(crate) use fingerprint::{Fingerprint, digest};
pub(crate) use semantic_equality::SemanticEquality;
pub(crate) use tfwasm_value::walk::{
    self, as_stored, hide_write_only, is_unknown_at, map_objects, objects, with_defaults,
    with_inner_defaults, without_sensitive,
};
