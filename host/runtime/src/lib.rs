//! Serves the precompiled guests that lie beside the executable. `tfwasm-runtime` does nothing else,
//! and `tfwasm` does the same where a provider holds a copy of it.

use std::io::{self, Write};
use std::panic::{self, PanicHookInfo};
use std::process::{self, ExitCode};
use std::sync::Arc;
use std::thread;

use tfwasm_lifecycle::{Guest, Provider};
use tfwasm_sandbox::folder::{Installed, Raised};

/// The version and the build, such as `0.2.0+1f2e3d4c5b6a`. Precompiled code suits only its own.
pub const RELEASE: &str = env!("TFWASM_RELEASE");

/// musl's own allocator is slow under threads.
#[cfg(target_env = "musl")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Serves until Terraform says to stop, or is gone.
pub fn serve() -> ExitCode {
    report_panics();
    tfwasm_server::logging::init();
    let served = tfwasm_server::serve(|| {
        let installed = Installed::beside_executable()?;
        let is_small = installed.is_small();
        let guests = installed.guests(&Raised::from_environment()?)?;
        // Never freed, since Terraform waits for the exit, and the kernel frees them faster.
        let guests: &[_] = Vec::from_iter(guests.into_iter().map(Arc::new)).leak();
        if is_small {
            // While Terraform connects. With no thread to spare, the first call loads them.
            let _ =
                thread::Builder::new().spawn(|| guests.iter().for_each(|guest| guest.preload()));
        }
        let guests = guests.iter().map(|guest| guest.clone() as Arc<dyn Guest>);
        Ok(Provider::new(guests.collect())?)
    });
    served.map_or_else(
        |error| {
            report(&format!("fatal error: {error}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// Makes a panic end the process, with a report that Terraform shows.
pub fn report_panics() {
    panic::set_hook(Box::new(|panic| {
        report(&describe(panic));
        tfwasm_server::fail_request(describe(panic));
        process::exit(2);
    }));
}

fn describe(panic: &PanicHookInfo<'_>) -> String {
    let place = panic.location().map(|place| format!(" at {place}"));
    // A formatted message may quote a value, and any value may be a secret.
    let message = panic.payload().downcast_ref::<&str>();
    format!(
        "panic: tfwasm {RELEASE} crashed{}{}\n\
         Install the provider again. If it still crashes, report this to tfwasm's maintainers.",
        place.unwrap_or_default(),
        message.map(|text| format!(": {text}")).unwrap_or_default()
    )
}

/// Terraform shows a provider's stderr only from a line that starts as Go's own crashes do.
fn report(text: &str) {
    // If Terraform has stopped listening, there is nobody to tell.
    let _ = writeln!(io::stderr(), "{text}");
}
