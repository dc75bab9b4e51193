//! Policies that leave few strings, up to the greatest length.

use super::*;

/// Every pair of digits but those that count upwards by one or two.
fn digit_ladder() -> Vec<String> {
    let pairs = (0..100).filter(|pair| !matches!((pair % 10 + 10 - pair / 10) % 10, 1 | 2));
    pairs.map(|pair| format!("{pair:02}")).collect()
}

fn many_words(count: usize) -> Vec<String> {
    let mut stream = stream("words");
    let word = |index| over("abcdefghijklmnopqrstuvwxyz0123456789", 3 + index % 6);
    (0..count)
        .map(|index| word(index).generate(&mut stream).unwrap())
        .collect()
}

pub(super) fn policies(n: usize) -> Vec<(&'static str, Policy)> {
    let bang = || policy!(Policy::new(n), override_special = "!".to_owned());
    let digits = || {
        policy!(
            Policy::new(n),
            upper = false,
            lower = false,
            special = false
        )
    };
    let a_and_0 = || policy!(Policy::new(n), exclude_characters = all_but("a0"));
    vec![
        (
            "two characters alternate",
            policy!(over("ab", n), max_repeat = 1),
        ),
        (
            "a heavy character alternates",
            policy!(over(&format!("{}bc", "a".repeat(999)), n), max_repeat = 1),
        ),
        (
            "minimums fill the length",
            policy!(
                Policy::new(n),
                min_upper = 1usize,
                min_lower = n / 4 - 1,
                min_numeric = n / 4,
                min_special = n / 2,
                first_character = First::Upper,
                max_repeat = 1,
            ),
        ),
        (
            "one character takes every other place",
            policy!(
                bang(),
                min_special = n / 2,
                min_numeric = n / 4,
                first_character = First::Letter,
                max_repeat = 1
            ),
        ),
        (
            "one character takes three places in four",
            policy!(bang(), min_special = n / 4 * 3, max_repeat = 3),
        ),
        (
            "one separator parts two long runs",
            policy!(bang(), min_special = n - 1, max_repeat = n / 2),
        ),
        (
            "the only letter leads",
            policy!(
                digits(),
                min_lower = 1usize,
                first_character = First::Letter,
                max_repeat = 2
            ),
        ),
        (
            "substrings force alternation",
            policy!(over("ab", n), forbidden_substrings = strings(&["AA", "bB"])),
        ),
        (
            "digits climb",
            policy!(digits(), forbidden_substrings = digit_ladder()),
        ),
        (
            "most paths are dead ends",
            policy!(
                over("abc", n),
                forbidden_substrings = strings(&["ba", "bb", "ca", "cb", "cc"])
            ),
        ),
        (
            "all letters come before all digits",
            policy!(
                a_and_0(),
                min_lower = n / 2,
                min_numeric = n / 2,
                forbidden_substrings = strings(&["0a"])
            ),
        ),
        (
            "a special needs one letter before it",
            policy!(
                bang(),
                exclude_characters = all_but("abcd01!"),
                min_special = n / 5 * 2,
                forbidden_substrings = strings(&["b!", "c!", "d!", "0!", "1!", "!!"]),
            ),
        ),
        (
            "a special needs two digits after it",
            policy!(
                bang(),
                exclude_characters = all_but("a0!"),
                min_special = n / 4,
                min_numeric = n / 2,
                min_lower = n / 4,
                forbidden_substrings = strings(&["!a", "!!", "!0a", "!0!"]),
            ),
        ),
        (
            "a dictionary is forbidden",
            policy!(
                Policy::new(n),
                min_upper = n / 4,
                min_lower = n / 4,
                min_numeric = n / 4,
                max_repeat = 1,
                forbidden_substrings = many_words(5000),
            ),
        ),
    ]
}

#[test]
fn a_tight_policy_is_met_at_any_length() {
    for length in [4, 20, 400, 100_000] {
        for (name, policy) in policies(length) {
            let text = policy.generate(&mut stream(length));
            let text = text.unwrap_or_else(|conflict| panic!("{name} at {length}: {conflict:?}"));
            assert!(obeys(&policy, &text), "{name} at {length}");
        }
    }
}

#[test]
fn a_tight_policy_passes_the_check_far_beyond_the_limit() {
    for (name, policy) in policies(4_000_000_000) {
        assert_eq!(policy.check(), Ok(()), "{name}");
    }
}
