//! `random_string`

use tfwasm_sdk::{Context, Resource, Result, Value, object};

use crate::parts::token;
use crate::policy::{self, Rules};

object! {
    pub struct Generated {
        /// The string.
        result: String,
        /// The same as `result`.
        id: String,
    }
}

pub const SCHEMA_VERSION: u32 = 2;

pub const RESOURCE: Resource<Rules, Generated> = Resource::new("random_string", generate)
    .description(
        "A random string of letters, digits and special characters. All its rules combine, and \
         favour no position beyond what they force.\n\n\
         The result is not hidden, and anyone who knows the `seed` can work it out, so use \
         `random_password` for a secret.",
    )
    .attributes(policy::with_number)
    .seed()
    .keepers()
    .validate(policy::validate)
    .plan(|plan, context| {
        policy::plan(plan, context)?;
        token::warn_if_seeded(plan, context, "length", 24, "random_password");
        Ok(())
    })
    .import(import, "The id is the string itself.", &["Sample-Value-01"])
    .adopt(policy::adopt)
    .upgrade(SCHEMA_VERSION, |stored, _| Ok(policy::upgrade(stored)?.0))
    .example(
        r#"resource "random_string" "suffix" {
  length          = 8
  upper           = false
  special         = false
  first_character = "letter"
}
"#,
    );

pub const DATA_SOURCE: Resource<Rules, Generated> = RESOURCE
    .description(
        "The string that the resource `random_string` has with the same seed and arguments. Anyone \
         who knows the seed can work it out, so it is no secret.",
    )
    .example(
        r#"data "random_string" "suffix" {
  seed    = "storage/production"
  length  = 8
  special = false
}
"#,
    );

fn generate(rules: Rules, context: &mut Context) -> Result<Generated> {
    let result = rules.generate(context)?;
    let id = result.clone();
    Ok(Generated { result, id })
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    Ok(policy::imported(id)?.with("result", id).with("id", id))
}
