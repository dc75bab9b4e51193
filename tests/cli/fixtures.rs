//! A folder to work in, and guests small enough to compile in no time.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use tfwasm_runtime::RELEASE;
use tfwasm_sandbox::Platform;
use wit_component::{ComponentEncoder, StringEncoding};

use crate::support::{HASHICORP_RANDOM, Run, hashicorp_plugins, repository, runtimes, tfwasm};

/// The current folder of each command, and its `HOME`.
pub struct Folder(TempDir);

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    /// A folder with the guest `demo.wasm`.
    pub fn with_demo() -> Folder {
        let folder = Folder::new();
        folder.write("demo.wasm", guest(&schema("demo"), "A"));
        folder
    }

    /// A folder whose `demo.wasm` has this schema.
    pub fn with_schema(schema: &Value) -> Folder {
        let folder = Folder::new();
        folder.write("demo.wasm", guest(schema, ""));
        folder
    }

    /// Gives the folder runtimes of its own. This machine's is real, and nothing runs the others.
    pub fn with_all_runtimes(self) -> Folder {
        for platform in Platform::all() {
            let real = runtimes().join(format!("tfwasm-runtime-{platform}"));
            match platform == Platform::native() {
                true => self.put_runtime(platform, fs::read(real).unwrap()),
                false => self.put_runtime(platform, stamp(RELEASE, platform.target)),
            }
        }
        self
    }

    pub fn put_runtime(&self, platform: Platform, contents: impl AsRef<[u8]>) {
        let name = format!("tfwasm-runtime-{platform}");
        let checksum = format!("{}  {name}\n", hex::encode(Sha256::digest(&contents)));
        self.write(&format!("runtimes/{name}.sha256"), checksum);
        self.write(&format!("runtimes/{name}"), contents);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).expect(name)
    }

    /// The relative path of every file below `name`.
    pub fn files(&self, name: &str) -> Vec<String> {
        let mut found = Vec::new();
        walk(&self.path(name), "", &mut found);
        found.sort();
        found
    }

    /// The SHA-256 of every file below `name`.
    pub fn snapshot(&self, name: &str) -> BTreeMap<String, String> {
        let hash = |file: &str| Sha256::digest(fs::read(self.path(name).join(file)).unwrap());
        let files = self.files(name).into_iter();
        files
            .map(|file| (file.clone(), hex::encode(hash(&file))))
            .collect()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = tfwasm();
        command.args(args).current_dir(&self.0);
        let own = Some(self.path("runtimes")).filter(|own| own.exists());
        command.env_clear().env("HOME", self.0.path());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.env("TFWASM_RUNTIMES", own.as_deref().unwrap_or(runtimes()));
        command
    }

    #[track_caller]
    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }

    /// Runs arguments that hold no spaces.
    #[track_caller]
    pub fn line(&self, args: &str) -> Run {
        self.run(&args.split_whitespace().collect::<Vec<_>>())
    }
}

/// Puts the real hashicorp/random into a mirror, for both CLIs.
pub fn link_real_provider(mirror: &Path) {
    for host in ["registry.terraform.io", "registry.opentofu.org"] {
        let namespace = mirror.join(host).join("hashicorp");
        fs::create_dir_all(&namespace).unwrap();
        let real = hashicorp_plugins().join(HASHICORP_RANDOM);
        Run::of(Command::new("cp").arg("-Rs").args([real, namespace])).ok();
    }
}

/// What tfwasm takes for a runtime.
pub fn stamp(release: &str, target: &str) -> String {
    format!("code<tfwasm-runtime {release} {target}>more code")
}

fn walk(dir: &Path, prefix: &str, found: &mut Vec<String>) {
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.file_type().unwrap().is_dir() {
            walk(&entry.path(), &format!("{name}/"), found);
        } else {
            found.push(name);
        }
    }
}

/// The text of every file below `dir`, by its relative path.
pub fn texts(dir: &Path) -> BTreeMap<String, String> {
    let mut names = Vec::new();
    walk(dir, "", &mut names);
    let read = |name: String| (name.clone(), fs::read_to_string(dir.join(name)).unwrap());
    names.into_iter().map(read).collect()
}

/// Asserts the exit code, an empty stdout, and that stderr holds `text`.
#[track_caller]
pub fn assert_refused(run: &Run, code: i32, text: &str) {
    assert!(
        run.code == Some(code) && run.stdout.is_empty() && run.stderr.contains(text),
        "expected exit code {code} and {text:?} from {run}"
    );
}

#[track_caller]
pub fn assert_contains(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}

/// A resource and a data source, both `NAME_value`, with the attribute `result`.
pub fn schema(name: &str) -> Value {
    let result = json!({"type": "string", "computed": true, "seedless": true});
    let types = json!({format!("{name}_value"): {"attributes": {"result": result}}});
    json!({"name": name, "version": "1.2.0", "resources": types, "data_sources": types})
}

