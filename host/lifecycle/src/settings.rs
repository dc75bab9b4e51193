//! The provider block.

use std::sync::LazyLock;

use tfwasm_sealing::IDENTITY;
use tfwasm_value::schema::{Attribute, Block, Bounds, GuestSchema, SEAL_TO};
use tfwasm_value::{Type, Value};

use crate::state::with_defaults;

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

/// Terraform keeps these names in a provider block for itself.
pub(crate) const RESERVED: [&str; 8] = [
    "alias",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "locals",
    "source",
    "version",
];

/// The schema of the provider block: the host's arguments, and the settings of these guests.
pub fn provider_block_of<'g>(guests: impl IntoIterator<Item = &'g GuestSchema>) -> Block {
    let mut block = BLOCK.clone();
    for guest in guests {
        block.attributes.extend(guest.settings.attributes.clone());
        (block.attributes).extend(guest.seals().then(for_sealing).into_iter().flatten());
    }
    block
}

fn for_sealing() -> [(String, Attribute); 2] {
    let identity = Attribute {
        description: "The text of an [age](https://age-encryption.org) key file, with one key or several. \
            It opens what is sealed. Give it to the job that applies, and `\"\"` to the job that plans. Pass it \
            in an ephemeral variable, or Terraform saves it in plan files. No guest sees it."
            .to_owned(),
        sensitive: true,
        ..Attribute::new(Type::String)
    };
    let to = Attribute {
        description:
            "The age recipients of each sealed resource that names none, and of each import."
                .to_owned(),
        ..Attribute::new(Type::List(Box::new(Type::String)))
    };
    [(IDENTITY.to_owned(), identity), (SEAL_TO.to_owned(), to)]
}

/// The host's own arguments, which every provider has.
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
    pub is_secret_checked: bool,
    pub generate_at: GenerateAt,
    pub seal_to: Value,
    config: Value,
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
            config: config.clone(),
            is_secret_checked: !setting("secret_check").is_null(),
            seal_to: setting(SEAL_TO).clone(),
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

    /// Each command first validates the configuration on a provider that has no settings yet.
    pub fn is_configured(&self) -> bool {
        !self.config.is_null()
    }

    /// A guest sees only its own.
    pub fn of_guest(&self, guest: &GuestSchema) -> Value {
        let written = guest.settings.build(|name, _| match &self.config {
            Value::Unknown => Value::Unknown,
            config => config.get(name).clone(),
        });
        with_defaults(&guest.settings, &written)
    }
}
