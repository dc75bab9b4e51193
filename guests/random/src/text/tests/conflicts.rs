use super::*;

/// The arguments that an error names, in order.
fn named(policy: &Policy) -> Vec<String> {
    let conflict = policy.check().expect_err("the policy passed");
    conflict
        .detail
        .split('`')
        .skip(1)
        .step_by(2)
        .map(str::to_owned)
        .collect()
}

/// Rules that no case below needs, which must not be blamed.
fn busy(length: usize) -> Policy {
    policy!(
        Policy::new(length),
        min_upper = 1usize,
        exclude_characters = "O",
        first_character = First::Letter,
        max_repeat = 3,
        forbidden_substrings = strings(&["admin"]),
    )
}

#[test]
fn an_error_names_only_the_rules_in_conflict() {
    let digits: Vec<String> = ('0'..='9').map(String::from).collect();
    for n in [10, 100_000, 4_000_000_000, 100_000_000_000] {
        let bang = || {
            policy!(
                busy(n),
                override_special = "!".to_owned(),
                min_special = n / 2 + 1
            )
        };
        let cases: Vec<(Policy, &[&str])> = vec![
            (
                policy!(busy(n), min_lower = n),
                &["length", "min_upper", "min_lower"],
            ),
            (policy!(busy(n), max_repeat = 0), &["max_repeat"]),
            (
                policy!(busy(n), forbidden_substrings = strings(&[""])),
                &["forbidden_substrings"],
            ),
            (
                policy!(
                    busy(n),
                    upper = false,
                    lower = false,
                    numeric = false,
                    special = false
                ),
                &["upper", "lower", "numeric", "special"],
            ),
            (
                policy!(
                    busy(n),
                    min_numeric = 1usize,
                    exclude_characters = "0123456789"
                ),
                &["exclude_characters", "min_numeric"],
            ),
            (
                policy!(
                    busy(n),
                    min_numeric = 1usize,
                    forbidden_substrings = digits.clone()
                ),
                &["forbidden_substrings", "min_numeric"],
            ),
            (
                policy!(
                    busy(n),
                    min_upper = 0usize,
                    exclude_characters = all_but("")
                ),
                &["exclude_characters"],
            ),
            (
                policy!(busy(n), first_character = First::Lower, lower = false),
                &["first_character", "lower = false"],
            ),
            (
                policy!(busy(n), min_upper = 0usize, min_numeric = n),
                &["first_character", "min_numeric", "length"],
            ),
            (
                policy!(bang(), max_repeat = 1),
                &["max_repeat", "override_special", "min_special", "length"],
            ),
            (
                policy!(bang(), forbidden_substrings = strings(&["!!"])),
                &[
                    "forbidden_substrings",
                    "override_special",
                    "min_special",
                    "length",
                ],
            ),
            (
                policy!(
                    busy(n),
                    exclude_characters = all_but("Aab"),
                    forbidden_substrings = strings(&["aa", "bb", "abab"]),
                ),
                &["forbidden_substrings", "exclude_characters", "length"],
            ),
        ];
        for (policy, expected) in cases {
            assert_eq!(named(&policy), expected, "{policy:?}");
        }
    }
}

#[test]
fn a_conflict_reads_as_a_sentence_and_points_at_a_rule() {
    let policy = policy!(
        Policy::new(8),
        first_character = First::Letter,
        upper = false,
        lower = false
    );
    let conflict = policy.check().unwrap_err();
    assert_eq!(conflict.attribute, "first_character");
    assert_eq!(conflict.summary, "The character rules cannot be met");
    assert_eq!(
        conflict.detail,
        "No string satisfies `first_character`, `upper = false` and `lower = false` together. \
         Loosen one of them."
    );
    assert_eq!(policy.generate(&mut stream(0)), Err(conflict));
}

#[test]
fn a_length_of_zero_is_refused() {
    assert_eq!(named(&Policy::new(0)), ["length"]);
}

#[test]
fn minimums_do_not_overflow() {
    let most = usize::MAX;
    let policy = policy!(Policy::new(most), min_upper = most, min_lower = most);
    assert_eq!(named(&policy), ["length", "min_upper", "min_lower"]);
}

#[test]
fn a_search_that_runs_out_does_not_claim_impossibility() {
    // Each `!` but a last one needs twelve digits, a steeper ratio than any bound expresses.
    let policy = policy!(
        Policy::new(40_000),
        override_special = "!".to_owned(),
        exclude_characters = all_but("a0!"),
        min_special = 1000usize,
        min_numeric = 11_000usize,
        min_lower = 28_000usize,
        forbidden_substrings =
            Vec::from_iter((0..24).map(|n| format!("!{}{}", "0".repeat(n / 2), ["a", "!"][n % 2]))),
    );
    assert_eq!(policy.check(), Ok(()));
    let conflict = policy.generate(&mut stream(0)).unwrap_err();
    assert!(conflict.detail.contains("One may exist"), "{conflict:?}");
}

#[test]
fn too_many_substrings_are_refused() {
    let alphabet: String = ('\u{4e00}'..).take(3000).collect();
    let policy = policy!(
        over(&alphabet, 3000),
        forbidden_substrings = vec![alphabet.clone()]
    );
    assert_eq!(
        policy.check().unwrap_err().summary,
        "Too many forbidden substrings"
    );
}

#[test]
fn only_a_create_refuses_characters_that_normalisation_can_change() {
    let with_letters = |special: &str| policy!(over(special, 12), lower = true);
    for (why, policy, stable) in [
        ("an accent joins a letter", with_letters("\u{301}"), false),
        ("marks are reordered", over("\u{316}\u{301}", 12), false),
        ("a mark slips under an accent", over("\u{323}-é", 12), false),
        ("jamo form a syllable", over("\u{1161}\u{1100}", 12), false),
        ("a jamo ends a syllable", over("\u{11a8}가", 12), false),
        (
            "two Tamil vowel signs join",
            over("\u{bbe}\u{bc6}", 12),
            false,
        ),
        ("a stroke joins a sign", over("\u{338}=", 12), false),
        (
            "a long run of marks is broken up",
            over("1\u{301}", 40),
            false,
        ),
        (
            "a minimum draws from a disabled class",
            policy!(
                with_letters("\u{301}"),
                special = false,
                min_special = 1usize
            ),
            false,
        ),
        ("precomposed text", with_letters("äöüßé€가한😀"), true),
        ("an accent with nothing to join", over("1\u{301}", 12), true),
        (
            "a disabled accent",
            policy!(with_letters("\u{301}"), special = false),
            true,
        ),
        (
            "an excluded accent",
            policy!(with_letters("!\u{301}"), exclude_characters = "\u{301}"),
            true,
        ),
    ] {
        assert_eq!(policy.check(), Ok(()), "{why}");
        let refused = policy
            .check_creatable()
            .err()
            .map(|conflict| conflict.attribute);
        assert_eq!(refused, (!stable).then_some("override_special"), "{why}");
        assert_eq!(policy.generate(&mut stream(0)).is_ok(), stable, "{why}");
    }
}
