//! When adoption ends, on a clock that the test sets.

use std::env::VarError;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Environment, Guest, Object, PlanRequest, Provider, Seed};
use tfwasm_value::Value;
use tfwasm_value::schema::{GuestSchema, Kind};

const SCHEMA: &str = r#"{"revision":3,"name":"g","version":"1.0.0","resources":{"g_a":{"import":{},"keepers":"keepers",
    "attributes":{"keepers":{"type":["map","string"],"optional":true}}}}}"#;

struct Empty(GuestSchema);

impl Guest for Empty {
    fn schema(&self) -> &GuestSchema {
        &self.0
    }

    fn ask(&self, request: &Request<'_>) -> Result<Answer, Fault> {
        let replace = if let Request::Plan(plan) = request {
            plan.replace
        } else {
            &[]
        };
        Ok(Answer {
            value: Value::Map(Default::default()),
            replace: replace.to_vec(),
            ..Answer::default()
        })
    }

    fn adopt(&self, _: &Adopt<'_>) -> Result<Verdict, Fault> {
        unreachable!("a keeper needs no verdict")
    }

    fn interrupt(&self) {}
}

struct Day(AtomicU64);

impl Environment for Day {
    fn fresh_seed(&self) -> io::Result<Seed> {
        Ok(Seed {
            bytes: [1; 32],
            unix_ms: Some(self.unix_ms()?),
        })
    }

    fn variable(&self, _: &str) -> Result<String, VarError> {
        Err(VarError::NotPresent)
    }

    fn unix_ms(&self) -> io::Result<u64> {
        Ok(self.0.load(Ordering::Relaxed) * 86_400_000)
    }
}

#[test]
fn adoption_ends_after_one_apply_or_thirty_days() {
    let day = Arc::new(Day(AtomicU64::new(0)));
    let provider = Provider::new(vec![Arc::new(Empty(GuestSchema::parse(SCHEMA).unwrap()))]);
    let provider = provider.unwrap().with_environment(day.clone());
    let handle = provider.handle(Kind::Managed, "g_a").unwrap();
    let imported = handle.import("").value.unwrap();
    let seed = format!(r#"{{"bytes":"{}","unix_ms":0}}"#, "01".repeat(32));
    let format_1 =
        BASE64_STANDARD.encode(format!(r#"{{"imported":true,"seed":{seed},"version":1}}"#));
    let by_release_1 = Object {
        private: format!(r#"{{"tfwasm":"{format_1}"}}"#).into_bytes(),
        ..imported.clone()
    };

    for (start, days_of_refreshes, adopts) in [
        (&imported, &[0][..], true),
        (&imported, &[0, 30], true),
        (&imported, &[0, 31], false),
        (&imported, &[0, 0, 0], false),
        (&by_release_1, &[], true),
        (&by_release_1, &[400], true),
        (&by_release_1, &[400, 400], false),
    ] {
        let object = days_of_refreshes
            .iter()
            .fold(start.clone(), |object, today| {
                day.0.store(*today, Ordering::Relaxed);
                handle.refresh(object).value.unwrap()
            });
        let planned = handle.plan(PlanRequest {
            prior: &object.state,
            config: &Value::object([("keepers", Value::object([("k", "1".into())]))]),
            prior_private: &object.private,
            planned_private: &[],
            cli_carries: false,
        });
        assert_eq!(
            planned.value.unwrap().replace.is_empty(),
            adopts,
            "{days_of_refreshes:?}"
        );
    }
}
