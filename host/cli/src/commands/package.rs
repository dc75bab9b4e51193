//! `tfwasm package`: writes the release files that registries and mirrors expect.

use std::collections::BTreeSet;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueHint};
use semver::Version;
use sha2::{Digest, Sha256};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::address::Address;
use crate::bundle::{Bundle, File, platform};
use crate::guests::{self, Fallback, LimitOptions, Source};
use crate::{files, output, progress};

const MANIFEST: &str = r#"{
  "version": 1,
  "metadata": {
    "protocol_versions": ["6.0"]
  }
}
"#;

/// A package holds this executable, whose terms must go with it.
const LEGAL: [(&str, &str); 2] = [
    ("LICENSE", include_str!("../../../../LICENSE")),
    ("NOTICE.md", include_str!("../../../../NOTICE.md")),
];

/// Write a provider's zip, SHA256SUMS and manifest, for a registry or a mirror
#[derive(Args)]
pub struct Package {
    /// The guests. The first gives the provider its name [default: that of the project in this folder]
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath)]
    guests: Vec<PathBuf>,

    /// Use the built-in random guest
    #[arg(long, conflicts_with = "guests")]
    builtin: bool,

    /// The folder for the files
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "dist")]
    out: PathBuf,

    /// The provider's address [default: terraform.local/tfwasm/NAME]
    #[arg(long, value_name = "HOST/NAMESPACE/NAME")]
    source: Option<Address>,

    /// The provider's version, such as 1.2.0 or 1.2.0-rc.1 [default: that of the first guest]
    #[arg(long, value_parser = release_version)]
    version: Option<Version>,

    #[command(flatten)]
    limits: LimitOptions,
}

fn release_version(text: &str) -> Result<Version> {
    let version = Version::parse(text.strip_prefix('v').unwrap_or(text));
    let version = version.context("it must be a semantic version, such as 1.2.0 or 1.2.0-rc.1")?;
    ensure!(
        version.build.is_empty(),
        "Terraform ignores what follows a + when it compares versions; leave that out"
    );
    ensure!(
        !text.contains(char::is_uppercase),
        "Terraform reads a zip's name in lowercase; write the version that way"
    );
    Ok(version)
}

impl Package {
    pub fn run(self) -> Result<()> {
        let limits = self.limits.limits()?;
        let guests = match self.guests.as_slice() {
            [] => vec![Source::unnamed(self.builtin, Fallback::Builtin)?.load(&limits)?],
            paths => guests::load_all(paths, &limits)?,
        };
        let bundle = Bundle::new(&guests, self.source)?;
        let address = &bundle.address;
        let version = self.version.as_ref().unwrap_or(&bundle.version);
        let archive = progress::step("Compressing the provider", || zip(bundle.files(version)))?;

        let prefix = format!("terraform-provider-{}_{version}_", address.name);
        let paths = [
            &format!("{}.zip", platform()),
            "manifest.json",
            "SHA256SUMS",
        ]
        .map(|ending| self.out.join(format!("{prefix}{ending}")));
        let [zip_path, manifest_path, sums_path] = &paths;
        let differed = fs::read(zip_path).is_ok_and(|earlier| earlier != archive);
        files::replace(zip_path, &archive)?;
        files::replace(manifest_path, MANIFEST.as_bytes())?;
        files::replace(sums_path, checksums(&self.out, &prefix)?.as_bytes())?;

        if differed {
            output::warning(format_args!(
                "this replaced a different package of version {version}. If that was shared, \
                 lock files will refuse this one; give it another --version"
            ));
        }
        output::note(format_args!(
            "Packaged {address} {version}. In a filesystem mirror, the zip goes in the folder {address}."
        ));
        (paths.iter()).try_for_each(|path| output::print(path.display()))
    }
}

/// Nothing of the time, the user or the umask enters it.
fn zip(mut files: Vec<File<'_>>) -> Result<Vec<u8>> {
    files.extend(LEGAL.map(|(name, text)| File {
        name: name.to_owned(),
        contents: text.as_bytes(),
        executable: false,
    }));
    files.sort_by(|a, b| a.name.cmp(&b.name));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for file in files {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .last_modified_time(DateTime::default())
            .unix_permissions(if file.executable { 0o755 } else { 0o644 });
        archive.start_file(file.name, options)?;
        archive.write_all(file.contents)?;
    }
    Ok(archive.finish()?.into_inner())
}

/// A release has one list for all platforms, so zips that other machines made count too.
fn checksums(out: &Path, prefix: &str) -> Result<String> {
    let is_listed = |ending: &str| {
        let is_word = |b: u8| b.is_ascii_alphanumeric() || b == b'_';
        let platform = ending.strip_suffix(".zip");
        ending == "manifest.json" || platform.is_some_and(|name| name.bytes().all(is_word))
    };
    let unlisted = || format!("cannot list {}", out.display());
    let mut names = BTreeSet::new();
    for entry in fs::read_dir(out).with_context(unlisted)? {
        let name = entry.with_context(unlisted)?.file_name().into_string().ok();
        names.extend(name.filter(|name| name.strip_prefix(prefix).is_some_and(is_listed)));
    }
    let line = |name: String| {
        let path = out.join(&name);
        let contents =
            fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(format!(
            "{}  {name}\n",
            hex::encode(Sha256::digest(contents))
        ))
    };
    names.into_iter().map(line).collect()
}
