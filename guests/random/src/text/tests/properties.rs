//! Random policies over small alphabets, against brute force.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn text_of(characters: &'static str, length: std::ops::Range<usize>) -> BoxedStrategy<String> {
    let character = select(characters.chars().collect::<Vec<_>>());
    vec(character, length).prop_map(String::from_iter).boxed()
}

prop_compose! {
    /// At most five different characters, with classes that may overlap, repeat or be empty.
    fn small_policy()(
        flags in any::<[bool; 4]>().prop_filter("one class", |flags| flags.contains(&true)),
        minimums in vec(select(vec![0, 0, 0, 0, 1, 1, 2, 3]), 4)
            .prop_filter("short", |minimums| minimums.iter().sum::<usize>() <= 5),
        rest in 0..4usize,
        special in text_of("!!!ab0A", 1..3),
        excluded in text_of("abA0bbb", 0..2),
        ends in vec(select(vec![
            None, None, None,
            Some(First::Letter), Some(First::Lower), Some(First::Upper), Some(First::Alphanumeric),
        ]), 2),
        max_repeat in select(vec![None, Some(1), Some(1), Some(2), Some(3)]),
        forbidden in vec(prop_oneof![8 => text_of("aAbB0!", 2..4), 1 => text_of("aB0!z", 1..2)], 0..6),
    ) -> Policy {
        Policy {
            length: (minimums.iter().sum::<usize>() + rest).clamp(1, 6),
            upper: flags[0],
            lower: flags[1],
            numeric: flags[2],
            special: flags[3],
            min_upper: minimums[0],
            min_lower: minimums[1],
            min_numeric: minimums[2],
            min_special: minimums[3],
            override_special: Some(special),
            exclude_characters: all_but("abA0!") + &excluded,
            first_character: ends[0],
            last_character: ends[1],
            max_repeat,
            forbidden_substrings: forbidden,
        }
    }
}

proptest! {
    #![proptest_config(config(1500))]

    #[test]
    fn check_and_every_stage_agree_with_enumeration(policy in small_policy(), seed: u32) {
        let valid = enumerate(&policy);
        prop_assert_eq!(policy.check().is_ok(), !valid.is_empty());
        for stage in [Stage::All, Stage::Counting, Stage::Search] {
            // The stages rely on `check` for this.
            if slots(&policy).iter().any(|(class, count)| class.is_empty() && *count > 0) {
                continue;
            }
            match stage.generate(&policy, &mut stream(seed)) {
                Some(text) => prop_assert!(valid.contains_key(&text), "{stage:?} gave {text}"),
                None => prop_assert!(valid.is_empty(), "{stage:?} found nothing"),
            }
        }
    }

    #[test]
    fn whatever_can_be_generated_can_be_imported(policy in small_policy(), other in text_of("abA0!", 6..7)) {
        for text in enumerate(&policy).keys().take(50) {
            prop_assert_eq!(policy.broken_rule(text), None);
        }
        let other = &other[..policy.length];
        prop_assert!(obeys_order(&policy, other) || policy.broken_rule(other).is_some());
    }

    #[test]
    fn lifting_the_unnamed_rules_leaves_a_conflict(policy in small_policy()) {
        if let Err(conflict) = policy.check() {
            let named = |name: &str| conflict.detail.contains(name);
            let core = Policy {
                first_character: policy.first_character.filter(|_| named("first_character")),
                last_character: policy.last_character.filter(|_| named("last_character")),
                max_repeat: policy.max_repeat.filter(|_| named("max_repeat")),
                forbidden_substrings: (policy.forbidden_substrings.iter())
                    .filter(|_| named("forbidden_substrings"))
                    .cloned()
                    .collect(),
                ..policy.clone()
            };
            prop_assert!(enumerate(&core).is_empty(), "{conflict:?}");
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    /// Takes a long walk that the substrings allow, and demands what that walk happens to hold.
    #[test]
    fn a_long_policy_with_a_known_solution_is_met(
        forbidden in vec(text_of("ab01!", 2..4), 0..16),
        max_repeat in select(vec![None, Some(1), Some(2), Some(5)]),
        taste in text_of("ab01!", 0..12),
        percent in select(vec![30, 60, 90]),
        seed: u32,
    ) {
        let rules = policy!(
            over(&format!("ab01!{taste}"), 3000),
            max_repeat = max_repeat,
            forbidden_substrings = forbidden,
        );
        if let Ok(walk) = rules.generate(&mut stream(seed)) {
            let share = |class: &str| walk.matches(|c| class.contains(c)).count() * percent / 100;
            let policy = policy!(
                rules,
                lower = true,
                numeric = true,
                override_special = "!".to_owned(),
                exclude_characters = all_but("ab01!"),
                min_lower = share("ab"),
                min_numeric = share("01"),
                min_special = share("!"),
            );
            prop_assert!(obeys(&policy, &walk));
            let text = policy.generate(&mut stream(seed));
            prop_assert!(text.as_ref().is_ok_and(|text| obeys(&policy, text)), "{text:?}");
        }
    }
}
