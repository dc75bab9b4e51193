//! What a file is, found without compiling or running it.

use sha2::{Digest, Sha256};
use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::schema::SchemaError;
use tfwasm_value::{printable, quoted};
use wasmparser::{Parser, Payload};
use wasmtime::Engine;

use super::{cost, features};
use crate::LimitsError;
use crate::linked::{RUN, SCHEMA};
use crate::wasi::preview1;

const PACKAGE: &str = "tfwasm:guest/";
/// The major and minor version of `wit/`.
const CONTRACT: &str = "1.0";

/// Each message reads on from the name of the file.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("is empty")]
    Empty,
    #[error(
        "is precompiled native code, which no sandbox can contain; give the .wasm file that it was made from"
    )]
    Precompiled,
    #[error("is {0}, not WebAssembly")]
    NotWasm(&'static str),
    #[error(
        "does not export `_start`, so it is a library and not a WASI program; give it a `main`, and build it without `-mexec-model=reactor`, `--no-entry`, `-buildmode=c-shared` or the crate type `cdylib`"
    )]
    NoStart,
    #[error(
        "does not export its memory as `memory`, which WASI needs; link it with `--export-memory`, and without `--import-memory`"
    )]
    NoMemory,
    #[error("uses {0}")]
    Feature(&'static str),
    #[error("is truncated or damaged: {0}")]
    Damaged(String),
    #[error("is a component of another world, not a tfwasm guest: it exports {0}")]
    OtherWorld(String),
    #[error(
        "was built for version {0} of the guest contract, and this tfwasm supports {CONTRACT}; a later version needs a newer tfwasm"
    )]
    Contract(String),
    #[error(
        "imports {0}, which the sandbox does not offer; it offers only WASI, so build for that and not for JavaScript or another host"
    )]
    Import(String),
    #[error(
        "would cost too much to compile: it has {0}. No option lifts this, so its author must make it simpler"
    )]
    Costly(String),
    #[error("cannot be run: {0}")]
    Refused(String),
    #[error("does not export {0} as the contract defines it, and its schema needs that")]
    Export(String),
    /// With lines that show what it printed, and where it was.
    #[error("did not describe itself: it {0}{1}")]
    Describe(Fault, String),
    #[error("has an invalid schema: {0}")]
    Schema(#[from] SchemaError),
    #[error("asks for a limit that it cannot have: {0}")]
    Request(LimitsError),
    #[error("cannot be given these limits: {0}")]
    Limits(#[from] LimitsError),
}

impl LoadError {
    pub(crate) fn describe(fault: Fault) -> Self {
        Self::Describe(fault, String::new())
    }

    /// wasmtime's messages may quote names from the guest.
    pub(crate) fn refused(error: &wasmtime::Error) -> Self {
        Self::Refused(printable(
            &format!("{error:#}").chars().take(1000).collect::<String>(),
        ))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Survey {
    /// The version of the guest contract, such as `1.0.0`, or `plain` with the version of WASI.
    pub contract: String,
    pub imports: Vec<String>,
    pub exports: Vec<String>,
    /// Of the file, in hex.
    pub sha256: String,
}

impl Survey {
    /// Succeeds for a component of the contract, or a WASI program, that imports only what the sandbox offers.
    pub fn of(bytes: &[u8]) -> Result<Self, LoadError> {
        check_header(bytes)?;
        let damaged = |error: wasmparser::BinaryReaderError| {
            LoadError::Damaged(printable(&error.to_string()))
        };
        if let Some(excess) = cost::excess(bytes).map_err(damaged)? {
            return Err(LoadError::Costly(excess));
        }
        let (imports, exports) = names(bytes).map_err(damaged)?;
        let contract = kind(Parser::is_component(bytes), &imports, &exports)
            .map_err(|error| features::blame(bytes, error))?;
        Ok(Self {
            contract,
            sha256: hex::encode(Sha256::digest(bytes)),
            imports,
            exports,
        })
    }
}

/// What [`Survey::contract`] holds, unless the file imports what the sandbox does not offer.
fn kind(is_component: bool, imports: &[String], exports: &[String]) -> Result<String, LoadError> {
    let is_wasi_3 = |name: &String| name.starts_with("wasi:") && name.contains("@0.3.");
    if is_component && imports.iter().chain(exports).any(is_wasi_3) {
        return Err(LoadError::Feature(features::WASI_3));
    }
    let (contract, is_offered): (_, fn(&str) -> bool) = match is_component {
        true => (contract(imports, exports)?, |name| {
            name.starts_with("wasi:") || name.starts_with("tfwasm:guest/types@")
        }),
        false => ("plain (WASI preview 1)".to_owned(), |name| {
            name.split_once("::").unzip().0 == Some(preview1::MODULE)
        }),
    };
    let lacks = |name| !is_component && !exports.iter().any(|it| it == name);
    // A module for a JavaScript host has no `_start` either, but its import says more.
    match imports.iter().find(|name| !is_offered(name)) {
        Some(import) => Err(LoadError::Import(quoted(import))),
        None if lacks("_start") => Err(LoadError::NoStart),
        None if lacks("memory") => Err(LoadError::NoMemory),
        None => Ok(contract),
    }
}

fn contract(imports: &[String], exports: &[String]) -> Result<String, LoadError> {
    let export = |start| exports.iter().find_map(|name| name.strip_prefix(start));
    let Some(contract) = export(SCHEMA) else {
        if export(RUN).is_some() {
            return Ok("plain (WASI 0.2)".to_owned());
        }
        let names: Vec<String> = exports.iter().take(5).map(|name| quoted(name)).collect();
        return Err(LoadError::OtherWorld(if names.is_empty() {
            "nothing, and may have been cut short".to_owned()
        } else {
            names.join(", ")
        }));
    };
    let ours = (imports.iter().chain(exports)).filter_map(|name| name.strip_prefix(PACKAGE));
    for version in ours.map(|name| name.split_once('@').unwrap_or_default().1) {
        let (minor, patch) = version.rsplit_once('.').unwrap_or_default();
        if minor != CONTRACT || patch.parse::<u32>().is_err() {
            return Err(LoadError::Contract(quoted(version)));
        }
    }
    Ok(contract.to_owned())
}

fn check_header(bytes: &[u8]) -> Result<(), LoadError> {
    let starts = |magic: &[u8]| bytes.starts_with(magic);
    Err(match () {
        () if Parser::is_component(bytes) || Parser::is_core_wasm(bytes) => return Ok(()),
        () if bytes.is_empty() => LoadError::Empty,
        () if starts(b"\0asm") || b"\0asm".starts_with(bytes) => {
            LoadError::Damaged("its header is incomplete or unknown".to_owned())
        }
        () if Engine::detect_precompiled(bytes).is_some() => LoadError::Precompiled,
        () if starts(b"\x7fELF") || starts(b"MZ") || starts(b"\xcf\xfa\xed\xfe") => {
            LoadError::NotWasm("a native program")
        }
        () if starts(b"PK\x03\x04") => LoadError::NotWasm("a zip archive"),
        () if str::from_utf8(bytes).is_ok() => LoadError::NotWasm("text"),
        () => LoadError::NotWasm("data of an unknown kind"),
    })
}

/// The imports and exports of the outermost component or module.
fn names(bytes: &[u8]) -> wasmparser::Result<(Vec<String>, Vec<String>)> {
    let (mut imports, mut exports) = (Vec::new(), Vec::new());
    let mut depth = 0;
    for payload in Parser::new(0).parse_all(bytes) {
        match payload? {
            Payload::Version { .. } => depth += 1,
            Payload::End(_) => depth -= 1,
            Payload::ComponentImportSection(section) if depth == 1 => {
                for import in section {
                    imports.push(import?.name.name.to_owned());
                }
            }
            Payload::ComponentExportSection(section) if depth == 1 => {
                for export in section {
                    exports.push(export?.name.name.to_owned());
                }
            }
            Payload::ImportSection(section) if depth == 1 => {
                for import in section.into_imports() {
                    imports.push(import.map(|it| format!("{}::{}", it.module, it.name))?);
                }
            }
            Payload::ExportSection(section) if depth == 1 => {
                for export in section {
                    exports.push(export?.name.to_owned());
                }
            }
            _ => {}
        }
    }
    Ok((imports, exports))
}
