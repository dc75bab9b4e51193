//! Any other language: the project's own command writes `NAME.wasm`.

use std::fs;
use std::io::ErrorKind;

use wasmparser::Parser;

use crate::build::Build;
use crate::{Error, Result, files};

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    let name = format!("{}.wasm", build.name);
    let (path, previous) = (build.dir.join(&name), build.scratch.join("previous.wasm"));
    let mut command = build.own_command()?;

    (build.progress)(&format!("Running {:?}", build.own.join(" ")));
    // With the old guest out of the way, it cannot pass for a new one, nor be lost to a failure.
    let had_one = match fs::rename(&path, &previous) {
        Err(error) if error.kind() == ErrorKind::NotFound => false,
        moved => moved.map(|()| true).map_err(Error::io("move", &path))?,
    };
    let built = build.run(&mut command).and_then(|_| match path.is_file() {
        true => files::read(&path),
        false => Err(Error::Build(format!(
            "The `build` command of tfwasm.toml succeeded, but wrote no {name} beside that file."
        ))),
    });
    if had_one {
        fs::rename(&previous, &path).map_err(Error::io("restore", &path))?;
    } else if path.is_file() {
        fs::remove_file(&path).map_err(Error::io("remove", &path))?;
    }
    match built? {
        wasm if Parser::is_core_wasm(&wasm) || Parser::is_component(&wasm) => Ok(wasm),
        _ => Err(Error::Build(format!(
            "The `build` command of tfwasm.toml wrote a {name} that is not WebAssembly. \
             Its target must be WASI, such as wasm32-wasi or wasip1."
        ))),
    }
}
