//! The conformance guest, as ../../README.md specifies it.

use std::collections::BTreeMap;

use tfwasm_sdk::{
    Attribute, Context, Diagnostic, Function, Guest, Number, Resource, Result, Stream, Value,
    Verdict, export, object,
};

object! {
    struct Word {
        length: u8 = default(4).min(1).max(32),
        prefix: Option<String>,
    }

    struct Text {
        result: String,
    }

    struct Shapes {
        amount: Option<Number> = update_in_place(),
        anything: Option<Value> = update_in_place(),
        owner: Option<Owner> = update_in_place(),
        rule: Vec<Rule> = block().update_in_place(),
    }

    struct Owner {
        name: String,
        tags: Option<BTreeMap<String, Option<String>>>,
    }

    struct Rule {
        port: Number,
    }

    struct Copied {
        copy: Value = follows().seedless(),
    }

    struct Nothing {}

    struct Settings {
        realm: String = default("home").pattern("^[a-z]+$"),
        token: Option<String> = sensitive(),
    }

    struct Lease {
        holders: BTreeMap<String, Option<i64>> = update_in_place()
            .elements(|each| each.whole().min(1).max(9))
            .examples([Value::mapping().with("a", 1)]),
    }

    struct Leased {
        labels: BTreeMap<String, String> = keyed_by("holders").seedless(),
        term: i64 = follows().seedless(),
        until: String = expires_by_update().seedless(),
    }

    struct Holder {
        holder: Option<String> = update_in_place(),
    }

    struct Ticket {
        stamp: String = costly().seedless(),
    }

    struct Counter {
        triggers: Option<BTreeMap<String, Option<String>>> = renew_on_change(),
        note: Option<String> = update_in_place(),
    }

    struct Counted {
        generation: i64 = follows_only(["triggers"]).seedless(),
        until: Option<String> = expires_by_update().seedless(),
    }

    struct Secret {
        value: String = sensitive(),
    }

    struct Token {
        token: Option<String>,
    }

    struct Native {
        result: String,
        has_token: bool = seedless(),
    }

    struct Seed {
        seed: String,
    }

    struct Replay {
        seed: String = examples(["00".repeat(32)]),
        stream: String,
        lengths: Vec<usize>,
        bounds: Vec<u64>,
        ranges: Vec<Vec<i64>>,
    }

    struct Draws {
        bytes: Vec<String>,
        below: Vec<u64>,
        integer: Vec<i64>,
        shuffle: Vec<u8>,
    }

    struct Echo {
        value: Option<Value>,
    }

    struct Join {
        separator: String,
        parts: Vec<String>,
    }

    struct Crash {
        text: String,
    }
}

const EPHEMERAL_WORD: Resource<Word, Text> = Resource::new("conformance_word", word).seed();

const WORD: Resource<Word, Text> = EPHEMERAL_WORD
    .keepers()
    .attributes(|all| all.edit("prefix", Attribute::normalize))
    .normalize(|_, prefix| Ok(prefix.read::<String>()?.to_ascii_lowercase().into()))
    .validate(validate)
    .import(import, "The word itself.", &["wxyz"])
    .adopt(adopt)
    .upgrade(1, |old, _| {
        let word: Value = old.state.get("word")?;
        Ok(old.state.with("result", word))
    });

const SHAPES: Resource<Shapes, Copied> = Resource::new("conformance_shapes", shapes);

const LEASE: Resource<Lease, Leased> = Resource::new("conformance_lease", lease);

const TICKET: Resource<Holder, Ticket> = Resource::new("conformance_ticket", |_, context| {
    let stamp = context.applying().then(|| "applied".to_owned());
    let stamp = stamp.ok_or_else(|| Diagnostic::new("computed in a plan", ""))?;
    Ok(Ticket { stamp })
})
.plan(|plan, context| {
    if !context.prior().is_null() {
        plan.replace.push(vec!["holder".into()]);
    }
    Ok(())
});

const COUNTER: Resource<Counter, Counted> = Resource::new("conformance_counter", |_, context| {
    let prior = context.prior_as::<Counted>()?;
    Ok(Counted {
        generation: prior.map_or(1, |old| old.generation + i64::from(context.expired())),
        until: None,
    })
})
.refuse_replace("Change triggers instead.");

const SECRET: Resource<Nothing, Secret> =
    Resource::new("conformance_secret", secret).secret().seal();
const KEY: Resource<Nothing, Secret> = Resource::new("conformance_key", secret)
    .secret()
    .seal_only();

fn secret(_: Nothing, context: &mut Context) -> Result<Secret> {
    let value = hex(&context.stream("value").bytes(16));
    Ok(Secret { value })
}

const NATIVE: Resource<Nothing, Native> = Resource::new("conformance_native", |_, context| {
    let result = hex(&context.stream("result").bytes(8));
    let has_token = context.settings::<Token>()?.token.is_some();
    Ok(Native { result, has_token })
})
.seed();

