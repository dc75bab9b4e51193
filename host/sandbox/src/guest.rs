//! A guest in its sandbox.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Guest, Seed};
use tfwasm_value::schema::GuestSchema;

use crate::instance::Context;
use crate::linked::Linked;
use crate::nodes::admit;
use crate::{Limits, Sink, Usage, calls, plain};

type Loader = Box<dyn FnOnce() -> Result<Linked, Fault> + Send>;

pub struct Sandboxed {
    schema: GuestSchema,
    limits: Limits,
    /// Loaded by the first call, since many starts of a provider only ask for its schema.
    linked: Arc<LazyLock<Result<Linked, Fault>, Loader>>,
    pub(crate) is_packaged: bool,
    interrupted: Arc<AtomicBool>,
    usage: Mutex<Usage>,
    sink: Mutex<Sink>,
}

impl Sandboxed {
    pub(crate) fn new(schema: GuestSchema, limits: Limits, loader: Loader) -> Self {
        Self {
            schema,
            limits,
            linked: Arc::new(LazyLock::new(loader)),
            is_packaged: false,
            interrupted: Arc::default(),
            usage: Mutex::default(),
            sink: Mutex::new(|_| {}),
        }
    }

    /// The same code for another provider. Interrupting one of the two leaves the other working.
    pub fn twin(&self) -> Self {
        Self {
            schema: self.schema.clone(),
            limits: self.limits.clone(),
            linked: self.linked.clone(),
            is_packaged: self.is_packaged,
            interrupted: Arc::default(),
            usage: Mutex::default(),
            sink: Mutex::new(self.sink()),
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Loads the code now. A fault is left for the first call to report.
    pub fn preload(&self) {
        LazyLock::force(&self.linked);
    }

    /// The most that one call has used since this was last asked.
    pub fn take_usage(&self) -> Usage {
        std::mem::take(&mut self.usage.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Replaces the sink. The log gets the output too, whatever the sink.
    pub fn set_sink(&self, sink: Sink) {
        *self.sink.lock().unwrap_or_else(PoisonError::into_inner) = sink;
    }

    pub(crate) fn record(&self, call: Usage) {
        let mut most = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        *most = Usage {
            fuel: most.fuel.max(call.fuel),
            memory: most.memory.max(call.memory),
        };
    }

    pub(crate) fn interrupted(&self) -> Arc<AtomicBool> {
        self.interrupted.clone()
    }

    fn sink(&self) -> Sink {
        *self.sink.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn linked(&self) -> Result<&Linked, Fault> {
        LazyLock::force(&self.linked).as_ref().map_err(Fault::clone)
    }

    fn context<'a>(&'a self, seed: Option<&'a Seed>, sink: &'a Sink) -> Context<'a> {
        Context {
            name: &self.schema.name,
            limits: &self.limits,
            seed,
            owner: Some(self),
            sink,
        }
    }
}

impl Guest for Sandboxed {
    fn schema(&self) -> &GuestSchema {
        &self.schema
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        let linked = self.linked()?;
        let (seed, configured): (_, &[_]) = match *request {
            Request::Validate { config, .. } => (None, &[config]),
            Request::Plan(ref plan) => (plan.seed, &[plan.config, plan.settings]),
            Request::Import { seed, .. } | Request::Upgrade { seed, .. } => (Some(seed), &[]),
            Request::Normalize { .. } => (None, &[]),
            Request::Call {
                arguments, seed, ..
            } => (seed, &[arguments]),
        };
        for value in configured {
            admit(value, &self.limits)?;
        }
        let own = match request {
            Request::Plan(plan) => seed.zip(plan.entropy),
            _ => None,
        };
        let own = own.map(|(seed, bytes)| Seed { bytes, ..*seed });
        let sink = self.sink();
        let context = self.context(own.as_ref().or(seed), &sink);
        match linked {
            Linked::Contract(guest) => calls::ask(guest, &context, request),
            Linked::Plain(guest) => plain::ask(guest, context, &self.schema, request),
        }
    }

    fn adopt(&self, request: &Adopt<'_>) -> Result<Verdict, Fault> {
        let sink = self.sink();
        let context = self.context(None, &sink);
        match self.linked()? {
            Linked::Contract(guest) => calls::adopt(guest, &context, request),
            Linked::Plain(guest) => plain::adopt(guest, context, &self.schema, request),
        }
    }

    fn interrupt(&self) {
        self.interrupted.store(true, Ordering::SeqCst);
    }

    fn is_packaged(&self) -> bool {
        self.is_packaged
    }
}
