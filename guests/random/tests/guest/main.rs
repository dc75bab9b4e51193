//! Calls the guest natively, through the requests of the contract.

mod allocation;
mod assignment;
mod diagnostics;
mod golden;
mod host;
mod imports;
mod parity;
mod passphrase;
mod passwords;
mod pets;
mod uniformity;
