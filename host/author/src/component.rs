//! Wraps a core module, which carries its world in a custom section, as a component.

use wasi_preview1_component_adapter_provider::{
    WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME, WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER,
};
use wit_component::ComponentEncoder;

use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) enum Adapter {
    /// The module imports nothing.
    None,
    /// The module imports WASI 0.1, which the adapter turns into 0.2.
    WasiReactor,
}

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
