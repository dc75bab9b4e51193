//! Wraps a core module as a component.

use std::path::Path;

use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_component::{ComponentEncoder, StringEncoding, embed_component_metadata};
use wit_parser::Resolve;

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) enum Adapter {
    /// The module imports nothing.
    None,
    /// The module imports WASI 0.1, which the adapter turns into 0.2.
    WasiReactor,
}

/// The module carries its world in a custom section.
pub(crate) fn wrap(module: &[u8], adapter: Adapter) -> Result<Vec<u8>> {
    ComponentEncoder::default()
        .validate(true)
        .module(module)
        .and_then(|encoder| match adapter {
            Adapter::None => Ok(encoder),
            Adapter::WasiReactor => encoder.adapter(
                WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME,
                WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
            ),
        })
        .and_then(|mut encoder| encoder.encode())
        .map_err(|error| Error::NotAComponent(format!("{error:#}")))
}

/// Wraps a WASI reactor that, having no generated bindings, does not yet carry its world.
pub(crate) fn wrap_with_world(mut module: Vec<u8>, wit: &Path) -> Result<Vec<u8>> {
    let mut resolve = Resolve::default();
    (resolve.push_dir(wit))
        .and_then(|(package, _)| resolve.select_world(&[package], Some("guest")))
        .and_then(|world| {
            embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        })
        .map_err(|error| Error::NotAComponent(format!("{error:#}")))?;
    wrap(&module, Adapter::WasiReactor)
}
