//! Compares one type or function within a budget, and keeps an example of each difference.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use tfwasm_value::Value;
use tfwasm_value::schema::SEAL_TO;

use super::runs::{Aspect, Difference, Pair, Run};
use super::schemas::{self, Note, Shows};
use super::trials::{Rank, Trials};
use super::{Changes, Finding, Impact};
use crate::Suite;
use crate::generate::{Exploration, Target, written_body};
use crate::hcl::{Expr, quote};
use crate::progress::Progress;
use crate::sizes::{resized, simpler};

/// What each of `--runs` allows, and so many more. Fuel, unlike time, gives the same findings on any machine.
const SHARE: Budget = Budget {
    inputs: 24,
    fuel: 4_000_000_000,
};
const FURTHER_SHARES: u64 = 5;
/// The most that run side by side.
const WAVE: u64 = 64;

#[derive(Clone, Copy)]
struct Budget {
    inputs: u64,
    fuel: u64,
}

impl Budget {
    fn spend(&mut self, run: &Run) {
        self.inputs = self.inputs.saturating_sub(1);
        self.fuel = self.fuel.saturating_sub(run.fuel);
    }

    fn is_spent(self) -> bool {
        self.inputs == 0 || self.fuel == 0
    }
}

/// What a difference is put down to: a note of the schemas, by its index, or nothing but the run.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Cause {
    Note(usize),
    Run(Aspect),
}

struct Example {
    earlier: Option<Expr>,
    input: Expr,
    difference: Difference,
}

struct Search<'a> {
    pair: Pair<'a>,
    notes: Vec<Note>,
    smallest: Option<Expr>,
    examples: BTreeMap<Cause, Example>,
    compared: usize,
    /// The attributes that have had a value in a run of both releases.
    seen: BTreeSet<String>,
}

pub(super) fn compare<'a>(
    suites: [&'a Suite; 2],
    old: Target<'a>,
    new: Option<Target<'a>>,
    progress: &Progress<'_>,
    changes: &mut Changes,
) {
    let mut search = Search {
        pair: Pair {
            guests: suites.map(|suite| suite.guest.clone()),
            old,
            new,
        },
        notes: schemas::of_target(old, new),
        smallest: None,
        examples: BTreeMap::new(),
        compared: 0,
        seen: BTreeSet::new(),
    };
    let shares = u64::from(suites[0].runs) + FURTHER_SHARES;
    let budget = Budget {
        inputs: SHARE.inputs * shares,
        fuel: SHARE.fuel * shares,
    };
    let mut trials = first_trials(suites, old, new, budget.fuel / 16);
    search.run(&mut trials, budget, progress);
    changes.compared += search.compared;
    changes.gaps.extend(
        search
            .gaps(&trials)
            .into_iter()
            .map(|gap| format!("{old}: {gap}")),
    );
    changes.findings.extend(search.findings(budget, progress));
}

fn first_trials<'a>(
    suites: [&'a Suite; 2],
    old: Target<'a>,
    new: Option<Target<'a>>,
    dear: u64,
) -> Trials<'a> {
    let explore = |(suite, target): (&&'a Suite, Target<'a>)| {
        Exploration::new(
            &suite.guest,
            target,
            suites[0].seed,
            suites[0].runs,
            1,
            &|_| {},
        )
    };
    let explorations = Vec::from_iter(suites.iter().zip([old].into_iter().chain(new)).map(explore));
    let cases = suites.iter().flat_map(|suite| &suite.cases);
    let cases = cases
        .filter(|case| case.subject == old.subject())
        .flat_map(|case| case.inputs());
    let cases = cases.map(|input| match old {
        Target::Type(schema) => written_body(&schema.block, input),
        Target::Function(..) => input.into(),
    });
    let mut bases = Vec::from_iter(explorations.iter().flat_map(Exploration::bases));
    // After the smallest, the fullest, so that one sweep has the most parts.
    bases[1..]
        .sort_by_cached_key(|it| std::cmp::Reverse(it.at_apply().as_map().map(|it| it.len())));
    let size = |it: &Expr| it.at_apply().as_map().map(|it| it.len());
    let single = size(&bases[0]).map(|size| size + 1);
    let singles =
        Vec::from_iter(bases.extract_if(1.., |it| single.is_some() && size(it) == single));
    bases.splice(2.min(bases.len())..2.min(bases.len()), cases);
    let unseeded = (Rank::Sweep, bases[0].clone(), false);
    let samples = explorations
        .iter()
        .flat_map(Exploration::samples)
        .enumerate();
    let inputs = (bases
        .into_iter()
        .map(|it| (Rank::Base, it, true))
        .chain([unseeded]))
    .chain(singles.into_iter().map(|it| (Rank::Single, it, true)))
    .chain(samples.map(|(number, it)| (Rank::Sample, it, number % 4 > 0)));
    let (mut trials, mut added) = (Trials::new(old, dear), BTreeSet::new());
    for (rank, input, is_seeded) in inputs {
        let input = prepared(old, input, is_seeded);
        if added.insert(input.inline()) {
            trials.add(rank, input);
        }
    }
    trials
}

