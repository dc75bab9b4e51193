//! The backstop on a call's time, for code that is slow for its fuel.
//!
//! It counts the processor time of the call's own thread, to which neither a busy machine nor a
//! suspended one adds. It only ever ends a call, so no result depends on it.

use std::thread;
use std::time::Duration;

use wasmtime::Engine;

const TICK: Duration = Duration::from_millis(250);

/// Makes running guests check their time, for as long as the engine lives.
pub(crate) fn start_ticking(engine: &Engine) -> std::io::Result<()> {
    let engine = engine.weak();
    let tick = move || {
        while engine.upgrade().inspect(Engine::increment_epoch).is_some() {
            thread::sleep(TICK);
        }
    };
    thread::Builder::new()
        .stack_size(256 << 10)
        .spawn(tick)
        .map(drop)
}

#[cfg(unix)]
pub(crate) fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

#[cfg(windows)]
pub(crate) fn thread_time() -> Duration {
    let (.., kernel, user) = winsafe::HTHREAD::GetCurrentThread()
        .GetThreadTimes()
        .unwrap_or_default();
    Duration::from_nanos(100 * (u64::from(kernel) + u64::from(user)))
}
