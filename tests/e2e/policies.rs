//! Rules on the text of passwords, strings, pets and passphrases.

use std::collections::BTreeSet;

use crate::catalog::{block, capture, checked_provider};
use crate::support::{Action, Cli, each_cli};

each_cli!(
    policies_hold_on_every_form,
    an_impossible_policy_fails_validation_and_names_its_rules,
    a_policy_added_later_replaces_the_value,
    a_pet_fits_its_max_length,
    ordinals_give_distinct_pets,
    a_pet_avoids_substrings_in_every_form,
    a_passphrase_follows_its_arguments,
);

struct Policy {
    name: &'static str,
    length: usize,
    arguments: &'static str,
    holds: fn(&str) -> bool,
}

const DIGITS_ONLY: &str = "upper = false\nlower = false\nspecial = false\n";

/// Without its rule, each would be broken by most results.
const POLICIES: &[Policy] = &[
    Policy {
        name: "exclude",
        length: 120,
        arguments: r#"exclude_characters = "aeAE01!@""#,
        holds: |text| !text.contains(|c| "aeAE01!@".contains(c)),
    },
    Policy {
        name: "first_letter",
        length: 12,
        arguments: "first_character = \"letter\"\nmin_numeric = 11",
        holds: |text| text.starts_with(|c: char| c.is_ascii_alphabetic()),
    },
    Policy {
        name: "first_lower",
        length: 12,
        arguments: r#"first_character = "lower""#,
        holds: |text| text.starts_with(|c: char| c.is_ascii_lowercase()),
    },
    Policy {
        name: "first_upper",
        length: 12,
        arguments: r#"first_character = "upper""#,
        holds: |text| text.starts_with(|c: char| c.is_ascii_uppercase()),
    },
    Policy {
        name: "first_alphanumeric",
        length: 12,
        arguments: "first_character = \"alphanumeric\"\nmin_special = 11",
        holds: |text| text.starts_with(|c: char| c.is_ascii_alphanumeric()),
    },
    Policy {
        name: "first_and_last",
        length: 12,
        arguments: "first_character = \"lower\"\nlast_character = \"alphanumeric\"\nmin_special = 10",
        holds: |text| {
            text.starts_with(|c: char| c.is_ascii_lowercase())
                && text.ends_with(|c: char| c.is_ascii_alphanumeric())
        },
    },
    Policy {
        name: "max_repeat",
        length: 200,
        arguments: "DIGITS_ONLY\nexclude_characters = \"3456789\"\nmax_repeat = 2",
        holds: |text| !["000", "111", "222"].iter().any(|run| text.contains(run)),
    },
    Policy {
        name: "forbidden_in_any_case",
        length: 200,
        arguments: r#"forbidden_substrings = ["a", "Z", "qu"]"#,
        holds: |text| {
            !["a", "z", "qu"]
                .iter()
                .any(|part| text.to_lowercase().contains(part))
        },
    },
    Policy {
        name: "only_two_results",
        length: 64,
        arguments: "DIGITS_ONLY\nexclude_characters = \"23456789\"\nmax_repeat = 1",
        holds: |text| text == "01".repeat(32) || text == "10".repeat(32),
    },
    Policy {
        name: "all_at_once",
        length: 16,
        arguments: r#"min_upper = 4
                      min_lower = 4
                      min_numeric = 4
                      min_special = 4
                      override_special = "_-."
                      exclude_characters = ".O0Il1"
                      first_character = "upper"
                      max_repeat = 1
                      forbidden_substrings = ["_-", "-_"]"#,
        holds: |text| {
            let classes = [
                char::is_ascii_uppercase,
                char::is_ascii_lowercase,
                char::is_ascii_digit,
            ];
            classes
                .iter()
                .all(|class| text.chars().filter(class).count() == 4)
                && text.matches(['_', '-']).count() == 4
                && !text.contains(|c| ".O0Il1".contains(c))
                && text.starts_with(|c: char| c.is_ascii_uppercase())
                && text.as_bytes().windows(2).all(|pair| pair[0] != pair[1])
                && !text.contains("_-")
                && !text.contains("-_")
        },
    },
];

