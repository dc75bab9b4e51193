//! Expiry, on the kit's clock, which starts in 2025.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tfwasm_lifecycle::guest::Request;
use tfwasm_testkit::{Action, Cli, Config, Phase, Player, Refresh, Suite, Value};

use crate::native::{answer, assert_says, crash, guest};
use crate::support::random_suite;

const DAY: Duration = Duration::from_secs(86_400);
const PAST: &str = "2020-01-01T00:00:00Z";
const SOON: &str = "2025-01-02T00:00:00Z";
const LATER: &str = "2030-01-01T00:00:00Z";
const LEASE: &str = "demo_lease";
const ROTATION: &str = "random_rotation";

/// It expires when its argument says. `extra` are further keys of that result.
fn lease(expires: &str, extra: serde_json::Value) -> Suite {
    let mut moment = json!({"type": "string", "computed": true, "expires": expires});
    moment
        .as_object_mut()
        .unwrap()
        .extend(extra.as_object().unwrap().clone());
    let attributes = json!({
        "until": {"type": "string", "required": true, "on_change": expires},
        "expires_at": moment,
    });
    let document = json!({"resources": {LEASE: {"attributes": attributes}}});
    guest(document, |request| match request {
        Request::Plan(plan) => answer(Value::object([(
            "expires_at",
            plan.config.get("until").clone(),
        )])),
        _ => unreachable!(),
    })
}

fn until(moment: &str) -> Config {
    Value::object([("until", moment.into())]).into()
}

fn every(period: &str) -> Config {
    Value::object([("every", period.into())]).into()
}

fn warnings(player: &mut Player) -> String {
    player
        .take_warnings()
        .iter()
        .map(|it| format!("{it}\n"))
        .collect()
}

#[test]
fn what_would_be_born_expired_is_refused_as_early_as_it_can_be_seen() {
    for (keys, config, phase) in [
        (json!({"seedless": true}), until(PAST), Phase::Plan),
        // With no seed, the plan hides this result, and only tries it.
        (json!({}), until(PAST), Phase::Plan),
        (
            json!({}),
            until(PAST).unknown_in_plan("until"),
            Phase::SecondPlan,
        ),
        (
            json!({"costly": true}),
            until(PAST).unknown_in_plan("until"),
            Phase::Apply,
        ),
    ] {
        for (cli, expires) in Cli::ALL
            .into_iter()
            .flat_map(|cli| [(cli, "replace"), (cli, "update")])
        {
            let mut player = lease(expires, keys.clone()).player(cli);
            let failure = player.apply(LEASE, &config).unwrap_err();
            assert!(
                failure.mentions("born expired") && failure.phase == phase,
                "{keys}: {failure}"
            );
        }
    }
}

#[test]
fn the_refusal_is_the_same_after_a_destroy() {
    for cli in Cli::ALL {
        let mut player = lease("replace", json!({})).player(cli);
        player.apply(LEASE, &until(LATER)).unwrap();
        let failure = player
            .apply(LEASE, &until(PAST).unknown_in_plan("until"))
            .unwrap_err();
        assert!(failure.mentions("born expired"), "{failure}");
    }
}

#[test]
fn what_cannot_be_renewed_warns_and_can_be_mended_or_destroyed() {
    for (cli, expires) in Cli::ALL
        .into_iter()
        .flat_map(|cli| [(cli, "replace"), (cli, "update")])
    {
        for mends in [false, true] {
            let mut player = lease(expires, json!({})).player(cli);
            player.apply(LEASE, &until(SOON)).unwrap();
            player.wait(2 * DAY);
            assert_eq!(
                player.apply(LEASE, &until(SOON)).unwrap().action,
                Action::NoOp
            );
            assert_says(
                &warnings(&mut player),
                &["cannot be renewed", "born expired"],
            );
            if mends {
                let state = player.apply(LEASE, &until(LATER)).unwrap().state;
                assert_eq!(state.get("expires_at").as_str(), Some(LATER));
            } else {
                player.destroy_all(LEASE, &until(SOON)).unwrap();
            }
        }
    }
}

#[test]
fn the_kit_still_fails_a_guest_that_crashes_on_renewal() {
    let moment = json!({"type": "string", "computed": true, "seedless": true, "expires": "update"});
    let document = json!({"resources": {LEASE: {"attributes": {"at": moment}}}});
    let suite = guest(document, |request| match request {
        Request::Plan(plan) if plan.expired => crash(),
        _ => answer(Value::object([("at", LATER.into())])),
    });
    assert_says(
        &crate::native::failure(&suite.run()),
        &["crashed", "once it has expired"],
    );
}

#[test]
fn a_due_rotation_is_seen_by_a_refresh_or_by_a_cli_that_carries_the_note() {
    let suite = Arc::new(random_suite());
    for (cli, refresh, generation) in [
        (Cli::Dropping, Refresh::Always, 2),
        (Cli::Dropping, Refresh::Never, 1),
        (Cli::Carrying, Refresh::Always, 2),
        (Cli::Carrying, Refresh::Never, 2),
        (Cli::Carrying, Refresh::Minimal, 2),
    ] {
        let mut player = suite.player(cli);
        player.apply(ROTATION, &every("1d")).unwrap();
        player.wait(2 * DAY);
        player.set_refresh(refresh);
        let planned = player.apply(ROTATION, &every("1d")).unwrap().planned;
        assert_eq!(
            *planned.get("generation"),
            generation.into(),
            "{cli} {refresh:?}"
        );
    }
}

#[test]
fn an_unknown_period_leaves_the_generation_known() {
    for cli in Cli::ALL {
        let mut player = random_suite().player(cli);
        for period in ["90d", "90d", "30d"] {
            let applied = player
                .apply(ROTATION, &every(period).unknown_in_plan("every"))
                .unwrap();
            assert_eq!(*applied.planned.get("generation"), 1.into());
        }
    }
}

#[test]
fn an_update_that_leaves_it_overdue_says_so() {
    let mut player = random_suite().player(Cli::Dropping);
    player.apply(ROTATION, &every("90d")).unwrap();
    player.wait(2 * DAY);
    let state = player.apply(ROTATION, &every("1d")).unwrap().state;
    assert_eq!(*state.get("generation"), 1.into());
    assert_says(&warnings(&mut player), &["is overdue", "next apply renews"]);
}

#[test]
fn adoption_ends_with_the_first_apply_however_that_refreshes() {
    let config =
        |keepers: &str| Config::parse(&format!("{{ length = 15, keepers = {keepers} }}")).unwrap();
    for refresh in [Refresh::Always, Refresh::Never, Refresh::Minimal] {
        for (applies, action) in [(0, Action::Update), (1, Action::Replace)] {
            let mut player = random_suite().player(Cli::Carrying);
            let imported = player.import("random_password", "Sample-Value-01").unwrap();
            player.set_refresh(refresh);
            for _ in 0..applies {
                let applied = player.apply("random_password", &config("null")).unwrap();
                assert_eq!(
                    (applied.planned.get("result"), &applied.state),
                    (imported.get("result"), &imported)
                );
                assert_eq!(applied.action == Action::NoOp, refresh != Refresh::Never);
            }
            let applied = player
                .apply("random_password", &config("{ v = 2 }"))
                .unwrap();
            assert_eq!(applied.action, action, "{refresh:?}");
        }
    }
}
