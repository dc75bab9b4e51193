//! Checks a `.wasm` file and compiles it, for this machine or another.

mod cache;
mod cost;
mod exports;
mod features;
mod survey;

use std::borrow::Cow;
use std::sync::Arc;

use tfwasm_lifecycle::Guest;
use tfwasm_value::schema::GuestSchema;
use tfwasm_value::terms;
use wasmparser::{Parser, Payload};
use wasmtime::{Config, Engine};

use crate::engine::{Layout, config, engine};
use crate::linked::Linked;
use crate::stored::{Entry, INDEX, code_file, packed};
use crate::{Limits, Platform, Sandboxed};

pub use cache::Cache;
pub use survey::{LoadError, Survey};

/// A larger guest takes too long to compile a second time for the rare limited address space.
const MAX_NARROW_WASM: usize = 2 << 20;

/// Enough for a backtrace to get past the frames of a panic.
const MAX_FRAMES: usize = 100;

/// A smaller guest compiles faster than it would be looked up.
const MIN_CACHED_WASM: usize = 32 << 10;

/// A `.wasm` file that has been checked and compiled, and has described itself.
pub struct Compiled {
    pub guest: Arc<Sandboxed>,
    pub survey: Survey,
    /// The schema document.
    pub document: String,
    source: Source,
    /// What `guest` runs, which a package for this machine can reuse.
    native: (Layout, Vec<u8>),
}

/// What it takes to compile a guest again, for another platform.
struct Source {
    wasm: Vec<u8>,
    cache: Option<Cache>,
}

impl Compiled {
    /// Takes seconds for a guest that carries an interpreter.
    pub fn new(wasm: &[u8], limits: &Limits) -> Result<Self, LoadError> {
        Self::cached(wasm, limits, None)
    }

    /// The same, with the same result, but it takes from the cache what was compiled before.
    pub fn cached(wasm: &[u8], limits: &Limits, cache: Option<Cache>) -> Result<Self, LoadError> {
        limits.check()?;
        let (survey, source) = (
            Survey::of(wasm)?,
            Source {
                wasm: wasm.to_vec(),
                cache,
            },
        );
        let layout = engine(limits, Layout::Wide, 0).map_or(Layout::Narrow, |_| Layout::Wide);
        let code = source.precompile(&survey, Platform::native(), layout)?;
        Self::start(source, survey, (layout, code), limits)
    }

    /// The same guest under other limits, with no second compiling.
    pub fn with_limits(self, limits: &Limits) -> Result<Self, LoadError> {
        limits.check()?;
        Self::start(self.source, self.survey, self.native, limits)
    }

    fn start(
        source: Source,
        survey: Survey,
        native: (Layout, Vec<u8>),
        limits: &Limits,
    ) -> Result<Self, LoadError> {
        // SAFETY: `precompile` made this code.
        let linked = engine(limits, native.0, MAX_FRAMES)
            .and_then(|engine| unsafe { Linked::new(&engine, &native.1) });
        let linked = linked.map_err(|error| LoadError::refused(&error))?;
        let (document, schema) = exports::inspect(&linked, limits)?;
        Ok(Self {
            guest: Arc::new(Sandboxed::new(
                schema,
                limits.clone(),
                Box::new(|| Ok(linked)),
            )),
            survey,
            document,
            source,
            native,
        })
    }

    pub fn schema(&self) -> &GuestSchema {
        self.guest.schema()
    }

    pub fn wasm(&self) -> &[u8] {
        &self.source.wasm
    }

    /// The guest chooses only the text, and never the name of a file.
    fn terms(&self) -> impl Iterator<Item = (String, Vec<u8>)> {
        [terms::LICENSE, terms::NOTICE]
            .into_iter()
            .filter_map(|kind| {
                let (payloads, name) =
                    (Parser::new(0).parse_all(self.wasm()), terms::section(kind));
                let texts = payloads.filter_map(|payload| match payload {
                    Ok(Payload::CustomSection(it)) if it.name() == name => Some(it.data()),
                    _ => None,
                });
                Some((
                    format!("{kind}-{}.txt", self.schema().name),
                    texts.last()?.to_vec(),
                ))
            })
    }

    fn code(&self, platform: Platform, layout: Layout) -> Result<Cow<'_, [u8]>, LoadError> {
        if (platform, layout) == (Platform::native(), self.native.0) {
            return Ok(Cow::Borrowed(&self.native.1));
        }
        self.source
            .precompile(&self.survey, platform, layout)
            .map(Cow::Owned)
    }
}

impl Source {
    fn precompile(
        &self,
        survey: &Survey,
        platform: Platform,
        layout: Layout,
    ) -> Result<Vec<u8>, LoadError> {
        let compile = || {
            let mut config = config(platform.target, layout)?;
            config.cranelift_nan_canonicalization(true);
            match self
                .cache
                .as_ref()
                .filter(|_| self.wasm.len() >= MIN_CACHED_WASM)
            {
                Some(cache) => cache.precompile(config, &self.wasm, survey),
                None => precompile(&config, &self.wasm),
            }
        };
        compile().map_err(|error| features::blame(&self.wasm, LoadError::refused(&error)))
    }
}

fn precompile(config: &Config, wasm: &[u8]) -> wasmtime::Result<Vec<u8>> {
    match Parser::is_component(wasm) {
        true => Engine::new(config)?.precompile_component(wasm),
        false => Engine::new(config)?.precompile_module(wasm),
    }
}

/// The names and contents of the files that go beside the executable. Equal guests and limits
/// give equal bytes. A guest's name was checked with its schema, so it is safe in a file name.
pub fn files_for(
    guests: &[Compiled],
    platform: Platform,
) -> Result<Vec<(String, Vec<u8>)>, LoadError> {
    let mut guests: Vec<&Compiled> = guests.iter().collect();
    guests.sort_by_key(|compiled| &compiled.schema().name);
    let (mut files, mut index) = (Vec::new(), Vec::new());
    for compiled in guests {
        // Only Linux enforces `ulimit -v`.
        let narrow = platform.os == "linux" && compiled.source.wasm.len() <= MAX_NARROW_WASM;
        for layout in [Layout::Wide]
            .into_iter()
            .chain(narrow.then_some(Layout::Narrow))
        {
            let code = packed(&compiled.code(platform, layout)?, layout);
            files.push((code_file(&compiled.schema().name, layout), code));
        }
        files.extend(compiled.terms());
        index.push(Entry {
            sha256: compiled.survey.sha256.clone(),
            limits: compiled.guest.limits().clone(),
            schema: compiled.document.clone(),
        });
    }
    files.push((
        INDEX.to_owned(),
        serde_json::json!(index).to_string().into_bytes(),
    ));
    Ok(files)
}
