//! Seeded chi-square tests.

use super::*;

/// Whether counts fit the given odds, at five standard deviations (by Wilson and Hilferty).
fn fits(observed: &[u64], odds: &[u64]) -> bool {
    let scale = observed.iter().sum::<u64>() as f64 / odds.iter().sum::<u64>() as f64;
    let deviation = |(&seen, &odds): (&u64, &u64)| {
        let expected = odds as f64 * scale;
        (seen as f64 - expected).powi(2) / expected
    };
    let statistic: f64 = observed.iter().zip(odds).map(deviation).sum();
    let freedom = (observed.len() - 1) as f64;
    let variance = 2.0 / (9.0 * freedom);
    (statistic / freedom).cbrt() < 1.0 - variance + 5.0 * variance.sqrt()
}

fn is_even(observed: &[u64]) -> bool {
    fits(observed, &vec![1; observed.len()])
}

fn sample(policy: &Policy, stage: Stage, count: usize) -> Vec<String> {
    let mut stream = stream("fairness");
    (0..count)
        .map(|_| stage.generate(policy, &mut stream).unwrap())
        .collect()
}

/// How often a `wanted` character stands in each of `parts` equal stretches of the texts.
fn by_position(texts: &[String], parts: usize, wanted: impl Fn(char) -> bool) -> Vec<u64> {
    let mut counts = vec![0; parts];
    for text in texts {
        for (position, _) in text.char_indices().filter(|&(_, c)| wanted(c)) {
            counts[position * parts / text.len()] += 1;
        }
    }
    counts
}

fn one_digit(length: usize) -> Policy {
    policy!(
        Policy::new(length),
        upper = false,
        numeric = false,
        special = false,
        min_numeric = 1usize
    )
}

#[test]
fn characters_are_drawn_by_their_weight_in_the_pool() {
    let policy = policy!(
        Policy::new(50),
        override_special = "!!!7é".to_owned(),
        exclude_characters = "lO"
    );
    let text = sample(&policy, Stage::All, 1000).concat();
    let pool = &slots(&policy)[4].0;
    let mut distinct = pool.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let (observed, odds): (Vec<u64>, Vec<u64>) = (distinct.iter())
        .map(|&c| {
            (
                text.matches(c).count() as u64,
                pool.iter().filter(|&&d| d == c).count() as u64,
            )
        })
        .unzip();
    assert_eq!(observed.iter().sum::<u64>(), 50_000);
    assert!(fits(&observed, &odds), "{observed:?}");
    assert!(!is_even(&observed));
}

#[test]
fn a_required_digit_is_equally_likely_at_each_position() {
    let texts = sample(&one_digit(12), Stage::All, 20_000);
    assert!(is_even(&by_position(&texts, 12, |c| c.is_ascii_digit())));
}

#[test]
fn the_position_test_catches_a_biased_shuffle() {
    let mut stream = stream("fairness");
    let mut swap_with_any = || {
        let mut text: Vec<char> = "1aaaaaaaaaaa".chars().collect();
        (0..12)
            .rev()
            .for_each(|index| text.swap(index, stream.below(12) as usize));
        String::from_iter(text)
    };
    let texts: Vec<String> = (0..20_000).map(|_| swap_with_any()).collect();
    assert!(!is_even(&by_position(&texts, 12, |c| c.is_ascii_digit())));
}

#[test]
fn first_character_leaves_the_other_positions_even() {
    let policy = policy!(one_digit(12), first_character = First::Letter);
    for stage in [Stage::All, Stage::Counting] {
        let counts = by_position(&sample(&policy, stage, 5000), 12, |c| c.is_ascii_digit());
        assert_eq!(counts[0], 0);
        assert!(is_even(&counts[1..]), "{stage:?}: {counts:?}");
    }
}

