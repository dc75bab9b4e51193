//! The provider block.

use std::sync::LazyLock;

use tfwasm_value::schema::{Attribute, Block, Bounds};
use tfwasm_value::{Type, Value};

static BLOCK: LazyLock<Block> = LazyLock::new(|| {
    let secret = Attribute {
        description:
            "Key material for secret types that set `seed`. At least 32 characters. It must \
            be random, since one leaked result allows offline guessing. Pass it in an ephemeral \
            variable, or Terraform saves it in plan files."
                .to_owned(),
        sensitive: true,
        bounds: Bounds {
            min_length: Some(32),
            ..Bounds::default()
        },
        ..Attribute::new(Type::String)
    };
    let secret_check = Attribute {
        description:
            "16 hex digits that only the right `secret` gives, and that are safe to commit. \
            With another secret, plan and apply fail. To get them, set this to `\"?\"`, and read \
            the error."
                .to_owned(),
        ..Attribute::new(Type::String)
    };
    let generate_at = Attribute {
        description: "When a new resource gets its result. `\"auto\"`, the default: in the plan \
            where possible, except for secrets. `\"plan\"`: in the plan, secrets too, or else the \
            plan fails. `\"apply\"`: never in the plan."
            .to_owned(),
        bounds: Bounds {
            one_of: ["auto", "plan", "apply"].map(Value::from).into(),
            ..Bounds::default()
        },
        ..Attribute::new(Type::String)
    };
    let attributes = [
        ("secret".to_owned(), secret),
        ("secret_check".to_owned(), secret_check),
        ("generate_at".to_owned(), generate_at),
    ];
    Block {
        attributes: attributes.into(),
    }
});

/// The schema of the provider block, which is the same for every provider.
pub fn provider_block() -> &'static Block {
    &BLOCK
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum GenerateAt {
    #[default]
    Auto,
    Plan,
    Apply,
    /// Acts as `Apply` until it is known.
    Unknown,
}

/// Has no `Debug`, so that the secret cannot be logged by accident.
#[derive(Clone, Default)]
pub(crate) struct Settings {
    /// Null, unknown or a string.
    pub secret: Value,
    pub generate_at: GenerateAt,
}

impl Settings {
    pub fn read(config: &Value) -> Self {
        let setting = |name| {
            if config.is_unknown() {
                config
            } else {
                config.get(name)
            }
        };
        let generate_at = setting("generate_at");
        Self {
            // A secret that cannot be checked yet cannot be used yet.
            secret: match (setting("secret"), setting("secret_check")) {
                (Value::String(_), Value::Unknown) => Value::Unknown,
                (secret, _) => secret.clone(),
            },
            generate_at: match generate_at.as_str() {
                Some("plan") => GenerateAt::Plan,
                Some("apply") => GenerateAt::Apply,
                _ if generate_at.is_unknown() => GenerateAt::Unknown,
                _ => GenerateAt::Auto,
            },
        }
    }
}
