//! The types that the host makes for a guest that lets its secrets be sealed.

use super::document::{Object, SchemaError};
use super::{
    Argument, Attribute, Block, Computed, Expires, Kind, Known, OnChange, OnUpdate, Presence,
    Resource, Role,
};
use crate::Type;

pub const SEAL_TO: &str = "seal_to";
pub const SEALED: &str = "sealed";
pub const SEALED_VERSION: &str = "sealed_version";
/// The result of the ephemeral resource that opens a file.
pub const UNSEALED: &str = "value";

#[derive(Clone, Debug)]
pub enum Sealing {
    /// It is in the clear, and that type is the same one sealed.
    Offered(String),
    /// It is sealed, and this is what it holds: the guest's attributes, and none of the host's.
    Seals(Box<Resource>),
    /// It is the host's own, and opens a sealed file.
    Opens,
}

fn known(known: Known) -> Computed {
    Computed {
        on_update: OnUpdate::Keep,
        known,
        backfill: false,
        expires: None,
    }
}

fn attribute(ty: Type, role: Role, description: &str) -> Attribute {
    Attribute {
        description: description.to_owned(),
        role,
        ..Attribute::new(ty)
    }
}

fn argument(presence: Presence) -> Role {
    Role::Argument(Argument {
        presence,
        on_change: OnChange::Update,
        empty_is_null: false,
        normalize: false,
    })
}

/// `P_x` gives `P_sealed_x`, since Terraform finds a provider by the first word.
fn sealed_name(clear: &str) -> String {
    match clear.split_once('_') {
        Some((provider, rest)) => format!("{provider}_sealed_{rest}"),
        None => format!("{clear}_sealed"),
    }
}

impl Attribute {
    /// Whether it is a sensitive argument that Terraform would keep in the state.
    pub fn is_stored_secret(&self) -> bool {
        self.sensitive && self.is_argument() && !self.is_write_only()
    }
}

impl Resource {
    /// The types that the host serves for this one, according to its `seal`.
    pub(super) fn served(mut self, object: &mut Object) -> Result<Vec<Self>, SchemaError> {
        let is_only = match object.or_default("seal")? {
            serde_json::Value::Null | serde_json::Value::Bool(false) => return Ok(vec![self]),
            serde_json::Value::Bool(true) => false,
            only if only == "only" => true,
            _ => return Err(object.error("`seal` must be true, false or \"only\"")),
        };
        let is_fit =
            |a: &Attribute| a.ty == Type::String && !a.is_argument() && a.expires().is_none();
        let attributes = self.block.attributes.values();
        let hidden = Vec::from_iter(attributes.filter(|a| a.any(&Attribute::is_sensitive_result)));
        object.demand(
            self.kind == Kind::Managed && !hidden.is_empty() && hidden.into_iter().all(is_fit),
            "`seal` is for a managed resource with sensitive results, which must be top-level strings, \
             and neither optional nor the moment of expiry",
        )?;
        let mut attributes = self.block.attributes.values();
        let needs_clear = attributes.any(|a| a.is_stored_secret() && a.is_required());
        if is_only {
            object.demand(
                !self.block.any(&Attribute::is_stored_secret),
                "it is only sealed, so each sensitive argument must be `write_only`",
            )?;
            object.demand(
                self.seed.is_none(),
                "it is only sealed, so it takes no `seed`",
            )?;
            object.demand(
                !matches!(self.expiry(), Some((_, super::Expires::Update))),
                "an update keeps the seed, so a sealed type must expire by \"replace\"",
            )?;
            return Ok(vec![self.sealed(self.name.clone(), object)?]);
        }
        if needs_clear {
            return Ok(vec![self]);
        }
        let (clear, mut sealed) = (
            self.name.clone(),
            self.sealed(sealed_name(&self.name), object)?,
        );
        sealed.description = format!(
            "A `{clear}` whose secrets the state holds only encrypted, with \
             [age](https://age-encryption.org). A `moved` block seals a live `{clear}`, and keeps its value."
        );
        let renamed =
            |text: &String| text.replace(&format!("\"{clear}\""), &format!("\"{}\"", sealed.name));
        // Any other example may read a result, or set an argument, that the sealed type lacks.
        let is_gone = |name: &&String| !sealed.block.attributes.contains_key(*name);
        let gone = Vec::from_iter(self.block.attributes.keys().filter(is_gone));
        let is_fit = |text: &&String| {
            let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.all(|word| gone.iter().all(|name| *name != word))
        };
        sealed.example = self.example.as_ref().filter(is_fit).map(renamed);
        self.sealing = Some(Sealing::Offered(sealed.name.clone()));
        Ok(vec![self, sealed])
    }

