//! Judging a value that was not generated here.

use std::collections::BTreeSet;

use super::patterns::folded;
use super::policy::Policy;

pub(super) fn broken_rule(policy: &Policy, value: &str) -> Option<String> {
    let text: Vec<char> = value.chars().collect();
    if text.len() != policy.length {
        return Some("its number of characters differs from `length`".to_owned());
    }
    let excluded: BTreeSet<char> = policy.exclude_characters.chars().collect();
    if text.iter().any(|c| excluded.contains(c)) {
        return Some("it holds one of `exclude_characters`".to_owned());
    }
    broken_class(policy, &text).or_else(|| broken_order(policy, &text).map(str::to_owned))
}

/// Where classes overlap, a character counts towards each minimum, and any class may allow it.
fn broken_class(policy: &Policy, text: &[char]) -> Option<String> {
    let classes = policy.classes();
    let members: [BTreeSet<char>; 4] = classes
        .each_ref()
        .map(|class| class.characters.chars().collect());

    // A disabled class still allows as many characters as its minimum draws. Only the special
    // class can overlap another, so it is enough to place the shared characters last.
    let mut allowance = classes.each_ref().map(|class| class.minimum);
    let homes = |character: char| {
        let members = &members;
        (0..members.len()).filter(move |&class| members[class].contains(&character))
    };
    let mut ordered = text.to_vec();
    ordered.sort_by_cached_key(|&character| homes(character).count());
    for mut homes in ordered.into_iter().map(homes) {
        if homes.clone().any(|class| classes[class].enabled) {
            continue;
        }
        if let Some(class) = homes.clone().find(|&class| allowance[class] > 0) {
            allowance[class] -= 1;
            continue;
        }
        return Some(match (homes.next(), policy.overridden_special()) {
            (Some(class), _) => {
                format!(
                    "it holds a character that `{} = false` rules out",
                    classes[class].flag_name
                )
            }
            (None, Some(_)) => "it holds a character that is not in `override_special`".to_owned(),
            (None, None) => "it holds a special character that needs `override_special`".to_owned(),
        });
    }

    let (short, _) = classes.iter().zip(&members).find(|(class, members)| {
        text.iter().filter(|c| members.contains(c)).count() < class.minimum
    })?;
    Some(format!(
        "it has fewer characters of that class than `{}`",
        short.minimum_name
    ))
}

fn broken_order(policy: &Policy, text: &[char]) -> Option<&'static str> {
    if let (Some(first), Some(&character)) = (policy.first_character, text.first())
        && !first.allows(character)
    {
        return Some("it does not start as `first_character` demands");
    }
    if let (Some(last), Some(&character)) = (policy.last_character, text.last())
        && !last.allows(character)
    {
        return Some("it does not end as `last_character` demands");
    }
    if let Some(most) = policy.max_repeat
        && text.chunk_by(char::eq).any(|run| run.len() > most)
    {
        return Some("it has a run of one character longer than `max_repeat`");
    }
    let mut forbidden = policy
        .forbidden_substrings
        .iter()
        .map(|substring| folded(substring));
    let text = folded(&String::from_iter(text));
    (forbidden.any(|substring| text.contains(&substring)))
        .then_some("it holds one of `forbidden_substrings`")
}
