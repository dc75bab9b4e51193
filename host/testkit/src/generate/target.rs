//! A type or a function, and how to write, run and print one use of it.

use std::collections::BTreeMap;
use std::fmt;

use tfwasm_value::Value;
use tfwasm_value::schema::{
    Attribute, Function, GuestSchema, Kind, Parameter, Resource, SEAL_TO, Sealing,
};

use super::scenario::Scenario;
use super::values::{Generator, Place};
use crate::cases::Subject;
use crate::hcl::Expr;
use crate::{AGE_RECIPIENTS, Action, Applied, Config, Failure, Player};

#[derive(Clone, Copy)]
pub(crate) enum Target<'s> {
    Type(&'s Resource),
    /// With the data source that it is a view of.
    Function(&'s Function, Option<&'s Resource>),
}

impl<'s> Target<'s> {
    pub fn all(guest: &'s GuestSchema) -> impl Iterator<Item = Self> {
        let functions = guest.functions.values().map(|function| {
            let view = function.data_source.as_ref();
            Self::Function(function, view.and_then(|v| guest.data_sources.get(&v.name)))
        });
        // The type that opens a sealed file is the host's, and is played with what is sealed.
        let types = guest
            .all_types()
            .filter(|it| !matches!(it.sealing, Some(Sealing::Opens)));
        types.map(Self::Type).chain(functions)
    }

    pub fn subject(self) -> Subject {
        match self {
            Self::Type(schema) => Subject::Type(schema.kind, schema.name.clone()),
            Self::Function(function, _) => Subject::Function(function.name.clone()),
        }
    }

    /// Whether it is the sealed twin of a clear type, whose own tests cover the guest's code.
    pub(crate) fn is_twin(self) -> bool {
        matches!(self, Self::Type(schema) if schema.name != schema.declared_as)
    }

    pub(crate) fn managed(self) -> Option<&'s Resource> {
        match self {
            Self::Type(schema) if schema.kind == Kind::Managed => Some(schema),
            _ => None,
        }
    }

    /// A configuration, or a list of arguments. Each step changes a little of the one before.
    pub(super) fn input(self, generator: &mut Generator<'_>) -> Expr {
        match self {
            Self::Type(schema) => Expr::Object(arguments(generator, schema)),
            Self::Function(function, source) => Expr::List(call(generator, function, source)),
        }
    }

    /// Gives the state, with what is sealed opened, or the result.
    pub(crate) fn run(
        self,
        player: &mut Player,
        input: &Expr,
        forced: bool,
    ) -> Result<Value, Failure> {
        self.play(player, input, forced)
            .map(|applied| applied.state)
    }

    /// The same, with the plan of a managed resource.
    pub(crate) fn play(
        self,
        player: &mut Player,
        input: &Expr,
        forced: bool,
    ) -> Result<Applied, Failure> {
        let config = &Config {
            at_plan: input.at_plan(),
            at_apply: input.at_apply(),
        };
        let value = match self {
            Self::Function(function, _) => player.call(&function.name, config.at_apply.elements()),
            Self::Type(Resource { kind, name, .. }) => match kind {
                Kind::Managed => {
                    let command = if forced {
                        Player::replace
                    } else {
                        Player::apply
                    };
                    let applied = command(player, name, config)?;
                    let state = player.unseal(&applied.state)?;
                    return Ok(Applied { state, ..applied });
                }
                Kind::DataSource => player.read(name, config),
                Kind::Ephemeral => player.open(name, config),
            },
        };
        Ok(Applied {
            action: Action::NoOp,
            planned: Value::Null,
            state: value?,
        })
    }

    /// Whether a sweep leaves a place alone. The host reads the seed, the keepers and the recipients, and
    /// a view's data source has a sweep of its own.
    pub(crate) fn is_exempt(self, place: &str) -> bool {
        match self {
            Self::Type(schema) => {
                let name = place.split('/').nth(1).unwrap_or_default();
                schema.is_trigger(name) || (schema.is_sealed() && name == SEAL_TO)
            }
            Self::Function(_, source) => source.is_some(),
        }
    }

    /// The HCL of inputs that are applied in turn, with the provider block that they need.
    pub(crate) fn example(self, provider: &str, inputs: &[&Expr]) -> String {
        Scenario::of(inputs.iter().copied().cloned()).steps_hcl(provider, self)
    }

    pub(super) fn hcl(self, provider: &str, input: &Expr) -> String {
        match self {
            Self::Type(schema) => {
                let keyword = match schema.kind {
                    Kind::Managed => "resource",
                    Kind::DataSource => "data",
                    Kind::Ephemeral => "ephemeral",
                };
                input.block(&format!("{keyword} \"{}\" \"test\"", schema.name))
            }
            Self::Function(function, _) => {
                let (name, list) = (&function.name, input.inline());
                let arguments = &list[1..list.len() - 1];
                format!(
                    "output \"test\" {{\n  value = provider::{provider}::{name}({arguments})\n}}"
                )
            }
        }
    }
}

