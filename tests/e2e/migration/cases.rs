//! One test for each file in `tests/compat/cases`, with the result that the file wants.

use std::collections::BTreeSet;

use super::*;
use crate::catalog::checked_provider;
use crate::support::{Action, each_cli};

macro_rules! cases {
    ($($name:ident => $check:expr,)+) => {
        const NAMES: &[&str] = &[$(stringify!($name)),+];
        each_cli!($($name),+);
        $(fn $name(cli: &Cli) {
            let check: fn(&Case) = $check;
            check(&Case::open(cli, stringify!($name)));
        })+
    };
}

cases! {
    ephemeral_differs_between_runs => a_seeded_ephemeral_password_repeats,
    ephemeral_huge_length => |case| case.is_invalid("ephemeral.random_password.x", "length", "100000"),
    for_each_on_seeded_result => |case| assert_eq!(case.workspace.plan().changes.len(), 3),
    id_huge_length => |case| case.is_invalid("random_id.x", "byte_length", "100000"),
    id_negative_length => |case| case.is_invalid("random_id.x", "byte_length", "at least"),
    id_zero_length => |case| assert_eq!(case.warns("random_id.x", "byte_length")["hex"], ""),
    import_integer_comma_seed => |case| assert_eq!(case.keeps("random_integer.x", "result", 5)["seed"], "a,b"),
    import_integer_out_of_range => |case| case.fails("outside the range"),
    import_keepers_replaced => |case| assert_eq!(case.keeps("random_id.x", "id", "AQID")["keepers"]["gen"], "1"),
    import_password_printed => the_id_can_come_from_the_environment,
    import_password_replaced => |case| {
        assert_eq!(case.keeps("random_password.x", "result", "SampleValue02")["special"], false);
    },
    import_uuid7_wrong_version => |case| case.apply().assert_warning("", &["not of version 7"]),
    integer_beyond_int64 => |case| case.is_invalid("random_integer.x", "max", "whole 64-bit number"),
    integer_empty_seed => |case| assert_eq!(case.creates("random_integer.x")["seed"], ""),
    integer_fraction => |case| case.is_invalid("random_integer.x", "min", "whole 64-bit number"),
    integer_full_range => |case| assert!(case.creates("random_integer.x")["result"].is_i64()),
    integer_min_above_max => |case| case.is_invalid("random_integer.x", "min", "`max`"),
    keepers_late_map => |case| case.changes_keepers(r#"{gen="2"}"#, Action::Replace),
    keepers_null_key_removed => |case| case.changes_keepers("{}", Action::Update),
    moved_string_to_password => |case| case.keeps_password("gk*V+qlG"),
    password_combining_override => |case| {
        let run = case.workspace.try_plan(&[]).failed();
        assert_error_at(&run, "random_password.x", "override_special", &["normalis"]);
    },
    pet_duplicates => |case| {
        case.add_after("length = 1", "seed = \"pets\"\nordinal = count.index");
        assert_eq!(case.workspace.apply().output("distinct_names"), 60);
    },
    pet_huge_length => |case| case.is_invalid("random_pet.x", "length", "1000"),
    pet_import => |case| drop(case.keeps("random_pet.x", "id", "calm-otter")),
    pet_negative_length => a_pet_has_two_words_and_a_warning,
    pet_upper_separator => |case| {
        let name = text(case.creates("random_pet.x"), "id");
        assert!(name.starts_with("AppX") && name.split('X').count() == 4, "{name}");
    },
    pet_zero_length => a_pet_has_two_words_and_a_warning,
    shuffle_empty_input_with_count => |case| {
        assert_eq!(case.warns("random_shuffle.x", "result_count")["result"], json!([]));
    },
    shuffle_huge_count => |case| case.is_invalid("random_shuffle.x", "result_count", "100000"),
    shuffle_import => |case| drop(case.keeps("random_shuffle.x", "result", ["b", "a"])),
    string_empty_override => |case| {
        let result = text(case.warns("random_string.x", "override_special"), "result");
        assert_eq!(result.matches(is_special).count(), 40, "{result}");
    },
    string_huge_length => |case| case.is_invalid("random_string.x", "length", "100000"),
    string_late_number_and_numeric => |case| assert_eq!(case.creates("random_string.x")["numeric"], true),
    string_late_numeric => |case| assert_eq!(digits(case.creates("random_string.x")), 8),
    string_min_special_without_special => |case| {
        let result = text(case.warns("random_string.x", "min_special"), "result");
        assert_eq!(result.matches(is_special).count(), 4, "{result}");
    },
    string_negative_minimum => |case| case.is_invalid("random_string.x", "min_upper", "at least"),
    string_override_equals_digits => |case| assert_eq!(digits(case.creates("random_string.x")), 12),
    string_policy_gaps => policies_close_each_gap,
    string_position_bias => the_digit_is_anywhere,
    upgrade_imported_string => |case| drop(case.keeps("random_string.x", "result", "Carried-Value-4")),
    upgrade_long_password => |case| {
        let stored = State::parse(&read_compat("cases/upgrade_long_password.tfstate"));
        case.keeps_password(stored.text("random_password.x", "result"));
    },
    uuid_not_rfc => |case| assert_eq!(case.workspace.apply().output("valid"), 20),
}

#[test]
fn every_case_has_an_expectation() {
    let paths = fs::read_dir(compat("cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let files: BTreeSet<_> = paths
        .map(|path| path.file_stem().unwrap().to_owned())
        .collect();
    assert_eq!(files, NAMES.iter().map(Into::into).collect());
}

struct Case<'a> {
    cli: &'a Cli,
    workspace: Workspace,
}

impl Case<'_> {
    fn open<'a>(cli: &'a Cli, name: &str) -> Case<'a> {
        let config = read_compat(&format!("cases/{name}.tf"));
        let state = format!("cases/{name}.tfstate");
        if !compat(&state).exists() {
            let workspace = cli.workspace(&config);
            return Case { cli, workspace };
        }
        let workspace = Workspace::new(cli);
        workspace.config(&config);
        workspace.write(STATE, read_compat(&state));
        switch_to_tfwasm(&workspace);
        Case { cli, workspace }
    }

    /// Opts in to something, with more lines after one of the file's.
    fn add_after(&self, line: &str, more: &str) {
        let (config, line) = (self.workspace.read("main.tf"), format!("{line}\n"));
        assert!(config.contains(&line));
        self.workspace
            .config(&config.replace(&line, &format!("{line}{more}\n")));
    }

    fn is_invalid(&self, address: &str, argument: &str, text: &str) {
        assert_error_at(
            &self.workspace.validate().failed(),
            address,
            argument,
            &[text],
        );
    }

    fn fails(&self, text: &str) {
        self.workspace
            .try_plan(&[])
            .failed()
            .assert_error("", &[text]);
    }

    /// An apply that succeeds and leaves nothing to do.
    fn apply(&self) -> Run {
        let run = self.workspace.try_apply(&[]).ok();
        self.workspace.assert_settled();
        run
    }

    fn creates(&self, address: &str) -> Value {
        self.apply();
        self.workspace.state().get(address).clone()
    }

    fn warns(&self, address: &str, argument: &str) -> Value {
        self.apply().assert_warning(address, &[argument]);
        self.workspace.state().get(address).clone()
    }

    fn keeps(&self, address: &str, attribute: &str, value: impl Into<Value>) -> Value {
        let attributes = self.creates(address);
        assert_eq!(attributes[attribute], value.into());
        attributes
    }

    fn keeps_password(&self, password: &str) {
        self.keeps("random_password.x", "result", password);
        assert_hashes_match(self.cli, &self.workspace.state());
    }

    fn changes_keepers(&self, keepers: &str, action: Action) {
        let before = self.creates("random_uuid.x");
        let plan = self
            .workspace
            .plan_with(&["-var", &format!("keepers={keepers}")]);
        assert_eq!(plan.change("random_uuid.x").action, action);
        let kept =
            self.workspace.apply_plan(&plan).get("random_uuid.x")["result"] == before["result"];
        assert_eq!(kept, action == Action::Update);
    }
}

