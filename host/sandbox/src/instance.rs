//! Runs one call of a guest in a fresh instance, under its limits.

use std::sync::atomic::Ordering;
use std::sync::{Condvar, Mutex, PoisonError};

use tfwasm_lifecycle::Seed;
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::printable;
use wasmtime::{Engine, Store, Trap, UpdateDeadline};

use crate::limits::Limit;
use crate::meter::Meter;
use crate::wasi::State;
use crate::{Limits, Output, Sandboxed, Usage, backtrace, engine, timer};

/// Stack for the host's own frames, above and below the guest's.
const STACK_MARGIN: usize = 512 << 10;
const MAX_HANDLES: usize = 10_000;

/// What a call needs to know of its guest.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub name: &'a str,
    pub limits: &'a Limits,
    /// What WASI's generator and clock follow.
    pub seed: Option<&'a Seed>,
    pub owner: Option<&'a Sandboxed>,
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
    work: impl FnOnce(&mut Store<State>) -> wasmtime::Result<T>,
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
    // Most calls end before their first tick, and never read the clock.
    let mut started = None;
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(move |store| {
        let (now, limits) = (timer::thread_time(), &store.data().meter.limits);
        if interrupted.load(Ordering::SeqCst) {
            Err(Fault::Interrupted.into())
        } else if (now - *started.get_or_insert(now)).as_secs() >= limits.get(Limit::Time) {
            Err(limits.exceeded(Limit::Time).into())
        } else {
            Ok(UpdateDeadline::Continue(1))
        }
    });

    // wasmtime trusts that the thread has the stack that the guest is allowed.
    let stack = limits.stack as usize + STACK_MARGIN;
    let outcome = stacker::maybe_grow(stack, stack, || {
        store.set_fuel(limits.fuel)?;
        work(&mut store)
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
    if let Some(owner) = context.owner {
        let memory = state.meter.memory;
        owner.record(Usage { fuel, memory }, &output);
    }
    (outcome.map_err(|error| fault(&error, limits)), state)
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
        // wasmtime keeps this error's type private. A test with a real guest pins the wording.
        None if cause.contains("fuel allocated for hostcalls") => limits.exceeded(Limit::Value),
        _ => Fault::Crashed(printable(cause.trim_start_matches("wasm trap: "))),
    }
}
