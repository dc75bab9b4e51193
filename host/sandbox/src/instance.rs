//! Runs one call of a guest in a fresh instance, under its limits.

use std::pin::pin;
use std::sync::atomic::Ordering;
use std::sync::{Condvar, Mutex, PoisonError};
use std::task::{self, Poll, Waker};

use tfwasm_lifecycle::Seed;
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::printable;
use wasmtime::{CallHook, Engine, GcHeapOutOfMemory, Store, ThrownException, Trap};

use crate::limits::Limit;
use crate::meter::Meter;
use crate::timer::Timer;
use crate::wasi::State;
use crate::{Limits, Output, Sandboxed, Usage, backtrace, engine};

const MAX_HANDLES: usize = 10_000;
/// A guest leaves its own code at least this often, so that the host can stop it. wasmtime's epochs
/// would serve too, but their check in each loop nearly doubles a call's time.
const FUEL_BETWEEN_CHECKS: u64 = 200_000;

/// What a call needs to know of its guest.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub name: &'a str,
    pub limits: &'a Limits,
    /// What WASI's generator and clock follow.
    pub seed: Option<&'a Seed>,
    /// There is none until the guest has described itself.
    pub owner: Option<&'a Sandboxed>,
    pub sink: &'a dyn Fn(&Output<'_>),
}

/// An engine, and how many calls it is running.
pub(crate) struct Slots {
    pub engine: Engine,
    running: Mutex<u32>,
    finished: Condvar,
}

/// Only a plain guest has a `stdin`.
pub(crate) fn run<T>(
    slots: &Slots,
    context: &Context<'_>,
    stdin: Option<Vec<u8>>,
    work: impl AsyncFnOnce(&mut Store<State>) -> wasmtime::Result<T>,
) -> (Result<T, Fault>, State) {
    let limits = context.limits;
    let _slot = slots.wait();
    let state = State::new(Meter::new(limits.clone()), context.seed, stdin);
    let interrupted = context
        .owner
        .map(Sandboxed::interrupted)
        .unwrap_or_default();
    if interrupted.load(Ordering::SeqCst) {
        return (Err(Fault::Interrupted), state);
    }
    let mut store = Store::new(&slots.engine, state);
    store.limiter(|state| &mut state.meter);
    // A lifted node is larger than it counts for in the size of a value.
    store.set_hostcall_fuel(limits.value as usize * 3 + (1 << 20));
    store.set_max_component_handles(MAX_HANDLES);
    let (mut timer, seconds) = (Timer::start(), limits.get(Limit::Time));
    // This also follows each collection, throw and other work that wasmtime does for the guest.
    store.call_hook(move |store, hook| {
        let meter = &store.data().meter;
        let fault = match (hook, &meter.failed_growth) {
            (CallHook::CallingHost | CallHook::CallingWasm, _) => return Ok(()),
            (_, Some(fault)) => fault.clone(),
            _ if interrupted.load(Ordering::SeqCst) => Fault::Interrupted,
            _ if timer.used().as_secs() >= seconds => meter.limits.exceeded(Limit::Time),
            _ => return Ok(()),
        };
        Err(fault.into())
    });
    let outcome = finish(async {
        store.set_fuel(limits.fuel)?;
        store.fuel_async_yield_interval(Some(FUEL_BETWEEN_CHECKS))?;
        work(&mut store).await
    });

    let fuel = limits.fuel - store.get_fuel().unwrap_or(0);
    let state = store.into_data();
    let output = Output {
        guest: context.name,
        fuel,
        printed: &state.meter.output,
        backtrace: outcome.as_ref().err().and_then(backtrace::describe),
    };
    output.log();
    (context.sink)(&output);
    if let Some(owner) = context.owner {
        let memory = state.meter.memory;
        owner.record(Usage { fuel, memory });
    }
    (outcome.map_err(|error| fault(&error, limits)), state)
}

/// A call waits for nothing, so it can always go on at once.
fn finish<T>(call: impl Future<Output = T>) -> T {
    let (mut call, mut context) = (pin!(call), task::Context::from_waker(Waker::noop()));
    loop {
        if let Poll::Ready(outcome) = call.as_mut().poll(&mut context) {
            return outcome;
        }
    }
}

impl Slots {
    pub fn new(engine: &Engine) -> Self {
        Self {
            engine: engine.clone(),
            running: Mutex::new(0),
            finished: Condvar::new(),
        }
    }

    fn wait(&self) -> Slot<'_> {
        let running = self.running.lock().unwrap_or_else(PoisonError::into_inner);
        let running = self
            .finished
            .wait_while(running, |running| *running >= engine::slots());
        *running.unwrap_or_else(PoisonError::into_inner) += 1;
        Slot(self)
    }
}

struct Slot<'a>(&'a Slots);

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        *self
            .0
            .running
            .lock()
            .unwrap_or_else(PoisonError::into_inner) -= 1;
        self.0.finished.notify_one();
    }
}

fn fault(error: &wasmtime::Error, limits: &Limits) -> Fault {
    if let Some(fault) = error.downcast_ref::<Fault>() {
        return fault.clone();
    }
    let cause = error.root_cause().to_string();
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => limits.exceeded(Limit::Fuel),
        Some(Trap::StackOverflow) => limits.exceeded(Limit::Stack),
        Some(Trap::UnreachableCodeReached) => {
            Fault::Crashed("it panicked, aborted or left an exception uncaught".to_owned())
        }
        Some(Trap::AllocationTooLarge) => limits.exceeded(Limit::Memory),
        None if error.is::<GcHeapOutOfMemory<()>>() => limits.exceeded(Limit::Memory),
        None if error.is::<ThrownException>() => {
            Fault::Crashed("it threw an exception that nothing caught; only a handler in the guest can print its text".to_owned())
        }
        // wasmtime keeps this error's type private. A test with a real guest pins the wording.
        None if cause.contains("fuel allocated for hostcalls") => limits.exceeded(Limit::Value),
        _ => Fault::Crashed(printable(cause.trim_start_matches("wasm trap: "))),
    }
}