fn text(attributes: Value, name: &str) -> String {
    attributes[name].as_str().unwrap().to_owned()
}

fn digits(attributes: Value) -> usize {
    text(attributes, "result").matches(char::is_numeric).count()
}

fn is_special(character: char) -> bool {
    "!@#$%&*()-_=+[]{}<>:?".contains(character)
}

fn a_seeded_ephemeral_password_repeats(case: &Case) {
    case.add_after("length = 16", "seed = \"database\"");
    case.workspace.write("provider.tf", checked_provider());
    case.workspace.apply();
    case.workspace
        .apply_with(&["-replace=terraform_data.consumer[1]"]);
    let seen = case.workspace.read("seen.txt");
    let seen: Vec<&str> = seen.lines().collect();
    assert_eq!(seen, [seen[0]; 3]);
    assert_eq!(seen[0].len(), 16);
}

fn the_id_can_come_from_the_environment(case: &Case) {
    const PASSWORD: &str = "Sample-Value-01";
    let workspace = &case.workspace;
    assert!(workspace.run(&["plan"]).ok().text().contains(PASSWORD));
    workspace.config(
        &workspace
            .read("main.tf")
            .replace(PASSWORD, "tfwasm-env:PASSWORD"),
    );
    workspace.env("PASSWORD", PASSWORD);
    assert!(
        !workspace
            .run(&["apply", "-auto-approve"])
            .ok()
            .text()
            .contains(PASSWORD)
    );
    assert_eq!(
        workspace.state().text("random_password.x", "result"),
        PASSWORD
    );
}

fn a_pet_has_two_words_and_a_warning(case: &Case) {
    let name = text(case.warns("random_pet.x", "length"), "id");
    assert_eq!(name.split('-').count(), 2, "{name}");
}

fn policies_close_each_gap(case: &Case) {
    case.add_after(
        "length = 16",
        "min_numeric = 1\nfirst_character = \"letter\"\nmax_repeat = 1",
    );
    let state = case.workspace.apply();
    for gap in ["without_digit", "first_not_letter", "with_repeat"] {
        assert_eq!(state.output(gap), 0, "{gap}");
    }
}

/// A seed makes this the same in every run. The guest's own tests are far more sensitive.
fn the_digit_is_anywhere(case: &Case) {
    case.add_after("min_numeric = 1", "seed = \"fair ${count.index}\"");
    let plan = case.workspace.plan();
    let counts: Vec<f64> =
        serde_json::from_value(plan.output("digits_by_position").clone()).unwrap();
    assert_eq!(counts.iter().sum::<f64>(), 120.0);
    let chi_square: f64 = counts
        .iter()
        .map(|count| (count - 10.0).powi(2) / 10.0)
        .sum();
    // Fair results pass this 999 times in 1,000, with 11 degrees of freedom.
    assert!(chi_square < 31.3, "{counts:?}");
}
