//! A guest in its sandbox.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use tfwasm_lifecycle::Guest;
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_value::schema::GuestSchema;
use wasmtime::component::Component;

use crate::engine::{Layout, engine};
use crate::runtime::{Runtime, Terms};
use crate::{Limits, LoadError, Survey, Usage, calls};

type Loader = Box<dyn FnOnce() -> Result<Runtime, Fault> + Send>;

pub struct Sandboxed {
    schema: GuestSchema,
    limits: Limits,
    /// Loaded by the first call, since many starts of a provider only ask for its schema.
    runtime: LazyLock<Result<Runtime, Fault>, Loader>,
    interrupted: AtomicBool,
    usage: Mutex<Usage>,
}

/// A `.wasm` file that has been checked and compiled, and has described itself.
pub struct Compiled {
    pub guest: Arc<Sandboxed>,
    pub survey: Survey,
    /// The schema, as the guest wrote it.
    pub document: String,
    pub(crate) wasm: Vec<u8>,
    pub(crate) component: Component,
    pub(crate) layout: Layout,
}

impl Compiled {
    /// Takes seconds for a guest that carries an interpreter.
    pub fn new(wasm: &[u8], limits: &Limits) -> Result<Self, LoadError> {
        limits.check()?;
        let survey = Survey::of(wasm)?;
        let refused = |error| LoadError::refused(&error);
        let (engine, layout) = match engine(limits, Layout::Wide) {
            Ok(wide) => (wide, Layout::Wide),
            Err(_) => (
                engine(limits, Layout::Narrow).map_err(refused)?,
                Layout::Narrow,
            ),
        };
        let component = Component::from_binary(&engine, wasm).map_err(refused)?;
        let runtime = Runtime::new(&component).map_err(refused)?;
        let terms = Terms {
            name: "being loaded",
            limits,
            seed: None,
            owner: None,
        };
        let document = calls::describe(&runtime, &terms)?;
        let schema = GuestSchema::parse(&document)?;
        calls::check_exports(&runtime, &terms, &schema)?;
        let guest = Arc::new(Sandboxed::new(
            schema,
            limits.clone(),
            Box::new(|| Ok(runtime)),
        ));
        Ok(Self {
            guest,
            survey,
            document,
            wasm: wasm.to_vec(),
            component,
            layout,
        })
    }

    pub fn schema(&self) -> &GuestSchema {
        &self.guest.schema
    }
}

impl Sandboxed {
    pub(crate) fn new(schema: GuestSchema, limits: Limits, loader: Loader) -> Self {
        Self {
            schema,
            limits,
            runtime: LazyLock::new(loader),
            interrupted: AtomicBool::new(false),
            usage: Mutex::default(),
        }
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The most that one call has used since this was last asked.
    pub fn take_usage(&self) -> Usage {
        std::mem::take(&mut self.usage.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn record(&self, call: Usage) {
        let mut most = self.usage.lock().unwrap_or_else(PoisonError::into_inner);
        *most = Usage {
            fuel: most.fuel.max(call.fuel),
            memory: most.memory.max(call.memory),
        };
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.interrupted.load(Ordering::SeqCst)
    }

    fn runtime(&self) -> Result<&Runtime, Fault> {
        self.runtime.as_ref().map_err(Fault::clone)
    }

    fn terms(&self) -> Terms<'_> {
        Terms {
            name: &self.schema.name,
            limits: &self.limits,
            seed: None,
            owner: Some(self),
        }
    }
}

impl Guest for Sandboxed {
    fn schema(&self) -> &GuestSchema {
        &self.schema
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        calls::ask(self.runtime()?, self.terms(), request)
    }

    fn adopt(&self, request: &Adopt<'_>) -> Result<Verdict, Fault> {
        calls::adopt(self.runtime()?, &self.terms(), request)
    }

    fn interrupt(&self) {
        self.interrupted.store(true, Ordering::SeqCst);
        if let Some(Ok(runtime)) = LazyLock::get(&self.runtime) {
            runtime.component().engine().increment_epoch();
        }
    }
}
