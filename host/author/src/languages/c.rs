//! C: `zig cc` brings clang and wasi-libc, and the SDK writes the exports by hand.

use std::fs;
use std::path::{Path, PathBuf};

use wasmparser::{Parser, Payload};

use crate::build::{Build, Tool};
use crate::component::wrap_with_world;
use crate::{Error, Result, files};

const ZIG: Tool = Tool {
    program: "zig",
    install: "brew install zig    # or Zig 0.15 or later from https://ziglang.org/download/",
};

const FLAGS: [&str; 8] = [
    "--target=wasm32-wasi",
    "-mexec-model=reactor",
    "-std=gnu17",
    "-O2",
    "-Wall",
    // `-s` would drop the functions' names too, which backtraces need.
    "-g0",
    // The default is 16 MiB, which every call would pay for.
    "-Wl,-z,stack-size=1048576",
    // zig defines this when it optimises, and a failed assertion is better than a wrong result.
    "-UNDEBUG",
];

pub(super) fn build(build: &Build) -> Result<Vec<u8>> {
    let sources = c_files(build.dir)?;
    if sources.is_empty() {
        return Err(Error::MissingSource {
            dir: build.dir.to_owned(),
            expected: "file ending in .c",
        });
    }
    let mut zig = build.command(&ZIG)?;

    (build.progress)(&format!("Compiling {} with zig", build.name));
    let module = build.scratch.join("module.wasm");
    zig.arg("cc").args(FLAGS).arg("-I").arg(&build.sdk);
    // The SDK comes first, or the C library's functions would win over its weak ones.
    for source in c_files(&build.sdk.join("src"))?.iter().chain(&sources) {
        // Relative paths keep the folder's name out of `__FILE__`.
        zig.arg(Path::new(".").join(source.strip_prefix(build.dir).unwrap_or(source)));
    }
    build.run(zig.arg("-o").arg(&module))?;
    let module = without_dwarf(&files::read(&module)?)
        .map_err(|error| Error::NotAComponent(error.to_string()))?;
    wrap_with_world(module, &build.wit)
}

/// The C library's debug information holds this machine's paths, and zig strips all or nothing.
fn without_dwarf(module: &[u8]) -> wasmparser::Result<Vec<u8>> {
    let mut kept = wasm_encoder::Module::new();
    for payload in Parser::new(0).parse_all(module) {
        let payload = payload?;
        let is_dwarf =
            matches!(&payload, Payload::CustomSection(it) if it.name().starts_with(".debug_"));
        if let Some((id, range)) = payload.as_section().filter(|_| !is_dwarf) {
            kept.section(&wasm_encoder::RawSection {
                id,
                data: &module[range],
            });
        }
    }
    Ok(kept.finish())
}

/// Sorted, since the order of linking shows in the module. Editors' hidden files are left out.
fn c_files(dir: &Path) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(dir).map_err(Error::io("list", dir))? {
        let entry = entry.map_err(Error::io("list", dir))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".c") && !name.starts_with('.') {
            found.push(entry.path());
        }
    }
    found.sort();
    Ok(found)
}
