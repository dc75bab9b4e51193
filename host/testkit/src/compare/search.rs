//! Chooses the inputs on which to compare one type or function, and keeps an example of each difference.

use std::collections::{BTreeMap, BTreeSet};

use tfwasm_value::schema::SEAL_TO;

use super::runs::{Aspect, Difference, Pair};
use super::schemas::{self, Note, Shows};
use super::sizes::{Place, parts, resized, simpler, with};
use super::{Changes, Finding, Impact};
use crate::generate::{Exploration, Target, edges, variants, written_body};
use crate::hcl::Expr;
use crate::{Suite, output};

/// Each number and length climbs these. Where it is first refused, the largest that is not is sought.
const SIZES: [usize; 6] = [1, 4, 16, 64, 256, 1024];
const SHRINK_TRIALS: usize = 400;

/// What a difference is put down to: a note of the schemas, by its index, or nothing but the run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Whether the old release accepts each input that was tried.
    tried: BTreeMap<String, bool>,
    smallest: Option<Expr>,
    examples: BTreeMap<Cause, Example>,
}

pub(super) fn compare<'a>(
    suites: [&'a Suite; 2],
    old: Target<'a>,
    new: Option<Target<'a>>,
    changes: &mut Changes,
) {
    let mut search = Search {
        pair: Pair {
            guests: suites.map(|suite| &suite.guest),
            old,
            new,
        },
        notes: schemas::of_target(old, new),
        tried: BTreeMap::new(),
        smallest: None,
        examples: BTreeMap::new(),
    };
    let explore = |(suite, target): (&&'a Suite, Target<'a>)| {
        Exploration::new(&suite.guest, target, suites[0].seed, suites[0].runs, 1)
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
    let bases = explorations
        .iter()
        .flat_map(Exploration::bases)
        .chain(cases);
    let mut swept = BTreeSet::new();
    for base in bases {
        search.sweep(&search.prepared(base, true), &mut swept);
    }
    let samples = explorations.iter().flat_map(Exploration::samples);
    for (number, sample) in samples.enumerate() {
        search.accepts(&search.prepared(sample, number % 4 > 0));
    }
    let compared = search.tried.values().filter(|accepted| **accepted).count();
    changes.compared += compared;
    changes
        .untried
        .extend((compared == 0).then(|| old.to_string()));
    changes.findings.extend(search.findings());
    output::clear();
}

impl Search<'_> {
    /// Only a seeded result must stay the same. Sealing is the host's, and gives new bytes each time.
    fn prepared(&self, mut input: Expr, seeded: bool) -> Expr {
        if let (Target::Type(schema), Expr::Object(arguments)) = (self.pair.old, &mut input) {
            let is_sealing = |name: &str| name == SEAL_TO && schema.is_sealed();
            arguments
                .retain(|name, _| schema.block.attributes.contains_key(name) && !is_sealing(name));
            if let Some(name) = schema.seed_attribute().filter(|_| seeded) {
                let length = schema.block.attributes[name]
                    .bounds
                    .min_length
                    .unwrap_or(0)
                    .max(1);
                arguments.extend(
                    resized(&Expr::Plain("a".into()), length)
                        .map(|seed| (name.to_owned(), seed))
                        .filter(|_| !arguments.contains_key(name)),
                );
            }
        }
        input
    }

    /// Varies each part of a valid input that no earlier one had. No seed decides any of this.
    fn sweep(&mut self, base: &Expr, swept: &mut BTreeSet<String>) {
        if !self.accepts(base) {
            return;
        }
        let target = self.pair.old;
        let mut awkward = variants(base, "");
        awkward.retain(|(place, _)| !swept.contains(place) && !target.is_exempt(place));
        let mut accepted = BTreeMap::new();
        for (place, variant) in awkward {
            if self.accepts(&variant) && variant != *base {
                accepted.insert(
                    place.split('/').nth(1).unwrap_or_default().to_owned(),
                    variant,
                );
            }
            swept.insert(place);
        }
        for (place, part) in parts(base).into_iter().skip(1) {
            let name = format!("size/{}", place.join("/"));
            let is_later = place[1..]
                .iter()
                .any(|step| step.parse().is_ok_and(|index: usize| index > 0));
            if !is_later
                && !target.is_exempt(&name)
                && resized(&part, 1).is_some()
                && swept.insert(name)
            {
                let found = self.climb(base, &place, &part);
                accepted.extend(found.map(|variant| (place[0].clone(), variant)));
            }
        }
        for edited in accepted.values().filter(|_| target.managed().is_some()) {
            self.record(Some(base), edited);
        }
    }

    /// Gives the first other size that is accepted.
    fn climb(&mut self, base: &Expr, place: &Place, part: &Expr) -> Option<Expr> {
        for edge in edges(self.pair.old, place) {
            self.accepts(&with(base, place, edge));
        }
        let mut first = None;
        let mut fits = |size| {
            let input = resized(part, size).map(|part| with(base, place, part));
            let input = input.filter(|input| self.accepts(input));
            first = first.take().or(input.clone().filter(|input| input != base));
            input.is_some()
        };
        let mut largest = None;
        for size in SIZES {
            match (fits(size), largest) {
                (true, _) => largest = Some(size),
                (false, None) => {}
                (false, Some(mut low)) => {
                    let mut high = size;
                    while high - low > 1 {
                        let middle = usize::midpoint(low, high);
                        *(if fits(middle) { &mut low } else { &mut high }) = middle;
                    }
                    break;
                }
            }
        }
        first
    }

    fn accepts(&mut self, input: &Expr) -> bool {
        let is_settled = |(index, note): (usize, &Note)| {
            matches!(note.shows, Shows::Everywhere)
                && self.examples.contains_key(&Cause::Note(index))
        };
        let (key, is_settled) = (
            input.inline(),
            self.notes.iter().enumerate().any(is_settled),
        );
        if !is_settled && !self.tried.contains_key(&key) {
            let accepted = self.record(None, input);
            self.tried.insert(key.clone(), accepted);
        }
        self.tried.get(&key) == Some(&true)
    }

    fn record(&mut self, earlier: Option<&Expr>, input: &Expr) -> bool {
        let Some(differences) = self.pair.run(earlier, input) else {
            return false;
        };
        self.smallest.get_or_insert_with(|| input.clone());
        for difference in differences {
            if let Some(cause) = self.cause(earlier, input, &difference) {
                self.examples.entry(cause).or_insert_with(|| Example {
                    earlier: earlier.cloned(),
                    input: input.clone(),
                    difference,
                });
            }
        }
        true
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
        match (difference.aspect, self.notes.iter().position(explains)) {
            (Aspect::Rollback, _) => Some(Cause::Run(Aspect::Rollback)),
            (_, Some(index)) => Some(Cause::Note(index)),
            (Aspect::Edit, _) if is_old_news(Aspect::Value) => None,
            _ if earlier
                .is_some_and(|it| self.notes.iter().any(|note| note.shows.explains(&it, None))) =>
            {
                None
            }
            (aspect, None) => Some(Cause::Run(aspect)),
        }
    }

    fn shrink(&self, cause: Cause, example: &Example) -> (Expr, Difference) {
        let (mut best, earlier) = (
            (example.input.clone(), example.difference.clone()),
            example.earlier.as_ref(),
        );
        let mut trials = 0..SHRINK_TRIALS;
        let is_same = |input: &Expr, it: &Difference| {
            it.aspect == example.difference.aspect && self.cause(earlier, input, it) == Some(cause)
        };
        loop {
            let found = simpler(&best.0).zip(&mut trials).find_map(|(input, _)| {
                let mut differences = self.pair.run(earlier, &input)?.into_iter();
                differences
                    .find(|it| is_same(&input, it))
                    .map(|it| (input, it))
            });
            let Some(found) = found else { return best };
            best = found;
        }
    }

    fn findings(&self) -> Vec<Finding> {
        let (target, provider) = (self.pair.old, &self.pair.guests[0].schema().name);
        let subject = target.to_string();
        let mut found = BTreeMap::new();
        for (index, note) in self.notes.iter().enumerate() {
            let mut finding = note.finding(&subject);
            let is_general = finding.impact == Impact::Breaks
                && matches!(note.shows, Shows::InSchema | Shows::Everywhere);
            finding.example = self
                .smallest
                .iter()
                .filter(|_| is_general)
                .map(|it| target.example(provider, &[it]))
                .next();
            found.insert(Cause::Note(index), finding);
        }
        for (cause, example) in &self.examples {
            let (input, difference) = self.shrink(*cause, example);
            let (impact, summary) = difference.aspect.meaning();
            let finding = found.entry(*cause).or_insert_with(|| Finding {
                impact,
                ..Note::adds(summary).finding(&subject)
            });
            let steps = Vec::from_iter(example.earlier.iter().chain([&input]));
            finding.example = Some(target.example(provider, &steps));
            finding.outcomes = Some(difference.outcomes);
        }
        found.into_values().collect()
    }
}
