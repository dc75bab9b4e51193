//! The schema of a resource, a data source or an ephemeral resource.

use super::document::{Name, Object, SchemaError};
use super::{Argument, Attribute, Block, Expires, Inputs, Kind, OnChange, Presence, Role, Sealing};
use crate::{Type, Value, quoted};

/// Terraform keeps these names for its own meta-arguments.
const RESERVED: [&str; 7] = [
    "connection",
    "count",
    "depends_on",
    "for_each",
    "lifecycle",
    "provider",
    "provisioner",
];

#[derive(Clone, Debug)]
pub struct Resource {
    pub name: String,
    /// The name by which its guest knows it. Only that of a sealed type may be another.
    pub declared_as: String,
    pub kind: Kind,
    pub description: String,
    pub deprecated: Option<String>,
    pub example: Option<String>,
    pub block: Block,
    /// The object type that `block` implies.
    pub ty: Type,
    pub seed: Option<SeedArgument>,
    pub keepers: Option<String>,
    pub secret: bool,
    pub validate: bool,
    /// It has a plan hook, which may change the paths that replace it.
    pub plan: bool,
    pub version: u32,
    pub import: Option<Import>,
    pub moves_from: Vec<String>,
    /// It is never replaced, and this is the way out for whoever tries.
    pub refuse_replace: Option<String>,
    pub sealing: Option<Sealing>,
}

#[derive(Clone, Debug)]
pub struct SeedArgument {
    pub attribute: String,
    pub verbatim: bool,
}

#[derive(Clone, Debug)]
pub struct Import {
    pub description: String,
    pub examples: Vec<String>,
    pub adopt: bool,
}

impl Resource {
    /// Gives each type that the host serves for this declaration.
    pub(super) fn parse(
        name: &str,
        kind: Kind,
        object: &mut Object,
    ) -> Result<Vec<Self>, SchemaError> {
        let block = Block::parse(object, OnChange::Replace)?;
        let mut resource = Self {
            name: name.to_owned(),
            declared_as: name.to_owned(),
            kind,
            description: object.text("description")?,
            deprecated: object.message("deprecated")?,
            example: object.message("example")?,
            ty: block.ty(),
            block,
            seed: object.child("seed", |seed| {
                Ok(SeedArgument {
                    attribute: seed.required("attribute")?,
                    verbatim: seed.or_default("verbatim")?,
                })
            })?,
            keepers: object.optional("keepers")?,
            secret: object.or_default("secret")?,
            validate: object.or_default("validate")?,
            plan: object.or_default("plan")?,
            version: object.or_default("version")?,
            import: object.child("import", |import| {
                Ok(Import {
                    description: import.text("description")?,
                    examples: import.or_default("examples")?,
                    adopt: import.or_default("adopt")?,
                })
            })?,
            refuse_replace: object.message("refuse_replace")?,
            sealing: None,
            moves_from: object.or_default("moves_from")?,
        };
        resource.check(object)?;
        resource.join_aliases(object)?;
        resource.served(object)
    }

