//! What `install`, `package` and `publish` share: a provider's address, version and platforms.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, Str};
use semver::Version;
use tfwasm_package::{
    Address, Archive, Bundle, Key, Runtime, Runtimes, StandIn, check_provider_name,
};
use tfwasm_sandbox::{Compiled, Platform};

use crate::limits::GrantOptions;
use crate::{output, progress};

#[derive(Args)]
pub struct AddressOptions {
    /// The provider's address [default: terraform.local/tfwasm/NAME]
    #[arg(long, value_name = "HOST/NAMESPACE/NAME")]
    source: Option<Address>,

    /// Stand in for another provider, such as hashicorp/random, in modules that name it
    #[arg(
        long = "as",
        value_name = "[HOST/]NAMESPACE/NAME",
        conflicts_with = "source"
    )]
    pub stand_in: Option<StandIn>,
}

#[derive(Args)]
pub struct ProviderOptions {
    #[command(flatten)]
    pub address: AddressOptions,

    /// The provider's version, such as 1.2.0 or 1.2.0-rc.1 [default: from that of the first guest]
    #[arg(long, value_parser = release_version)]
    pub version: Option<Version>,

    #[command(flatten)]
    pub limits: GrantOptions,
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

/// What a provider is known by.
pub struct Identity {
    /// Never empty. They differ in the host only.
    pub addresses: Vec<Address>,
    pub version: Version,
}

impl AddressOptions {
    /// The addresses, if an option gives them.
    pub fn addresses(&self) -> Option<Vec<Address>> {
        let stand_in = self.stand_in.clone().map(|stand_in| stand_in.addresses);
        stand_in.or_else(|| Some(vec![self.source.clone()?]))
    }
}

impl ProviderOptions {
    pub fn stands_in_at_real_version(&self) -> bool {
        self.address.stand_in.is_some() && self.version.as_ref().is_some_and(StandIn::may_be_real)
    }

    /// The first guest gives what the options leave out.
    pub fn identity(&self, guests: &[Compiled]) -> Result<Identity> {
        let first = guests.first().context("a provider needs a guest")?.schema();
        let addresses = self
            .address
            .addresses()
            .unwrap_or_else(|| vec![Address::local(&first.name)]);
        check_provider_name(&addresses[0].name)
            .map_err(|problem| anyhow!("{problem} with --source"))?;
        if addresses[0].namespace.contains('_') {
            output::warning(
                "a namespace with an underscore needs Terraform 1.16 or later; OpenTofu 1.11 refuses it",
            );
        }
        let version = match (&self.version, &self.address.stand_in) {
            (Some(version), _) => version.clone(),
            (None, Some(stand_in)) => stand_in.version(&first.version.parse()?),
            (None, None) => first.version.parse()?,
        };
        if self.stands_in_at_real_version() {
            output::warning(format_args!(
                "{version} may be a real release, and then `init -upgrade` keeps the real provider. To switch a project:\n  \
                 1. Delete .terraform/providers, and this provider's block in .terraform.lock.hcl.\n  \
                 2. Run `terraform init` with no shared plugin cache, where this would take the real one's place."
            ));
        }
        Ok(Identity { addresses, version })
    }
}

impl Identity {
    pub fn name(&self) -> &str {
        &self.addresses[0].name
    }

    /// As a user writes it. With no host, each CLI takes the address at its own registry.
    pub fn source(&self) -> String {
        let first = &self.addresses[0];
        match self.addresses.len() {
            1 => first.to_string(),
            _ => format!("{}/{}", first.namespace, first.name),
        }
    }

    pub fn archives(&self, guests: &[Compiled], runtimes: Vec<Runtime>) -> Result<Vec<Archive>> {
        progress::steps(|show| {
            let archive = |runtime: Runtime| {
                show(&format!("Packaging for {}", runtime.platform));
                Ok(Archive::new(
                    &Bundle::new(guests, runtime)?,
                    self.name(),
                    &self.version,
                )?)
            };
            runtimes.into_iter().map(archive).collect()
        })
    }
}

/// Such as `example.com/team/names 1.2.0`.
impl std::fmt::Display for Identity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let addresses: Vec<String> = self.addresses.iter().map(Address::to_string).collect();
        write!(f, "{} {}", addresses.join(" and "), self.version)
    }
}

/// The key that `--gpg-key` names.
pub fn signing_key(name: Option<&str>) -> Result<Option<Key>> {
    let key = name.map(Key::find).transpose()?;
    if key.as_ref().is_some_and(|key| !key.is_rsa_or_dsa) {
        output::warning(
            "the public registry, and Terraform before 1.6, refuse this kind of key. \
             `gpg --quick-generate-key NAME rsa4096` makes one that they take",
        );
    }
    Ok(key)
}

fn known_platforms() -> impl Iterator<Item = Platform> {
    let native = Platform::native();
    Platform::all().chain(
        Platform::all()
            .all(|listed| listed != native)
            .then_some(native),
    )
}

/// The values of `--platform`.
pub fn platform_names() -> PossibleValuesParser {
    let names = known_platforms().map(|platform| Str::from(platform.to_string()));
    PossibleValuesParser::new([Str::from("all")].into_iter().chain(names))
}

/// The runtimes for values of `--platform`; for none, this machine's.
pub fn runtimes(names: &[String]) -> Result<Vec<Runtime>> {
    let is_named = |platform: &Platform| match names {
        [] => *platform == Platform::native(),
        _ => names
            .iter()
            .any(|name| name == "all" || *name == platform.to_string()),
    };
    let runtimes = Runtimes::locate(tfwasm_runtime::RELEASE)?;
    let found = known_platforms()
        .filter(is_named)
        .map(|platform| runtimes.get(platform));
    let found = found.collect::<Result<Vec<_>, _>>()?;
    if let Some(copy) = found.iter().find(|runtime| runtime.is_copy) {
        output::note(format_args!(
            "{} has no runtime for {}, so the provider gets a copy of tfwasm. That is larger and \
             slower, and has another checksum than a provider from a release archive.",
            runtimes.folder.display(),
            copy.platform
        ));
    }
    Ok(found)
}