#[test]
fn rules_keep_the_odds_of_the_strings_that_they_allow() {
    for policy in [
        policy!(over("aabcd", 4), max_repeat = 1),
        policy!(
            over("xyz", 5),
            max_repeat = 2,
            forbidden_substrings = strings(&["XX", "xyx"])
        ),
        policy!(
            Policy::new(4),
            exclude_characters = all_but("abA0!"),
            override_special = "!0".to_owned(),
            min_special = 2usize,
            first_character = First::Alphanumeric,
            max_repeat = 1,
            forbidden_substrings = strings(&["a!"]),
        ),
    ] {
        let valid = enumerate(&policy);
        let odds: Vec<u64> = valid.values().copied().collect();
        for stage in [Stage::All, Stage::Rejection, Stage::Counting] {
            let mut counts: BTreeMap<&str, u64> =
                valid.keys().map(|text| (text.as_str(), 0)).collect();
            for text in sample(&policy, stage, 6000) {
                *counts.get_mut(text.as_str()).expect("an invalid string") += 1;
            }
            let observed: Vec<u64> = counts.into_values().collect();
            assert!(fits(&observed, &odds), "{stage:?}: {policy:?}");
        }
    }
}

#[test]
fn the_search_spreads_an_awkward_class_evenly() {
    let base = policy!(
        Policy::new(2000),
        override_special = "!".to_owned(),
        min_special = 700usize,
        min_numeric = 300usize
    );
    for policy in [
        policy!(base.clone(), max_repeat = 1),
        policy!(
            base,
            exclude_characters = all_but("abcd01!"),
            min_special = 400usize,
            forbidden_substrings = strings(&["b!", "c!", "d!", "0!", "1!", "!!"]),
        ),
    ] {
        let texts = sample(&policy, Stage::Search, 60);
        for class in ["!", "0123456789"] {
            let counts = by_position(&texts, 10, |c| class.contains(c));
            assert!(is_even(&counts), "{class}: {counts:?}");
        }
    }
}

#[test]
fn a_rule_that_cannot_bite_changes_no_result() {
    let letters = |length: usize| {
        policy!(
            Policy::new(length),
            numeric = false,
            special = false,
            min_upper = length / 4
        )
    };
    for base in [
        letters(16),
        policy!(letters(400), max_repeat = 1),
        policy!(letters(20_000), max_repeat = 1),
    ] {
        let expected = base.generate(&mut stream(1)).unwrap();
        for policy in [
            policy!(base.clone(), exclude_characters = "0!"),
            policy!(base.clone(), first_character = First::Letter),
            policy!(
                base.clone(),
                max_repeat = base.max_repeat.unwrap_or(base.length)
            ),
            policy!(
                base.clone(),
                forbidden_substrings = vec!["a1".to_owned(), "ab".repeat(base.length)]
            ),
        ] {
            assert!(
                policy.generate(&mut stream(1)).unwrap() == expected,
                "at {}",
                base.length
            );
        }
    }
}

#[test]
fn a_rule_on_the_last_character_keeps_the_odds_of_the_rest() {
    let policy = policy!(
        over("a!0", 4),
        min_numeric = 1usize,
        exclude_characters = all_but("a!0"),
        max_repeat = 2,
        last_character = First::Alphanumeric
    );
    let valid = enumerate(&policy);
    for stage in [Stage::All, Stage::Rejection, Stage::Counting] {
        let texts = sample(&policy, stage, 10_000);
        let seen = |valid| texts.iter().filter(|text| *text == valid).count() as u64;
        let observed: Vec<u64> = valid.keys().map(seen).collect();
        assert_eq!(observed.iter().sum::<u64>(), 10_000, "{stage:?}");
        assert!(
            fits(&observed, &Vec::from_iter(valid.values().copied())),
            "{stage:?}"
        );
    }
}

#[test]
fn the_longest_string_can_keep_its_only_letter_for_the_end() {
    let policy = policy!(
        over("!?", 100_000),
        min_lower = 1usize,
        min_numeric = 50usize,
        max_repeat = 3,
        last_character = First::Letter
    );
    assert!(obeys(&policy, &sample(&policy, Stage::All, 1)[0]));
}
