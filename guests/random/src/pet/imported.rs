//! Reads names that were made elsewhere. Word lists differ between releases of hashicorp/random, so
//! any letters and digits count as a word.

use tfwasm_sdk::{Context, Result, Value, Verdict};

use super::Pet;
use crate::parts::adoption::{all, bad_id, rule};
use crate::parts::separator;
use crate::parts::words::{ADJECTIVES, ADVERBS, ANIMALS, PetList};

pub fn import(id: &str, _: &mut Context) -> Result<Value> {
    let pet = guess(id);
    if judge(&pet, id) != Verdict::Fits {
        let detail = "It must be the name: words of letters or digits with a separator between \
                      them, after any prefix, such as `calm-swan`.";
        return Err(bad_id("random_pet", detail));
    }
    Ok(Value::from(pet).with("id", id))
}

fn guess(name: &str) -> Pet {
    let pet = |length: usize, prefix: Option<&str>, separator: &str| Pet {
        length: length as i64,
        prefix: prefix.map(str::to_owned),
        separator: separator.to_owned(),
        max_length: None,
        forbidden_substrings: None,
        ordinal: None,
    };
    let Some(separator) = separator::last_in(name) else {
        return match listed_lengths(name, "").first() {
            Some(&length @ 2..) => pet(length, None, ""),
            _ => pet(1, None, "-"),
        };
    };
    let (mut length, mut rest) = (0, Some(name));
    while let Some(text) = rest {
        let (before, word) = match text.rsplit_once(separator) {
            Some((before, word)) => (Some(before), word),
            None => (None, text),
        };
        let lowercase = is_word(word) && word.bytes().all(|c| c.is_ascii_lowercase());
        let adverb = || word.ends_with("ly") || ADVERBS.words.iter().any(|it| it == word);
        if length > 0 && (!lowercase || before == Some("") || (length > 1 && !adverb())) {
            break;
        }
        (length, rest) = (length + 1, before);
    }
    pet(length, rest, separator)
}

pub fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let name: String = prior.get("id")?;
    let length = name.chars().count() as i64;
    // Like the seed, the ordinal only says how to choose a name.
    let pet = proposed.clone().with("ordinal", Value::Null);
    let pet = pet.with("max_length", Value::Null).read::<Pet>();
    all([
        proposed.get("prefix").map(|prefix: Option<String>| {
            let fits = name.starts_with(&prefix.unwrap_or_default());
            rule(fits, "it does not start with `prefix`")
        }),
        proposed.get("max_length").map(|max: Option<i64>| {
            let fits = max.is_none_or(|max| length <= max);
            rule(fits, "it is longer than `max_length`")
        }),
        pet.map(|pet| judge(&pet, &name)),
    ])
}

fn judge(pet: &Pet, name: &str) -> Verdict {
    let Some(words) = name.strip_prefix(&pet.lead()) else {
        return rule(false, "it does not start with `prefix` and `separator`");
    };
    // Between words, hashicorp/random lowers the separator.
    let spellings = [pet.separator.clone(), pet.separator.to_ascii_lowercase()];
    if !pet.filter()(name) {
        return rule(false, "it holds one of `forbidden_substrings`");
    }
    let fits = spellings.iter().any(|it| has_words(words, it, pet.words()));
    rule(fits, "it is not `length` words joined by `separator`")
}

fn has_words(text: &str, separator: &str, count: usize) -> bool {
    if !separator.chars().all(char::is_alphanumeric) {
        return text.split(separator).all(is_word) && text.split(separator).count() == count;
    }
    // Such a separator does not show where a word ends. The lists may; failing that, be lenient.
    let lengths = listed_lengths(text, separator);
    lengths.contains(&count)
        || (lengths.is_empty() && is_word(text) && text.matches(separator).count() + 1 >= count)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphanumeric)
}

/// Each number of words as which our own lists can spell `text`.
fn listed_lengths(text: &str, separator: &str) -> Vec<usize> {
    let after = |list: &PetList, starts: &[usize]| {
        let mut ends = Vec::new();
        for &start in starts {
            for word in list.words.iter() {
                let rest = text[start..].strip_prefix(word);
                let rest = rest.and_then(|rest| rest.strip_prefix(separator));
                let end = rest.map(|rest| text.len() - rest.len());
                ends.extend(end.filter(|end| !ends.contains(end)));
            }
        }
        ends
    };
    let is_animal = |start: usize| ANIMALS.words.iter().any(|word| word == &text[start..]);
    let mut lengths = Vec::from_iter(is_animal(0).then_some(1));
    let (mut starts, mut adverbs) = (vec![0], 0);
    while !starts.is_empty() {
        if after(&ADJECTIVES, &starts).into_iter().any(is_animal) {
            lengths.push(adverbs + 2);
        }
        (starts, adverbs) = (after(&ADVERBS, &starts), adverbs + 1);
    }
    lengths
}
