//! Two keys of a sensitive result must not share a secret.

use serde_json::json;
use tfwasm_lifecycle::guest::Request;
use tfwasm_testkit::{Report, Value};

use crate::native::{answer, assert_says, failure, guest};

/// Each new user gets what `token` makes of the seed, the name, and how many the call has made before.
fn report(token: fn(&str, &str, usize) -> String) -> Report {
    let schema = json!({"resources": {"demo_tokens": {"attributes": {
        "users": {"type": ["set", "string"], "required": true, "on_change": "update"},
        "tokens": {"type": ["map", "string"], "computed": true, "sensitive": true, "keyed_by": "users"},
    }}}});
    let suite = guest(schema, move |request| {
        let Request::Plan(plan) = request else {
            unreachable!()
        };
        let (Some(seed), true) = (plan.seed, plan.known) else {
            return answer(Value::Null);
        };
        let mut made = 0..;
        let users = plan
            .config
            .get("users")
            .elements()
            .iter()
            .filter_map(Value::as_str);
        let tokens = users.map(|user| match plan.prior.get("tokens").get(user) {
            Value::Null => (
                user,
                token(&hex::encode(seed.bytes), user, made.next().unwrap()).into(),
            ),
            kept => (user, kept.clone()),
        });
        answer(Value::object([("tokens", Value::object(tokens))]))
    });
    suite.run()
}

#[test]
fn a_stream_that_is_not_named_for_its_key_fails_at_once_or_over_updates() {
    let advice = [
        "of `tokens` got the same secret",
        r#"stream("tokens/" + key)"#,
    ];
    assert_says(&failure(&report(|seed, _, _| seed.to_owned())), &advice);
    assert_says(
        &failure(&report(|seed, _, made| format!("{seed}{made}"))),
        &advice,
    );
}

#[test]
fn a_stream_for_each_key_passes_and_so_does_a_short_value() {
    report(|seed, user, _| format!("{seed}{}", hex::encode(user))).assert_passed();
    report(|seed, _, _| seed[..4].to_owned()).assert_passed();
}
