//! `tfwasm inspect`: shows what a guest declares and needs.

use anyhow::Result;
use clap::Args;
use tfwasm_sandbox::Compiled;
use tfwasm_value::printable;
use tfwasm_value::schema::{Kind, Resource};

use crate::guests::{Fallback, GuestOptions, LimitOptions};
use crate::{docs, output, schema_json};

/// Show a guest's types, functions, imports, contract version and hash
#[derive(Args)]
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
        let compiled = source.load(&self.limits.limits()?)?;
        if self.json {
            output::print(schema_json::render(compiled.schema())?)
        } else {
            output::print(printable(&overview(&compiled)))
        }
    }
}

fn overview(compiled: &Compiled) -> String {
    let (schema, survey) = (compiled.schema(), &compiled.survey);
    let mut text = format!(
        "Name:      {}\nVersion:   {}\nContract:  {}\nSHA-256:   {}",
        schema.name, schema.version, survey.contract, survey.sha256
    );
    let types = |kind| schema.types(kind).values().map(line).collect();
    let functions = schema.functions.values().map(docs::signature).collect();
    let sections: [(&str, Vec<String>); 5] = [
        ("Resources", types(Kind::Managed)),
        ("Data sources", types(Kind::DataSource)),
        ("Ephemeral resources", types(Kind::Ephemeral)),
        ("Functions", functions),
        ("Imports", survey.imports.clone()),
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
    let traits = [
        (resource.secret, "secret"),
        (resource.import.is_some(), "importable"),
        (resource.deprecated.is_some(), "deprecated"),
    ];
    let traits: Vec<&str> = (traits.into_iter())
        .filter_map(|(holds, word)| holds.then_some(word))
        .collect();
    match traits.as_slice() {
        [] => resource.name.clone(),
        traits => format!("{} ({})", resource.name, traits.join(", ")),
    }
}
