//! The backstop on a call's time, for code that is slow for its fuel.
//!
//! It counts the processor time of the call's own thread, to which neither a busy machine nor a
//! suspended one adds. It only ever ends a call, so no result depends on it.

use std::time::{Duration, Instant};

/// Reading the thread's time takes a system call, which most calls end too soon to need.
const TICK: Duration = Duration::from_millis(100);

pub(crate) struct Timer {
    next_reading: Instant,
    first: Option<Duration>,
    used: Duration,
}

impl Timer {
    pub fn start() -> Self {
        Self {
            next_reading: Instant::now() + TICK,
            first: None,
            used: Duration::ZERO,
        }
    }

    pub fn used(&mut self) -> Duration {
        let now = Instant::now();
        if now >= self.next_reading {
            let time = thread_time();
            self.used = time - *self.first.get_or_insert(time);
            self.next_reading = now + TICK;
        }
        self.used
    }
}

#[cfg(unix)]
fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

#[cfg(windows)]
fn thread_time() -> Duration {
    let (.., kernel, user) = winsafe::HTHREAD::GetCurrentThread()
        .GetThreadTimes()
        .unwrap_or_default();
    Duration::from_nanos(100 * (u64::from(kernel) + u64::from(user)))
}
