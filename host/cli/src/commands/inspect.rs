//! `tfwasm inspect`: shows what a guest declares and needs.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use tfwasm_lifecycle::Provider;
use tfwasm_package::unpacked::{self, Unpacked};
use tfwasm_sandbox::{Limits, Survey};
use tfwasm_value::printable;
use tfwasm_value::schema::{Attribute, Expires, GuestSchema, Kind, Resource};

use crate::guests::{Fallback, GuestOptions, Source};
use crate::limits::{self, LimitOptions};
use crate::{docs, output, schema_json};

/// Show a guest's types, functions, imports, contract version and hash; also those in a package
///
/// It runs the guest's `describe` in the sandbox, and also shows its settings and the limits that it
/// asks for. Of a zip or an installed folder, it runs nothing. The JSON has no defaults or bounds;
/// `docs` shows those.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Inspect {
    #[command(flatten)]
    guest: GuestOptions,

    /// Print the schema as `terraform providers schema -json` does
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    limits: LimitOptions,
}

impl Inspect {
    pub fn run(self) -> Result<()> {
        let source = self.guest.source(Fallback::Refuse)?;
        if let Source::File(path) = &source
            && (path.is_dir() || path.extension().is_some_and(|it| it == "zip"))
            && let Ok(packages) = unpacked::find(path)
        {
            ensure!(
                !self.json,
                "--json needs a .wasm file, since a package is not run"
            );
            return packages
                .iter()
                .try_for_each(|path| output::print(printable(&package(path)?)));
        }
        let compiled = source.load(&self.limits.limits()?)?;
        if self.json {
            let answer =
                tfwasm_server::schema::provider(&Provider::new(vec![compiled.guest.clone()])?);
            return output::print(schema_json::render(&compiled.schema().name, &answer));
        }
        let Survey {
            contract,
            sha256,
            imports,
            ..
        } = &compiled.survey;
        let contract = format!("Contract:  {contract}\n");
        output::print(printable(&overview(
            compiled.schema(),
            &contract,
            sha256,
            ("Imports", imports.clone()),
        )))
    }
}

fn package(path: &Path) -> Result<String> {
    let package = Unpacked::read(path)?;
    let (guests, unknown) = (package.guests()?, || "unknown".to_owned());
    let provider = package
        .identity()
        .map_or_else(unknown, |(name, version)| format!("{name} {version}"));
    let runtime = package
        .runtime()
        .map_or_else(unknown, |(release, platform)| {
            format!("{release} for {platform}")
        });
    let mut text = format!(
        "Package:   {}\nProvider:  {provider}\nRuntime:   {runtime}\nThis is what it says of itself; `tfwasm verify` proves it.\n",
        path.display()
    );
    for guest in guests {
        let schema = GuestSchema::parse(&guest.schema)
            .with_context(|| format!("{} is damaged", path.display()))?;
        text += &format!(
            "\n{}\n",
            overview(
                &schema,
                "",
                &guest.sha256,
                (
                    "Granted limits",
                    limits::other(&guest.limits, &Limits::default())
                )
            )
        );
    }
    Ok(text)
}

/// A package does not tell a guest's contract or imports.
fn overview(
    schema: &GuestSchema,
    contract: &str,
    sha256: &str,
    last: (&str, Vec<String>),
) -> String {
    let mut text = format!(
        "Name:      {}\nVersion:   {}\n{contract}SHA-256:   {sha256}",
        schema.name, schema.version
    );
    let types = |kind| schema.types(kind).values().map(line).collect();
    let functions = schema.functions.values().map(docs::signature).collect();
    let sections: [(&str, Vec<String>); 7] = [
        ("Resources", types(Kind::Managed)),
        ("Data sources", types(Kind::DataSource)),
        ("Ephemeral resources", types(Kind::Ephemeral)),
        ("Functions", functions),
        (
            "Provider settings",
            schema.settings.attributes.iter().map(setting).collect(),
        ),
        ("Requested limits", limits::requested(schema)),
        last,
    ];
    for (title, lines) in sections {
        text += &match lines.as_slice() {
            [] => format!("\n\n{title}: none"),
            lines => format!("\n\n{title}:\n  {}", lines.join("\n  ")),
        };
    }
    text
}

fn line(resource: &Resource) -> String {
    let (has, expiry) = (
        |test: fn(&Attribute) -> bool| resource.block.any(&test),
        resource.expiry().map(|(_, how)| how),
    );
    with_traits(
        &resource.name,
        &[
            (resource.secret, "secret"),
            (resource.is_sealed(), "sealed"),
            (resource.import.is_some(), "importable"),
            (expiry == Some(Expires::Replace), "expires by replace"),
            (expiry == Some(Expires::Update), "expires by update"),
            (resource.refuse_replace.is_some(), "never replaced"),
            (has(|a| a.keyed_by().is_some()), "keeps elements"),
            (has(|a| a.bounds.elements.is_some()), "bounds on elements"),
            (has(|a| a.bounds.pattern.is_some()), "patterns"),
            (resource.deprecated.is_some(), "deprecated"),
        ],
    )
}

fn setting((name, setting): (&String, &Attribute)) -> String {
    with_traits(
        name,
        &[
            (setting.is_required(), "required"),
            (setting.sensitive, "sensitive"),
        ],
    )
}

fn with_traits(name: &str, traits: &[(bool, &str)]) -> String {
    let traits: Vec<&str> = traits
        .iter()
        .filter_map(|(holds, word)| holds.then_some(*word))
        .collect();
    match traits.as_slice() {
        [] => name.to_owned(),
        traits => format!("{name} ({})", traits.join(", ")),
    }
}
