//! Pure functions over configurations and states: Terraform's rules, with no guest in sight.

mod consistent;
mod draft;
mod fingerprint;
mod pairing;
mod replace;
mod resume;
mod settle;
mod spelling;
mod walk;

pub use consistent::check_consistent;
pub(crate) use draft::{Draft, Follows};
pub(crate) use fingerprint::Fingerprint;
pub(crate) use replace::replace_paths;
pub(crate) use settle::{Knowledge, check_storable};
pub(crate) use spelling::Spellings;
pub(crate) use walk::{
    as_stored, hide_write_only, map_objects, objects, with_defaults, with_inner_defaults,
};
