//! Looks for results that are declared random, but that no seed changes.
//!
//! A configuration may leave one outcome, and two draws may agree by chance. So a result is
//! cleared by the first difference under any configuration, and is accused only after many draws.

use std::collections::BTreeMap;

use tfwasm_value::Value;
use tfwasm_value::schema::{Block, Kind};
use tfwasm_value::walk::elements;

use super::pools::LONGEST;
use super::scenario::{SECRET, Scenario};
use super::{Exploration, Target};
use crate::entropy::Entropy;
use crate::hcl::Expr;
use crate::{Cli, Player, Problem, output};

const CONFIGURATIONS: usize = 48;
const REPEATS: usize = 2;
/// Two equally likely outcomes agree this often once in 2^64 tries.
const EVIDENCE: usize = 64;
/// A seed comes with a time. This moves every field of it, from the year to the millisecond.
const TICK_MS: u64 = (((400 * 24 + 1) * 60 + 1) * 60 + 1) * 1_000 + 1;

/// The values of each random result, by its name.
type Sample = BTreeMap<String, Vec<Value>>;

enum Evidence {
    Varies,
    /// How many draws agreed with an earlier one, and the first input that they were of.
    Constant(usize, Expr),
}

struct Inquiry<'a> {
    exploration: &'a Exploration<'a>,
    player: Player,
    draws: usize,
    results: BTreeMap<String, Evidence>,
}

impl Exploration<'_> {
    pub(super) fn check_seeds(&self) -> Result<(), String> {
        let gets_seed = match self.target {
            Target::Type(schema) => {
                schema.opened().is_random()
                    && (schema.kind != Kind::DataSource || schema.seed.is_some())
            }
            Target::Function(function, _) => function.seed.is_some(),
        };
        if !gets_seed {
            return Ok(());
        }
        let entropy = Entropy::new(&self.label("seeds"), TICK_MS);
        let player = Player::new(self.guest.clone(), Cli::Dropping);
        let mut inquiry = Inquiry {
            exploration: self,
            player: player.entropy(entropy).secret(SECRET),
            draws: 0,
            results: BTreeMap::new(),
        };
        inquiry.gather()?;
        inquiry.judge()
    }
}

