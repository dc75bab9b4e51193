//! Deciding whether a policy can be met, and naming the rules that are in the way.

use tfwasm_sdk::Stream;

use super::bounds::Bounds;
use super::graph::Graph;
use super::policy::{Conflict, DEFAULT_SPECIAL, Policy};
use super::rules::Rules;
use super::search::{self, Outcome};
use super::slots::Slots;

// Validation runs several times a command, and explaining a conflict tries each rule in turn.
const GRAPH_EFFORT: u64 = 60_000;
const BOUNDS_EFFORT: u64 = 2_000_000;
const SEARCH_EFFORT: u64 = 2_000_000;
const LONGEST_SEARCH: u64 = 2_000;
/// Far past what can be generated, and short enough for the bounds not to overflow.
const LONGEST_BOUNDED: u64 = 1 << 56;

pub(super) fn check(policy: &Policy) -> Result<(), Conflict> {
    check_arguments(policy)?;
    if is_impossible(policy)? {
        return Err(impossible(policy));
    }
    Ok(())
}

fn check_arguments(policy: &Policy) -> Result<(), Conflict> {
    let classes = policy.classes();
    if policy.length == 0 {
        return Err(Conflict::new(
            "length",
            "Length is too small",
            "`length` must be at least 1.",
        ));
    }
    if policy.sum_of_minimums() > policy.length as u128 {
        let set = classes.iter().filter(|class| class.minimum > 0);
        let names: Vec<String> = set
            .map(|class| format!("`{}`", class.minimum_name))
            .collect();
        let detail = format!(
            "`length` must be at least {}, which is {}, but it is {}. Raise it, or lower a minimum.",
            names.join(" + "),
            policy.sum_of_minimums(),
            policy.length
        );
        return Err(Conflict::new(
            "length",
            "The minimums exceed the length",
            &detail,
        ));
    }
    if classes.iter().all(|class| !class.enabled) {
        let detail = "At least one of `upper`, `lower`, `numeric` and `special` must be true.";
        return Err(Conflict::new(
            "numeric",
            "Every character class is disabled",
            detail,
        ));
    }
    if policy.max_repeat == Some(0) {
        let detail = "`max_repeat` must be at least 1, which keeps equal characters apart.";
        return Err(Conflict::new(
            "max_repeat",
            "Longest run is too small",
            detail,
        ));
    }
    if policy.forbidden_substrings.iter().any(String::is_empty) {
        let detail =
            "Every string contains the empty string. Remove it from `forbidden_substrings`.";
        return Err(Conflict::new(
            "forbidden_substrings",
            "A forbidden substring is empty",
            detail,
        ));
    }
    Ok(())
}

/// True only with proof. There is always proof one way or the other, but for forbidden substrings
/// and the last character.
fn is_impossible(policy: &Policy) -> Result<bool, Conflict> {
    let slots = Slots::new(policy);
    if !slots.can_be_filled() || !policy.restricts_order() {
        return Ok(!slots.can_be_filled());
    }
    let rules = Rules::new(policy, &slots).ok_or_else(too_many_substrings)?;
    let no_bounds = Bounds::default();
    let can_start = search::can_start(&rules, &no_bounds);
    let is_decided = !rules.forbids_substrings() && policy.last_character.is_none();
    if !can_start || is_decided || rules.length > LONGEST_BOUNDED {
        return Ok(!can_start);
    }

    let search = |bounds: &Bounds, effort: u64| {
        if rules.length > LONGEST_SEARCH {
            return Outcome::GaveUp;
        }
        search::run(&rules, bounds, effort, &mut Stream::new(&[0; 32], "check"))
    };
    // For most policies, an example is quicker to find than the bounds.
    let outcome = match search(&no_bounds, SEARCH_EFFORT / 20) {
        Outcome::GaveUp => {
            let bounds = Bounds::new(&rules, Graph::explore(&rules, GRAPH_EFFORT), BOUNDS_EFFORT);
            if !search::can_start(&rules, &bounds) {
                return Ok(true);
            }
            search(&bounds, SEARCH_EFFORT)
        }
        outcome => outcome,
    };
    Ok(matches!(outcome, Outcome::Impossible))
}

/// An argument that may stand in the way.
struct Rule {
    attribute: &'static str,
    /// Loosens a policy so that it allows all that it did, and this argument restricts nothing.
    lift: fn(&mut Policy),
}

