use super::*;

#[test]
fn an_imported_value_is_told_the_rule_that_it_breaks() {
    let four = || Policy::new(4);
    let own = |special: &str| policy!(four(), override_special = special.to_owned());
    let forbidding = |word| policy!(own("éÉΣσς"), forbidden_substrings = strings(&[word]));
    for (policy, value, rule) in [
        (four(), "aB3!", None),
        (four(), "aB3!x", Some("`length`")),
        (own("é"), "éééé", None),
        (four(), "aB3~", Some("`override_special`")),
        (own("~"), "aB3!", Some("`override_special`")),
        (own(""), "aB3!", None),
        (
            policy!(four(), special = false),
            "aB3!",
            Some("`special = false`"),
        ),
        (
            policy!(four(), upper = false),
            "aB3!",
            Some("`upper = false`"),
        ),
        (
            policy!(four(), min_numeric = 2usize),
            "aB3!",
            Some("`min_numeric`"),
        ),
        (
            policy!(four(), special = false, min_special = 1usize),
            "aB3!",
            None,
        ),
        (
            policy!(four(), special = false, min_special = 1usize),
            "aB!!",
            Some("`special = false`"),
        ),
        (policy!(own("37"), numeric = false), "aB37", None),
        (
            policy!(own("37"), numeric = false),
            "aB38",
            Some("`numeric = false`"),
        ),
        (
            policy!(own("37"), min_numeric = 2usize, min_special = 2usize),
            "aB37",
            None,
        ),
        (
            policy!(four(), exclude_characters = "B"),
            "aB3!",
            Some("`exclude_characters`"),
        ),
        (policy!(four(), exclude_characters = "b"), "aB3!", None),
        (
            policy!(four(), first_character = First::Upper),
            "aB3!",
            Some("`first_character`"),
        ),
        (policy!(four(), max_repeat = 2), "aaAa", None),
        (
            policy!(four(), max_repeat = 2),
            "Baaa",
            Some("`max_repeat`"),
        ),
        (forbidding("Ab"), "aB33", Some("`forbidden_substrings`")),
        (forbidding("éσ"), "aÉς3", Some("`forbidden_substrings`")),
        (forbidding("ba"), "aB33", None),
    ] {
        let broken = policy.broken_rule(value);
        match (&broken, rule) {
            (Some(text), Some(rule)) => {
                assert!(text.contains(rule) && !text.contains(value), "{text}")
            }
            _ => assert_eq!(broken.as_deref(), rule, "{value}: {policy:?}"),
        }
    }
}
