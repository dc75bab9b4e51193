//! Lists the files that the executable carries: the contract, the SDKs and the templates.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const FOLDERS: [&str; 3] = ["wit", "guests/sdk", "guests/templates"];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..");
    let mut files = Vec::new();
    for folder in FOLDERS {
        println!("cargo::rerun-if-changed={}", root.join(folder).display());
        collect(&root.join(folder), folder, &mut files)?;
    }
    files.sort();

    let mut table = String::from("&[\n");
    for (name, path) in files {
        writeln!(table, "    ({name:?}, include_bytes!({path:?})),")?;
    }
    table.push(']');
    fs::write(Path::new(&env::var("OUT_DIR")?).join("files.rs"), table)?;
    Ok(())
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if is_for_development(&name) {
            continue;
        }
        let (name, path) = (format!("{prefix}/{name}"), entry.path());
        if path.is_dir() {
            collect(&path, &name, files)?;
        } else {
            files.push((name, path));
        }
    }
    Ok(())
}

fn is_for_development(name: &str) -> bool {
    const NAMES: [&str; 6] = [
        "Cargo.lock",
        "__pycache__",
        "node_modules",
        "target",
        "testdata",
        "tests",
    ];
    const ENDINGS: [&str; 3] = ["_test.go", ".wasm", "~"];
    name.starts_with('.') || NAMES.contains(&name) || ENDINGS.iter().any(|end| name.ends_with(end))
}
