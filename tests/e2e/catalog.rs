//! The random guest's resources, so that one CLI run can exercise them all.

use serde_json::Value;

use crate::support::{Plan, State};

/// The provider's `secret` in most tests, and another.
pub const SECRET: &str = "3b1f0c9e5d7a48e2b6c4f8a09d2e7153";
pub const OTHER_SECRET: &str = "c84a6e20f1b3497d85e0a7c2d9f6b341";

/// Each one's arguments leave so many results that two never collide by chance.
pub const TYPES: &[Type] = &[
    Type::new(
        "random_assignment",
        "result",
        r#"keys = [for n in range(40) : "k${n}"]
           buckets = ["a", "b", "c", "d"]"#,
    ),
    Type::new("random_bytes", "hex", "length = 16"),
    Type::new("random_id", "hex", "byte_length = 16"),
    Type::new(
        "random_integer",
        "result",
        "min = 0\nmax = 9007199254740991",
    ),
    Type::new("random_passphrase", "result", ""),
    Type::new("random_password", "result", "length = 20"),
    Type::new("random_pet", "id", "length = 7"),
    Type::new("random_shuffle", "result", "input = range(24)"),
    Type::new("random_string", "result", "length = 20"),
    Type::new("random_uuid", "result", ""),
    Type::new("random_uuid4", "result", ""),
    Type::new("random_uuid7", "result", ""),
];

pub struct Type {
    pub name: &'static str,
    /// The attribute that holds the random value.
    pub result: &'static str,
    pub arguments: &'static str,
}

impl Type {
    const fn new(name: &'static str, result: &'static str, arguments: &'static str) -> Type {
        Type {
            name,
            result,
            arguments,
        }
    }

    pub fn is_secret(&self) -> bool {
        matches!(
            self.name,
            "random_bytes" | "random_passphrase" | "random_password"
        )
    }

    /// Whether it treats `seed` as hashicorp/random does.
    pub fn has_upstream_seed(&self) -> bool {
        matches!(self.name, "random_integer" | "random_shuffle")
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

pub fn seedable() -> impl Iterator<Item = &'static Type> {
    all().filter(|kind| kind.name != "random_uuid7")
}

pub fn secrets() -> impl Iterator<Item = &'static Type> {
    all().filter(|kind| kind.is_secret())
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
