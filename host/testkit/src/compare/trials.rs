//! The inputs on which to compare, the most telling first. No seed decides any but the samples.
//!
//! A run takes time in step with the attributes, so one for each would be quadratic. A trial therefore changes
//! many parts at once, and is halved only if the old release refuses it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::runs::Run;
use crate::Problem;
use crate::generate::{Target, awkward, edges};
use crate::hcl::Expr;
use crate::sizes::{Place, parts, resized, with};

/// Each number and length climbs these. Where it is first refused, the largest that is not is sought.
const SIZES: [usize; 6] = [1, 4, 16, 64, 256, 1024];
/// Of a list, since its further elements are seldom read in another way.
const ELEMENTS: usize = 3;
/// Past so many, an argument is tried alone only if no accepted input has had it.
const SINGLES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Base,
    Sweep,
    Sample,
    /// The smallest input, with one further argument.
    Single,
    Detail,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A valid one is swept.
    Base,
    Variant,
    /// The parts get that size. Beside it are the largest that was accepted, and the smallest larger one that was not.
    Size(usize, Option<usize>, Option<usize>),
    /// It is applied after its base.
    Edit,
}

#[derive(Clone)]
pub(super) struct Trial {
    base: Arc<Expr>,
    parts: Vec<(Place, Expr)>,
    kind: Kind,
}

impl Trial {
    pub fn earlier(&self) -> Option<&Expr> {
        (self.kind == Kind::Edit).then_some(&self.base)
    }

    pub fn input(&self) -> Expr {
        with(&self.base, self.changes())
    }

    fn changes(&self) -> impl Iterator<Item = (&Place, Expr)> {
        self.parts
            .iter()
            .filter_map(|(place, part)| match self.kind {
                Kind::Size(size, ..) => Some((place, resized(part, size)?)),
                _ => Some((place, part.clone())),
            })
    }
}

pub(super) struct Trials<'a> {
    target: Target<'a>,
    queues: BTreeMap<Rank, VecDeque<Trial>>,
    swept: BTreeSet<Place>,
    edited: BTreeSet<String>,
    /// No size is raised after a run that took more fuel than this.
    dear: u64,
    /// The arguments whose sizes stopped there.
    pub cut_short: BTreeSet<String>,
}

impl<'a> Trials<'a> {
    pub fn new(target: Target<'a>, dear: u64) -> Self {
        Self {
            target,
            queues: BTreeMap::new(),
            swept: BTreeSet::new(),
            edited: BTreeSet::new(),
            dear,
            cut_short: BTreeSet::new(),
        }
    }

    pub fn add(&mut self, rank: Rank, input: Expr) {
        let kind = if matches!(rank, Rank::Base | Rank::Single) {
            Kind::Base
        } else {
            Kind::Variant
        };
        let (base, parts) = (Arc::new(input), Vec::new());
        self.queues
            .entry(rank)
            .or_default()
            .push_back(Trial { base, parts, kind });
    }

    /// Some trials of the first rank that has any.
    pub fn take(&mut self, most: usize) -> Vec<Trial> {
        let is_swept = |it: &Trial| {
            (it.base.at_apply().as_map().into_iter().flatten())
                .all(|(name, _)| self.swept.contains(&vec![name.to_owned()]))
        };
        let mut number = 0..;
        let singles = self.queues.entry(Rank::Single).or_default();
        singles.retain(|it| number.next() < Some(SINGLES) || !is_swept(it));
        let queue = self.queues.values_mut().find(|it| !it.is_empty());
        queue.map_or(Vec::new(), |it| it.drain(..most.min(it.len())).collect())
    }

    pub fn left(&self) -> usize {
        self.queues.values().map(VecDeque::len).sum()
    }

    fn push(&mut self, rank: Rank, from: &Trial, parts: Vec<(Place, Expr)>, kind: Kind) {
        let trial = (!parts.is_empty()).then(|| Trial {
            base: from.base.clone(),
            parts,
            kind,
        });
        self.queues.entry(rank).or_default().extend(trial);
    }