fn policies_hold_on_every_form(cli: &Cli) {
    const COUNT: usize = 3;
    let mut config = checked_provider();
    for Policy {
        name,
        length,
        arguments,
        ..
    } in POLICIES
    {
        let arguments = arguments.replace("DIGITS_ONLY", DIGITS_ONLY);
        let body = format!("count = {COUNT}\nseed = count.index\nlength = {length}\n{arguments}");
        config += &block("resource", "random_string", name, &body);
        config += &block("data", "random_string", name, &body);
        config += &block("resource", "random_password", name, &body);
        config += &block("ephemeral", "random_password", name, &body);
        config += &capture(
            name,
            &format!(r#"join("\n", ephemeral.random_password.{name}[*].result)"#),
        );
    }
    let workspace = cli.workspace(&config);
    let state = workspace.apply();

    for policy in POLICIES {
        let ephemeral = workspace.read(&format!("{}.txt", policy.name));
        let ephemeral: Vec<_> = ephemeral.lines().collect();
        assert_eq!(ephemeral.len(), COUNT);
        for (n, ephemeral) in ephemeral.into_iter().enumerate() {
            let result = |kind| state.text(&format!("{kind}.{}[{n}]", policy.name), "result");
            assert_eq!(result("data.random_string"), result("random_string"));
            assert_eq!(ephemeral, result("random_password"));
            for text in [result("random_string"), ephemeral] {
                assert_eq!(text.len(), policy.length, "{}", policy.name);
                assert!((policy.holds)(text), "{text} breaks {}", policy.name);
            }
        }
    }
}

fn an_impossible_policy_fails_validation_and_names_its_rules(cli: &Cli) {
    let cases: &[(&str, &[&str])] = &[
        (
            "min_numeric = 1\nexclude_characters = \"0123456789\"",
            &["min_numeric", "exclude_characters"],
        ),
        (
            "DIGITS_ONLY\nexclude_characters = \"0123456789\"",
            &["exclude_characters"],
        ),
        (
            "upper = false\nfirst_character = \"upper\"",
            &["first_character", "upper"],
        ),
        (
            "min_numeric = 8\nfirst_character = \"letter\"",
            &["first_character", "min_numeric"],
        ),
        (
            "DIGITS_ONLY\nexclude_characters = \"123456789\"\nmax_repeat = 7",
            &["max_repeat", "exclude_characters"],
        ),
        (
            "DIGITS_ONLY\nexclude_characters = \"23456789\"\nmax_repeat = 1\nforbidden_substrings = [\"010\"]",
            &["max_repeat", "forbidden_substrings"],
        ),
        (
            "first_character = \"digit\"",
            &["first_character", "alphanumeric"],
        ),
        ("max_repeat = 0", &["max_repeat"]),
    ];
    let forms = [
        ("resource", "random_string", ""),
        ("resource", "random_password", ""),
        ("ephemeral", "random_password", "ephemeral."),
        ("data", "random_string", "data."),
    ];
    let mut config = String::new();
    for (n, (arguments, _)) in cases.iter().enumerate() {
        let body = format!(
            "seed = \"s\"\nlength = 8\n{}",
            arguments.replace("DIGITS_ONLY", DIGITS_ONLY)
        );
        for (keyword, kind, _) in forms {
            config += &block(keyword, kind, &format!("case_{n}"), &body);
        }
    }
    let run = cli.workspace(&config).validate().failed();
    for (n, (_, rules)) in cases.iter().enumerate() {
        for (_, kind, mode) in forms {
            run.assert_error(&format!("{mode}{kind}.case_{n}"), rules);
        }
    }
}

fn a_policy_added_later_replaces_the_value(cli: &Cli) {
    let rules = [
        r#"exclude_characters = "0""#,
        r#"first_character = "letter""#,
        "max_repeat = 1",
        r#"forbidden_substrings = ["admin"]"#,
    ];
    let config = |rules: [&str; 4]| -> String {
        let one = |(n, rule)| {
            block(
                "resource",
                "random_string",
                &format!("s{n}"),
                &format!("length = 20\n{rule}"),
            )
        };
        rules.into_iter().enumerate().map(one).collect()
    };
    let workspace = cli.workspace(&config([""; 4]));
    workspace.apply();
    workspace.config(&config(rules));
    let actions: Vec<_> = workspace
        .plan()
        .changes
        .values()
        .map(|change| change.action)
        .collect();
    assert_eq!(actions, [Action::Replace; 4]);
}

fn a_pet_fits_its_max_length(cli: &Cli) {
    let pet = |label: &str, max_length: u32| {
        let body = format!(
            r#"count      = 25
               seed       = count.index
               length     = 3
               prefix     = "production"
               separator  = "__"
               max_length = {max_length}"#
        );
        block("resource", "random_pet", label, &body)
    };
    let workspace = cli.workspace(&pet("a", 30));
    let state = workspace.apply();
    let names: BTreeSet<_> = state
        .instances
        .keys()
        .map(|address| state.text(address, "id"))
        .collect();
    assert_eq!(names.len(), 25);
    for name in names {
        assert!(
            name.len() <= 30 && name.starts_with("production__"),
            "{name}"
        );
        assert_eq!(name.split("__").count(), 4, "{name}");
    }

    workspace.config(&pet("too_short", 19));
    workspace
        .validate()
        .failed()
        .assert_error("random_pet.too_short", &["max_length"]);
}

fn a_pet_avoids_substrings_in_every_form(cli: &Cli) {
    let workspace = cli.workspace(
        r#"
        locals { forbidden = ["E", "a"] }
        resource "random_pet" "a" {
          count                = 20
          forbidden_substrings = local.forbidden
        }
        data "random_pet" "a" {
          seed                 = "s"
          forbidden_substrings = local.forbidden
        }
        output "names" {
          value = join(" ", random_pet.a[*].id, [data.random_pet.a.id, provider::random::pet("t", { forbidden_substrings = local.forbidden })])
        }"#,
    );
    let state = workspace.apply();
    let names = state.output("names").as_str().unwrap();
    assert!(
        names.split(' ').count() == 22 && !names.contains(['e', 'a']),
        "{names}"
    );
}

fn ordinals_give_distinct_pets(cli: &Cli) {
    // There are 449 names of one word, so 100 independent draws would collide.
    let body = "count = 100\nseed = \"s\"\nlength = 1\nordinal = count.index";
    let plan = cli
        .workspace(&block("resource", "random_pet", "a", body))
        .plan();
    let names = plan
        .changes
        .values()
        .map(|change| change.after["id"].as_str().unwrap());
    assert_eq!(names.collect::<BTreeSet<_>>().len(), 100);
}

fn a_passphrase_follows_its_arguments(cli: &Cli) {
    let arguments = "words = 10\nseparator = \" / \"\ncapitalize = true";
    let config = block(
        "resource",
        "random_passphrase",
        "usual",
        r#"separator = " ""#,
    ) + &block("resource", "random_passphrase", "custom", arguments)
        + &block("ephemeral", "random_passphrase", "custom", arguments)
        + &capture("custom", "ephemeral.random_passphrase.custom.result");
    let workspace = cli.workspace(&config);
    let plan = workspace.plan();
    assert_eq!(
        plan.change("random_passphrase.usual").after_sensitive["result"],
        true
    );
    let state = workspace.apply_plan(&plan);

    let ephemeral = workspace.read("custom.txt");
    for (text, separator, count, capitalized) in [
        (
            state.text("random_passphrase.usual", "result"),
            " ",
            6,
            false,
        ),
        (
            state.text("random_passphrase.custom", "result"),
            " / ",
            10,
            true,
        ),
        (&ephemeral, " / ", 10, true),
    ] {
        let words: Vec<_> = text.split(separator).collect();
        assert_eq!(words.len(), count, "{text}");
        assert!(
            words
                .iter()
                .all(|word| word.starts_with(char::is_uppercase) == capitalized),
            "{text}"
        );
    }
    for (address, words) in [
        ("random_passphrase.usual", 6.0),
        ("random_passphrase.custom", 10.0),
    ] {
        let bits = state.get(address)["entropy_bits"].as_f64().unwrap();
        assert!(
            (bits - words * 7776_f64.log2()).abs() < 1.0,
            "{address} claims {bits} bits"
        );
    }

    workspace.config(&block("resource", "random_passphrase", "none", "words = 0"));
    workspace
        .validate()
        .failed()
        .assert_error("random_passphrase.none", &["words"]);
}
