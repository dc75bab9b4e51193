//! `random_integer`

use tfwasm_sdk::{Context, Diagnostic, Resource, Result, Value, Verdict, object};

use crate::parts::adoption::{all, bad_id, rule};
use crate::parts::go_rand::GoRand;

object! {
    /// A random whole number within a range, each one equally likely.
    pub struct Integer {
        /// The smallest possible result, a whole 64-bit number.
        min: i64 = examples([1, -10]),
        /// The largest possible result, a whole 64-bit number.
        max: i64 = examples([10, 50_000]),
        /// Any text. The same seed and range always give the same result, which is then known in
        /// the plan and is the one that hashicorp/random gives. Keepers play no part in it, and any
        /// change of the seed replaces the resource.
        seed: Option<String> = empty_is_null(),
    }

    pub struct Chosen {
        /// The number.
        result: i64,
        /// The number, as text.
        id: String,
    }
}

pub const RESOURCE: Resource<Integer, Chosen> = Resource::new("random_integer", generate)
    .seed()
    .verbatim()
    .keepers()
    .validate(validate)
    .import(
        import,
        "The id is `RESULT,MIN,MAX`, or `RESULT,MIN,MAX,SEED`. The seed may hold commas.",
        &["17,1,100", "5,1,9,blue"],
    )
    .adopt(adopt)
    .example(
        r#"resource "random_integer" "priority" {
  min = 1
  max = 50000
}
"#,
    );

pub const DATA_SOURCE: Resource<Integer, Chosen> = RESOURCE
    .description("The number that the resource `random_integer` has with the same seed and range.")
    .example(
        r#"data "random_integer" "backup_minute" {
  seed = "db/production"
  min  = 0
  max  = 59
}
"#,
    );

fn generate(Integer { min, max, seed }: Integer, context: &mut Context) -> Result<Chosen> {
    check_range(min, max)?;
    Ok(chosen(match GoRand::seeded(seed.as_deref()) {
        Some(mut go) => min.wrapping_add_unsigned(go.up_to(max.abs_diff(min))),
        None => context.stream("result").integer(min, max),
    }))
}

fn chosen(result: i64) -> Chosen {
    let id = result.to_string();
    Chosen { result, id }
}

fn validate(config: &Value, _: &mut Context) -> Result<()> {
    check_range(config.get("min")?, config.get("max")?)
}

fn check_range(min: i64, max: i64) -> Result<()> {
    if min > max {
        let detail = "No number lies in that range. Lower `min`, or raise `max`.";
        return Err(Diagnostic::new("`min` is greater than `max`", detail).at("min"));
    }
    Ok(())
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    let mut parts = id.splitn(4, ',');
    let mut number = || parts.next()?.parse::<i64>().ok();
    let (Some(result), Some(min), Some(max)) = (number(), number(), number()) else {
        let detail = "It must be `RESULT,MIN,MAX` or `RESULT,MIN,MAX,SEED`, where the first three \
                      are whole 64-bit numbers.";
        return Err(bad_id("random_integer", detail));
    };
    if !(min..=max).contains(&result) {
        let detail = "The result is outside the range from `min` to `max`. The id is \
                      `RESULT,MIN,MAX`, in that order.";
        return Err(bad_id("random_integer", detail));
    }
    Ok(Value::from(chosen(result))
        .with("min", min)
        .with("max", max)
        .with("seed", parts.next()))
}

fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let result: i64 = prior.get("result")?;
    let bound = |name| proposed.get::<i64>(name);
    all([
        bound("min").map(|min| rule(result >= min, "it is less than `min`")),
        bound("max").map(|max| rule(result <= max, "it is greater than `max`")),
    ])
}
