//! Go: `go build` makes a WASI reactor, whose exports the SDK writes by hand.

use std::path::Path;

use wit_component::{StringEncoding, embed_component_metadata};
use wit_parser::Resolve;

use crate::build::{Build, Tool};
use crate::component::{self, Adapter};
use crate::{Error, Result, files};

const GO: Tool = Tool {
    program: "go",
    install: "brew install go    # or Go 1.26 or later from https://go.dev/dl/",
};

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    build.source(&["go.mod"], "go.mod")?;
    let mut go = build.command(&GO)?;

    (build.progress)(&format!("Compiling {} with go", build.name));
    let module = build.scratch.join("module.wasm");
    go.args(["build", "-buildmode=c-shared"])
        // The result then depends on the source alone.
        .args(["-trimpath", "-buildvcs=false"])
        .arg("-o")
        .arg(&module)
        .envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")])
        // A go.work further up would refuse a module that it does not list.
        .env("GOWORK", "off");
    build.run(&mut go)?;
    wrap_with_world(files::read(&module)?, &build.wit)
}

/// Wraps a WASI reactor that, having no generated bindings, does not yet carry its world.
pub(super) fn wrap_with_world(mut module: Vec<u8>, wit: &Path) -> Result<Vec<u8>> {
    let mut resolve = Resolve::default();
    (resolve.push_dir(wit))
        .and_then(|(package, _)| resolve.select_world(&[package], Some("guest")))
        .and_then(|world| {
            embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        })
        .map_err(|error| Error::NotAComponent(format!("{error:#}")))?;
    component::wrap(&module, Adapter::WasiReactor)
}
