//! `tfwasm install`: writes a provider where Terraform and OpenTofu look for one.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use clap::{Args, ValueHint};
use tfwasm_package::install::{self, Installed, Wanted};
use tfwasm_package::{Address, Bundle, cli_config};
use tfwasm_sandbox::Compiled;

use crate::docs::hcl;
use crate::guests::{BuiltinOption, Fallback, Source};
use crate::load::Builtin;
use crate::provider::{self, Identity, ProviderOptions};
use crate::{guests, output, progress};

/// Install guests as a provider; with none named, the built-in random guest
///
/// It prints the `required_providers` block. The default folder is `~/.terraform.d/plugins`, or on
/// Windows `%APPDATA%\terraform.d\plugins`. Making `~/.terraform.d` would hide the credentials of
/// someone who has `XDG_CONFIG_HOME` or `~/.config/opentofu` from OpenTofu. Such a user gets
/// `terraform/plugins` under `XDG_DATA_HOME` or `~/.local/share`, or on macOS
/// `~/Library/Application Support/io.terraform/plugins`. A `provider_installation` block turns those
/// folders off, so `install` then prints the lines to add to it.
///
/// An installed version never changes, since lock files hold its checksum. Other guests, limits or
/// another runtime get the first guest's version if that is higher, and otherwise the next patch
/// number. With `--version`, they are an error. After a new version, run `terraform init -upgrade`. A
/// failed install leaves the previous version working.
///
/// With `--as`, the provider takes that address on both public registries' hosts. Its version must be
/// above every real release and still meet constraints such as `~> 3.6`. So `A.B.C` becomes
/// `MAJOR.(1000 × (A + 1) + B).C`, where `MAJOR` is 3 for hashicorp/random and otherwise `A`. For
/// another major version, give `--version`.
///
/// Two guests cannot declare the same name. A type that does not begin with the first guest's name
/// needs `provider = NAME` in its block.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Install {
    /// The guests. The first gives the provider its name
    #[arg(value_name = "GUEST.wasm", value_hint = ValueHint::FilePath, conflicts_with = "builtin")]
    guests: Vec<PathBuf>,

    #[command(flatten)]
    builtin: BuiltinOption,

    /// The folder for `init -plugin-dir` [default: where Terraform and OpenTofu look with no set-up]
    #[arg(long, value_hint = ValueHint::DirPath)]
    dir: Option<PathBuf>,

    #[command(flatten)]
    provider: ProviderOptions,
}

impl Install {
    pub fn run(self) -> Result<()> {
        let runtime = provider::runtimes(&[])?.remove(0);
        let sources = Source::pick(
            &self.guests,
            Fallback::AlwaysBuiltin(Builtin::Random).unless(&self.builtin),
        )?;
        let guests = self.provider.limits.load_all(&sources)?;
        let Identity { addresses, version } = self.provider.identity(&guests)?;
        let bundle = progress::step("Preparing the provider", || Bundle::new(&guests, runtime))?;
        let root =
            (self.dir.clone()).map_or_else(|| cli_config::default_plugin_dir(&addresses[0]), Ok)?;
        let wanted = match self.provider.version {
            Some(_) => Wanted::Exactly(version),
            None => Wanted::AtLeast(version),
        };
        let installed = install::install(&bundle, &root, &addresses, &wanted)?;
        let identity = Identity {
            addresses,
            version: installed.version.clone(),
        };

        output::note(self.outcome(&identity, &installed, &root));
        let name = &guests[0].schema().name;
        if self.provider.address.stand_in.is_some() {
            self.explain_stand_in(&identity, &root)?;
        } else {
            // A later install may raise the version.
            let least = if self.provider.version.is_some() {
                ""
            } else {
                ">= "
            };
            let constraint = format!("{least}{}", identity.version);
            output::print(identity.addresses[0].required_providers(name, Some(&constraint)))?;
        }
        if self.dir.is_none() {
            warn_if_hidden(&root, &identity.addresses);
        }
        self.hint_at_other_names(&guests, name);
        Ok(())
    }

    fn outcome(&self, identity: &Identity, installed: &Installed, root: &Path) -> String {
        let place = root.display();
        let flag = if self.dir.is_some() {
            ", with -plugin-dir set to that folder"
        } else {
            ""
        };
        let upgrade = format!("run `terraform init -upgrade`{flag}.");
        match &installed.newest_before {
            _ if !installed.is_new => format!("{identity} is already installed in {place}."),
            _ if self.provider.stands_in_at_real_version() => {
                format!("Installed {identity} in {place}.\nTo use it, take the steps above{flag}.")
            }
            Some(newest) if *newest > installed.version => format!(
                "Installed {identity} in {place}, beside the later {newest}.\n\
                 To use it, ask for exactly that version, and {upgrade}"
            ),
            Some(_) => format!(
                "Installed {identity} in {place}, beside the earlier versions.\nTo use it, {upgrade}"
            ),
            None if self.provider.address.stand_in.is_some() => {
                format!("Installed {identity} in {place}.\nTo use it, {upgrade}")
            }
            None => format!(
                "Installed {identity} in {place}.\nAdd this block, and run `terraform init`{flag}."
            ),
        }
    }

    fn explain_stand_in(&self, identity: &Identity, root: &Path) -> Result<()> {
        let Address {
            namespace, name, ..
        } = &identity.addresses[0];
        let projects = match self.dir {
            Some(_) => "every project that takes its providers from that folder",
            None => "every project of this user on this machine",
        };
        let mut folders = String::new();
        for address in &identity.addresses {
            for (_, place) in install::own_versions(root, address)? {
                folders += &format!("\n  {}", place.parent().unwrap_or(&place).display());
            }
        }
        let (ours, here) = (
            install::own_versions(root, &identity.addresses[0])?,
            path::absolute(root)?,
        );
        if let Some((_, place)) = ours
            .iter()
            .find(|(version, _)| *version == identity.version)
        {
            let place = hcl::legacy_string(&here.join(place.strip_prefix(root)?).to_string_lossy());
            let source = identity.source();
            let route = match self.dir {
                Some(_) => format!(
                    "leave `init` as it is, and put this in the CLI configuration:\n\n\
                     provider_installation {{\n  dev_overrides {{\n    \"{source}\" = {place}\n  }}\n  direct {{}}\n}}"
                ),
                None => "undo this as below, and install with --dir, which prints a `dev_overrides` block for it.".to_owned(),
            };
            output::note(format_args!(
                "\nIf a module pins a release of the real provider, {route}"
            ));
        }
        output::note(format_args!(
            "\nThis hides the real {namespace}/{name} from {projects}. One that is locked to the real \
             provider cannot download it, and `init -upgrade` switches it to this one.\n\
             To undo that, delete these folders, and run `terraform init -upgrade` in each project \
             that switched:{folders}"
        ));
        Ok(())
    }

    fn hint_at_other_names(&self, guests: &[Compiled], name: &str) {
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
    }
}

fn warn_if_hidden(root: &Path, addresses: &[Address]) {
    // A file that serves one host of several is for the CLI that uses that host.
    let mut files = cli_config::hiding(root, &addresses[0]);
    for address in &addresses[1..] {
        let others = cli_config::hiding(root, address);
        files.retain(|file| others.contains(file));
    }
    let list = hcl::strings(addresses);
    for file in files {
        output::warning(format_args!(
            "{} has a provider_installation block, which hides this install. Add this to that \
             block, and `exclude = {list}` to any `direct` in it:\n\n  filesystem_mirror {{\n    \
             path    = {}\n    include = {list}\n  }}",
            file.display(),
            hcl::legacy_string(&root.to_string_lossy()),
        ));
    }
}