    /// Adds what follows from a trial's outcome.
    pub fn follow(&mut self, trial: &Trial, run: &Run) {
        let is_accepted = run.outcome.is_ok();
        let is_dear = run.fuel > self.dear || matches!(run.outcome, Err(Problem::Fault));
        match trial.kind {
            Kind::Base if is_accepted => self.sweep(trial),
            Kind::Variant | Kind::Size(..) if is_accepted => self.edit(trial),
            _ => {}
        }
        match trial.kind {
            Kind::Size(..) if is_dear => {
                (self.cut_short).extend(trial.parts.iter().map(|(place, _)| place[0].clone()))
            }
            _ if !is_accepted && trial.parts.len() > 1 => {
                for half in trial.parts.chunks(trial.parts.len().div_ceil(2)) {
                    self.push(Rank::Detail, trial, half.to_vec(), trial.kind);
                }
            }
            Kind::Size(size, low, high) => {
                let (low, high) = if is_accepted {
                    (Some(size), high)
                } else {
                    (low, low.and(Some(size)))
                };
                let next = match low.zip(high) {
                    Some((low, high)) => (high - low > 1).then(|| low.midpoint(high)),
                    None => SIZES.into_iter().find(|it| *it > size),
                };
                if let Some(next) = next {
                    let rank = high.map_or(Rank::Sweep, |_| Rank::Detail);
                    self.push(
                        rank,
                        trial,
                        trial.parts.clone(),
                        Kind::Size(next, low, high),
                    );
                }
            }
            _ => {}
        }
    }

    /// Varies each part of a valid input that no earlier one had.
    fn sweep(&mut self, trial: &Trial) {
        // Parts of one group never lie within each other.
        let (mut variants, mut sizes) =
            (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for (place, part) in parts(&trial.base).into_iter().skip(1) {
            let index = place[1..]
                .iter()
                .filter_map(|step| step.parse().ok())
                .max()
                .unwrap_or(0);
            if index >= ELEMENTS
                || !self.swept.insert(place.clone())
                || self.target.is_exempt(&format!("/{}", place[0]))
            {
                continue;
            }
            let group = (!matches!(part, Expr::Plain(_))).then_some(place.len());
            let others = awkward(&part).into_iter().chain(edges(self.target, &place));
            for (round, other) in others
                .enumerate()
                .filter(|(_, it)| self.may_take(&place, it))
            {
                variants
                    .entry((group, round))
                    .or_default()
                    .push((place.clone(), other));
            }
            if index == 0 && resized(&part, 1).is_some() {
                sizes.entry(group).or_default().push((place, part));
            }
        }
        for parts in sizes.into_values() {
            self.push(Rank::Sweep, trial, parts, Kind::Size(SIZES[0], None, None));
        }
        for parts in variants.into_values() {
            self.push(Rank::Sweep, trial, parts, Kind::Variant);
        }
    }

    /// What the old schema refuses would only cost the other parts their turn.
    fn may_take(&self, place: &Place, part: &Expr) -> bool {
        let (Target::Type(schema), [name]) = (self.target, &place[..]) else {
            return true;
        };
        let (a, value) = (&schema.block.attributes[name], part.at_apply());
        !(a.is_required() && value.is_null()) && a.bounds.broken_by(&value).is_none()
    }

    /// Tries one accepted change of each argument as an edit. One that replaces would hide the others.
    fn edit(&mut self, trial: &Trial) {
        let Some(schema) = self.target.managed() else {
            return;
        };
        let (before, after) = (trial.base.at_apply(), trial.input().at_apply());
        let mut in_place = Vec::new();
        for (place, part) in trial.changes() {
            let name = &place[0];
            if before.get(name) != after.get(name) && self.edited.insert(name.clone()) {
                match schema.block.attributes[name].any(&|a| a.replaces()) {
                    true => self.push(Rank::Detail, trial, vec![(place.clone(), part)], Kind::Edit),
                    false => in_place.push((place.clone(), part)),
                }
            }
        }
        self.push(Rank::Sweep, trial, in_place, Kind::Edit);
    }
}