    fn check(&self, object: &Object) -> Result<(), SchemaError> {
        let attributes = &self.block.attributes;
        let is_plain = |name: &str, ty: Type| {
            let attribute = attributes.get(name);
            attribute.is_some_and(|a| {
                a.ty == ty && a.is_argument() && !a.is_computed() && !a.is_write_only()
            })
        };
        if let Some(seed) = &self.seed {
            object.demand(
                is_plain(&seed.attribute, Type::String),
                "`seed` must name a string argument that is not computed or write-only",
            )?;
            object.demand(
                self.kind != Kind::DataSource || attributes[&seed.attribute].is_required(),
                "a data source has no other entropy, so it must require its seed",
            )?;
            object.demand(
                !(seed.verbatim && self.secret),
                "a verbatim seed would make a secret guessable",
            )?;
        }
        object.demand(
            self.keepers.as_ref().is_none_or(|name| is_plain(name, Type::Map(Box::new(Type::String)))),
            "`keepers` must name an argument that is a map of strings, and not computed or write-only",
        )?;
        object.demand(
            self.kind == Kind::Managed
                || (self.version == 0
                    && self.import.is_none()
                    && self.moves_from.is_empty()
                    && self.refuse_replace.is_none()
                    && !self.block.any(&|a| a.is_write_only())),
            "`version`, `import`, `moves_from`, `refuse_replace` and write-only attributes are for managed resources",
        )?;
        object.demand(
            !self.secret || !self.is_random() || self.block.any(&Attribute::is_sensitive_result),
            "it is `secret`, but none of its results is `sensitive`, so Terraform would print them",
        )?;
        for source in &self.moves_from {
            Name::Type
                .check(source)
                .map_err(|problem| object.error(problem))?;
        }
        if let Some(name) = RESERVED.iter().find(|name| attributes.contains_key(**name)) {
            return Err(object.error(format!("Terraform reserves the name `{name}`")));
        }
        let is_top_level = |a: &Attribute| {
            let has_names = a.follows().and_then(Inputs::names).is_some();
            has_names
                || a.renews()
                || a.alias_of().is_some()
                || a.expires().is_some()
                || a.keyed_by().is_some()
        };
        let mut nested = attributes.values().filter_map(|a| a.nested.as_ref());
        object.demand(
            !nested.any(|n| n.block.any(&is_top_level)),
            "`alias_of`, `expires`, `keyed_by`, \"renew\" and names in `follows` are for top-level attributes",
        )?;
        let is_stored = |name: &String| {
            (attributes.get(name))
                .is_some_and(|a| a.is_argument() && !a.any(&Attribute::is_write_only))
        };
        let followed = attributes.values().filter_map(|a| a.follows()?.names());
        if let Some(name) = followed.flatten().find(|name| !is_stored(name)) {
            return Err(object.error(format!(
                "`follows` names {}, which is no stored argument",
                quoted(name)
            )));
        }
        let has_keys = |name: &str| {
            attributes.get(name).is_some_and(|a| {
                let is_keyed =
                    matches!(a.ty, Type::Map(_)) || a.ty == Type::Set(Box::new(Type::String));
                is_keyed && a.is_argument() && !a.any(&|a| a.is_result() || a.is_write_only())
            })
        };
        object.demand(
            attributes.values().filter_map(Attribute::keyed_by).all(has_keys),
            "`keyed_by` must name a stored argument that is a map or a set of strings, and holds no result",
        )?;
        object.demand(
            attributes
                .values()
                .filter(|a| a.expires().is_some())
                .count()
                <= 1,
            "only one result can say when it `expires`",
        )?;
        let has = |how| attributes.values().any(|a| a.expires() == Some(how));
        let mut renewing = attributes.iter().filter(|(_, a)| a.renews());
        object.demand(
            renewing.all(|(name, _)| has(Expires::Update) && is_stored(name) && !self.is_trigger(name)),
            "\"renew\" is for a stored argument, other than the seed and the keepers, of a type that expires by \"update\"",
        )?;
        object.demand(
            self.refuse_replace.is_none() || !has(Expires::Replace),
            "it has `refuse_replace`, so it cannot expire by \"replace\"",
        )?;
        object.demand(
            !self.secret || !matches!(self.expiry(), Some((_, Expires::Update))),
            "an update keeps the seed, so a secret must expire by \"replace\"",
        )
    }

    /// The result that says when a managed resource expires, and what then happens.
    pub fn expiry(&self) -> Option<(&str, Expires)> {
        let mut attributes = self
            .block
            .attributes
            .iter()
            .filter(|_| self.kind == Kind::Managed);
        attributes.find_map(|(name, a)| Some((name.as_str(), a.expires()?)))
    }

    /// An alias acts as its target does.
    fn join_aliases(&mut self, object: &Object) -> Result<(), SchemaError> {
        let attributes = &mut self.block.attributes;
        for name in attributes.keys().cloned().collect::<Vec<_>>() {
            let Some(of) = attributes[&name].alias_of() else {
                continue;
            };
            let target = attributes
                .get(of)
                .filter(|target| target.ty == attributes[&name].ty);
            let (argument, bounds) = target.map(|it| (it.argument(), it.bounds.clone())).unzip();
            let (
                Some(Argument {
                    presence: Presence::Default(default),
                    on_change,
                    ..
                }),
                Some(bounds),
            ) = (argument.flatten(), bounds)
            else {
                return Err(object.error(format!(
                    "`{name}` must be an alias of an argument of its own type that has a default"
                )));
            };
            let joined = (Presence::Alias(of.to_owned(), default.clone()), *on_change);
            attributes.entry(name).and_modify(|alias| {
                alias.bounds = bounds;
                if let Role::Argument(own) = &mut alias.role {
                    (own.presence, own.on_change) = joined;
                }
            });
        }
        Ok(())
    }

    pub fn seed_attribute(&self) -> Option<&str> {
        self.seed.as_ref().map(|seed| seed.attribute.as_str())
    }

    /// An object's `seed` argument: null, unknown, or a string that is not empty.
    pub fn seed_in<'v>(&self, object: &'v Value) -> &'v Value {
        let seed = self.seed_attribute().map(|name| object.get(name));
        seed.filter(|seed| seed.as_str() != Some(""))
            .unwrap_or(&Value::Null)
    }

    /// Whether an attribute only decides when the result rotates, and puts no rule on it.
    pub fn is_trigger(&self, name: &str) -> bool {
        self.seed_attribute() == Some(name) || self.keepers.as_deref() == Some(name)
    }

    /// Whether a plan can compute a result that tells one value from another.
    pub fn has_cheap_result(&self) -> bool {
        let mut attributes = self.block.attributes.values();
        attributes.any(|a| a.any(&Attribute::is_random) && !a.is_costly())
    }

    /// Whether any result depends on the seed.
    pub fn is_random(&self) -> bool {
        self.block.any(&Attribute::is_random)
    }
}
