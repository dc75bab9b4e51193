//! `random_allocation`

use std::collections::{BTreeMap, BTreeSet};

use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Set, Stream, Value, object};

use crate::parts::adoption::bad_id;
use crate::parts::sizes::LIMIT;

type Numbers = BTreeMap<String, i64>;

object! {
    /// Gives each key a whole number of its own, such as a listener priority, a port, a VLAN or the
    /// index of a subnet.
    ///
    /// - Adding or removing a key moves no other key, and nor does a wider range.
    /// - A narrower range or a newly reserved number moves only the keys that must move, with a warning.
    /// - A number that an edit frees is not given out by that same edit, since its old holder may still
    ///   exist during the apply. If nothing else is left it is, with a warning.
    ///
    /// These edits update the resource in place, and the new result is in the plan.
    pub struct Allocation {
        /// The things to number.
        keys: Set<String> = update_in_place().limit(LIMIT)
            .examples([vec!["api", "db", "web"], vec!["api", "cache"]]),
        /// The smallest number to give out.
        min: i64 = update_in_place().examples([1, 100]),
        /// The largest number to give out.
        max: i64 = update_in_place().examples([200, 50_000]),
        /// Numbers that no key gets.
        reserved: Option<Set<i64>> = update_in_place().limit(LIMIT).elements(|each| each.whole())
            .examples([[100, 101]]),
    }

    pub struct Allocated {
        /// The number of each key.
        result: Numbers = keyed_by("keys"),
    }
}

pub const RESOURCE: Resource<Allocation, Allocated> = Resource::new("random_allocation", generate)
    .seed()
    .keepers()
    .validate(|config, _| config.read::<Allocation>()?.check())
    .import(
        import,
        "The id is a JSON object with today's number of each key. Any range that holds them keeps them.",
        &[r#"{"api":110,"web":120}"#],
    )
    .example(
        r#"resource "random_allocation" "priority" {
  seed     = "public-listener"
  keys     = ["api", "billing", "web"]
  min      = 1
  max      = 50000
  reserved = [1, 2]
}
"#,
    );

fn generate(allocation: Allocation, context: &mut Context) -> Result<Allocated> {
    allocation.check()?;
    let before: Numbers = context
        .prior()
        .get::<Option<_>>("result")?
        .unwrap_or_default();
    let mut taken = allocation.reserved_in_range();
    let is_usable = |number: &&i64| allocation.holds(**number) && !taken.contains(*number);
    let (mut result, mut waiting) = (Numbers::new(), Vec::new());
    for key in allocation.keys.iter() {
        match before.get(key).filter(is_usable) {
            Some(number) => drop(result.insert(key.clone(), *number)),
            None => waiting.push(key),
        }
    }
    let freed = before
        .iter()
        .filter(|(key, number)| !result.contains_key(*key) && is_usable(number));
    let freed = Vec::from_iter(freed.map(|(_, number)| *number));
    taken.extend(result.values().chain(&freed));

    let mut secret = [0; 32];
    context.stream("result").fill(&mut secret);
    let mut unused = Unused::new(&allocation, &taken);
    let (mut freed, mut reused) = (freed.into_iter(), 0);
    for key in &waiting {
        // A stream for each key, so that its number depends little on the others.
        let number = unused.draw(&mut Stream::new(&secret, key)).or_else(|| {
            reused += 1;
            freed.next()
        });
        result.extend(number.map(|number| ((*key).clone(), number)));
    }

    let moved = waiting
        .iter()
        .filter(|key| before.contains_key(**key))
        .count();
    if moved > 0 {
        let detail =
            "Their numbers are now reserved, or outside the range. Every other key keeps its own.";
        context.warn(Diagnostic::new(format!("{} must move", count(moved)), detail).at("result"));
    }
    if reused > 0 {
        let summary = format!("{} must take a number that this edit frees", count(reused));
        let detail = "No other is left, and the old holder may still exist during the apply. To be \
                      safe, remove keys in one apply and add keys in the next, or widen the range.";
        context.warn(Diagnostic::new(summary, detail).at("keys"));
    }
    Ok(Allocated { result })
}

fn count(keys: usize) -> String {
    format!("{keys} key{}", if keys == 1 { "" } else { "s" })
}

impl Allocation {
    fn holds(&self, number: i64) -> bool {
        (self.min..=self.max).contains(&number)
    }

    fn reserved_in_range(&self) -> BTreeSet<i64> {
        let reserved = self
            .reserved
            .iter()
            .flat_map(|reserved| reserved.iter().copied());
        reserved.filter(|number| self.holds(*number)).collect()
    }

    /// The whole 64-bit range has one number too many to count, which is never missed.
    fn size(&self) -> u64 {
        self.max.abs_diff(self.min).saturating_add(1)
    }

    fn check(&self) -> Result<()> {
        if self.min > self.max {
            let detail = format!("`min` is {}, and `max` is {}.", self.min, self.max);
            return Err(Diagnostic::new("`min` is above `max`", detail).at("min"));
        }
        let (keys, numbers) = (
            self.keys.len(),
            self.size() - self.reserved_in_range().len() as u64,
        );
        if keys as u64 > numbers {
            let detail = format!(
                "There are {keys} keys, and the range has {numbers} numbers that are not reserved. \
                 Widen it, or remove keys."
            );
            return Err(
                Diagnostic::new("There are too many keys for the range", detail).at("keys"),
            );
        }
        Ok(())
    }
}

/// Draws without repeats from the numbers that are not taken, at the same cost in a full range as in a
/// vast one. It shuffles their ranks, and stores only those that it has moved.
struct Unused {
    min: i64,
    left: u64,
    /// For each taken number, in order, how many unused ones are below it.
    gaps: Vec<u64>,
    moved: BTreeMap<u64, u64>,
}

impl Unused {
    fn new(allocation: &Allocation, taken: &BTreeSet<i64>) -> Self {
        let gaps = (0..)
            .zip(taken)
            .map(|(index, number)| number.abs_diff(allocation.min) - index);
        Self {
            min: allocation.min,
            left: allocation.size() - taken.len() as u64,
            gaps: gaps.collect(),
            moved: BTreeMap::new(),
        }
    }

    fn draw(&mut self, stream: &mut Stream) -> Option<i64> {
        self.left = self.left.checked_sub(1)?;
        let place = stream.below(self.left + 1);
        let last = self.moved.get(&self.left).copied().unwrap_or(self.left);
        let rank = self.moved.insert(place, last).unwrap_or(place);
        let skipped = self.gaps.partition_point(|gap| *gap <= rank) as u64;
        Some(self.min.wrapping_add_unsigned(rank + skipped))
    }
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    let refuse = |detail| bad_id("random_allocation", detail);
    let result: Numbers = serde_json::from_str(id).map_err(|_| {
        refuse(
            r#"It must be a JSON object with the whole number of each key, such as `{"api":110}`."#,
        )
    })?;
    let numbers = BTreeSet::from_iter(result.values().copied());
    if numbers.len() < result.len() {
        return Err(refuse("Two keys have the same number. Give each its own."));
    }
    Ok(Value::mapping()
        .with("keys", Vec::from_iter(result.keys().cloned()))
        .with("min", numbers.first().copied().unwrap_or(0))
        .with("max", numbers.last().copied().unwrap_or(0))
        .with("result", result))
}
