//! Builds the built-in guests, which the executable carries, and wraps them as components.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const TARGET: &str = "wasm32-unknown-unknown";

/// Not wide arithmetic, which LLVM 22 miscompiles: llvm/llvm-project#199910.
const FLAGS: [&str; 1] = [r#"--cfg=getrandom_backend="custom""#];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() {
    for input in [
        "wit",
        "guests/Cargo.toml",
        "guests/Cargo.lock",
        "guests/calendar",
        "guests/pki",
        "guests/random",
        "guests/sdk/rust",
    ] {
        println!("cargo::rerun-if-changed={input}");
    }
    // One at a time, so that neither gets the features of the other.
    if let Err(error) = ["random", "pki"].into_iter().try_for_each(build) {
        println!("cargo::error={error}");
    }
}

fn build(guest: &str) -> Result<()> {
    check_target()?;
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // Beside the profile's folder, so that a build, a test and a lint share one guest build.
    let target_dir = out.ancestors().nth(4).unwrap_or(&out).join("guests");
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo
        .args([
            "build",
            "--release",
            "--locked",
            "--package",
            &format!("tfwasm-{guest}"),
            "--target",
            TARGET,
        ])
        .arg("--target-dir")
        .arg(&target_dir)
        .current_dir("guests");
    // The host's flags, wrappers and profile settings would change the guest, and so its checksum.
    for (name, _) in env::vars_os() {
        let text = name.to_string_lossy();
        if text.contains("RUSTFLAGS")
            || text.starts_with("CARGO_PROFILE_")
            || text == "RUSTC_WORKSPACE_WRAPPER"
            || text == "RUSTC_BOOTSTRAP"
        {
            cargo.env_remove(name);
        }
    }
    let flags = [remapped_paths()?, FLAGS.map(String::from).into()].concat();
    cargo.env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"));
    if !cargo.status()?.success() {
        return Err(
            format!("the {guest} guest did not build; the compiler's output is below").into(),
        );
    }
    let module = fs::read(
        target_dir
            .join(TARGET)
            .join(format!("release/tfwasm_{guest}.wasm")),
    )?;
    let component = wit_component::ComponentEncoder::default()
        .validate(true)
        .module(&module)?
        .encode()?;
    Ok(fs::write(out.join(format!("{guest}.wasm")), component)?)
}

/// Flags that keep this machine's folders out of the guest. The checkout's are already relative.
fn remapped_paths() -> Result<Vec<String>> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let cargo_home = cargo_home.or_else(|| Some(env::home_dir()?.join(".cargo")));
    // With its source installed, the standard library's paths lead there, and otherwise to this.
    let library = Path::new(&rustc(&["--print", "sysroot"])?).join("lib/rustlib/src/rust");
    let version = rustc(&["-vV"])?;
    let commit = version
        .lines()
        .find_map(|line| line.strip_prefix("commit-hash: "));
    let moves = [
        (
            cargo_home.ok_or("Cargo has no home")?.join("registry/src"),
            "/cargo".to_owned(),
        ),
        (library, format!("/rustc/{}", commit.unwrap_or("unknown"))),
    ];
    Ok(moves
        .map(|(from, to)| format!("--remap-path-prefix={}={to}", from.display()))
        .into())
}

fn check_target() -> Result<()> {
    if Path::new(&rustc(&["--print", "target-libdir", "--target", TARGET])?).is_dir() {
        return Ok(());
    }
    Err(format!("Rust lacks the WebAssembly target. Run: rustup target add {TARGET}").into())
}

fn rustc(arguments: &[&str]) -> Result<String> {
    let printed = Command::new(env::var("RUSTC")?).args(arguments).output()?;
    Ok(String::from_utf8(printed.stdout)?.trim().to_owned())
}
