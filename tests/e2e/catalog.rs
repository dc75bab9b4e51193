//! The random guest's resources, so that one CLI run can exercise them all.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::secret_check::CHECKS;
use crate::support::{Cli, Plan, State, TFWASM_RANDOM};
use Trait::*;

/// The provider's `secret` in most tests, and another.
pub const SECRET: &str = "3b1f0c9e5d7a48e2b6c4f8a09d2e7153";
pub const OTHER_SECRET: &str = "c84a6e20f1b3497d85e0a7c2d9f6b341";

/// The arguments of a sealed type.
macro_rules! sealed {
    ($arguments:literal) => {
        concat!(
            $arguments,
            "\nseal_to = [\"age1jng78g8jzxjxa8x979f9swsd6ucs980a6cks9xavaysppl5krqdq5kk2r5\"]"
        )
    };
}

/// `sealing/` opens their values, and imports them with the provider block that this needs.
const SEALED: &[Trait] = &[Sealed, NoSeed, NoImport, NeedsNoSeedInThePlan];

/// Each one's arguments leave so many results that two never collide by chance.
pub const TYPES: &[Type] = &[
    Type::new(
        "random_allocation",
        "result",
        r#"keys = [for n in range(8) : "k${n}"]
           min = 1
           max = 1000000"#,
        &[],
    ),
    Type::new(
        "random_assignment",
        "result",
        r#"keys = [for n in range(40) : "k${n}"]
           buckets = ["a", "b", "c", "d"]"#,
        &[],
    ),
    Type::new("random_bytes", "hex", "length = 16", &[Upstream, Secret]),
    Type::new("random_id", "hex", "byte_length = 16", &[Upstream]),
    Type::new(
        "random_integer",
        "result",
        "min = 0\nmax = 9007199254740991",
        &[Upstream, UpstreamSeed],
    ),
    Type::new("random_passphrase", "result", "", &[Secret]),
    Type::new(
        "random_password",
        "result",
        "length = 20",
        &[Upstream, Secret],
    ),
    Type::new(
        "random_password_hash",
        "hash",
        r#"password = "Sample-Value-01"
           algorithm = "bcrypt"
           cost = 4"#,
        &[NoSeed, NoImport, Costly, NeedsNoSeedInThePlan],
    ),
    Type::new("random_pet", "id", "length = 7", &[Upstream]),
    Type::new(
        "random_rotation",
        "next_rotation",
        r#"every = "36500d""#,
        &[NoSeed, NoReplace, NeedsNoSeedInThePlan],
    ),
    Type::new(
        "random_sealed_bytes",
        "sealed_version",
        sealed!("length = 16"),
        SEALED,
    ),
    Type::new(
        "random_sealed_passphrase",
        "sealed_version",
        sealed!(""),
        SEALED,
    ),
    Type::new(
        "random_sealed_password",
        "sealed_version",
        sealed!("length = 20"),
        SEALED,
    ),
    Type::new(
        "random_sealed_password_hash",
        "sealed_version",
        sealed!(
            r#"password_wo = "Sample-Value-01"
           password_wo_version = 1
           algorithm = "bcrypt"
           cost = 4"#
        ),
        SEALED,
    ),
    Type::new(
        "random_shuffle",
        "result",
        "input = range(24)",
        &[Upstream, UpstreamSeed],
    ),
    Type::new("random_string", "result", "length = 20", &[Upstream]),
    Type::new("random_uuid", "result", "", &[Upstream]),
    Type::new("random_uuid4", "result", "", &[Upstream]),
    Type::new("random_uuid7", "result", "", &[Upstream, NoSeed]),
];

/// How a type differs from the usual one.
#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    /// hashicorp/random has it too.
    Upstream,
    /// It treats `seed` as hashicorp/random does.
    UpstreamSeed,
    Secret,
    Sealed,
    /// No plan shows a new result.
    Costly,
    /// `generate_at = "plan"` accepts it unseeded, under any CLI.
    NeedsNoSeedInThePlan,
    NoImport,
    /// No keeper replaces it, and `-replace` may not.
    NoReplace,
    NoSeed,
}

pub struct Type {
    pub name: &'static str,
    /// The attribute that holds the random value.
    pub result: &'static str,
    pub arguments: &'static str,
    traits: &'static [Trait],
}

impl Type {
    const fn new(
        name: &'static str,
        result: &'static str,
        arguments: &'static str,
        traits: &'static [Trait],
    ) -> Type {
        Type {
            name,
            result,
            arguments,
            traits,
        }
    }

