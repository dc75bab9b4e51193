//! Looks for a secret that two keys of one result share.

use std::collections::{BTreeMap, BTreeSet};

use tfwasm_value::schema::{Block, Resource};
use tfwasm_value::{Type, Value, quoted};

use super::Exploration;
use super::scenario::Scenario;
use crate::hcl::Expr;
use crate::sizes::{parts, resized, with};
use crate::{Failure, Phase, Problem};

/// A shorter value, or one of fewer different characters, may come twice by chance.
const LONG: usize = 12;
const VARIED: usize = 6;

/// The key that has had each long value, by the name of its result, in the life of one object.
#[derive(Default)]
pub(super) struct Ledger(BTreeMap<(String, String), String>);

/// Gets a result's name, the keys that lead to a text in it, and that text.
type Visit<'v> = &'v mut dyn FnMut(&str, &[&str], &str);

impl Ledger {
    pub fn enter(
        &mut self,
        schema: &Resource,
        config: &Value,
        state: &Value,
    ) -> Result<(), Failure> {
        let (mut written, mut entries) = (BTreeSet::new(), Vec::new());
        words(config, &mut written);
        in_block(
            &schema.opened().block,
            state,
            "",
            &[],
            &mut |name, keys, text| {
                // What the user wrote may well be there twice.
                let given = written.iter().filter(|it| it.len() >= VARIED);
                let drawn = given.fold(text.to_owned(), |text, word| text.replace(word, ""));
                if !keys.is_empty()
                    && drawn.len() >= LONG
                    && BTreeSet::from_iter(drawn.chars()).len() >= VARIED
                {
                    entries.push(((name.to_owned(), text.to_owned()), keys.join("/")));
                }
            },
        );
        let present = BTreeSet::from_iter(entries.iter().map(|(_, key)| key.clone()));
        for (entry, key) in entries {
            // A configuration names a key that has left only to hand its value on.
            let is_other = |old: &String| {
                *old != key && (present.contains(old) || !written.contains(old.as_str()))
            };
            if let Some(old) = self.0.insert(entry.clone(), key.clone()).filter(is_other) {
                let (name, old, key) = (entry.0, quoted(&old), quoted(&key));
                let finding = format!(
                    "the keys {old} and {key} of `{name}` got the same secret. A stream starts again in each call, so \
                     put the key into its name, as in stream(\"{name}/\" + key). A key that leaves and returns then gets \
                     its old secret. To prevent that, draw from the language's own generator, and keep what the prior state has"
                );
                return Err(Failure::found(
                    Problem::BrokenPromise,
                    Phase::Apply,
                    finding,
                ));
            }
        }
        Ok(())
    }
}

fn words<'v>(value: &'v Value, all: &mut BTreeSet<&'v str>) {
    all.extend(value.as_str());
    for (key, item) in value.as_map().into_iter().flatten() {
        all.insert(key);
        words(item, all);
    }
    value.elements().iter().for_each(|item| words(item, all));
}

fn in_block(block: &Block, object: &Value, prefix: &str, keys: &[&str], visit: Visit<'_>) {
    for (name, a) in &block.attributes {
        let (path, value) = (format!("{prefix}{name}"), object.get(name));
        match &a.nested {
            _ if a.sensitive && a.any(&|a| a.is_random()) => {
                in_value(&a.ty, value, &path, keys, visit)
            }
            Some(nested) => {
                for (step, item) in tfwasm_value::walk::objects(nested, value) {
                    let key = match &step {
                        Some(tfwasm_value::Step::Key(key)) => Some(key.as_str()),
                        _ => None,
                    };
                    in_block(
                        &nested.block,
                        item,
                        &format!("{path}."),
                        &[keys, key.as_slice()].concat(),
                        visit,
                    );
                }
            }
            None => {}
        }
    }
}

fn in_value(ty: &Type, value: &Value, name: &str, keys: &[&str], visit: Visit<'_>) {
    match (ty, value.bare()) {
        (_, Value::String(text)) => visit(name, keys, text),
        (Type::Object(types), _) => (types.iter())
            .for_each(|(it, ty)| in_value(ty, value.get(it), &format!("{name}.{it}"), keys, visit)),
        (Type::Map(ty), Value::Map(items)) => (items.iter())
            .for_each(|(key, it)| in_value(ty, it, name, &[keys, &[key]].concat(), visit)),
        (Type::List(ty) | Type::Set(ty), _) => {
            (value.elements().iter()).for_each(|it| in_value(ty, it, name, keys, visit))
        }
        _ => {}
    }
}

impl Exploration<'_> {
    /// Lets each collection grow by one element, and then lose its first. No seed decides any of this.
    pub(super) fn grow_keys(&self) -> Result<(), String> {
        let has_secrets = |it: &&Resource| {
            it.opened()
                .block
                .any(&|a| a.sensitive && a.any(&|a| a.is_random()))
        };
        let Some(schema) = self.target.managed().filter(has_secrets) else {
            return Ok(());
        };
        let mut grown = BTreeSet::new();
        for base in self.bases() {
            for (place, part) in parts(&base) {
                let is_whole = place.iter().skip(1).all(String::is_empty);
                let is_own = |name: &String| {
                    !self.target.is_exempt(&format!("/{name}"))
                        && schema.block.attributes.contains_key(name)
                };
                if !is_whole || !place.first().is_some_and(is_own) || grown.contains(&place) {
                    continue;
                }
                let Some(three @ (Expr::List(_) | Expr::Object(_))) = resized(&part, 3) else {
                    continue;
                };
                let inputs = [0..1, 0..2, 1..3].map(|range| match &three {
                    Expr::List(items) => Expr::List(items[range].to_vec()),
                    Expr::Object(all) => Expr::Object(
                        all.clone()
                            .into_iter()
                            .take(range.end)
                            .skip(range.start)
                            .collect(),
                    ),
                    other => other.clone(),
                });
                let scenario = Scenario::of(inputs.map(|part| with(&base, [(&place, part)])));
                match scenario.play(self.guest, self.target, &self.label("keys")) {
                    Ok(tally) => grown.extend((tally.accepted == 3).then_some(place)),
                    Err(caught) if caught.failure.problem == Problem::Mistake => {}
                    Err(caught) => return Err(self.describe(&caught)),
                }
            }
        }
        Ok(())
    }
}
