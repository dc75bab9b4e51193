//! The arguments that `random_string` and `random_password` share, and all that follows from them.

use tfwasm_sdk::{
    Attribute, Attributes, Context, Diagnostic, Plan, Result, Set, Stored, Value, Verdict, object,
};

use crate::parts::adoption::rule;
use crate::parts::sizes::{LIMIT, clamp, refuse_absurd};
use crate::text::{Conflict, First, Policy};

object! {
    pub struct Rules {
        /// The number of characters. It must be at least the sum of the minimums.
        length: i64 = min(1).limit(LIMIT).examples([12, 24]),
        /// Whether to use `A` to `Z`.
        upper: bool = default(true),
        /// Whether to use `a` to `z`.
        lower: bool = default(true),
        /// Whether to use `0` to `9`.
        numeric: bool = default(true),
        /// Whether to use the special characters, which are `!@#$%&*()-_=+[]{}<>:?` unless
        /// `override_special` gives others.
        special: bool = default(true),
        /// The fewest uppercase letters. It holds even if `upper` is false.
        min_upper: i64 = default(0).min(0).examples([0, 2]),
        /// The fewest lowercase letters. It holds even if `lower` is false.
        min_lower: i64 = default(0).min(0).examples([0, 2]),
        /// The fewest digits. It holds even if `numeric` is false.
        min_numeric: i64 = default(0).min(0).examples([0, 2]),
        /// The fewest special characters. It holds even if `special` is false.
        min_special: i64 = default(0).min(0).examples([0, 2]),
        /// The special characters to use in place of the usual ones. One that is repeated is more
        /// likely. Characters that Unicode normalisation could merge, such as combining accents,
        /// are refused.
        override_special: Option<String> = empty_is_null().examples(["_%@"]),
        /// Characters never to use, from whichever class.
        exclude_characters: Option<String> = empty_is_null().examples(["0O1lI"]),
        /// What the first character must be.
        first_character: Option<String> = one_of(["letter", "lower", "upper", "alphanumeric"]),
        /// What the last character must be.
        last_character: Option<String> = one_of(["letter", "lower", "upper", "alphanumeric"]),
        /// The longest run of one character. With 1, no character follows itself.
        max_repeat: Option<i64> = min(1).examples([1, 2]),
        /// Texts that must not occur in the result, in any case.
        forbidden_substrings: Option<Set<String>> = examples([["admin", "123"]]),
    }
}

/// Each class with its minimum.
const CLASSES: [(&str, &str); 4] = [
    ("upper", "min_upper"),
    ("lower", "min_lower"),
    ("numeric", "min_numeric"),
    ("special", "min_special"),
];

impl Rules {
    pub fn generate(self, context: &mut Context) -> Result<String> {
        let stream = context.stream("result");
        self.policy().generate(stream).map_err(diagnostic)
    }

    fn policy(self) -> Policy {
        Policy {
            length: clamp(self.length),
            upper: self.upper,
            lower: self.lower,
            numeric: self.numeric,
            special: self.special,
            min_upper: clamp(self.min_upper),
            min_lower: clamp(self.min_lower),
            min_numeric: clamp(self.min_numeric),
            min_special: clamp(self.min_special),
            override_special: self.override_special.filter(|it| !it.is_empty()),
            exclude_characters: self.exclude_characters.unwrap_or_default(),
            first_character: self.first_character.as_deref().map(class),
            last_character: self.last_character.as_deref().map(class),
            max_repeat: self.max_repeat.map(clamp),
            forbidden_substrings: self.forbidden_substrings.map_or(Vec::new(), |it| it.0),
        }
    }
}

fn class(name: &str) -> First {
    match name {
        "letter" => First::Letter,
        "lower" => First::Lower,
        "upper" => First::Upper,
        _ => First::Alphanumeric,
    }
}

fn diagnostic(conflict: Conflict) -> Diagnostic {
    Diagnostic::new(conflict.summary, conflict.detail).at(conflict.attribute)
}

/// Adds the old name of `numeric`, which the ephemeral password never had.
pub fn with_number(attributes: Attributes) -> Attributes {
    let number = Attribute::of::<bool>()
        .alias_of("numeric")
        .description("The old name of `numeric`.")
        .deprecated("Use `numeric` in place of `number`. Renaming it changes nothing else.");
    attributes.with("number", number)
}

pub fn validate(config: &Value, context: &mut Context) -> Result<()> {
    refuse_absurd(config, "length", LIMIT)?;
    for (class, minimum) in CLASSES {
        if config.get(class) == Ok(false) && config.get(minimum).is_ok_and(|it: i64| it > 0) {
            let summary = format!("`{minimum}` is set although `{class}` is false");
            let detail = format!(
                "The result still holds the characters that `{minimum}` asks for. Remove one of \
                 the two if that is not what you want; an existing result is then replaced."
            );
            context.warn(Diagnostic::new(summary, detail).at(minimum));
        }
    }
    let special = config.get("special") == Ok(true) || config.get("min_special") != Ok(0_i64);
    if special && config.get("override_special") == Ok(String::new()) {
        let detail = "So the usual special characters are used. To have none, set `special = \
                      false`. To silence this warning, remove the argument, which keeps the result.";
        context.warn(Diagnostic::new("`override_special` is empty", detail).at("override_special"));
    }
    config.read::<Rules>()?.policy().check().map_err(diagnostic)
}

/// No forbidden substrings are the same whether null or empty.
pub fn plan(plan: &mut Plan, context: &mut Context) -> Result<()> {
    let none = |state: &Value| match state.field("forbidden_substrings") {
        Value::Sequence(substrings) => substrings.is_empty(),
        other => other.is_null(),
    };
    if none(context.prior()) && none(&plan.proposed) {
        plan.withdraw("forbidden_substrings");
    }
    Ok(())
}

/// The arguments of an imported value. The others take their defaults.
pub fn imported(result: &str) -> Result<Value> {
    if result.is_empty() {
        let detail = "The id is the value itself, which has at least one character.";
        return Err(Diagnostic::new("The import id is empty", detail));
    }
    Ok(Value::mapping().with("length", result.chars().count()))
}

pub fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let result: String = prior.get("result")?;
    let length = result.chars().count();
    // hashicorp/random counts the bytes of an imported value, so configurations that work there do.
    if ![length, result.len()].contains(&clamp(proposed.get("length")?)) {
        return Ok(rule(false, "it does not have `length` characters"));
    }
    let policy = Policy {
        length,
        ..proposed.read::<Rules>()?.policy()
    };
    // An import stands under the defaults whatever its characters, so a state that never recorded
    // its arguments does too.
    if policy == Policy::new(length) {
        return Ok(Verdict::Fits);
    }
    let broken = policy.broken_rule(&result);
    Ok(broken.map_or(Verdict::Fits, Verdict::Breaks))
}

/// The state of a string or password in today's schema, and its result. Flags and minimums that an
/// old release left null stay null, which tells the host that they were never recorded.
pub fn upgrade(stored: Stored) -> Result<(Value, String)> {
    let mut state = stored.state;
    let Ok(result) = state.get::<String>("result") else {
        return Err(Diagnostic::new(
            format!("The state of {} has no result", stored.type_name),
            "Restore the state from a backup, or remove the resource from it and import the value.",
        ));
    };
    for (to, from) in [("numeric", "number"), ("number", "numeric")] {
        if state.field(to).is_null() {
            state.set(to, state.field(from).clone());
        }
    }
    // Past ASCII, the configuration may count either bytes or characters.
    if state.field("length").is_null() && result.is_ascii() {
        state.set("length", result.len());
    }
    Ok((state, result))
}
