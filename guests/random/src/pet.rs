//! `random_pet`

mod imported;

use std::collections::BTreeSet;

use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Set, Stream, Value, object};

use crate::parts::sizes::{LIMIT, clamp, refuse_absurd, refuse_huge_result};
use crate::parts::words::{SPREAD, pet_lists};
use crate::parts::{long_names, separator, short_names};
use crate::policy;
use crate::text::folded;

const MAX_WORDS: u64 = 1000;
/// How many words may be drawn for names that then hold a forbidden substring.
const MAX_WASTE: usize = 400_000;

object! {
    /// A name that people can remember, such as `calm-swan`.
    ///
    /// There are 449 names of one word and 201,601 of two, and each further word multiplies that by
    /// 261. So among many pets, two may well be equal. To rule that out, give them one `seed` and
    /// set `ordinal`.
    pub struct Pet {
        /// The number of words. The last is an animal, the one before it an adjective, and any
        /// others are adverbs.
        length: i64 = default(2).limit(MAX_WORDS).examples([1, 3]),
        /// Text to put first, as it is, followed by the separator.
        prefix: Option<String> = empty_is_null().examples(["web"]),
        /// The text between the words, as it is.
        separator: String = default("-").examples(["_", ""]),
        /// The most characters in the name, counting the prefix and the separators. Every name that
        /// fits is equally likely.
        max_length: Option<i64> = min(1).examples([20, 63]),
        /// Texts that must not occur in the name, in any case, the prefix included. Every name that is
        /// left is equally likely.
        forbidden_substrings: Option<Set<String>> = elements(|each| each.min_length(1)).examples([["rat", "ugly"]]),
        /// Which of the seed's names to take, from 0. Pets that differ only in this have different
        /// names, so `ordinal = count.index` makes them all distinct. It needs a `seed`, and a
        /// `length` of at most 10. Leaving it out is the same as 0. A name takes time in proportion to
        /// its ordinal, so share a seed among thousands of pets at most.
        ordinal: Option<i64> = min(0).limit(LIMIT).examples([0, 3]),
    }

    pub struct Named {
        /// The name.
        id: String,
    }
}

pub const RESOURCE: Resource<Pet, Named> = Resource::new("random_pet", generate)
    .seed()
    .keepers()
    .validate(validate)
    .plan(|plan, context| {
        let first =
            |state: &Value| matches!(state.get::<Option<i64>>("ordinal"), Ok(None | Some(0)));
        if first(context.prior()) && first(&plan.proposed) {
            plan.withdraw("ordinal");
        }
        policy::plan(plan, context)
    })
    .import(
        imported::import,
        "The id is the name. Its prefix, separator and length are guessed from it, and any \
         configuration that also describes the name keeps it.",
        &["calm-swan", "Stage_fairly_calm_swan"],
    )
    .adopt(imported::adopt)
    .example(
        r#"resource "random_pet" "server" {
  count = 3

  seed       = "web/production"
  ordinal    = count.index
  prefix     = "web"
  max_length = 20
}
"#,
    );

pub const DATA_SOURCE: Resource<Pet, Named> = RESOURCE
    .description("The name that the resource `random_pet` has with the same seed and arguments.")
    .example(
        r#"data "random_pet" "cluster" {
  seed   = "cluster/production"
  length = 3
}
"#,
    );

fn generate(pet: Pet, context: &mut Context) -> Result<Named> {
    if pet.words() > 1 {
        separator::check_after_words(&pet.separator)?;
    }
    if let Some(prefix) = pet.prefix() {
        separator::check_after(prefix, &pet.separator)?;
    }
    let ordinal = clamp(pet.ordinal.unwrap_or(0));
    let separators = (pet.words() - 1) as u64 * (ordinal as u64 + 1);
    refuse_huge_result(separators * pet.separator.len() as u64, "separator")?;
    let id = pet.draw(ordinal, context.stream("result"))?;
    Ok(Named { id })
}

impl Pet {
    /// hashicorp/random makes two words when asked for fewer than one.
    fn words(&self) -> usize {
        if self.length < 1 {
            2
        } else {
            clamp(self.length)
        }
    }

    fn prefix(&self) -> Option<&str> {
        self.prefix.as_deref().filter(|prefix| !prefix.is_empty())
    }

    /// What comes before the first word.
    fn lead(&self) -> String {
        let prefix = self.prefix();
        prefix.map_or(String::new(), |it| [it, &self.separator].concat())
    }

