//! The result of a seed is a public promise. Nothing in this file may ever change.

use super::*;

#[test]
fn the_plain_algorithm_draws_the_minimums_then_the_pool_and_shuffles() {
    let policy = policy!(
        Policy::new(9),
        min_upper = 1usize,
        min_lower = 2usize,
        min_numeric = 1usize,
        min_special = 2usize,
        special = false
    );
    let mut by_hand = stream("result");
    let mut text = Vec::new();
    for (class, count) in slots(&policy) {
        text.extend((0..count).map(|_| class[by_hand.below(class.len() as u64) as usize]));
    }
    by_hand.shuffle(&mut text);
    assert_eq!(
        policy.generate(&mut stream("result")),
        Ok(String::from_iter(text))
    );
}

#[test]
fn short_results_are_frozen() {
    let policies = [
        Policy::new(16),
        policy!(
            Policy::new(16),
            min_upper = 2usize,
            min_numeric = 5usize,
            override_special = "é_".to_owned()
        ),
        policy!(Policy::new(16), exclude_characters = "aeiouAEIOU0123"),
        policy!(
            Policy::new(16),
            min_numeric = 14usize,
            first_character = First::Upper,
            max_repeat = 1
        ),
        policy!(
            over("abc", 40),
            max_repeat = 2,
            forbidden_substrings = strings(&["AB", "cac"])
        ),
    ];
    let results = policies.map(|policy| policy.generate(&mut stream("result")).unwrap());
    assert_eq!(
        results,
        [
            "O>VnVmw}whSwJkWv",
            "w3Sax67wQV9i6EVh",
            "cS!xb!wt!9qbXQMX",
            "K0748{9367410524",
            "bccbcbcaacbacbccbbacbcbcbaacbacbcaacbbcb"
        ]
    );
}

/// FNV-1a.
fn digest(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

/// These lengths fall on both sides of the limits between the stages.
#[test]
fn long_results_are_frozen() {
    let digests = [40, 400, 4000].map(|length| {
        let policies = tight::policies(length).into_iter();
        let texts = policies.map(|(_, policy)| policy.generate(&mut stream("result")).unwrap());
        digest(&texts.collect::<String>())
    });
    assert_eq!(digests, [3_284_148_057, 2_865_980_158, 830_040_809]);
}
