//! `tfwasm new`: makes a guest project from a language's template.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use tfwasm_author::Language;
use tfwasm_value::schema::check_guest_name;

use crate::output;
use tfwasm_package::check_provider_name;

/// Make a guest project with a working resource, its test cases and an example
///
/// The folder must be missing or empty. The name starts with a letter, and cannot be `terraform` or
/// begin with `terraform-` or `opentofu-`. The language `other` starts a guest with no SDK, in Zig.
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct New {
    /// The name of the guest and of its folder: lowercase letters, digits and dashes
    #[arg(value_parser = checked)]
    name: String,

    /// The language to write it in
    #[arg(long, value_parser = languages())]
    lang: Language,
}

fn checked(name: &str) -> Result<String, String> {
    check_guest_name(name)?;
    check_provider_name(name)?;
    Ok(name.to_owned())
}

fn languages() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::ALL.map(Language::as_str)).try_map(|name| name.parse())
}

impl New {
    pub fn run(self) -> Result<()> {
        let name = &self.name;
        tfwasm_author::create(Path::new("."), name, self.lang)?;
        let tools = match self.lang {
            Language::Python if cfg!(windows) => {
                "python -m venv .venv\n    .venv\\Scripts\\pip install componentize-py==0.25.1\n    "
            }
            Language::Python => {
                "python3 -m venv .venv\n    .venv/bin/pip install componentize-py==0.25.1\n    "
            }
            Language::Js => "npm install\n    ",
            Language::Rust => "rustup target add wasm32-unknown-unknown\n    ",
            Language::Other => {
                "# It starts in Zig 0.17. For another language, change `build` in tfwasm.toml.\n    "
            }
            _ => "",
        };
        output::note(format_args!(
            "Made the project {name}, with the resource {name}_example. Next:

    cd {name}
    {tools}tfwasm build
    tfwasm test
    tfwasm run -- terraform -chdir=example apply

To use it in other configurations, run `tfwasm install {name}.wasm`."
        ));
        Ok(())
    }
}
