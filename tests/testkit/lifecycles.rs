//! Long, seeded lives of each type of the random guest. The `Player` checks each step: that no result
//! changes unless the plan showed it, no secret stays after a replace with no word, what is due is
//! renewed, nothing fails after a destroy that the plan could have seen, and a destroy works.
//! `tests/authoring/examples.rs` does the same for each example.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::json;
use sha2::{Digest, Sha256};
use tfwasm_testkit::{Cli, Config, Player, Problem, Refresh, Value};

use crate::native::{answer, guest};
use crate::support::random_suite;

#[test]
fn each_resource_keeps_its_promises_through_a_long_life() {
    let report = random_suite()
        .seed(20)
        .steps(8)
        .runs(12)
        .filter("resource random_")
        .run();
    report.assert_passed();
}

#[test]
fn so_does_one_that_ends_on_a_fixed_date() {
    let end = json!({"type": "string", "computed": true, "seedless": true, "expires": "replace"});
    let document = json!({"resources": {"demo_lease": {"attributes": {"end": end}}}});
    let suite = guest(document, |_| {
        answer(Value::object([("end", "2030-01-01T00:00:00Z".into())]))
    });
    suite.seed(20).steps(8).run().assert_passed();
}

/// The `Player` has one resource of each type, so the test takes the part of the reference.
#[test]
fn a_password_changes_with_the_generation_of_its_rotation_and_at_no_other_time() {
    let suite = random_suite();
    for life in 0..60 {
        let cli = Cli::ALL[life % 2];
        let mut player = suite
            .player(cli)
            .seed(&life.to_string())
            .secret(&hex::encode(Sha256::digest("root")));
        let seed = ["null", r#""db""#][life / 2 % 2];
        let (mut passwords, mut last, mut story) =
            (BTreeSet::new(), None::<(Value, Value)>, Vec::new());
        for step in 0..10 {
            let roll = Sha256::digest(format!("{life}/{step}"));
            let refresh = [Refresh::Always, Refresh::Never, Refresh::Minimal][roll[0] as usize % 3];
            let event = ["nothing", "unknown every", "wait", "-replace"][roll[1] as usize % 4];
            story.push((event, refresh));
            let story = format!("as {cli}, with the seed {seed}: {story:?}");
            // What has been due since an earlier step may be renewed by this one.
            let may_be_due = story.contains("wait");
            player.set_refresh(refresh);
            let mut config = Config::parse(r#"{ every = "90d" }"#).unwrap();
            match event {
                "unknown every" => config = config.unknown_in_plan("every"),
                "wait" => player.wait(Duration::from_secs(91 * 86_400)),
                "-replace" if last.is_some() => {
                    let refused = player
                        .replace("random_rotation", &config)
                        .expect_err(&story);
                    assert!(
                        refused.problem == Problem::Refused && refused.mentions("triggers"),
                        "{story}"
                    );
                }
                _ => {}
            }
            let rotation = player.apply("random_rotation", &config).expect(&story);
            let generation = rotation.state.get("generation").clone();
            let password = follow(
                &mut player,
                seed,
                &generation,
                rotation.planned.get("generation"),
            )
            .expect(&story);
            if let Some((old_generation, old_password)) =
                last.replace((generation.clone(), password.clone()))
            {
                assert_eq!(
                    password != old_password,
                    generation != old_generation,
                    "{story}"
                );
                assert!(may_be_due || generation == old_generation, "{story}");
                assert_eq!(
                    passwords.insert(password),
                    generation != old_generation,
                    "{story}"
                );
            } else {
                passwords.insert(password);
            }
        }
    }
}

fn follow(
    player: &mut Player,
    seed: &str,
    generation: &Value,
    planned: &Value,
) -> Result<Value, tfwasm_testkit::Failure> {
    let Value::Number(generation) = generation else {
        panic!("the generation is {generation:?}")
    };
    let config = Config::parse(&format!(
        "{{ length = 16, seed = {seed}, keepers = {{ g = {generation} }} }}"
    ))
    .unwrap();
    let config = if planned.is_known() {
        config
    } else {
        config.unknown_in_plan("keepers")
    };
    Ok(player
        .apply("random_bytes", &config)?
        .state
        .get("hex")
        .clone())
}
