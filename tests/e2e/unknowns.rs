//! Arguments that are unknown at plan. Terraform itself fails an apply that is inconsistent.

use crate::catalog::Trait::{NoReplace, NoSeed};
use crate::catalog::{SECRET, all, block, provider, resources, seedable};
use crate::support::{Cli, Diagnostic, each_cli};

each_cli!(
    late_arguments_are_consistent_without_a_seed,
    arguments_of_a_live_resource_may_turn_unknown,
);
each_cli!([terraform, tofu]
    late_arguments_give_the_result_of_known_ones,
    a_late_seed_added_to_a_live_resource_keeps_its_value,
    a_late_provider_configuration_waits_for_apply,
);

const TEXT: &[(&str, &str)] = &[
    ("length", "16"),
    ("upper", "false"),
    ("lower", "true"),
    ("numeric", "true"),
    ("special", "true"),
    ("min_upper", "0"),
    ("min_lower", "2"),
    ("min_numeric", "2"),
    ("min_special", "1"),
    ("override_special", r#""_-""#),
    ("exclude_characters", r#""0o1l""#),
    ("first_character", r#""letter""#),
    ("last_character", r#""alphanumeric""#),
    ("max_repeat", "2"),
    ("forbidden_substrings", r#"[@"ab"@, "cd"]"#),
];

const SEAL_TO: (&str, &str) = (
    "seal_to",
    r#"[@"age1jng78g8jzxjxa8x979f9swsd6ucs980a6cks9xavaysppl5krqdq5kk2r5"@]"#,
);

/// Every argument of every type. `@VALUE@` marks a further position inside a collection.
const ARGUMENTS: &[(&str, &[(&str, &str)])] = &[
    (
        "random_assignment",
        &[
            ("keys", r#"["a", @"b"@, @"a"@]"#),
            ("buckets", r#"["x", @"y"@]"#),
            ("balanced", "true"),
        ],
    ),
    ("random_bytes", &[("length", "8")]),
    ("random_id", &[("byte_length", "8"), ("prefix", r#""p-""#)]),
    ("random_integer", &[("min", "-5"), ("max", "5000")]),
    (
        "random_passphrase",
        &[
            ("words", "4"),
            ("separator", r#"".""#),
            ("capitalize", "true"),
        ],
    ),
    ("random_password", TEXT),
    (
        "random_pet",
        &[
            ("length", "3"),
            ("prefix", r#""p""#),
            ("separator", r#""_""#),
            ("max_length", "24"),
            ("forbidden_substrings", r#"[@"ab"@, "cd"]"#),
        ],
    ),
    (
        "random_shuffle",
        &[("input", r#"["a", @"b"@, "c"]"#), ("result_count", "5")],
    ),
    ("random_string", TEXT),
    ("random_string", &[("length", "8"), ("number", "false")]),
    ("random_uuid", &[]),
    ("random_uuid4", &[]),
    ("random_uuid7", &[]),
    (
        "random_allocation",
        &[
            ("keys", r#"["a", @"b"@]"#),
            ("min", "1"),
            ("max", "5000"),
            ("reserved", "[@2@, 3]"),
        ],
    ),
    (
        "random_password_hash",
        &[
            ("password", r#""p""#),
            ("algorithm", r#""bcrypt""#),
            ("cost", "4"),
        ],
    ),
    (
        "random_password_hash",
        &[
            ("password_wo", r#""p""#),
            ("password_wo_version", "1"),
            ("algorithm", r#""scram-sha-256""#),
        ],
    ),
    ("random_rotation", &[("every", r#""36500d""#)]),
    ("random_sealed_bytes", &[("length", "8"), SEAL_TO]),
    ("random_sealed_passphrase", &[("words", "3"), SEAL_TO]),
    ("random_sealed_password", &[("length", "8"), SEAL_TO]),
    (
        "random_sealed_password_hash",
        &[
            ("password_wo", r#""p""#),
            ("password_wo_version", "1"),
            ("algorithm", r#""scram-sha-256""#),
            SEAL_TO,
        ],
    ),
];

#[test]
fn each_type_has_its_late_arguments() {
    for kind in all() {
        let is_listed = ARGUMENTS.iter().any(|(name, _)| *name == kind.name);
        assert!(is_listed, "ARGUMENTS lacks {}", kind.name);
    }
}

/// A new `round` makes every late value unknown again.
const SOURCE: &str = r#"
    variable "round" { default = 1 }
    resource "terraform_data" "late" {
      input            = 0
      triggers_replace = var.round
    }
"#;

fn late(value: &str) -> String {
    format!("[{value}][terraform_data.late.output]")
}

/// A resource with one position unknown, and the one that has it known from the start.
struct Twin {
    address: String,
    known: String,
}

/// The configuration of all twins. With `unknown` false, the same values are written plainly.
fn twins(seed: Option<&str>, unknown: bool) -> (String, Vec<Twin>) {
    let late = |value: &str| {
        if unknown {
            late(value)
        } else {
            value.to_owned()
        }
    };
    let (mut config, mut twins) = (provider("") + SOURCE, Vec::new());
    for (n, &(kind, arguments)) in ARGUMENTS.iter().enumerate() {
        let mut arguments = arguments.to_vec();
        let traits = all().find(|one| one.name == kind).unwrap();
        if !traits.has(NoReplace) {
            arguments.push(("keepers", r#"{ a = @"b"@, c = @null@ }"#));
        }
        if !traits.has(NoSeed) {
            arguments.push(("seed", seed.unwrap_or("null")));
        } else if seed.is_some() {
            continue;
        }
        if kind == "random_pet" && seed.is_some() {
            arguments.push(("ordinal", "2"));
        }
        let body = |changed: &str, replacement: &str| -> String {
            let line = |&(name, value): &(&str, &str)| {
                let value = if name == changed { replacement } else { value };
                format!("{name} = {}\n", value.replace('@', ""))
            };
            arguments.iter().map(line).collect()
        };
        let mut add = |label: String, body: String| {
            config += &block("resource", kind, &format!("{label}_{n}"), &body);
            twins.push(Twin {
                address: format!("{kind}.{label}_{n}"),
                known: format!("{kind}.known_{n}"),
            });
        };
        add("known".into(), body("", ""));
        for &(name, value) in &arguments {
            add(name.into(), body(name, &late(value)));
            if value.contains('@') {
                let mark =
                    |(i, part): (usize, &str)| if i % 2 == 1 { late(part) } else { part.into() };
                let inside: String = value.split('@').enumerate().map(mark).collect();
                add(format!("inside_{name}"), body(name, &inside));
            }
        }
        let line =
            |(name, value): &(&str, &str)| format!("{name} = {}\n", late(&value.replace('@', "")));
        add("all".into(), arguments.iter().map(line).collect());
    }
    (config, twins)
}

fn late_arguments_give_the_result_of_known_ones(cli: &Cli) {
    let (config, twins) = twins(Some(r#""s""#), true);
    let workspace = cli.workspace(&config);
    let plan = workspace.plan();
    assert!(!plan.change("random_string.length_8").is_known("length"));
    let state = workspace.apply_plan(&plan);
    for twin in twins {
        assert_eq!(
            state.get(&twin.address),
            state.get(&twin.known),
            "{}",
            twin.address
        );
    }
    workspace.assert_settled();
}

fn late_arguments_are_consistent_without_a_seed(cli: &Cli) {
    let (mut config, _) = twins(None, true);
    // An unknown that turns out null must take the default.
    for (name, _) in &TEXT[1..] {
        let body = format!("length = 8\n{name} = {}", late("null"));
        config += &block("resource", "random_string", &format!("null_{name}"), &body);
    }
    let body = format!("length = {0}\nseparator = {0}\nkeepers = {0}", late("null"));
    config += &block("resource", "random_pet", "nulls", &body);

    let workspace = cli.workspace(&config);
    let state = workspace.apply();
    assert_eq!(state.get("random_string.null_upper")["upper"], true);
    assert_eq!(state.text("random_pet.nulls", "id").split('-').count(), 2);
    workspace.assert_settled();
}

fn arguments_of_a_live_resource_may_turn_unknown(cli: &Cli) {
    for seed in [None, Some(r#""s""#)] {
        let workspace = cli.workspace(&twins(seed, false).0);
        let before = workspace.apply();
        let (config, twins) = twins(seed, true);
        workspace.config(&config);
        workspace.var("round", "2");
        if seed.is_some() && cli.carries_seeds() {
            // Only such a CLI lets the provider see that a secret repeats.
            let run = workspace.try_apply(&[]).failed();
            let repeats = |error: &Diagnostic| error.says("would not change it");
            assert!(run.errors().iter().all(repeats), "{run}");
        }
        let after = workspace.apply();
        // Without a seed, a replace gives a new value.
        for twin in twins
            .iter()
            .filter(|twin| seed.is_some() || twin.address == twin.known)
        {
            assert_eq!(
                after.get(&twin.address),
                before.get(&twin.address),
                "{}",
                twin.address
            );
        }
        workspace.assert_settled();
    }
}

fn a_late_seed_added_to_a_live_resource_keeps_its_value(cli: &Cli) {
    let types = || seedable().filter(|kind| !kind.has_upstream_seed());
    let config = |text: &str, null: &str| {
        provider("")
            + SOURCE
            + &resources(types(), "text", &format!("seed = {text}"))
            + &resources(types(), "null", &format!("seed = {null}"))
    };
    let workspace = cli.workspace(&config("null", "null"));
    let before = workspace.apply();
    workspace.config(&config(&late(r#""s""#), &late("null")));
    workspace.var("round", "2");
    let after = workspace.apply();
    for kind in types() {
        for label in ["text", "null"] {
            assert_eq!(
                kind.stored(&after, label),
                kind.stored(&before, label),
                "{}",
                kind.address(label)
            );
        }
    }
}

fn a_late_provider_configuration_waits_for_apply(cli: &Cli) {
    let config = format!(
        r#"{SOURCE}
           provider "random" {{
             secret      = "{SECRET}"
             generate_at = "plan"
           }}
           provider "random" {{
             alias       = "late_secret"
             secret      = {secret}
             generate_at = "plan"
           }}
           provider "random" {{
             alias       = "late_timing"
             secret      = "{SECRET}"
             generate_at = {timing}
           }}
        "#,
        secret = late(&format!("{SECRET:?}")),
        timing = late(r#""plan""#),
    ) + &resources(seedable(), "known", r#"seed = "s""#)
        + &resources(
            seedable(),
            "secret",
            "seed = \"s\"\nprovider = random.late_secret",
        )
        + &resources(
            seedable(),
            "timing",
            "seed = \"s\"\nprovider = random.late_timing",
        );
    let workspace = cli.workspace(&config);
    let plan = workspace.plan();
    let state = workspace.apply_plan(&plan);

    for kind in seedable() {
        let result = kind.stored(&state, "known");
        let shown = (!kind.is_secret()).then_some(result);
        assert_eq!(kind.planned(&plan, "secret"), shown, "{}", kind.name);
        assert_eq!(kind.planned(&plan, "timing"), None, "{}", kind.name);
        assert_eq!(kind.stored(&state, "secret"), result, "{}", kind.name);
        assert_eq!(kind.stored(&state, "timing"), result, "{}", kind.name);
    }
}
