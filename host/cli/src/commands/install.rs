//! `tfwasm install`: writes a provider where Terraform and OpenTofu look for one.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use anyhow::{Context, Result};
use clap::{Args, ValueHint};
use semver::Version;

use crate::address::Address;
use crate::bundle::{Bundle, platform};
use crate::guests::{self, LimitOptions};
use crate::output;

/// Install guests as a provider; with none named, the built-in random guest
#[derive(Args)]
pub struct Install {
    /// The guests. The first gives the provider its name
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath)]
    guests: Vec<PathBuf>,

    /// The folder for `init -plugin-dir` [default: ~/.terraform.d/plugins]
    #[arg(long, value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,

    /// The provider's address [default: terraform.local/tfwasm/NAME]
    #[arg(long, value_name = "HOST/NAMESPACE/NAME")]
    source: Option<Address>,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Install {
    pub fn run(self) -> Result<()> {
        let limits = self.limits.limits()?;
        let guests = match self.guests.as_slice() {
            [] => vec![guests::random(&limits)?],
            paths => guests::load_all(paths, &limits)?,
        };
        let bundle = Bundle::new(&guests, self.source)?;
        let root = self.dir.clone().map_or_else(default_dir, Ok)?;
        let outcome = install(&bundle, &root)
            .with_context(|| format!("cannot install into {}", root.display()))?;

        let (address, place) = (&bundle.address, root.display());
        let flag = if self.dir.is_some() {
            ", with -plugin-dir set to that folder"
        } else {
            ""
        };
        output::note(match outcome {
            Outcome::Unchanged(version) => {
                format!("{address} {version} is already installed in {place}.")
            }
            Outcome::First(version) => format!(
                "Installed {address} {version} in {place}.\n\
                 Add this block, and run `terraform init`{flag}."
            ),
            Outcome::Newer(version) => format!(
                "Installed {address} {version} in {place}, beside the earlier versions.\n\
                 To use it, run `terraform init -upgrade`{flag}."
            ),
        });
        let name = &guests[0].schema().name;
        output::print(address.required_providers(name))?;

        let mut types = guests.iter().flat_map(|guest| guest.schema().all_types());
        if let Some(stray) = types.find(|t| t.name.split('_').next() != Some(name)) {
            output::hint(format_args!(
                "a type whose name does not begin with {name}_, such as {}, needs \
                 `provider = {name}` in its block",
                stray.name
            ));
        }
        if let ([], Ok(Some(project))) = (self.guests.as_slice(), guests::current_project()) {
            output::hint(format_args!(
                "that is the built-in random guest; for this project's, run `tfwasm install {}.wasm`",
                project.name()
            ));
        }
        Ok(())
    }
}

fn default_dir() -> Result<PathBuf> {
    let home = match env::var_os("APPDATA").filter(|_| cfg!(windows)) {
        Some(data) => Path::new(&data).join("terraform.d"),
        None => env::home_dir()
            .context("there is no home folder; name one with --dir")?
            .join(".terraform.d"),
    };
    Ok(home.join("plugins"))
}

enum Outcome {
    Unchanged(Version),
    First(Version),
    Newer(Version),
}

/// Never changes an installed version, whose checksum lock files hold. Only the newest can be
/// reused, since that is the one that `init -upgrade` takes.
fn install(bundle: &Bundle, root: &Path) -> io::Result<Outcome> {
    let provider = root.join(bundle.address.folder());
    fs::create_dir_all(&provider)?;
    loop {
        let newest = newest_version(&provider)?;
        let version = match &newest {
            Some(newest)
                if holds(
                    &provider.join(newest.to_string()).join(platform()),
                    bundle,
                    newest,
                ) =>
            {
                return Ok(Outcome::Unchanged(newest.clone()));
            }
            Some(newest) if *newest >= bundle.version => {
                Version::new(newest.major, newest.minor, newest.patch + 1)
            }
            _ => bundle.version.clone(),
        };
        // Terraform sees nothing at this depth, so a failed install leaves it the previous version.
        let staging = tempfile::Builder::new()
            .prefix(".tfwasm-")
            .tempdir_in(root)?;
        let staged = staging.path().join("version");
        write(&staged.join(platform()), bundle, &version)?;
        let destination = provider.join(version.to_string());
        match fs::rename(&staged, &destination) {
            Ok(()) if newest.is_none() => return Ok(Outcome::First(version)),
            Ok(()) => return Ok(Outcome::Newer(version)),
            // Another install took this version first.
            Err(_) if destination.exists() => {}
            Err(error) => return Err(error),
        }
    }
}

fn newest_version(provider: &Path) -> io::Result<Option<Version>> {
    let names = fs::read_dir(provider)?
        .map(|entry| Ok(entry?.file_name()))
        .collect::<io::Result<Vec<_>>>()?;
    Ok(names
        .iter()
        .filter_map(|name| name.to_str()?.parse().ok())
        .max())
}

fn holds(folder: &Path, bundle: &Bundle, version: &Version) -> bool {
    let files = bundle.files(version);
    fs::read_dir(folder).is_ok_and(|entries| entries.count() == files.len())
        && files
            .iter()
            .all(|file| fs::read(folder.join(&file.name)).is_ok_and(|bytes| bytes == file.contents))
}

fn write(folder: &Path, bundle: &Bundle, version: &Version) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    for file in bundle.files(version) {
        let path = folder.join(&file.name);
        fs::write(&path, file.contents)?;
        if file.executable {
            tfwasm_server::make_executable(&path)?;
        }
    }
    Ok(())
}
