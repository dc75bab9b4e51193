//! The kit against real guests, in the sandbox.

use std::fs;

use tfwasm_testkit::{Compiled, Limits, Suite};

use crate::native::{assert_says, failure};
use crate::support::{Run, repository, test_guest, tfwasm};

/// With less fuel, so that the endless loops end sooner.
fn suite(name: &str) -> Suite {
    let mut limits = Limits::default();
    limits.set("fuel=50000000").unwrap();
    Suite::new(&Compiled::new(&fs::read(test_guest(name)).unwrap(), &limits).unwrap())
}

#[test]
fn the_random_guest_passes_with_its_cases() {
    let cases = repository().join("guests/random/cases.hcl");
    let count = fs::read_to_string(&cases)
        .unwrap()
        .matches("\ncase \"")
        .count();
    let run = Run::of(
        tfwasm()
            .args(["test", "--builtin", "--seed", "1", "--cases"])
            .arg(cases),
    )
    .ok();
    assert_says(&run.stderr, &[&format!("Using {count} cases")]);
    assert_says(
        &run.stdout,
        &[
            "resource random_password",
            "data source random_pet",
            "ephemeral resource random_bytes",
            "function shuffle",
        ],
    );
    assert!(!run.stdout.contains("Warning"), "{run}");
}

#[test]
fn every_misbehaving_type_and_function_is_caught_for_what_it_does() {
    let report = suite("bad").run();
    assert_eq!(report.passed(), 0, "{report}");
    let failure = |name: &str| {
        let test = report
            .tests
            .iter()
            .find(|test| test.name == name)
            .expect(name);
        test.failure.as_deref().unwrap()
    };
    let table = [
        ("resource bad_fuel", "limit on fuel"),
        ("resource bad_memory", "limit on memory"),
        ("resource bad_panic", "crashed"),
        ("resource bad_cycle", "malformed"),
        (
            "resource bad_guess",
            "label = \"one\" /* unknown in the plan */",
        ),
        (
            "resource bad_late_replace",
            "the action changed from update to replace",
        ),
        ("resource bad_second_thoughts", "broken in the apply"),
        ("resource bad_ignored_seed", "`result` ignores its seed"),
        ("resource bad_import", "broken in the import"),
        ("resource bad_upgrade", "left `result` unknown"),
        ("data source bad_unfinished", "broken in the read"),
        ("ephemeral resource bad_unfinished", "broken in the opening"),
        ("function bad_panic", "provider::bad::bad_panic(\"a\")"),
    ];
    for (name, finding) in table {
        assert_says(failure(name), &[finding]);
    }
    assert!(!report.to_string().contains("was refused"), "{report}");
}

#[test]
fn a_table_that_grows_too_far_is_caught() {
    assert_says(&failure(&suite("table").run()), &["limit on table"]);
}

#[test]
fn the_same_types_pass_when_they_behave() {
    suite("good").runs(8).run().assert_passed();
}

#[test]
fn a_guest_that_uses_all_of_the_model_passes() {
    suite("model").runs(100).run().assert_passed();
}
