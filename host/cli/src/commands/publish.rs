//! `tfwasm publish`: adds a provider's version to a folder that a team installs it from.

use std::path::{self, Path, PathBuf};

use anyhow::{Result, bail, ensure};
use clap::{Args, ValueHint};
use semver::Version;
use tfwasm_package::site::{self, Publication};
use tfwasm_sandbox::Compiled;
use tfwasm_testkit::{Impact, Suite};

use crate::docs::hcl;
use crate::guests::{GuestsOptions, Source};
use crate::output::shell_word;
use crate::provider::{self, Identity, ProviderOptions};
use crate::{cases, output, progress, releases};

/// Add a provider to a folder that serves as a mirror or a registry; uploads nothing
///
/// It writes a filesystem mirror, a network mirror and each guest's `.wasm` file to
/// `SITE/HOST/NAMESPACE/NAME/`. With a key, it adds `SITE/.well-known/` and `SITE/registry/`. It prints
/// what a colleague must paste, and refuses a version number that hides a breaking change.
///
/// Other contents at a published version are an error. A version can gain platforms, if the run also
/// names one that it has, to compare. An interrupted run leaves the site valid, and the next one tidies
/// it. A network mirror cannot serve an address whose host has a port.
#[derive(Args)]
#[command(verbatim_doc_comment)]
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
        let key = provider::signing_key(self.gpg_key.as_deref())?;
        let runtimes = provider::runtimes(&self.platforms)?;
        let sources = self.guests.sources()?;
        let guests = self.provider.limits.load_all(&sources)?;
        let identity = self.provider.identity(&guests)?;
        // An earlier file that cannot be read must not hold up a release.
        match self.hidden_changes(&identity, &sources, &guests) {
            Ok(None) => {}
            Ok(Some((Impact::Breaks, changes))) => bail!(changes),
            Ok(Some((_, changes))) => output::warning(changes),
            Err(error) => output::warning(format_args!(
                "this was not compared with the version before: {error:#}"
            )),
        }
        let archives = identity.archives(&guests, runtimes)?;
        let publication = Publication {
            site: &self.out,
            addresses: &identity.addresses,
            version: &identity.version,
            guests: &guests,
            cases: &sources
                .iter()
                .map(cases::bytes)
                .collect::<Result<Vec<_>>>()?,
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
            if identity.addresses[0].is_public() {
                output::warning(format_args!(
                    "{} reads GitHub releases, so a site can only be a mirror of it. To be listed there, \
                     see docs/guides/guests/registries.md in tfwasm's manual",
                    identity.addresses[0].host
                ));
            }
            let block = identity.addresses[0].required_providers(
                &guests[0].schema().name,
                Some(&identity.version.to_string()),
            );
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

    /// The worst changes since the release before, if the version is too low for them.
    fn hidden_changes(
        &self,
        identity: &Identity,
        sources: &[Source],
        guests: &[Compiled],
    ) -> Result<Option<(Impact, String)>> {
        let folder = self.out.join(identity.addresses[0].folder());
        let before = site::releases(&folder)
            .into_iter()
            .rfind(|it| *it <= identity.version);
        let Some(before) = before.filter(|it| *it != identity.version) else {
            return Ok(None);
        };
        let mut kept = site::kept(&folder);
        kept.retain(|it| it.version == before);
        ensure!(!kept.is_empty(), "the site has no .wasm file of {before}");
        let is_new = |guest: &&Compiled| kept.iter().all(|it| it.guest != guest.schema().name);
        let added = guests.iter().filter(is_new).map(|it| {
            (
                Impact::Adds,
                format!("the guest {} is new", it.schema().name),
            )
        });
        let (mut found, mut versions) = (
            Vec::from_iter(added),
            [before.clone(), identity.version.clone()],
        );
        for old in kept {
            let Some(index) = guests.iter().position(|it| it.schema().name == old.guest) else {
                found.push((Impact::Breaks, format!("the guest {} is gone", old.guest)));
                continue;
            };
            let new = &guests[index];
            if std::fs::read(&old.path).is_ok_and(|wasm| wasm == new.wasm()) {
                continue;
            }
            let old_cases = cases::read(&[], &[&Source::File(old.path.clone())])?;
            let old = releases::load_old(&old.path, new, &self.provider.limits)?;
            // A stand-in's own number cannot say what changed.
            if self.provider.address.stand_in.is_some() && index == 0 {
                versions = [old.schema().version.parse()?, new.schema().version.parse()?];
            }
            let new_cases = cases::read(&[], &[&sources[index]])?.into_iter();
            let old = releases::old_suite(&old, old_cases, &sources[index]);
            let changes = releases::compare(&old, &new_cases.fold(Suite::new(new), Suite::cases))
                .findings
                .into_iter();
            found.extend(changes.map(|it| (it.impact, format!("{}: {}", it.subject, it.summary))));
        }
        let Some(worst) = releases::worst(found.iter().map(|it| it.0)) else {
            return Ok(None);
        };
        let ([old, new], needed) = (&versions, releases::called_for(&versions[0], Some(worst)));
        let list = found.iter().filter(|it| it.0 == worst);
        let changes = format!(
            "version {new} is too low. Since {old}, these changes call for {needed}:{}\n\
             Raise the version in the guest's source. `tfwasm diff` with the .wasm file of {before} in \
             the site shows each change.",
            String::from_iter(list.map(|it| format!("\n  {}", it.1)))
        );
        Ok((Version::new(new.major, new.minor, new.patch) < needed).then_some((worst, changes)))
    }

    /// What a colleague must paste, and how to lock all platforms.
    fn routes(&self, identity: &Identity, platforms: &[String]) -> Result<Vec<String>> {
        let (address, site) = (&identity.addresses[0], path::absolute(&self.out)?);
        let flags: String = platforms
            .iter()
            .map(|platform| format!(" -platform={platform}"))
            .collect();
        let locked = identity.source();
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
        let path = format!("path    = {}", hcl::legacy_string(&site));
        let on_disk = format!(
            "# In ~/.terraformrc, with the folder on a shared disk:\n{}",
            installation("filesystem_mirror", &path, identity)
        );
        // The CLIs cannot ask a network mirror for a host that has a port.
        let on_server = (!address.host.contains(':')).then(|| {
            format!(
                "# Or with the folder on a web server, whose URL goes here:\n{}",
                installation(
                    "network_mirror",
                    "url     = \"https://SERVER/PATH/\"",
                    identity
                )
            )
        });
        let lock = lock(&format!(" -fs-mirror={}", shell_word(&site)));
        Ok([on_disk]
            .into_iter()
            .chain(on_server)
            .chain([lock])
            .collect())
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
