//! `tfwasm publish`: adds a provider's version to a folder that a team installs it from.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, ValueHint};
use tfwasm_package::site::{Key, Publication};

use crate::docs::hcl;
use crate::guests::GuestsOptions;
use crate::output::shell_word;
use crate::provider::{self, Identity, ProviderOptions};
use crate::{output, progress};

/// Add a provider to a folder that serves as a mirror or a registry; uploads nothing
#[derive(Args)]
pub struct Publish {
    #[command(flatten)]
    guests: GuestsOptions,

    /// The folder, for a static web server, a bucket or a shared disk
    #[arg(long, value_name = "SITE", value_hint = ValueHint::DirPath)]
    out: PathBuf,

    /// A platform to publish for; can be repeated
    #[arg(long = "platform", value_name = "OS_ARCH", value_parser = provider::platform_names(), default_value = "all")]
    platforms: Vec<String>,

    /// Sign with this key, which makes the site a registry for the host in the address
    #[arg(long, value_name = "ID")]
    gpg_key: Option<String>,

    /// Also write an OCI image layout to this folder, for OpenTofu's oci_mirror
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    oci: Option<PathBuf>,

    #[command(flatten)]
    provider: ProviderOptions,
}

impl Publish {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.gpg_key.is_none()
                || self
                    .provider
                    .address
                    .addresses()
                    .is_some_and(|all| all.len() == 1),
            "--gpg-key makes a registry, which must be on the host in the provider's address; name \
             yours with --source HOST/NAMESPACE/NAME. A mirror needs no key"
        );
        let key = self.gpg_key.as_deref().map(Key::find).transpose()?;
        let runtimes = provider::runtimes(&self.platforms)?;
        let guests = self.provider.limits.load_all(&self.guests.sources()?)?;
        let identity = self.provider.identity(&guests)?;
        let archives = identity.archives(&guests, runtimes)?;
        let publication = Publication {
            site: &self.out,
            addresses: &identity.addresses,
            version: &identity.version,
            key: key.as_ref(),
            oci: self.oci.as_deref(),
        };
        let published = progress::step("Writing the site", || publication.publish(&archives))?;

        let site = self.out.display();
        output::note(if published.is_new {
            format!("Published {identity} in {site}.\n")
        } else {
            format!("{identity} is already published in {site}.\n")
        });
        if published.left_unsigned {
            output::warning(
                "this site is also a registry, which will lack this until you run it again with --gpg-key",
            );
        }
        let mut steps = Vec::new();
        if self.provider.address.stand_in.is_none() {
            let block = identity.addresses[0]
                .required_providers(&guests[0].schema().name, Some(&identity.version));
            steps.push(format!("# In each configuration:\n{block}"));
        }
        steps.extend(self.routes(&identity, &published.platforms)?);
        steps.extend(
            self.oci
                .as_deref()
                .map(|layout| oci_route(layout, &identity)),
        );
        output::print(steps.join("\n\n"))
    }

    /// What a colleague must paste, and how to lock all platforms.
    fn routes(&self, identity: &Identity, platforms: &[String]) -> Result<Vec<String>> {
        let (address, site) = (&identity.addresses[0], path::absolute(&self.out)?);
        let flags: String = platforms
            .iter()
            .map(|platform| format!(" -platform={platform}"))
            .collect();
        // With no host, each CLI locks the address at its own registry.
        let locked = match identity.addresses.len() {
            1 => address.to_string(),
            _ => format!("{}/{}", address.namespace, address.name),
        };
        let lock = |mirror: &str| {
            format!(
                "# To lock all platforms, in each configuration:\nterraform providers lock{mirror}{flags} {locked}"
            )
        };
        if self.gpg_key.is_some() {
            let serve = format!(
                "# Serve the folder at https://{}/. Nobody needs a CLI configuration.",
                address.host
            );
            return Ok(vec![serve, lock("")]);
        }
        let site = site.to_string_lossy();
        Ok(vec![
            format!(
                "# In ~/.terraformrc, with the folder on a shared disk:\n{}",
                installation(
                    "filesystem_mirror",
                    &format!("path    = {}", hcl::legacy_string(&site)),
                    identity
                )
            ),
            format!(
                "# Or with the folder on a web server, whose URL goes here:\n{}",
                installation(
                    "network_mirror",
                    "url     = \"https://SERVER/PATH/\"",
                    identity
                )
            ),
            lock(&format!(" -fs-mirror={}", shell_word(&site))),
        ])
    }
}

fn oci_route(layout: &Path, identity: &Identity) -> String {
    let (address, version) = (&identity.addresses[0], &identity.version);
    let template = "repository_template = \"REGISTRY/providers/${namespace}/${type}\"";
    format!(
        "# For OpenTofu, push the layout to your OCI registry:\n\
         oras cp --from-oci-layout {} REGISTRY/providers/{}/{}:{version}\n\n# And in ~/.tofurc:\n{}",
        shell_word(&format!("{}:{version}", layout.display())),
        address.namespace,
        address.name,
        installation("oci_mirror", template, identity)
    )
}

fn installation(method: &str, location: &str, identity: &Identity) -> String {
    let list = hcl::strings(&identity.addresses);
    format!(
        "provider_installation {{\n  {method} {{\n    {location}\n    include = {list}\n  }}\n  \
         direct {{\n    exclude = {list}\n  }}\n}}"
    )
}