/// A guest with any schema, which plans every type as `{result = RESULT}`.
pub fn guest(schema: &Value, result: &str) -> Vec<u8> {
    const NODES: usize = 64;
    const ENTRY: usize = 128;
    const TEXT: usize = 256;
    let mut schema = schema.clone();
    if let Some(keys) = schema.as_object_mut() {
        keys.entry("revision").or_insert(json!(3));
    }
    let (schema, key) = (schema.to_string(), "result");
    let text = format!("{key}{result}{schema}");
    let (result_at, schema_at) = (TEXT + key.len(), TEXT + key.len() + result.len());
    let escaped =
        |bytes: Vec<u8>| -> String { bytes.iter().map(|b| format!("\\{b:02x}")).collect() };
    let words = |words: &[usize]| {
        escaped(
            words
                .iter()
                .flat_map(|w| (*w as u32).to_le_bytes())
                .collect(),
        )
    };

    let description = words(&[schema_at, schema.len()]);
    let answer = words(&[NODES, 2]);
    // A text node, and then the mapping that holds it.
    let nodes = words(&[4, result_at, result.len(), 0, 6, ENTRY, 1, 0]);
    let entry = words(&[TEXT, key.len(), 0]);
    let text = escaped(text.into_bytes());
    let unused = [
        ("resources", "validate", 8, ""),
        ("importing", "import-state", 7, "i64 i32 i32"),
        ("importing", "adopt", 9, ""),
        ("upgrading", "upgrade", 10, "i64 i32 i32"),
        ("spelling", "normalize", 8, ""),
        ("functions", "call", 8, "i64 i32 i32"),
    ];
    let unused = unused.map(|(interface, name, count, rest)| {
        let leading = "i32 ".repeat(count);
        format!(
            r#"(func (export "tfwasm:guest/{interface}@1.0.0#{name}")
                (param {leading} {rest}) (result i32) unreachable)"#
        )
    });
    let unused = unused.join("\n");
    // No request is read, so every allocation may have the same address.
    let module = format!(
        r#"(module
            (memory (export "memory") 2)
            (data (i32.const 8) "{description}")
            (data (i32.const 16) "{answer}")
            (data (i32.const {NODES}) "{nodes}")
            (data (i32.const {ENTRY}) "{entry}")
            (data (i32.const {TEXT}) "{text}")
            (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) i32.const 65536)
            (func (export "tfwasm:guest/schema@1.0.0#describe") (result i32) i32.const 8)
            (func (export "tfwasm:guest/resources@1.0.0#plan") (param i32) (result i32) i32.const 16)
            {unused})"#
    );
    component(wat::parse_str(module).unwrap())
}

/// A plain guest that describes itself so, and for any other request runs these instructions.
/// `(call $say FD)` writes `text`.
pub fn plain(schema: &Value, text: &str, instructions: &str) -> Vec<u8> {
    let schema = schema.to_string();
    let data = String::from_iter(
        [&schema, text]
            .concat()
            .bytes()
            .map(|b| format!("\\{b:02x}")),
    );
    let (schema, text) = (schema.len(), text.len());
    let module = format!(
        r#"(module
            (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
            (import "wasi_snapshot_preview1" "proc_exit" (func $exit (param i32)))
            (memory (export "memory") 16)
            (data (i32.const 64) "{data}")
            (func $buffer (param i32 i32)
                (i32.store (i32.const 0) (local.get 0))
                (i32.store (i32.const 4) (local.get 1)))
            (func $flush (param i32)
                (drop (call $write (local.get 0) (i32.const 0) (i32.const 1) (i32.const 8))))
            (func $say (param i32)
                (call $buffer (i32.add (i32.const 64) (i32.const {schema})) (i32.const {text}))
                (call $flush (local.get 0)))
            (func (export "_start")
                (call $buffer (i32.const 16) (i32.const 10))
                (drop (call $read (i32.const 0) (i32.const 0) (i32.const 1) (i32.const 8)))
                ;; The `d` of `describe`.
                (if (i32.eq (i32.load8_u (i32.const 25)) (i32.const 100))
                    (then (call $buffer (i32.const 64) (i32.const {schema})) (call $flush (i32.const 1)))
                    (else {instructions}))))"#
    );
    wat::parse_str(module).unwrap()
}

pub const SAY: &str = "(call $say (i32.const 1))";

fn component(mut module: Vec<u8>) -> Vec<u8> {
    let mut resolve = wit_parser::Resolve::default();
    let (package, _) = resolve.push_dir(repository().join("wit")).unwrap();
    let world = resolve.select_world(&[package], Some("guest")).unwrap();
    wit_component::embed_component_metadata(&mut module, &resolve, world, StringEncoding::UTF8)
        .unwrap();
    let mut encoder = ComponentEncoder::default().module(&module).unwrap();
    encoder.encode().unwrap()
}
