//! Go: `go build` makes a WASI reactor, whose exports the SDK writes by hand.

use std::process::Command;

use crate::build::{Build, Tool};
use crate::component::wrap_with_world;
use crate::{Result, files};

const GO: Tool = Tool {
    program: "go",
    install: "brew install go    # or Go 1.26 or later from https://go.dev/dl/",
};

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    build.source(&["go.mod"], "go.mod")?;
    let (mut list, mut compile) = (go(build)?, go(build)?);

    (build.progress)(&format!("Compiling {} with go", build.name));
    // The SDK steers the collector between whole collections. `//go:debug` refuses that setting, so
    // it goes to the linker, where it would hide the project's own settings.
    let own = build.run(list.args(["list", "-e", "-buildvcs=false", "-f={{.DefaultGODEBUG}}"]))?;
    let godebug = format!("gcstoptheworld=2,{}", own.trim());
    let module = build.scratch.join("module.wasm");
    compile
        .args(["build", "-buildmode=c-shared"])
        .arg(format!("-ldflags=-X=runtime.godebugDefault={godebug}"))
        // The result then depends on the source alone.
        .args(["-trimpath", "-buildvcs=false"])
        // A guest has no files to read time zones from. Unlike an import of time/tzdata, the tag
        // also serves the packages that are initialised before that one.
        .arg("-tags=timetzdata")
        .arg("-o")
        .arg(&module);
    build.run(&mut compile)?;
    wrap_with_world(files::read(&module)?, &build.wit)
}

fn go(build: &Build) -> Result<Command> {
    let mut go = build.command(&GO)?;
    go.envs([("GOOS", "wasip1"), ("GOARCH", "wasm"), ("CGO_ENABLED", "0")])
        // A go.work further up would refuse a module that it does not list.
        .env("GOWORK", "off");
    Ok(go)
}
