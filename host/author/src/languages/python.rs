//! Python: componentize-py runs `main.py` once, and saves the interpreter's memory.

use std::env;
use std::path::Path;

use crate::build::{Build, Tool};
use crate::{Error, Result, files};

/// The SDK depends on the layout of this release's bindings, and on its Python.
const VERSION: &str = "0.25.1";

const COMPONENTIZE_PY: Tool = Tool {
    program: "componentize-py",
    install: "pip install componentize-py==0.25.1",
};

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    build.source(&["main.py"], "main.py")?;
    // An active environment is on PATH, and goes before the project's.
    let venv = Some(build.dir.join(".venv"))
        .filter(|venv| venv.is_dir() && env::var_os("VIRTUAL_ENV").is_none());
    let folders: Vec<_> = (venv.iter())
        .flat_map(|venv| [venv.join("bin"), venv.join("Scripts")])
        .collect();
    let mut command = build.command_preferring(&folders, &COMPONENTIZE_PY)?;
    if let Some(venv) = venv {
        command.env("VIRTUAL_ENV", venv);
    }

    (build.progress)(&format!("Building {} with componentize-py", build.name));
    let output = build.scratch.join("component.wasm");
    command
        .args(["--quiet", "--world", "guest", "--wit-path"])
        .arg(&build.wit)
        .args(["componentize", "tfwasm_component", "--output"])
        .arg(&output)
        // The tool's own backtrace would bury the one from Python.
        .env("RUST_BACKTRACE", "0");
    for folder in [&build.sdk, build.dir] as [&Path; 2] {
        command.arg("--python-path").arg(folder);
    }
    if let Err(error) = build.run(&mut command) {
        let mut query = build.command_preferring(&folders, &COMPONENTIZE_PY)?;
        return Err(match build.run(query.arg("--version")) {
            Ok(found) if !found.trim_end().ends_with(VERSION) => Error::Build(format!(
                "{error}\n\nThe SDK is made for componentize-py {VERSION}, and this is {}. \
                 Install that release with:\n\n    {}",
                found.trim_end(),
                COMPONENTIZE_PY.install,
            )),
            _ => error.map_output(tidy),
        });
    }
    files::read(&output)
}

/// Starts a traceback at the project's first frame. The tool mounts the project as `/1`.
fn tidy(output: &str) -> String {
    let Some(start) = output.find("  File \"/1/") else {
        return output.to_owned();
    };
    let frames = output[start..].replace("File \"/1/", "File \"");
    let frames = frames.split("\n\n\nCaused by:").next().unwrap_or(&frames);
    format!("Traceback (most recent call last):\n{frames}")
}

#[cfg(test)]
mod tests {
    use super::tidy;

    #[test]
    fn a_traceback_starts_at_the_authors_file() {
        let output = "  File \"/0/sdk.py\"\n  File \"/1/main.py\"\nOops\n\n\nCaused by:\n    Oops";
        let expected = "Traceback (most recent call last):\n  File \"main.py\"\nOops";
        assert_eq!(tidy(output), expected);
        assert_eq!(tidy("another failure"), "another failure");
    }
}
