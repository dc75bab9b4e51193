//! Gets the report of a panic to the request that caused it, since OpenTofu shows no provider's stderr.

#![allow(
    clippy::missing_const_for_thread_local,
    reason = "it is const, which clippy misses on Windows"
)]

use std::cell::Cell;
use std::thread;
use std::time::Duration;

use tokio::sync::oneshot;

/// For the gRPC thread to deliver the report. The process must then end, since the thread that
/// panicked may hold locks.
const GRACE: Duration = Duration::from_secs(5);

thread_local! {
    static REQUEST: Cell<Option<oneshot::Sender<String>>> = const { Cell::new(None) };
}

/// Starts work on the blocking pool. If that panics, the error is the report.
pub(crate) fn guarded<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> impl Future<Output = Result<T, String>> {
    let (sender, report) = oneshot::channel();
    let task = tokio::task::spawn_blocking(move || {
        REQUEST.set(Some(sender));
        work()
    });
    async {
        tokio::select! {
            Ok(report) = report => Err(report),
            done = task => done.map_err(|_| "tfwasm crashed; please report it".to_owned()),
        }
    }
}

/// For a panic hook, before it ends the process.
pub fn fail_request(report: String) {
    if REQUEST
        .take()
        .is_some_and(|request| request.send(report).is_ok())
    {
        thread::sleep(GRACE);
    }
}