    pub fn has(&self, wanted: Trait) -> bool {
        self.traits.contains(&wanted)
    }

    pub fn is_secret(&self) -> bool {
        self.has(Secret)
    }

    pub fn has_upstream_seed(&self) -> bool {
        self.has(UpstreamSeed)
    }

    pub fn address(&self, label: &str) -> String {
        format!("{}.{label}", self.name)
    }

    #[track_caller]
    pub fn stored<'a>(&self, state: &'a State, label: &str) -> &'a Value {
        let result = &state.get(&self.address(label))[self.result];
        assert!(!result.is_null(), "{}.{label} has no result", self.name);
        result
    }

    /// None if the result is unknown.
    #[track_caller]
    pub fn planned<'a>(&self, plan: &'a Plan, label: &str) -> Option<&'a Value> {
        let change = plan.change(&self.address(label));
        change
            .is_known(self.result)
            .then(|| &change.after[self.result])
    }
}

pub fn all() -> impl Iterator<Item = &'static Type> {
    TYPES.iter()
}

pub fn with(wanted: Trait) -> impl Iterator<Item = &'static Type> {
    all().filter(move |kind| kind.has(wanted))
}

pub fn without(unwanted: Trait) -> impl Iterator<Item = &'static Type> {
    all().filter(move |kind| !kind.has(unwanted))
}

pub fn seedable() -> impl Iterator<Item = &'static Type> {
    without(NoSeed)
}

pub fn replaceable() -> impl Iterator<Item = &'static Type> {
    without(NoReplace)
}

pub fn secrets() -> impl Iterator<Item = &'static Type> {
    with(Secret)
}

#[test]
fn the_catalog_has_each_type_of_the_schema_and_knows_which_take_a_seed() {
    let workspace = Cli::terraform().workspace("");
    let printed = workspace.run(&["providers", "schema", "-json"]).ok().stdout;
    let schema: Value = serde_json::from_str(&printed).unwrap();
    let types = &schema["provider_schemas"][TFWASM_RANDOM]["resource_schemas"];
    let takes_seed = |schema: &Value| schema["block"]["attributes"]["seed"].is_object();
    let served = types.as_object().unwrap().iter();
    assert_eq!(
        BTreeMap::from_iter(all().map(|kind| (kind.name, !kind.has(NoSeed)))),
        BTreeMap::from_iter(served.map(|(name, schema)| (name.as_str(), takes_seed(schema))))
    );
}

/// A block of any kind, such as `resource` or `data`.
pub fn block(keyword: &str, kind: &str, label: &str, body: &str) -> String {
    format!("{keyword} \"{kind}\" \"{label}\" {{\n{body}\n}}\n")
}

/// One resource of each type, with `extra` after its usual arguments.
pub fn resources(types: impl Iterator<Item = &'static Type>, label: &str, extra: &str) -> String {
    types
        .map(|kind| {
            block(
                "resource",
                kind.name,
                label,
                &format!("{}\n{extra}", kind.arguments),
            )
        })
        .collect()
}

/// A `-replace` flag for one resource of each type.
pub fn replace_flags(types: impl Iterator<Item = &'static Type>, label: &str) -> Vec<String> {
    types
        .map(|kind| format!("-replace={}", kind.address(label)))
        .collect()
}

pub fn as_args(flags: &[String]) -> Vec<&str> {
    flags.iter().map(String::as_str).collect()
}

/// A provider block with `extra` in it. Its secret is the ephemeral variable `secret`.
pub fn provider(extra: &str) -> String {
    format!(
        r#"variable "secret" {{
             default   = "{SECRET}"
             ephemeral = true
           }}
           provider "random" {{
             secret = var.secret
             {extra}
           }}
        "#
    )
}

/// With the check that a seeded ephemeral secret needs, of `SECRET` or `OTHER_SECRET`.
pub fn checked_provider() -> String {
    let [one, other] = CHECKS;
    provider(&format!(
        "secret_check = var.secret == {SECRET:?} ? {one:?} : {other:?}"
    ))
}

/// Writes an ephemeral string to the file `NAME.txt` on every apply.
pub fn capture(name: &str, expression: &str) -> String {
    format!(
        r#"resource "terraform_data" "{name}" {{
             triggers_replace = timestamp()
             provisioner "local-exec" {{
               command     = "printf %s \"$VALUE\" > {name}.txt"
               environment = {{ VALUE = {expression} }}
             }}
           }}
        "#
    )
}
