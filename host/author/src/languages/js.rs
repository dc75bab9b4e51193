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
    (build.run(&mut command)).map_err(|error| error.map_output(tidy))?;
    files::read(&output)
}

/// Drops jco's own stack, and makes paths relative to the project rather than to the entry module.
fn tidy(output: &str) -> String {
    // The tool reports this as a trap, with nothing but addresses.
    if output.contains("unknown imported function: 'wasi:random/") {
        return "A module draws a random value on import. It would be built into the guest, and be \
                the same for every resource. Draw it inside the resource's function. If a \
                library draws it, load that there with `require`."
            .to_owned();
    }
    // After an exception on import, the engine repeats it as a rejected promise.
    let message = ["\n    at ", "\nAdditionally, some promises"]
        .into_iter()
        .fold(output, |text, end| text.split(end).next().unwrap_or(text));
    message.trim_end().replace("../../../", "")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_failure_shows_the_authors_file_and_not_the_tools_stack() {
        let output = "[PARSE_ERROR] in ../../../main.ts\n\n    at build (file:///jco.js:1:2)";
        assert_eq!(super::tidy(output), "[PARSE_ERROR] in main.ts");
    }

    #[test]
    fn a_draw_on_import_is_explained() {
        let output = "attempted to call an unknown imported function: 'wasi:random/random@0.2.10'";
        assert!(super::tidy(output).contains("draws a random value on import"));
    }
}
