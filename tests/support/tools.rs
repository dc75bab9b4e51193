//! Finds the programs that the tests run, and installs providers.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;
use std::{env, fs};

use sha2::{Digest, Sha256};
use tfwasm_sandbox::Platform;

use super::{Run, TFWASM_RANDOM, Workspace};

/// A Terraform or OpenTofu executable.
#[derive(Debug)]
pub struct Cli {
    pub path: PathBuf,
    pub is_tofu: bool,
    /// Major and minor.
    pub version: (u32, u32),
}

impl Cli {
    pub fn terraform() -> &'static Cli {
        static CLI: OnceLock<Cli> = OnceLock::new();
        CLI.get_or_init(|| Cli::current("TFWASM_TERRAFORM", "terraform-1.15.5", "terraform"))
    }

    pub fn tofu() -> &'static Cli {
        static CLI: OnceLock<Cli> = OnceLock::new();
        CLI.get_or_init(|| Cli::current("TFWASM_TOFU", "opentofu-1.11.5", "tofu"))
    }

    pub fn terraform_1_3() -> &'static Cli {
        static CLI: OnceLock<Cli> = OnceLock::new();
        CLI.get_or_init(|| Cli::old("TFWASM_TERRAFORM_1_3", "terraform-1.3.9"))
    }

    pub fn terraform_1_5() -> &'static Cli {
        static CLI: OnceLock<Cli> = OnceLock::new();
        CLI.get_or_init(|| Cli::old("TFWASM_TERRAFORM_1_5", "terraform-1.5.7"))
    }

    /// OpenTofu for Terraform, and the reverse.
    pub fn other(&self) -> &'static Cli {
        if self.path == Cli::tofu().path {
            Cli::terraform()
        } else {
            Cli::tofu()
        }
    }

    /// Whether unseeded results are known in the plan.
    pub fn carries_seeds(&self) -> bool {
        !self.is_tofu && self.version >= (1, 16)
    }

    /// An initialised workspace with `config` as its `main.tf` and tfwasm as its `random`.
    #[track_caller]
    pub fn workspace(&self, config: &str) -> Workspace {
        let workspace = Workspace::new(self);
        workspace.require(&[("random", TFWASM_RANDOM)]);
        workspace.config(config);
        workspace.init(&[random_plugins()]);
        workspace
    }

    /// An initialised copy of the configuration in `examples/NAME`.
    #[track_caller]
    pub fn example(&self, name: &str) -> Workspace {
        let workspace = Workspace::new(self);
        workspace.copy_config(&repository().join("examples").join(name));
        workspace.init(&[random_plugins()]);
        workspace
    }

    fn current(variable: &str, prefix: &str, program: &str) -> Cli {
        let pinned = [prefix, "env"].map(|prefix| pinned(prefix, &format!("bin/{program}")));
        let search_path = env::var_os("PATH").unwrap_or_default();
        let on_path = env::split_paths(&search_path).map(|dir| dir.join(program));
        Cli::at(locate(
            variable,
            pinned.into_iter().flatten().chain(on_path),
        ))
    }

    fn old(variable: &str, prefix: &str) -> Cli {
        Cli::at(locate(variable, pinned(prefix, "bin/terraform")))
    }

    fn at(path: PathBuf) -> Cli {
        let mut command = Command::new(&path);
        command.arg("version").env_clear();
        let banner = Run::of(command.env("CHECKPOINT_DISABLE", "1")).ok().stdout;
        let parse = || {
            let (product, version) = banner.split_once(" v")?;
            let mut numbers = version.split('.').map(|part| part.parse().ok());
            Some((product == "OpenTofu", (numbers.next()??, numbers.next()??)))
        };
        let (is_tofu, version) =
            parse().unwrap_or_else(|| panic!("{path:?} is not Terraform or OpenTofu: {banner}"));
        Cli {
            path,
            is_tofu,
            version,
        }
    }
}

/// The root of the checkout.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The executable under test, with the runtime under test.
pub fn tfwasm() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tfwasm"));
    command.env("TFWASM_RUNTIMES", runtimes());
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command
}

/// The folder that `TFWASM_RUNTIMES` names, or one with the runtime that Cargo built beside `tfwasm`.
pub fn runtimes() -> &'static Path {
    static DIR: LazyLock<PathBuf> = LazyLock::new(|| {
        let name = format!("tfwasm-runtime-{}", Platform::native());
        if let Some(named) = env::var_os("TFWASM_RUNTIMES").filter(|named| !named.is_empty()) {
            let dir = repository().join(named);
            // Without it, tfwasm would fall back on itself, and the tests would pass on that.
            assert!(dir.join(&name).exists(), "{dir:?} lacks {name}");
            return dir;
        }
        let built = Path::new(env!("CARGO_BIN_EXE_tfwasm"))
            .with_file_name(format!("tfwasm-runtime{}", env::consts::EXE_SUFFIX));
        assert!(built.exists(), "{built:?} is missing: use scripts/test");
        made_once("runtimes", &[&built], |dir| {
            let checksum = hex::encode(Sha256::digest(fs::read(&built).unwrap()));
            fs::copy(&built, dir.join(&name)).unwrap();
            let line = format!("{checksum}  {name}\n");
            fs::write(dir.join(format!("{name}.sha256")), line).unwrap();
        })
    });
    &DIR
}

