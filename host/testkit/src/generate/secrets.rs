//! Warns of a guest that gives a secret away, or makes too few different ones.

use std::collections::BTreeSet;

use tfwasm_value::schema::{Attribute, Block, Kind, Nesting, Resource};
use tfwasm_value::{Text, Value};

use super::scenario::SECRET;
use super::seeds::reseeded;
use super::values::written_body;
use super::{Exploration, Target};
use crate::hcl::{Expr, show};
use crate::{Cli, Player};

const CANARY: &str = "kq7zcanaryw3jx";
/// Shorter text may be in a result by chance.
const TELLING: usize = 8;
const DRAWS: usize = 300;
/// Where each draw is `costly`.
const FEW_DRAWS: usize = 12;

impl Exploration<'_> {
    pub(super) fn vet_secrets(&self) -> Vec<String> {
        let Target::Type(schema) = self.target else {
            return Vec::new();
        };
        let provider = &self.guest.schema().name;
        let found = [self.copied(schema.opened()), self.repeated(schema)]
            .into_iter()
            .flatten();
        found
            .map(|(text, input)| format!("{text}\n\n{}", self.target.example(provider, &[&input])))
            .collect()
    }

    fn player(&self, cli: Cli) -> Player {
        Player::new(self.guest.clone(), cli)
            .seed(&self.label("secrets"))
            .secret(SECRET)
    }

    /// An argument that has a format refuses the canary, so its example is followed too.
    fn copied(&self, schema: &Resource) -> Option<(String, Expr)> {
        let mut followed = BTreeSet::new();
        for base in self.bases() {
            let mut marked = base.at_apply();
            each_text(
                &schema.block,
                &mut marked,
                "",
                false,
                &mut |_, a, is_hidden, text| {
                    if is_hidden && a.is_argument() {
                        *text = CANARY.into();
                    }
                },
            );
            for mut config in [marked, base.at_apply()] {
                let mut secrets = Vec::new();
                each_text(
                    &schema.block,
                    &mut config,
                    "",
                    false,
                    &mut |name, _, is_hidden, text| {
                        secrets.extend(
                            (is_hidden && text.len() >= TELLING)
                                .then(|| (name.to_owned(), text.to_lowercase())),
                        );
                    },
                );
                if secrets.iter().all(|(name, _)| followed.contains(name)) {
                    continue;
                }
                let input = written_body(&schema.block, &config);
                let Ok(mut state) = self
                    .target
                    .run(&mut self.player(Cli::Dropping), &input, false)
                else {
                    continue;
                };
                let mut leak = None;
                each_text(
                    &schema.block,
                    &mut state,
                    "",
                    false,
                    &mut |result, a, is_hidden, text| {
                        let holds =
                            |(_, secret): &&(String, Text)| text.to_lowercase().contains(&**secret);
                        if let Some((name, _)) = secrets
                            .iter()
                            .find(holds)
                            .filter(|_| !is_hidden && a.is_computed())
                        {
                            leak = Some(format!(
                                "`{result}` holds the text of `{name}`, but is not sensitive, so plans and logs show \
                             that secret. Leave it out, or declare `{result}` sensitive."
                            ));
                        }
                    },
                );
                if let Some(text) = leak {
                    return Some((text, input));
                }
                followed.extend(secrets.into_iter().map(|(name, _)| name));
            }
        }
        None
    }

    /// Some configurations leave few outcomes, so one that has no repeat clears the type.
    fn repeated(&self, schema: &Resource) -> Option<(String, Expr)> {
        let block = &schema.opened().block;
        let is_secret = |a: &Attribute| a.any(&|a| a.sensitive) && a.any(&Attribute::is_random);
        let names = Vec::from_iter(block.attributes.iter().filter(|(_, a)| is_secret(a)));
        let in_plan = schema.kind == Kind::Managed
            && !schema.is_sealed()
            && names.iter().any(|(_, a)| !a.is_costly());
        let draws = match in_plan || !block.any(&Attribute::is_costly) {
            _ if names.is_empty() || !schema.secret => return None,
            true => DRAWS,
            false => FEW_DRAWS,
        };
        let mut best: Option<(usize, Expr)> = None;
        for base in self.bases().into_iter().chain(self.samples()) {
            let (mut player, mut seen) = (self.player(Cli::Carrying), BTreeSet::new());
            let draw = |number: usize| {
                (self.tick)(&format!("secret {} of {draws}", number + 1));
                let input = reseeded(self.target, &base, &number.to_string());
                let value = match schema.kind {
                    Kind::Managed => {
                        player.preview(&schema.name, &input.at_apply().into(), !in_plan)
                    }
                    _ => self.target.run(&mut player, &input, false),
                };
                let value = value.ok()?;
                let secrets = names.iter().map(|(name, _)| value.get(name).clone());
                let secrets = Vec::from_iter(secrets.filter(|it| it.is_known() && !it.is_null()));
                (!secrets.is_empty()).then(|| show(&Value::list(secrets)))
            };
            match (0..draws)
                .map_while(draw)
                .position(|secret| !seen.insert(secret))
            {
                Some(count) if best.as_ref().is_none_or(|(most, _)| count > *most) => {
                    best = Some((count, base))
                }
                None if seen.len() == draws => return None,
                _ => {}
            }
        }
        best.map(|(count, base)| {
            let text = format!(
                "Its secret repeats: no configuration gave more than {count} different ones in a row, so it can be \
                 guessed. Draw all of it from the seed. If only some arguments make it long enough, list them \
                 under `examples` in the schema."
            );
            (text, reseeded(self.target, &base, "1"))
        })
    }
}

/// It gets an attribute's path, whether that is sensitive or write-only, and a string in it.
type Visit<'v> = &'v mut dyn FnMut(&str, &Attribute, bool, &mut Text);

fn each_text(block: &Block, object: &mut Value, prefix: &str, is_hidden: bool, visit: Visit<'_>) {
    let Value::Map(fields) = object else { return };
    for (name, value) in fields.iter_mut() {
        let Some(a) = block.attributes.get(name) else {
            continue;
        };
        let (path, is_hidden) = (
            format!("{prefix}{name}"),
            is_hidden || a.sensitive || a.is_write_only(),
        );
        let Some(nested) = &a.nested else {
            strings(value, &mut |text| visit(&path, a, is_hidden, text));
            continue;
        };
        let items = match nested.nesting {
            Nesting::Single | Nesting::Group => vec![value],
            _ => inside(value),
        };
        for item in items {
            each_text(&nested.block, item, &format!("{path}."), is_hidden, visit);
        }
    }
}

fn strings(value: &mut Value, visit: &mut dyn FnMut(&mut Text)) {
    match value {
        Value::String(text) => visit(text),
        other => inside(other)
            .into_iter()
            .for_each(|item| strings(item, visit)),
    }
}

fn inside(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::List(items) | Value::Set(items) => items.make_mut().iter_mut().collect(),
        Value::Map(entries) => entries.iter_mut().map(|(_, it)| it).collect(),
        Value::Dynamic(typed) => vec![&mut typed.1],
        _ => Vec::new(),
    }
}