impl fmt::Display for Target<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Type(schema) => write!(f, "{} {}", schema.kind, schema.name),
            Self::Function(function, _) => write!(f, "function {}", function.name),
        }
    }
}

fn arguments(generator: &mut Generator<'_>, schema: &Resource) -> BTreeMap<String, Expr> {
    let attributes = &schema.block.attributes;
    let count = attributes.values().filter(|a| a.is_argument()).count();
    let odds = (150 / count.max(1)).clamp(10, 80);
    let mut fields = BTreeMap::new();
    for (name, attribute) in attributes.iter().filter(|(_, a)| a.is_argument()) {
        let mut steps = (1..=generator.step).rev();
        let changed = steps.find(|step| {
            generator
                .choices
                .chance(&format!("{name}/new in {step}"), odds)
        });
        let place = Place::new(format!("{name}/{}", changed.unwrap_or(0)));
        let argument = match schema.is_sealed() && name == SEAL_TO {
            true => recipients(generator, &place, attribute),
            false => generator.argument(&place, attribute),
        };
        fields.extend(argument.map(|e| (name.clone(), e)));
    }
    // The host refuses an alias that disagrees, which would tell nothing about the guest.
    for (alias, attribute) in attributes {
        let target = attribute.alias_of().and_then(|name| fields.get(name));
        if let Some(target) = target.cloned().filter(|_| fields.contains_key(alias)) {
            fields.insert(alias.clone(), target);
        }
    }
    fields
}

fn recipients(generator: &mut Generator<'_>, place: &Place, attribute: &Attribute) -> Option<Expr> {
    let ([one, other], mut attribute) = (AGE_RECIPIENTS.map(Value::from), attribute.clone());
    let lists = [vec![one.clone()], vec![other.clone()], vec![one, other]];
    attribute.bounds.one_of = lists.map(Value::list).into();
    generator.argument(place, &attribute)
}

fn call(
    generator: &mut Generator<'_>,
    function: &Function,
    source: Option<&Resource>,
) -> Vec<Expr> {
    // The host answers a call with an unknown argument by itself.
    generator.odds.unknown = 0;
    let named = function.parameters.iter();
    let mut list: Vec<Expr> = named
        .map(|p| argument(generator, p.name.clone(), p, source))
        .collect();
    match (&function.variadic, source) {
        (Some(_), Some(source)) => {
            let mut options = arguments(generator, source);
            options.retain(|name, _| function.parameters.iter().all(|p| p.name != *name));
            if !options.is_empty() {
                list.push(Expr::from(&Expr::Object(options).at_apply()));
            }
        }
        (Some(rest), None) => {
            for name in (0..3).map(|index| format!("{}/{index}", rest.name)) {
                if generator.choices.chance(&name, 50) {
                    list.push(argument(generator, name, rest, None));
                }
            }
        }
        (None, _) => {}
    }
    list
}

/// A view's parameter has the bounds and the examples of the argument that it sets.
fn argument(
    generator: &mut Generator<'_>,
    name: String,
    parameter: &Parameter,
    source: Option<&Resource>,
) -> Expr {
    if parameter.nullable && generator.choices.chance(&format!("{name}/null"), 20) {
        return Expr::Plain(Value::Null);
    }
    let mut attribute = source
        .and_then(|source| source.block.attributes.get(&parameter.name))
        .filter(|attribute| parameter.ty.admits(&attribute.ty) && !attribute.is_block())
        .cloned()
        .unwrap_or_else(|| Attribute::new(parameter.ty.clone()));
    if !parameter.examples.is_empty() {
        attribute.examples.clone_from(&parameter.examples);
    }
    generator.value(&Place::new(name), &attribute)
}