const REPLAY: Function<Replay, Draws> = Function::new("replay", replay);
const ECHO: Function<Echo, Option<Value>> = Function::new("echo", |it: Echo, _| Ok(it.value));
const CRASH: Function<Crash, String> = Function::new("crash", |it: Crash, _| Ok(it.text));
const HAS_TOKEN: Function<Seed, bool> =
    Function::view("has_token", "conformance_native", "has_token");
const JOIN: Function<Join, String> =
    Function::new("join", |it: Join, _| Ok(it.parts.join(&it.separator))).variadic();

export!(
    Guest::new("conformance", "0.1.0")
        .settings::<Settings>()
        .limits(&[("fuel", 15_000_000_000)])
        .resources(&[&WORD, &SHAPES, &LEASE, &TICKET, &COUNTER, &SECRET, &KEY])
        .data_sources(&[&NATIVE])
        .ephemeral_resources(&[&EPHEMERAL_WORD])
        .functions(&[&REPLAY, &ECHO, &CRASH, &JOIN, &HAS_TOKEN])
);

fn word(word: Word, context: &mut Context) -> Result<Text> {
    let letters = Vec::from_iter('a'..='z');
    let mut result = word.prefix.unwrap_or_default();
    result.extend((0..word.length).map(|_| context.stream("result").choice(&letters)));
    Ok(Text { result })
}

fn validate(config: &Value, context: &mut Context) -> Result<()> {
    match config.get::<Option<String>>("prefix")?.as_deref() {
        Some("root") => return Err(Diagnostic::new("prefix is reserved", "").at("prefix")),
        Some("old") => context.warn(Diagnostic::new("prefix is dated", "").at("prefix")),
        _ => {}
    }
    Ok(())
}

fn import(id: &str, _: &mut Context) -> Result<Value> {
    match id {
        "?" => Err(Diagnostic::new("not a word", "")),
        _ => Ok(Value::mapping().with("result", id)),
    }
}

fn adopt(prior: &Value, proposed: &Value) -> Result<Verdict> {
    let word: Word = proposed.read()?;
    let length = word.prefix.unwrap_or_default().chars().count() + usize::from(word.length);
    if prior.get::<String>("result")?.chars().count() == length {
        return Ok(Verdict::Fits);
    }
    Ok(Verdict::Breaks("it has another length".to_owned()))
}

fn shapes(shapes: Shapes, _: &mut Context) -> Result<Copied> {
    if let Some(index) = shapes.rule.iter().position(|it| it.port.as_str() == "0") {
        let error = Diagnostic::new("port 0 is reserved", "");
        return Err(error.at("rule").at(index).at("port"));
    }
    let copy = shapes.into();
    Ok(Copied { copy })
}

fn lease(lease: Lease, context: &mut Context) -> Result<Leased> {
    let realm = context.settings::<Settings>()?.realm;
    let prior = context
        .prior_as::<Lease>()?
        .zip(context.prior_as::<Leased>()?);
    let mut labels = BTreeMap::new();
    for (key, number) in lease.holders {
        let number = number.ok_or_else(|| Diagnostic::new("a holder needs a number", ""))?;
        let kept = prior
            .as_ref()
            .filter(|(old, _)| !context.expired() && old.holders.get(&key) == Some(&Some(number)));
        let label = kept.map_or_else(
            || format!("{realm}/{key}/{number}"),
            |(_, old)| old.labels[&key].clone(),
        );
        labels.insert(key, label);
    }
    let term = prior.map_or(1, |(_, old)| old.term + i64::from(context.expired()));
    let until = format!("{}-01-01T00:00:00Z", 2029 + term);
    Ok(Leased {
        labels,
        term,
        until,
    })
}

fn replay(replay: Replay, _: &mut Context) -> Result<Draws> {
    let nonsense = |parameter| Diagnostic::new("cannot replay these draws", "").at(parameter);
    if replay.seed.len() != 64 || !replay.seed.is_ascii() {
        return Err(nonsense("seed"));
    }
    if replay.lengths.iter().any(|length| *length > 1000) {
        return Err(nonsense("lengths"));
    }
    if replay.bounds.contains(&0) {
        return Err(nonsense("bounds"));
    }
    if !replay
        .ranges
        .iter()
        .all(|it| it.len() == 2 && it[0] <= it[1])
    {
        return Err(nonsense("ranges"));
    }
    let mut seed = [0; 32];
    for (index, byte) in seed.iter_mut().enumerate() {
        *byte = u8::from_str_radix(&replay.seed[2 * index..][..2], 16)?;
    }
    let mut stream = Stream::new(&seed, &replay.stream);
    let mut draws = Draws {
        bytes: Vec::from_iter(replay.lengths.iter().map(|it| hex(&stream.bytes(*it)))),
        below: Vec::from_iter(replay.bounds.iter().map(|it| stream.below(*it))),
        integer: Vec::from_iter(replay.ranges.iter().map(|it| stream.integer(it[0], it[1]))),
        shuffle: Vec::from_iter(0..12),
    };
    stream.shuffle(&mut draws.shuffle);
    Ok(draws)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