    fn sealed(&self, name: String, object: &Object) -> Result<Self, SchemaError> {
        let mut inner = Self {
            name,
            seed: None,
            ..self.clone()
        };
        inner.block.attributes.values_mut().for_each(never_renew);
        let mut block = inner.block.clone();
        block.attributes.retain(|name, a| {
            !(a.is_sensitive_result()
                || a.is_stored_secret()
                || self.seed_attribute() == Some(name))
        });
        let files = self.sealed_results();
        let files = Type::Object(files.map(|name| (name.to_owned(), Type::String)).collect());
        let listed = self.sealed_results().map(|name| {
            let description = &self.block.attributes[name].description;
            format!("\n- `{name}`: {description}")
                .trim_end_matches([':', ' '])
                .to_owned()
        });
        let added = [
            (
                SEAL_TO,
                Type::List(Box::new(Type::String)),
                argument(Presence::Computed(known(Known::Always))),
                "Who can open the secrets: age recipients, which are public keys such as `age1...`. \
                 An element may be a whole recipients file. The default is the provider's `seal_to`. \
                 Other recipients keep the value, and that apply needs the provider's `age_identity`."
                    .to_owned(),
            ),
            (
                SEALED,
                files,
                Role::Result(known(Known::AtApply { seedless: true })),
                format!(
                    "Each secret, as an armored age file.\n{}",
                    String::from_iter(listed)
                ),
            ),
            (
                SEALED_VERSION,
                Type::Number,
                Role::Result(known(Known::WithSeed)),
                "For the version of a write-only argument: a random number from 1 to 2^31 - 1, which \
                 is new with each value, and at no other time."
                    .to_owned(),
            ),
        ];
        for (name, ty, role, description) in added {
            let problem = format!("`seal` needs the name `{name}` for itself");
            object.demand(!self.block.attributes.contains_key(name), &problem)?;
            (block.attributes).insert(name.to_owned(), attribute(ty, role, &description));
        }
        Ok(Self {
            ty: block.ty(),
            block,
            sealing: Some(Sealing::Seals(Box::new(inner.clone()))),
            ..inner
        })
    }

    /// The ephemeral resource of a guest that seals.
    pub(super) fn unsealer(guest: &str) -> Self {
        let file = "An armored age file, such as an attribute of a resource's `sealed`.";
        let always = Role::Result(known(Known::Always));
        let value = Attribute {
            sensitive: true,
            ..attribute(Type::String, always, "The text in the file.")
        };
        let attributes = [
            (
                SEALED,
                attribute(Type::String, argument(Presence::Required), file),
            ),
            (UNSEALED, value),
        ];
        let block = Block {
            attributes: attributes.map(|(name, it)| (name.to_owned(), it)).into(),
        };
        let name = format!("{guest}_unsealed");
        Self {
            kind: Kind::Ephemeral,
            description: "Opens a sealed result, or any armored age file of text, with the provider's \
                `age_identity`. The value is in no state and no plan, so it suits a write-only argument. \
                With no identity, it is unknown in a plan, and an apply fails."
                .to_owned(),
            deprecated: None,
            example: Some(format!(
                "variable \"sealed\" {{\n  type = string\n}}\n\n\
                 ephemeral \"{name}\" \"example\" {{\n  sealed = var.sealed\n}}\n"
            )),
            declared_as: name.clone(),
            name,
            ty: block.ty(),
            block,
            seed: None,
            keepers: None,
            secret: false,
            validate: false,
            plan: false,
            version: 0,
            import: None,
            moves_from: Vec::new(),
            refuse_replace: None,
            sealing: Some(Sealing::Opens),
        }
    }

    pub fn is_sealed(&self) -> bool {
        matches!(self.sealing, Some(Sealing::Seals(_)))
    }

    /// The type with the attributes that its guest knows.
    pub fn opened(&self) -> &Self {
        match &self.sealing {
            Some(Sealing::Seals(inner)) => inner,
            _ => self,
        }
    }

    /// The name of the same type sealed, if this one is in the clear and there is such a type.
    pub fn sealed_twin(&self) -> Option<&str> {
        match &self.sealing {
            Some(Sealing::Offered(name)) => Some(name),
            _ => None,
        }
    }

    /// The other types that a `moved` block can bring here.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        let clear = Some(self.declared_as.as_str()).filter(|name| *name != self.name);
        let declared = self.moves_from.iter().map(String::as_str);
        clear.or(self.sealed_twin()).into_iter().chain(declared)
    }

    /// The results that a sealed type holds only in `sealed`.
    pub fn sealed_results(&self) -> impl Iterator<Item = &str> {
        let attributes = self.opened().block.attributes.iter();
        attributes.filter_map(|(name, a)| a.is_sensitive_result().then_some(name.as_str()))
    }
}

/// A renewal in place draws on the stored seed, which an old state may hold in the clear.
fn never_renew(attribute: &mut Attribute) {
    match &mut attribute.role {
        Role::Argument(argument) if argument.on_change == OnChange::Renew => {
            argument.on_change = OnChange::Replace;
        }
        Role::Result(result) => result.expires = result.expires.and(Some(Expires::Replace)),
        _ => {}
    }
}
