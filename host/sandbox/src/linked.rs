//! A guest's code with its imports resolved, and the ways into it.

use wasmtime::component::{
    Component, ComponentExportIndex, ComponentNamedList, Instance, InstancePre, Lift, Lower,
};
use wasmtime::error::Context as _;
use wasmtime::{Engine, Module, Precompiled, Store};

use tfwasm_lifecycle::guest::Fault;

use crate::instance::{Context, Slots, run};
use crate::wasi::{self, Exit, State};

/// How the exports begin that make a component a guest of the contract, and a plain one.
pub(crate) const SCHEMA: &str = "tfwasm:guest/schema@";
pub(crate) const RUN: &str = "wasi:cli/run@0.2.";

/// An interface of the contract, and a function in it.
pub(crate) type Export = (&'static str, &'static str);

pub(crate) enum Linked {
    Contract(Contract),
    Plain(Program),
}

/// A component that exports interfaces of `wit/`.
pub(crate) struct Contract {
    pre: InstancePre<State>,
    exports: Vec<(String, ComponentExportIndex)>,
    slots: Slots,
}

/// A WASI program, which is started once for each call.
pub(crate) struct Program {
    start: Start,
    slots: Slots,
}

enum Start {
    Module(wasmtime::InstancePre<State>),
    Component(InstancePre<State>, ComponentExportIndex),
}

impl Linked {
    /// # Safety
    ///
    /// `code` is run as it is, so it must be what this release's compiler wrote.
    pub unsafe fn new(engine: &Engine, code: &[u8]) -> wasmtime::Result<Self> {
        let slots = Slots::new(engine);
        if Engine::detect_precompiled(code) == Some(Precompiled::Module) {
            // SAFETY: the caller vouches for the code.
            let module = &unsafe { Module::deserialize(engine, code) }?;
            let start = Start::Module(wasi::preview1::link(module)?.instantiate_pre(module)?);
            return Ok(Self::Plain(Program { start, slots }));
        }
        // SAFETY: the caller vouches for the code.
        let component = &unsafe { Component::deserialize(engine, code) }?;
        let pre = wasi::link(component)?.instantiate_pre(component)?;
        let ty = component.component_type();
        let names = || ty.exports(engine).map(|(name, _)| name);
        if !names().any(|name| name.starts_with(SCHEMA)) {
            let run = names().find(|name| name.starts_with(RUN)).and_then(|name| {
                component.get_export_index(Some(&component.get_export_index(None, name)?), "run")
            });
            let start = Start::Component(pre, run.context("it does not export `run`")?);
            return Ok(Self::Plain(Program { start, slots }));
        }
        let exports = names().filter_map(|name| {
            let (interface, _) = name.strip_prefix("tfwasm:guest/")?.split_once('@')?;
            let index = component.get_export_index(None, name)?;
            Some((interface.to_owned(), index))
        });
        Ok(Self::Contract(Contract {
            exports: exports.collect(),
            pre,
            slots,
        }))
    }
}

impl Contract {
    pub fn index(&self, (interface, function): Export) -> Option<ComponentExportIndex> {
        let (_, parent) = self.exports.iter().find(|(name, _)| name == interface)?;
        self.pre
            .component()
            .get_export_index(Some(parent), function)
    }

    pub fn call<P, R>(
        &self,
        export: Export,
        context: &Context<'_>,
        parameters: P,
    ) -> Result<R, Fault>
    where
        P: ComponentNamedList + Lower,
        R: ComponentNamedList + Lift + 'static,
    {
        let missing = || Fault::Unavailable(format!("it does not export `{}`", export.1));
        let index = self.index(export).ok_or_else(missing)?;
        self.instantiate(context, async |store, instance| {
            let function = instance.get_typed_func::<P, R>(&mut *store, index)?;
            function.call_async(store, parameters).await
        })
    }

    pub fn instantiate<T>(
        &self,
        context: &Context<'_>,
        work: impl AsyncFnOnce(&mut Store<State>, Instance) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        let instantiated = async |store: &mut Store<State>| {
            let instance = self.pre.instantiate_async(&mut *store).await?;
            work(store, instance).await
        };
        run(&self.slots, context, None, instantiated).0
    }
}

impl Program {
    /// Gives the exit code, and the state with all that it wrote.
    pub fn run(&self, context: &Context<'_>, stdin: Vec<u8>) -> (Result<u32, Fault>, State) {
        run(&self.slots, context, Some(stdin), async |store| {
            let ended = self.start.call(store).await;
            ended.or_else(|error| error.downcast().map(|Exit(code)| code))
        })
    }
}

impl Start {
    async fn call(&self, store: &mut Store<State>) -> wasmtime::Result<u32> {
        match self {
            Self::Module(pre) => {
                let instance = pre.instantiate_async(&mut *store).await?;
                let start = instance.get_typed_func::<(), ()>(&mut *store, "_start")?;
                start.call_async(store, ()).await.map(|()| 0)
            }
            Self::Component(pre, index) => {
                let instance = pre.instantiate_async(&mut *store).await?;
                let run = instance.get_typed_func::<(), (Result<(), ()>,)>(&mut *store, index)?;
                run.call_async(store, ())
                    .await
                    .map(|(end,)| end.is_err().into())
            }
        }
    }
}