impl Inquiry<'_> {
    fn gather(&mut self) -> Result<(), String> {
        for attempt in 0..CONFIGURATIONS {
            self.compare(&self.exploration.known_input(attempt), REPEATS)?;
            let varies = |name| matches!(self.results.get(name), Some(Evidence::Varies));
            if self.sample(&Value::Null, &Value::Null).keys().all(varies) {
                return Ok(());
            }
        }
        // Where most configurations are refused, the ones that are not must make up the number.
        for name in self.results.keys().cloned().collect::<Vec<_>>() {
            if let Evidence::Constant(count @ ..EVIDENCE, input) = &self.results[&name] {
                self.compare(&input.clone(), EVIDENCE - count)?;
            }
        }
        Ok(())
    }

    fn compare(&mut self, input: &Expr, repeats: usize) -> Result<(), String> {
        let Some(first) = self.draw(input)? else {
            return Ok(());
        };
        for _ in 0..repeats {
            for (name, values) in self.draw(input)?.unwrap_or_default() {
                if first.get(&name) != Some(&values) {
                    self.results.insert(name, Evidence::Varies);
                } else if !values.iter().all(Value::is_null) {
                    let unseen = || Evidence::Constant(0, input.clone());
                    if let Evidence::Constant(count, _) =
                        self.results.entry(name).or_insert_with(unseen)
                    {
                        *count += 1;
                    }
                }
            }
        }
        Ok(())
    }

    /// Gives nothing if the input is refused.
    fn draw(&mut self, input: &Expr) -> Result<Option<Sample>, String> {
        let target = self.exploration.target;
        self.draws += 1;
        (self.exploration.tick)(&format!("seed {}", self.draws));
        let input = reseeded(target, input, &self.draws.to_string());
        output::clear();
        let drawn = target
            .run(&mut self.player, &input, false)
            .and_then(|value| {
                let destroyed = target
                    .managed()
                    .map(|schema| self.player.destroy(&schema.name));
                destroyed.transpose().map(|_| value)
            });
        match drawn {
            Ok(value) => Ok(Some(self.sample(&input.at_apply(), &value))),
            Err(failure) if failure.problem == Problem::Refused => Ok(None),
            Err(failure) => Err(self
                .exploration
                .describe(&Scenario::once(input).caught(failure, 1))),
        }
    }

    /// Has an entry for each random result, even of a null.
    fn sample(&self, config: &Value, value: &Value) -> Sample {
        let mut sample = Sample::new();
        match self.exploration.target {
            Target::Type(schema) => {
                collect(&schema.opened().block, "", &[config], &[value], &mut sample)
            }
            Target::Function(..) => sample.extend([("the result".to_owned(), vec![value.clone()])]),
        }
        sample
    }

    fn judge(&self) -> Result<(), String> {
        let mut accused = self
            .results
            .iter()
            .filter_map(|(name, evidence)| match evidence {
                Evidence::Constant(count @ EVIDENCE.., input) => Some((name, count, input)),
                _ => None,
            });
        let Some((name, count, input)) = accused.next() else {
            return Ok(());
        };
        let others: String = accused
            .map(|(name, ..)| format!(" So does {name}."))
            .collect();
        let target = self.exploration.target;
        let way_out = match target {
            Target::Type(_) => "declare it `seedless`",
            Target::Function(..) => "declare no `seed` for the function",
        };
        let scenario = Scenario::once(reseeded(target, input, "1"));
        let hcl = scenario.hcl(&self.exploration.guest.schema().name, target);
        Err(format!(
            "Though declared random, {name} ignores its seed: {count} other seeds never changed it.{others}\n\
             Draw it from the seed, or {way_out}. If only some arguments leave a choice, list them \
             under `examples` in the schema.\n\n{hcl}"
        ))
    }
}

/// An optional `seed` argument is left out, so that the host draws afresh. A guest with a verbatim
/// seed may ignore the host's only when that argument is set. A required one gets a new label.
pub(super) fn reseeded(target: Target<'_>, input: &Expr, label: &str) -> Expr {
    let mut input = input.clone();
    match (target, &mut input) {
        (Target::Type(schema), Expr::Object(fields)) => {
            if let Some(name) = schema.seed_attribute() {
                let attribute = &schema.block.attributes[name];
                fields.remove(name);
                if attribute.is_required() {
                    let width = attribute.bounds.min_length.unwrap_or(0).min(LONGEST);
                    let label = Value::from(format!("{label:0>width$}"));
                    fields.insert(name.to_owned(), Expr::Plain(label));
                }
            }
        }
        (Target::Function(function, _), Expr::List(arguments)) => {
            if let Some(seed) = &function.seed {
                arguments[seed.parameter] = Expr::Plain(label.into());
            }
        }
        _ => {}
    }
    input
}

/// A result that the configuration sets shows nothing about the guest.
fn collect<'v>(
    block: &Block,
    prefix: &str,
    configs: &[&'v Value],
    objects: &[&'v Value],
    sample: &mut Sample,
) {
    for (name, attribute) in &block.attributes {
        if attribute.is_random() {
            let is_open = configs.iter().all(|config| config.get(name).is_null());
            let values = objects
                .iter()
                .filter(|_| is_open)
                .map(|object| object.get(name).clone());
            sample.insert(format!("`{prefix}{name}`"), values.collect());
        } else if let Some(nested) = attribute.nested.as_ref().filter(|_| !attribute.is_result()) {
            let inside = |outer: &[&'v Value]| -> Vec<&'v Value> {
                let all = outer
                    .iter()
                    .flat_map(|object| elements(nested, object.get(name)));
                all.map(|(_, item)| item).collect()
            };
            let prefix = format!("{prefix}{name}.");
            collect(
                &nested.block,
                &prefix,
                &inside(configs),
                &inside(objects),
                sample,
            );
        }
    }
}