    /// How many more letters than the shortest name `max_length` allows.
    fn slack(&self) -> Result<usize> {
        let Some(max_length) = self.max_length else {
            return Ok(SPREAD * self.words());
        };
        let lists = pet_lists(self.words().min(3));
        let repeated = self.words() - lists.len();
        let letters = lists.iter().map(|list| list.shortest as u64).sum::<u64>()
            + repeated as u64 * lists[0].shortest as u64;
        let separators = (self.words() - 1) as u64 * self.separator.chars().count() as u64;
        let shortest = self.lead().chars().count() as u64 + letters + separators;
        if shortest as i64 > max_length {
            let detail = format!(
                "With this `length`, `prefix` and `separator`, the shortest name has {shortest} \
                 characters. Raise `max_length` to at least that, or ask for fewer words."
            );
            return Err(Diagnostic::new("No name fits `max_length`", detail).at("max_length"));
        }
        Ok(clamp(max_length - shortest as i64))
    }

    /// Tells whether a text is free of the forbidden substrings.
    fn filter(&self) -> impl Fn(&str) -> bool {
        let forbidden = self.forbidden_substrings.as_deref().unwrap_or_default();
        let forbidden = Vec::from_iter(forbidden.iter().map(|substring| folded(substring)));
        move |text| {
            forbidden.is_empty() || {
                let text = folded(text);
                !forbidden.iter().any(|substring| text.contains(substring))
            }
        }
    }

    fn draw(&self, ordinal: usize, stream: &mut Stream) -> Result<String> {
        let (lists, slack) = (pet_lists(self.words()), self.slack()?);
        let (lead, is_allowed) = (self.lead(), self.filter());
        let spell = |words: Vec<&str>| [lead.clone(), words.join(&self.separator)].concat();
        let mut spare = MAX_WASTE / lists.len();
        if lists.len() > short_names::MAX_WORDS {
            let names = std::iter::repeat_with(|| spell(long_names::draw(&lists, slack, stream)));
            // Each of these takes some tens of tries.
            return names
                .take(1 + spare / 100)
                .find(|name| is_allowed(name))
                .ok_or_else(too_much_forbidden);
        }
        let names = short_names::Names::new(&lists, slack);
        // Unless the separator parts them, different words could spell the same name.
        let is_parted = self.separator.contains(|c: char| !c.is_ascii_lowercase());
        let all_count = is_parted && self.forbidden_substrings.is_none();
        let (mut earlier, mut count) = (BTreeSet::new(), 0);
        for number in names.shuffled(stream) {
            // Spelling is most of the work, so the names before ours are only counted where they can be.
            if all_count && count < ordinal {
                count += 1;
                continue;
            }
            let name = spell(names.name(number));
            if !is_allowed(&name) {
                spare = spare.checked_sub(1).ok_or_else(too_much_forbidden)?;
            } else if count == ordinal && !earlier.contains(&name) {
                return Ok(name);
            } else {
                count += usize::from(earlier.insert(name));
            }
        }
        if count == 0 {
            return Err(too_much_forbidden());
        }
        let detail = format!(
            "These arguments allow only {count} names, and `ordinal` counts from 0. Raise `length` or \
             `max_length`."
        );
        Err(Diagnostic::new("There are too few names for `ordinal`", detail).at("ordinal"))
    }
}

fn too_much_forbidden() -> Diagnostic {
    let detail = "Nearly every name holds one of them, or all do. Remove the shortest, or ask for fewer words.";
    Diagnostic::new("No name was found without `forbidden_substrings`", detail)
        .at("forbidden_substrings")
}

fn validate(config: &Value, context: &mut Context) -> Result<()> {
    refuse_absurd(config, "length", MAX_WORDS)?;
    let length: Result<i64> = config.get("length");
    if matches!(length, Ok(..1)) {
        let detail = "The name has two words, as it does by default. Use a `length` of at least 1; \
                      an existing name is then replaced.";
        context.warn(Diagnostic::new("`length` is less than 1", detail).at("length"));
    }
    if config.get::<i64>("ordinal").is_ok() {
        let seed: Result<Option<String>> = config.get("seed");
        if seed.is_ok_and(|seed| seed.unwrap_or_default().is_empty()) {
            let detail = "It picks one of the names of a seed. Give all the pets that must differ \
                          the same `seed`, or remove `ordinal`.";
            return Err(Diagnostic::new("`ordinal` needs a `seed`", detail).at("ordinal"));
        }
        if length? > short_names::MAX_WORDS as i64 {
            let detail = "It works with a `length` of at most 10. Longer names need no help to \
                          differ, so give each pet its own `seed` instead.";
            return Err(
                Diagnostic::new("The name is too long for `ordinal`", detail).at("ordinal"),
            );
        }
    }
    let pet: Pet = config.read()?;
    if !pet.filter()(&pet.lead()) {
        let detail = "Every name starts with `prefix` and `separator`. Change one of the three.";
        return Err(
            Diagnostic::new("The prefix holds one of `forbidden_substrings`", detail).at("prefix"),
        );
    }
    pet.slack().map(drop)
}
