//! `random_shuffle`

use tfwasm_sdk::{Attribute, Context, Diagnostic, Plan, Resource, Result, Value, Verdict, object};

use crate::parts::adoption::{bad_id, rule};
use crate::parts::go_rand::GoRand;
use crate::parts::sizes::{LIMIT, clamp, refuse_absurd, refuse_huge_result};

type Items = Vec<Option<String>>;

object! {
    /// A list of strings in a random order, each order equally likely.
    ///
    /// Any change of the list gives a whole new order. To spread things over zones so that they
    /// stay put when a zone is added, use `random_assignment`.
    pub struct Shuffle {
        /// The strings to shuffle.
        input: Items = limit(LIMIT).examples([vec!["a", "b", "c"], vec!["x"]]),
        /// How many strings to return. By default, as many as `input` has. With more than that,
        /// further shuffles follow the first, so no string repeats until all have been used.
        result_count: Option<i64> = limit(LIMIT).examples([2, 5]),
        /// Any text. The same seed and list always give the same result, which is then known in the
        /// plan and is the one that hashicorp/random gives. Keepers play no part in it, and any
        /// change of the seed replaces the resource.
        seed: Option<String> = empty_is_null(),
    }

    pub struct Shuffled {
        /// The strings in their new order.
        result: Items,
    }
}

pub const RESOURCE: Resource<Shuffle, Shuffled> = Resource::new("random_shuffle", generate)
    .attributes(|all| {
        let id = Attribute::of::<String>().computed().default("-");
        all.with("id", id.description("Always `-`."))
    })
    .seed()
    .verbatim()
    .keepers()
    .validate(validate)
    .plan(refuse_negative_count_early)
    .import(
        import,
        "The id is the result, joined by commas. If a string holds a comma or is null, or the \
         first starts with `[`, give a JSON array.",
        &["b,a", r#"["b,1","a"]"#],
    )
    .adopt(adopt)
    .example(
        r#"resource "random_shuffle" "zones" {
  input        = ["eu-west-1a", "eu-west-1b", "eu-west-1c"]
  result_count = 2
}
"#,
    );

pub const DATA_SOURCE: Resource<Shuffle, Shuffled> = RESOURCE
    .description("The order that the resource `random_shuffle` has with the same seed and list.")
    .example(
        r#"data "random_shuffle" "on_call" {
  seed  = "first quarter"
  input = ["platform", "storage", "network"]
}
"#,
    );

fn generate(shuffle: Shuffle, context: &mut Context) -> Result<Shuffled> {
    let (input, count) = (&shuffle.input, shuffle.count());
    let bytes: u64 = input.iter().flatten().map(|it| it.len() as u64).sum();
    if count > input.len() {
        refuse_huge_result(bytes * count.div_ceil(input.len()) as u64, "input")?;
    }
    let mut go = GoRand::seeded(shuffle.seed.as_deref());
    let orders = std::iter::repeat_with(|| match &mut go {
        Some(go) => go.permutation(input.len()),
        None => {
            let mut order = Vec::from_iter(0..input.len());
            context.stream("result").shuffle(&mut order);
            order
        }
    });
    let result = orders.flatten().take(count).map(|it| input[it].clone());
    Ok(Shuffled {
        result: result.collect(),
    })
}

impl Shuffle {
    fn count(&self) -> usize {
        match self.result_count {
            Some(count) if !self.input.is_empty() => clamp(count),
            _ => self.input.len(),
        }
    }
}

/// With an empty input hashicorp/random takes any count, so such resources exist.
fn validate(config: &Value, context: &mut Context) -> Result<()> {
    let count = config.get::<Option<i64>>("result_count")?.unwrap_or(0);
    let Value::Sequence(input) = config.field("input") else {
        return Ok(());
    };
    if !input.is_empty() {
        refuse_negative(count)?;
        return refuse_absurd(config, "result_count", LIMIT);
    }
    if count != 0 {
        let detail = "`input` is empty, so the result is too, whatever `result_count` asks for.";
        context.warn(Diagnostic::new("`result_count` cannot be met", detail).at("result_count"));
    }
    Ok(())
}

fn refuse_negative_count_early(plan: &mut Plan, _: &mut Context) -> Result<()> {
    match (plan.config.field("input"), plan.config.get("result_count")) {
        (Value::Unknown, Ok(count)) => refuse_negative(count),
        _ => Ok(()),
    }
}

fn refuse_negative(count: i64) -> Result<()> {
    if count < 0 {
        let detail = "It must be at least 0. Leave it out to get the whole list.";
        return Err(Diagnostic::new("`result_count` is negative", detail).at("result_count"));
    }
    Ok(())
}

/// The result also serves as the input, of which it is one possible order.
fn import(id: &str, _: &mut Context) -> Result<Value> {
    let result: Items = if id.starts_with('[') {
        serde_json::from_str(id).map_err(|_| {
            let detail = r#"An id that starts with `[` must be a JSON array of strings, such as `["b","a"]`."#;
            bad_id("random_shuffle", detail)
        })?
    } else {
        id.split(',').map(|it| Some(it.to_owned())).collect()
    };
    Ok(Value::from(Shuffled {
        result: result.clone(),
    })
    .with("input", result))
}

fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let mut result: Items = prior.get("result")?;
    let count: Result<Option<i64>> = proposed.get("result_count");
    let other_count = "it does not have `result_count` elements";
    if !result.is_empty() && matches!(count, Ok(Some(count)) if clamp(count) != result.len()) {
        return Ok(rule(false, other_count));
    }
    let mut input: Items = proposed.get("input")?;
    input.sort_unstable();
    let drawn_from_input = result.chunks_mut(input.len().max(1)).all(|round| {
        round.sort_unstable();
        let mut unused = input.iter();
        round.iter().all(|item| unused.any(|other| other == item))
    });
    if !drawn_from_input {
        let broken = "it has an element that `input` lacks, or repeats one before all are used";
        return Ok(rule(false, broken));
    }
    let shuffle = Shuffle {
        input,
        result_count: count?,
        seed: None,
    };
    let broken = match shuffle.result_count {
        Some(_) => other_count,
        None => "it does not have as many elements as `input`",
    };
    Ok(rule(shuffle.count() == result.len(), broken))
}
