//! `tfwasm package`: writes the release files that registries and mirrors expect.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueHint};
use tfwasm_package::release;

use crate::guests::GuestsOptions;
use crate::output;
use crate::provider::{self, ProviderOptions};

/// Write a provider's zips, SHA256SUMS and manifest, for a registry or a mirror
///
/// Each `terraform-provider-NAME_VERSION_OS_ARCH.zip` holds a runtime, the compiled guests, and the
/// terms of tfwasm and of the guests' authors. `SHA256SUMS` covers the manifest and every zip of this
/// version in the folder. A run with no key removes a signature that it outdates.
///
/// The same tfwasm, guests and options give the same bytes; a build from source matches an archive only
/// with the same Rust. The version is never raised for you. Replacing a zip with other contents warns,
/// since a lock file that holds the old one refuses it.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Package {
    #[command(flatten)]
    guests: GuestsOptions,

    /// The folder for the files
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, default_value = "dist")]
    out: PathBuf,

    /// A platform to package for; can be repeated [default: this machine's]
    #[arg(long = "platform", value_name = "OS_ARCH", value_parser = provider::platform_names())]
    platforms: Vec<String>,

    /// Sign the checksums with this key, as the public registries need
    #[arg(long, value_name = "ID")]
    gpg_key: Option<String>,

    #[command(flatten)]
    provider: ProviderOptions,
}

impl Package {
    pub fn run(self) -> Result<()> {
        let key = provider::signing_key(self.gpg_key.as_deref())?;
        let runtimes = provider::runtimes(&self.platforms)?;
        let guests = self.provider.limits.load_all(&self.guests.sources()?)?;
        let identity = self.provider.identity(&guests)?;
        let (archives, version) = (identity.archives(&guests, runtimes)?, &identity.version);
        let written = release::write(&self.out, identity.name(), version, &archives, key.as_ref())?;

        if written.replaced {
            output::warning(format_args!(
                "this replaced a different package of version {version}. If that was shared, \
                 lock files will refuse this one; give it another --version"
            ));
        }
        output::note(format_args!(
            "Packaged {identity}. In a filesystem mirror, a zip goes in the folder that the address names."
        ));
        (written.paths.iter()).try_for_each(|path| output::print(path.display()))
    }
}
