//! The list of what a guest offers.

use crate::{AnyFunction, AnyResource, Attributes, Kind, Object, json, panic, schema};

type Types = &'static [&'static dyn AnyResource];

/// Everything that a guest offers. Hand it to [`export!`](crate::export).
#[must_use]
pub struct Guest {
    pub(crate) name: &'static str,
    pub(crate) version: &'static str,
    pub(crate) description: &'static str,
    pub(crate) functions: &'static [&'static dyn AnyFunction],
    pub(crate) settings: fn() -> Attributes,
    pub(crate) limits: &'static [(&'static str, u64)],
    resources: Types,
    data_sources: Types,
    ephemeral_resources: Types,
    /// A pointer, so that leaving it out also leaves out the WASI imports.
    report_panics: Option<[fn(); 2]>,
}

impl Guest {
    /// `name` is lowercase letters and digits with single dashes, and `version` is three numbers.
    pub const fn new(name: &'static str, version: &'static str) -> Self {
        Self {
            name,
            version,
            description: "",
            functions: &[],
            settings: Attributes::default,
            limits: &[],
            resources: &[],
            data_sources: &[],
            ephemeral_resources: &[],
            report_panics: Some([panic::report_to_stderr, panic::flush]),
        }
    }

    /// Markdown for the provider's reference page.
    pub const fn description(mut self, text: &'static str) -> Self {
        self.description = text;
        self
    }

    /// The fields of `T` are arguments of the provider block, for [`Context::settings`](crate::Context::settings).
    pub const fn settings<T: Object>(mut self) -> Self {
        self.settings = T::attributes;
        self
    }

    /// Asks for higher limits than the defaults, as in `&[("fuel", 20_000_000_000)]`.
    pub const fn limits(mut self, limits: &'static [(&'static str, u64)]) -> Self {
        self.limits = limits;
        self
    }

    /// The types for `resource` blocks.
    pub const fn resources(mut self, types: Types) -> Self {
        self.resources = types;
        self
    }

    /// The types for `data` blocks.
    pub const fn data_sources(mut self, types: Types) -> Self {
        self.data_sources = types;
        self
    }

    /// The types for `ephemeral` blocks.
    pub const fn ephemeral_resources(mut self, types: Types) -> Self {
        self.ephemeral_resources = types;
        self
    }

    /// The provider functions.
    pub const fn functions(mut self, functions: &'static [&'static dyn AnyFunction]) -> Self {
        self.functions = functions;
        self
    }

    /// A panic traps without first writing its message to stderr, which the host logs at debug
    /// level. Nothing else that it prints gets there either, and the guest imports no function at all.
    pub const fn silent_panics(mut self) -> Self {
        self.report_panics = None;
        self
    }

    /// The schema document, as JSON.
    pub fn describe(&self) -> String {
        let mut document = String::new();
        json::write(&schema::document(self), &mut document);
        document
    }

    pub(crate) fn enter<T>(&self, call: impl FnOnce(&Self) -> T) -> T {
        let [before, after] = self.report_panics.unwrap_or([|| (); 2]);
        before();
        let answer = call(self);
        after();
        answer
    }

    pub(crate) fn types(&self, kind: Kind) -> Types {
        match kind {
            Kind::Managed => self.resources,
            Kind::DataSource => self.data_sources,
            Kind::Ephemeral => self.ephemeral_resources,
        }
    }
}
