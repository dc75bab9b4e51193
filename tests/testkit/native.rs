//! Guests that are a schema and a closure, so that a test can show the misbehaviour in place.

use std::sync::Arc;

use serde_json::{Value as Json, json};
use tfwasm_lifecycle::Guest;
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Plan, Request, Verdict};
use tfwasm_testkit::{Cause, Diagnostic, Report, Suite, Value};
use tfwasm_value::schema::GuestSchema;

pub type Reply = Result<Answer, Fault>;

struct Native<F>(GuestSchema, F);

impl<F: Fn(&Request) -> Reply + Send + Sync> Guest for Native<F> {
    fn schema(&self) -> &GuestSchema {
        &self.0
    }

    fn ask(&self, request: &Request) -> Reply {
        self.1(request)
    }

    fn adopt(&self, _: &Adopt) -> Result<Verdict, Fault> {
        unreachable!("no native guest declares `adopt`")
    }

    fn interrupt(&self) {}
}

/// The guest `demo`. The document needs no name or version.
pub fn guest(document: Json, ask: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Suite {
    guest_that_replaces(document, move |request| {
        let mut answer = ask(request)?;
        if let Request::Plan(plan) = request {
            answer.replace = plan.replace.to_vec();
        }
        Ok(answer)
    })
}

/// The same, but it gives its own replace paths.
pub fn guest_that_replaces(
    document: Json,
    ask: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> Suite {
    Suite::native(native(document, ask))
}

pub fn native(
    mut document: Json,
    ask: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> Arc<dyn Guest> {
    document["revision"] = json!(3);
    document["name"] = json!("demo");
    document["version"] = json!("1.0.0");
    let schema = GuestSchema::parse(&document.to_string()).unwrap();
    Arc::new(Native(schema, ask))
}

/// A guest with the one resource `demo_thing`, which gains a plan hook and the random string `result`.
pub fn thing(mut schema: Json, plan: impl Fn(&Plan) -> Reply + Send + Sync + 'static) -> Suite {
    schema["plan"] = json!(true);
    schema["attributes"]["result"] =
        json!({"type": "string", "computed": true, "sensitive": schema["secret"] == true});
    guest(
        json!({"resources": {"demo_thing": schema}}),
        move |request| match request {
            Request::Plan(request) => plan(request),
            _ => unreachable!("the schema declares no other call"),
        },
    )
}

pub fn answer(value: Value) -> Reply {
    Ok(Answer {
        value,
        ..Answer::default()
    })
}

pub fn result(text: &str) -> Reply {
    answer(Value::object([("result", text.into())]))
}

/// The seed in hexadecimal, as `result`.
pub fn drawn(plan: &Plan) -> Reply {
    result(
        &plan
            .seed
            .map(|seed| hex::encode(seed.bytes))
            .unwrap_or_default(),
    )
}

pub fn refuse(summary: &str, detail: &str) -> Reply {
    let error = Diagnostic {
        cause: Cause::Guest,
        ..Diagnostic::error(summary, detail)
    };
    Ok(Answer {
        diagnostics: vec![error],
        ..Answer::default()
    })
}

pub fn crash() -> Reply {
    Err(Fault::Crashed("it panicked".to_owned()))
}

/// The message of the one test that failed.
#[track_caller]
pub fn failure(report: &Report) -> String {
    assert_eq!(report.failed(), 1, "{report}");
    report
        .tests
        .iter()
        .find_map(|test| test.failure.clone())
        .unwrap()
}

#[track_caller]
pub fn assert_says(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "expected {part:?} in:\n{text}");
    }
}
