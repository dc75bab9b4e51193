//! JavaScript and TypeScript: jco bundles the project, runs it once, and saves the engine's memory.

use crate::build::{Build, Tool};
use crate::{Error, Result, files};

const JCO: Tool = Tool {
    program: "jco",
    install: "npm install --save-dev --save-exact @bytecodealliance/jco@1.42.0",
};

const NODE: Tool = Tool {
    program: "node",
    install: "micromamba install -c conda-forge nodejs   # or from https://nodejs.org; 22.12 or later",
};

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    let main = build.source(&["main.js", "main.ts"], "main.js or main.ts")?;
    if main == "main.js" && build.dir.join("main.ts").is_file() {
        return Err(Error::Build(format!(
            "{} has both main.js and main.ts. Remove the one that is not the guest's source.",
            build.dir.display()
        )));
    }
    build.command(&NODE)?;
    // As npm does, so that a project in a monorepo finds the shared tools.
    let folders: Vec<_> = (build.dir.ancestors())
        .map(|dir| dir.join("node_modules").join(".bin"))
        .collect();
    let mut command = build.command_preferring(&folders, &JCO)?;

    (build.progress)(&format!("Building {} with jco", build.name));
    let output = build.scratch.join("component.wasm");
    command
        .arg("componentize")
        .arg(build.sdk.join("build").join("entry.js"))
        .args(["--bundle", "--bundle-config"])
        .arg(build.sdk.join("build").join("rolldown.config.js"))
        .args(["--world-name", "guest", "--wit"])
        .arg(&build.wit)
        .arg("--out")
        .arg(&output)
        // `random` and `clocks` stay, for the host to answer from the seed.
        .args(["--disable", "http", "fetch-event"])
        .env("RUST_BACKTRACE", "0")
        .env("TFWASM_MAIN", build.dir.join(main));
    build.run(&mut command)?;
    files::read(&output)
}