/// With only the old release's own arguments.
fn prepared(target: Target<'_>, mut input: Expr, is_seeded: bool) -> Expr {
    if let (Target::Type(schema), Expr::Object(arguments)) = (target, &mut input) {
        let is_sealing = |name: &str| name == SEAL_TO && schema.is_sealed();
        arguments.retain(|name, _| schema.block.attributes.contains_key(name) && !is_sealing(name));
        if let Some(name) = schema
            .seed_attribute()
            .filter(|name| is_seeded && !arguments.contains_key(*name))
        {
            let length = schema.block.attributes[name]
                .bounds
                .min_length
                .unwrap_or(0)
                .max(1);
            arguments.extend(
                resized(&Expr::Plain("a".into()), length).map(|seed| (name.to_owned(), seed)),
            );
        }
    }
    input
}

impl Search<'_> {
    fn run(&mut self, trials: &mut Trials<'_>, mut budget: Budget, progress: &Progress<'_>) {
        let mut wave = 1;
        while !budget.is_spent() && !self.is_settled() && trials.left() > 0 {
            let (taken, pair) = (trials.take(wave), &self.pair);
            let runs = Vec::from_par_iter(
                taken
                    .par_iter()
                    .map(|it| pair.run(it.earlier(), &it.input())),
            );
            let each = runs.iter().map(|run| run.fuel).sum::<u64>() / runs.len() as u64;
            for (trial, run) in taken.iter().zip(runs) {
                budget.spend(&run);
                trials.follow(trial, &run);
                if let Ok((value, differences)) = run.outcome {
                    self.record(trial.earlier(), &trial.input(), &value, differences);
                }
            }
            wave = (budget.fuel / each.max(1) / 4)
                .clamp(2, WAVE)
                .min(budget.inputs) as usize;
            progress.tick(&format!(
                "{}: {} configurations so far",
                self.pair.old, self.compared
            ));
        }
    }

    /// Whether a break is known that hides all else.
    fn is_settled(&self) -> bool {
        let mut notes = self.notes.iter().enumerate();
        notes.any(|(index, note)| {
            matches!(note.shows, Shows::Everywhere)
                && self.examples.contains_key(&Cause::Note(index))
        })
    }

    fn record(
        &mut self,
        earlier: Option<&Expr>,
        input: &Expr,
        value: &Value,
        differences: Vec<Difference>,
    ) {
        self.compared += 1;
        self.smallest.get_or_insert_with(|| input.clone());
        let config = input.at_apply();
        let fields = [value, &config]
            .into_iter()
            .filter_map(Value::as_map)
            .flatten();
        self.seen.extend(
            fields
                .filter(|(_, it)| !it.is_null())
                .map(|(name, _)| name.to_owned()),
        );
        for difference in differences {
            if let Some(cause) = self.cause(earlier, input, &difference) {
                self.examples.entry(cause).or_insert_with(|| Example {
                    earlier: earlier.cloned(),
                    input: input.clone(),
                    difference,
                });
            }
        }
    }

    fn gaps(&self, trials: &Trials<'_>) -> Vec<String> {
        if self.is_settled() {
            return Vec::new();
        }
        if self.compared == 0 {
            return vec![
                "all of it, since the old release accepted no configuration. Give it cases"
                    .to_owned(),
            ];
        }
        let names = |names: Vec<&String>| {
            Vec::from_iter(names.iter().map(|it| format!("`{it}`"))).join(", ")
        };
        let (unseen, import) = match self.pair.old {
            Target::Type(schema) => {
                let all = schema.block.attributes.keys();
                (
                    names(
                        all.filter(|it| !self.seen.contains(*it) && !schema.is_trigger(it))
                            .collect(),
                    ),
                    schema.import.as_ref(),
                )
            }
            Target::Function(..) => (String::new(), None),
        };
        let (dear, left) = (names(trials.cut_short.iter().collect()), trials.left());
        let gaps = [
            (!unseen.is_empty())
                .then(|| format!("{unseen}, which no run gave a value. Give it a case")),
            (!dear.is_empty()).then(|| format!("larger sizes of {dear}, which cost too much")),
            (left > 0).then(|| {
                format!("at least {left} further configurations. A higher --runs tries more")
            }),
            import
                .filter(|it| it.examples.is_empty())
                .map(|_| "its import, which has no `examples`".to_owned()),
        ];
        gaps.into_iter().flatten().collect()
    }

    /// An edit says nothing new of a type whose creates already differ.
    fn cause(
        &self,
        earlier: Option<&Expr>,
        input: &Expr,
        difference: &Difference,
    ) -> Option<Cause> {
        let (config, earlier) = (input.at_apply(), earlier.map(Expr::at_apply));
        let explains = |note: &Note| note.shows.explains(&config, earlier.as_ref());
        let is_old_news = |aspect| self.examples.contains_key(&Cause::Run(aspect));
        match (&difference.aspect, self.notes.iter().position(explains)) {
            (aspect @ (Aspect::Rollback | Aspect::Lost(_)), _) => Some(Cause::Run(aspect.clone())),
            (_, Some(index)) => Some(Cause::Note(index)),
            (Aspect::Edit | Aspect::Drawn(_), _) if is_old_news(Aspect::Value) => None,
            _ if earlier
                .is_some_and(|it| self.notes.iter().any(|note| note.shows.explains(&it, None))) =>
            {
                None
            }
            (aspect, None) => Some(Cause::Run(aspect.clone())),
        }
    }

    fn shrink(&self, cause: &Cause, example: &Example, budget: &mut Budget) -> (Expr, Difference) {
        let (mut best, earlier) = (
            (example.input.clone(), example.difference.clone()),
            example.earlier.as_ref(),
        );
        let is_same = |input: &Expr, it: &Difference| {
            it.aspect == example.difference.aspect
                && self.cause(earlier, input, it).as_ref() == Some(cause)
        };
        loop {
            let tried = simpler(&best.0).map_while(|input| {
                let run = (!budget.is_spent()).then(|| self.pair.run(earlier, &input))?;
                budget.spend(&run);
                let mut differences = run.outcome.into_iter().flat_map(|(_, all)| all);
                Some(
                    differences
                        .find(|it| is_same(&input, it))
                        .map(|it| (input, it)),
                )
            });
            let Some(found) = tried.flatten().next() else {
                return best;
            };
            best = found;
        }
    }

    fn findings(&self, mut budget: Budget, progress: &Progress<'_>) -> Vec<Finding> {
        let (target, provider) = (self.pair.old, &self.pair.guests[0].schema().name);
        let subject = target.to_string();
        let of_run = |aspect: &Aspect| {
            let (impact, summary) = aspect.meaning();
            let name = match (aspect, target) {
                (Aspect::Drawn(name), Target::Type(schema)) => {
                    Some(format!("{}.{name}", schema.name))
                }
                _ => None,
            };
            Finding {
                impact,
                name,
                ..Note::adds(summary).finding(&subject)
            }
        };
        let mut found = BTreeMap::new();
        for (index, note) in self.notes.iter().enumerate() {
            let mut finding = note.finding(&subject);
            let is_general = finding.impact == Impact::Breaks
                && matches!(note.shows, Shows::InSchema | Shows::Everywhere);
            let smallest = self.smallest.as_ref().filter(|_| is_general);
            finding.example = smallest.map(|it| target.example(provider, &[it]));
            found.insert(Cause::Note(index), finding);
        }
        budget.fuel /= 4;
        for (cause, example) in &self.examples {
            progress.tick(&format!("{subject}: shrinking an example"));
            let (input, difference) = self.shrink(cause, example, &mut budget);
            let finding = found
                .entry(cause.clone())
                .or_insert_with(|| of_run(&difference.aspect));
            let steps = Vec::from_iter(example.earlier.iter().chain([&input]));
            finding.example = Some(target.example(provider, &steps));
            finding.outcomes = Some(difference.outcomes);
        }
        // The schemas have said so if there is no import any more.
        let both = target.managed().zip(
            self.pair
                .new
                .and_then(Target::managed)
                .and_then(|it| it.import.as_ref()),
        );
        let imported = both.and_then(|(schema, _)| {
            let mut ids = schema.import.iter().flat_map(|it| &it.examples);
            let (id, difference) = ids.find_map(|id| Some((id, self.pair.import(id)?)))?;
            Some(Finding {
                example: Some(format!(
                    "import {{\n  to = {}.test\n  id = {}\n}}",
                    schema.name,
                    quote(id)
                )),
                outcomes: Some(difference.outcomes),
                ..of_run(&difference.aspect)
            })
        });
        found.into_values().chain(imported).collect()
    }
}
