//! The executable of a provider.

use std::hint::black_box;
use std::process::ExitCode;

/// `tfwasm` finds this in the file, since it cannot run another platform's runtime to ask.
const STAMP: &str = concat!(
    "<tfwasm-runtime ",
    env!("TFWASM_RELEASE"),
    " ",
    env!("TFWASM_TARGET"),
    ">"
);

fn main() -> ExitCode {
    if tfwasm_server::started_by_terraform() {
        return tfwasm_runtime::serve();
    }
    eprintln!(
        "This is a provider, for Terraform or OpenTofu to start. The command line is `tfwasm`.\n{}",
        black_box(STAMP)
    );
    ExitCode::FAILURE
}