/// Each is lifted in turn, so where there is a choice the later ones get the blame.
const RULES: [Rule; 14] = {
    const fn rule(attribute: &'static str, lift: fn(&mut Policy)) -> Rule {
        Rule { attribute, lift }
    }
    /// The minimum of a disabled class is also a permission, which must not be taken away.
    fn lift_minimum(minimum: &mut usize, enabled: bool) {
        if enabled {
            *minimum = 0;
        }
    }
    [
        rule("forbidden_substrings", |p| p.forbidden_substrings.clear()),
        rule("max_repeat", |p| p.max_repeat = None),
        rule("first_character", |p| p.first_character = None),
        rule("last_character", |p| p.last_character = None),
        rule("exclude_characters", |p| p.exclude_characters.clear()),
        rule("override_special", |p| {
            p.override_special = p
                .overridden_special()
                .map(|own| format!("{own}{DEFAULT_SPECIAL}"));
        }),
        rule("upper", |p| p.upper = true),
        rule("lower", |p| p.lower = true),
        rule("numeric", |p| p.numeric = true),
        rule("special", |p| p.special = true),
        rule("min_upper", |p| lift_minimum(&mut p.min_upper, p.upper)),
        rule("min_lower", |p| lift_minimum(&mut p.min_lower, p.lower)),
        rule("min_numeric", |p| {
            lift_minimum(&mut p.min_numeric, p.numeric)
        }),
        rule("min_special", |p| {
            lift_minimum(&mut p.min_special, p.special)
        }),
    ]
};

/// The error for a policy that is known to be impossible, with only the rules that make it so.
pub(super) fn impossible(policy: &Policy) -> Conflict {
    let proven = |policy: &Policy| is_impossible(policy) == Ok(true);
    let mut core = policy.clone();
    let mut culprits = Vec::new();
    for rule in &RULES {
        let mut looser = core.clone();
        (rule.lift)(&mut looser);
        if looser == core {
            continue;
        } else if proven(&looser) {
            core = looser;
        } else {
            culprits.push(rule.attribute);
        }
    }
    let capped = core
        .classes()
        .into_iter()
        .filter(|class| !class.enabled && class.minimum > 0);
    culprits.extend(capped.map(|class| class.minimum_name));

    let shortest = core.sum_of_minimums().max(1) as usize;
    let other_lengths = [
        shortest,
        shortest.saturating_add(1),
        shortest.saturating_mul(64),
    ];
    if other_lengths.into_iter().any(|length| {
        !proven(&Policy {
            length,
            ..core.clone()
        })
    }) {
        culprits.push("length");
    }
    let detail = match culprits[..] {
        [only] => format!("No string satisfies `{only}`. Loosen it."),
        _ => format!(
            "No string satisfies {} together. Loosen one of them.",
            list(policy, &culprits)
        ),
    };
    let attribute = culprits.first().copied().unwrap_or("length");
    Conflict::new(attribute, "The character rules cannot be met", &detail)
}

/// The error for a policy for which the search found neither a string nor proof that there is none.
pub(super) fn undecided(policy: &Policy) -> Conflict {
    let mut rules = Vec::from_iter(
        policy
            .forbidden_substrings
            .first()
            .map(|_| "forbidden_substrings"),
    );
    rules.extend(policy.last_character.map(|_| "last_character"));
    rules.extend(policy.max_repeat.map(|_| "max_repeat"));
    let set = policy
        .classes()
        .into_iter()
        .filter(|class| class.minimum > 0);
    rules.extend(set.map(|class| class.minimum_name));
    rules.push("length");
    let detail = format!(
        "The search for a string that satisfies {} together reached its limit. One may exist, but \
         these rules leave too few to find. Loosen one of them.",
        list(policy, &rules)
    );
    Conflict::new(
        rules[0],
        "The character rules are too tight to search",
        &detail,
    )
}

pub(super) fn too_many_substrings() -> Conflict {
    let detail = "`forbidden_substrings` is too large to match. The total length of its entries, \
                  times the number of different characters in them, should stay under 7,000,000.";
    Conflict::new(
        "forbidden_substrings",
        "Too many forbidden substrings",
        detail,
    )
}

/// Such as "`max_repeat`, `upper = false` and `length`".
fn list(policy: &Policy, attributes: &[&str]) -> String {
    let classes = policy.classes();
    let mut text = String::new();
    for (index, name) in attributes.iter().enumerate() {
        let separator = match index {
            0 => "",
            _ if index + 1 == attributes.len() => " and ",
            _ => ", ",
        };
        let is_flag = classes.iter().any(|class| class.flag_name == *name);
        text += &format!(
            "{separator}`{name}{}`",
            if is_flag { " = false" } else { "" }
        );
    }
    text
}