/// Installs guests as one provider in `plugin_dir`; with none, the random guest.
#[track_caller]
pub fn install(guests: &[&Path], plugin_dir: &Path) -> Run {
    let mut command = tfwasm();
    command.arg("install").args(guests);
    Run::of(command.arg("--dir").arg(plugin_dir)).ok()
}

pub fn random_plugins() -> &'static Path {
    static DIR: OnceLock<PathBuf> = OnceLock::new();
    DIR.get_or_init(|| builtin_plugins("plugins", &[]))
}

pub fn pki_plugins() -> &'static Path {
    static DIR: OnceLock<PathBuf> = OnceLock::new();
    DIR.get_or_init(|| builtin_plugins("pki-plugins", &[Path::new("--builtin=pki")]))
}

/// A plugin folder with a built-in guest, installed once for each build of the executable.
fn builtin_plugins(kind: &str, arguments: &[&Path]) -> PathBuf {
    let runtime = runtimes().join(format!("tfwasm-runtime-{}", Platform::native()));
    let inputs = [Path::new(env!("CARGO_BIN_EXE_tfwasm")), &runtime];
    made_once(kind, &inputs, |dir| drop(install(arguments, dir)))
}

/// A folder that `scripts/test` names in that variable.
pub fn named_folder(variable: &str) -> PathBuf {
    let folder = env::var_os(variable)
        .unwrap_or_else(|| panic!("{variable} is not set. scripts/test sets it"));
    repository().join(folder)
}

/// A folder that `fill` makes of some files, and that is kept until one of them changes.
fn made_once(kind: &str, inputs: &[&Path], fill: impl FnOnce(&Path)) -> PathBuf {
    let mut hasher = DefaultHasher::new();
    for input in inputs {
        (input, fs::metadata(input).unwrap().modified().unwrap()).hash(&mut hasher);
    }
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join(kind);
    let dir = cache.join(hasher.finish().to_string());
    if !dir.exists() {
        fs::create_dir_all(&cache).unwrap();
        remove_stale_entries(&cache);
        let staging = tempfile::tempdir_in(&cache).unwrap();
        fill(staging.path());
        // Another test process may win this race, with the same contents.
        if let Err(error) = fs::rename(staging.path(), &dir) {
            assert!(dir.exists(), "cannot create {dir:?}: {error}");
        }
    }
    dir
}

/// A plugin folder with the real hashicorp/random 3.9.0.
pub fn hashicorp_plugins() -> &'static Path {
    static DIR: LazyLock<PathBuf> = LazyLock::new(|| {
        let pinned = pinned("terraform-provider-random-3.9.0", "plugins");
        locate("TFWASM_HASHICORP_PLUGINS", pinned)
    });
    &DIR
}

/// A plugin folder in `parent` with the PostgreSQL provider, at its address in each CLI's registry.
pub fn postgresql_plugins(parent: &Path) -> PathBuf {
    let pinned = pinned("terraform-provider-postgresql-1.26.0", "plugins");
    let provider = provider_executable(&locate("TFWASM_POSTGRESQL_PLUGINS", pinned));
    let plugins = parent.join("postgresql-plugins");
    for registry in ["registry.terraform.io", "registry.opentofu.org"] {
        let dir = plugins.join(registry).join("cyrilgdn/postgresql/1.26.0");
        fs::create_dir_all(&dir).unwrap();
        let platform = dir.join(Platform::native().to_string());
        std::os::unix::fs::symlink(provider.parent().unwrap(), platform).unwrap();
    }
    plugins
}

/// The executable of the one provider that lies below a folder.
pub fn provider_executable(folder: &Path) -> PathBuf {
    let mut entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let is_provider = |path: &Path| {
        path.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with("terraform-provider-")
    };
    match entries.find(|path| path.is_dir() || is_provider(path)) {
        Some(inner) if inner.is_dir() => provider_executable(&inner),
        found => found.unwrap_or_else(|| panic!("{folder:?} holds no provider")),
    }
}

fn remove_stale_entries(cache: &Path) {
    let is_stale = |entry: &fs::DirEntry| {
        let modified = entry.metadata().and_then(|file| file.modified());
        let age = modified.ok().and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age > Duration::from_secs(3600))
    };
    for entry in fs::read_dir(cache).unwrap().flatten().filter(is_stale) {
        // Leftovers only cost disk space.
        let _ = fs::remove_dir_all(entry.path());
    }
}

/// A path in a prefix of `scripts/setup`, unless its install was interrupted.
fn pinned(prefix: &str, path: &str) -> Option<PathBuf> {
    let prefix = repository().join(".tools").join(prefix);
    prefix.join("pins").exists().then(|| prefix.join(path))
}

fn locate(variable: &str, candidates: impl IntoIterator<Item = PathBuf>) -> PathBuf {
    let Some(named) = env::var_os(variable).filter(|value| !value.is_empty()) else {
        let found = candidates.into_iter().find(|path| path.exists());
        return found.unwrap_or_else(|| {
            panic!("a tool is missing: run scripts/setup to get it, or name it in {variable}")
        });
    };
    // Commands run in other folders and with no PATH, so the result must be absolute.
    let search_path = env::var_os("PATH").unwrap_or_default();
    let is_bare = Path::new(&named).components().count() == 1;
    env::split_paths(&search_path)
        .map(|dir| dir.join(&named))
        .filter(|path| is_bare && path.is_file())
        .chain([repository().join(&named)])
        .find(|path| path.exists())
        .unwrap_or_else(|| panic!("{variable} names {named:?}, which does not exist"))
}
