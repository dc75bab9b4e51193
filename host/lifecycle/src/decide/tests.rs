use tfwasm_sealing::{Envelope, Secrets};
use tfwasm_value::json;
use tfwasm_value::schema::GuestSchema;

use super::*;
use crate::private::{Adoption, Custody, Stored};
use crate::requires_replace::requires_replace;
use crate::seed::{ObjectSeed, SeedOrigin};
use crate::settings::Settings;

const COMMON: &str = r#""seed":{"attribute":"seed"},"keepers":"keepers","import":{"adopt":true},"attributes":{
    "seed":{"type":"string","optional":true},"keepers":{"type":["map","string"],"optional":true},
    "length":{"type":"number","default":8},"note":{"type":"string","optional":true,"on_change":"update"},
    "result":{"type":"string","computed":true,"sensitive":true}}"#;

const OLD: &str = r#"{"length":8,"result":"r"}"#;
const SEEDED: &str = r#"{"length":8,"seed":"a","result":"r"}"#;
const KEPT: &str = r#"{"length":8,"keepers":{"k":"1"},"result":"r"}"#;
const SHUT: &str = r#"{"length":8}"#;
const OLD_IMPORT: &str = r#"{"result":"r"}"#;

/// The prior state, the configuration, in which `"?"` is unknown, other facts, and the decision. Among the facts,
/// the guest `adopts`, or its hook `withdraws` every path or `names` `note`. An object that is `sealed` to `a` and
/// `b`, or `arriving`, is planned with the recipients after `to=`, or else with the same.
#[rustfmt::skip]
const TABLE: &[(&str, &str, &str, &str)] = &[
    ("null", "{}", "", "create, late"),
    ("null", "{}", "carries", "create, drawn"),
    ("null", "{}", "carries carried", "create, carried"),
    ("null", "{}", "carries apply", "create, late"),
    ("null", "{}", "carries g_key", "create, late"),
    ("null", "{}", "carries g_key plan", "create, drawn"),
    ("null", "{}", "plan", "Cannot generate this g_name in the plan"),
    ("null", "{}", "plan g_hash", "create, late"),
    ("null", "{}", "plan g_count", "create, late"),
    ("null", "{}", "stored", "create, late"),
    ("null", r#"{"seed":"a"}"#, "", "create, derived"),
    ("null", r#"{"seed":""}"#, "", "create, late"),
    ("null", r#"{"seed":"?"}"#, "carries", "create, late"),
    ("null", r#"{"seed":"a"}"#, "g_key key", "create, late"),
    ("null", r#"{"seed":"a"}"#, "g_key key plan", "create, derived"),
    ("null", r#"{"seed":"a"}"#, "g_key", "g_key with a seed needs the provider's secret"),
    (OLD, "{}", "stored", "no-op, stored"),
    (OLD, r#"{"length":8}"#, "", "no-op, late"),
    (OLD, "{}", "touch", "touch `note`, late"),
    (OLD, r#"{"length":9}"#, "touch", "replace `length`, late"),
    (OLD, r#"{"note":"n"}"#, "stored", "update, stored"),
    (OLD, r#"{"note":"n"}"#, "carries", "update, late"),
    (OLD, r#"{"note":"n"}"#, "carries g_clock", "update, drawn"),
    (OLD, r#"{"note":"n"}"#, "plan g_clock", "update, late"),
    (OLD, r#"{"length":9}"#, "stored", "replace `length`, stored"),
    (OLD, r#"{"length":"?"}"#, "carries g_clock", "replace `length`, late"),
    (OLD, r#"{"seed":"a"}"#, "", "update, late"),
    (OLD, r#"{"keepers":{"k":null}}"#, "", "update, late"),
    (OLD, r#"{"keepers":"?"}"#, "", "replace `keepers`, late"),
    (KEPT, r#"{"keepers":{"k":"2"}}"#, "", "replace `keepers`, late"),
    (KEPT, "{}", "", "replace `keepers`, late"),
    (SEEDED, "{}", "", "update, late"),
    (SEEDED, r#"{"seed":"b"}"#, "", "replace `seed`, late"),
    (OLD, r#"{"keepers":{"k":"1"}}"#, "imported adopts", "update, late"),
    (OLD, r#"{"length":9}"#, "imported", "replace `length`, late"),
    (OLD, "{}", "expired", "no-op, late"),
    (OLD, "{}", "g_lease", "no-op, late"),
    (OLD, "{}", "g_lease expired", "replace `until`, late"),
    (OLD, r#"{"length":9}"#, "g_lease expired imported adopts", "replace `length` `until`, late"),
    (OLD, "{}", "g_clock expired stored", "update, stored"),
    (OLD, r#"{"length":9}"#, "g_clock expired", "replace `length`, late"),
    (OLD, r#"{"length":9}"#, "adopts", "replace `length`, late"),
    (OLD, r#"{"length":9}"#, "withdraws", "update, late"),
    (OLD, r#"{"length":"?"}"#, "withdraws", "replace `length`, late"),
    (OLD, "{}", "g_lease expired withdraws", "replace `until`, late"),
    (OLD, r#"{"note":"n"}"#, "names", "replace `note`, late"),
    (OLD, r#"{"seed":"a"}"#, "names", "update, late"),
    (OLD_IMPORT, "{}", "", "no-op, late"),
    (OLD_IMPORT, r#"{"length":8}"#, "", "update, late"),
    (OLD_IMPORT, r#"{"length":9}"#, "adopts", "update, late"),
    (OLD_IMPORT, r#"{"length":9,"keepers":{"k":"1"}}"#, "adopts", "replace `keepers` `length`, late"),
    ("null", "{}", "g_sealed_key sealed carries plan", "create, late"),
    (SHUT, "{}", "g_sealed_key sealed", "no-op, late"),
    (SHUT, "{}", "g_sealed_key sealed to=b\nA,a", "no-op, late"),
    (SHUT, "{}", "g_sealed_key sealed to=a", "reseal, late"),
    (SHUT, "{}", "g_sealed_key sealed to=a,b,?", "reseal, late"),
    (SHUT, "{}", "g_sealed_key sealed to=a touch", "reseal, late"),
    (SHUT, "{}", "g_sealed_key sealed touch", "touch `note`, late"),
    (SHUT, "{}", "g_sealed_key arriving", "reseal, late"),
    (SHUT, r#"{"note":"n"}"#, "g_sealed_key arriving carries", "update, late"),
    (SHUT, r#"{"note":"n"}"#, "g_sealed_key sealed to=c", "update, late"),
    (SHUT, r#"{"length":9}"#, "g_sealed_key sealed to=c", "replace `length`, late"),
    (SHUT, r#"{"length":9}"#, "g_sealed_key arriving", "replace `length`, late"),
    (SHUT, r#"{"length":9}"#, "g_sealed_key sealed imported adopts", "update, late"),
    (SHUT, "{}", "g_sealed_clock sealed expired", "replace `until`, late"),
];

#[test]
fn each_row_gets_its_decision() {
    let expiring = |how: &str| {
        let until =
            format!(r#""until":{{"type":"string","computed":true,"expires":"{how}"}},"note""#);
        COMMON.replace(r#""note""#, &until)
    };
    let (lease, clock) = (expiring("replace"), expiring("update"));
    let hash = COMMON.replace("sensitive", "costly");
    let count = r#""attributes":{"at":{"type":"string","computed":true},"n":{"type":"number","computed":true,"seedless":true}}"#;
    let types = format!(
        r#""g_name":{{{COMMON}}},"g_key":{{"secret":true,"seal":true,{COMMON}}},"g_lease":{{{lease}}},"g_clock":{{"seal":true,{clock}}},"g_hash":{{{hash}}},"g_count":{{{count}}}"#
    );
    let guest = format!(r#"{{"revision":3,"name":"g","version":"1.0.0","resources":{{{types}}}}}"#);
    let guest = GuestSchema::parse(&guest).unwrap();
    let seed = ObjectSeed::Fresh {
        bytes: [1; 32],
        unix_ms: 1,
    };

    for (prior, written, flags, expected) in TABLE {
        let has = |flag: &str| flags.split(' ').any(|other| other == flag);
        let named = guest.resources.values().find(|schema| has(&schema.name));
        let schema = named.unwrap_or(&guest.resources["g_name"]).opened();
        let prior = &json::decode(prior.as_bytes(), &schema.ty).unwrap();
        let fields = json::decode_untyped(written.as_bytes()).unwrap();
        let config = schema.block.build(|name, _| match fields.get(name) {
            unknown if unknown.as_str() == Some("?") => Value::Unknown,
            known => known.clone(),
        });
        let generate_at = ["plan", "apply"].into_iter().find(|when| has(when));
        let settings = [
            ("secret", has("key").then_some("key")),
            ("generate_at", generate_at),
        ];
        let settings =
            settings.map(|(name, text)| (name, text.map(Value::from).unwrap_or_default()));

        let settings = Settings::read(&Value::object(settings));
        let mut change = Change {
            cli_carries: has("carries"),
            touch: has("touch").then(|| "note".to_owned()),
            ..Change::new(schema, &settings, config, prior)
        };
        change.carried.stored.custody = Custody::Clear(has("carried").then_some(seed));
        change.old.stored = Stored::holding(match () {
            _ if has("sealed") => Custody::Sealed(None),
            _ if has("arriving") => Custody::Arriving(Some(seed), Secrets::default()),
            _ => Custody::Clear(has("stored").then_some(seed)),
        });
        if has("imported") {
            change.old.stored.adoption = Adoption::Open(None);
        }
        let list = |text: &str| {
            let element = |it| {
                if it == "?" {
                    Value::Unknown
                } else {
                    Value::from(it)
                }
            };
            Value::List(text.split(',').map(element).collect())
        };
        let to = flags.split(' ').find_map(|flag| flag.strip_prefix("to="));
        let old = Envelope {
            to: list("a,b"),
            ..Envelope::default()
        };
        change.sealed =
            (has("sealed") || has("arriving")).then(|| (old, list(to.unwrap_or("a,b"))));
        change.due = Due::of(schema, has("expired").then_some(1));

        let paths = requires_replace(&change);
        let named = Vec::from_iter(has("names").then(|| Path::attribute("note")));
        let opinion = Opinion {
            adopted: (has("adopts") && change.may_adopt(&paths)).then(|| prior.clone()),
            hook: (has("names") || has("withdraws")).then(|| (change.proposed.clone(), named)),
        };
        let shown = SeedOrigin::of(&change, &paths).map_or_else(
            |error| error.summary,
            |seed| show(decide(&change, &paths, &opinion), &seed),
        );
        assert_eq!(shown, *expected, "{prior:?} to {written}, with {flags:?}");
    }
}

fn show(action: Action, seed: &SeedOrigin) -> String {
    let (action, paths) = match action {
        Action::NoOp => ("no-op", Vec::new()),
        Action::Create => ("create", Vec::new()),
        Action::Update => ("update", Vec::new()),
        Action::Reseal => ("reseal", Vec::new()),
        Action::Touch(name) => ("touch", vec![Path::attribute(&name)]),
        Action::Replace(paths) => ("replace", paths),
    };
    let seed = match seed {
        SeedOrigin::Derived(_) => "derived",
        SeedOrigin::Carried(None) => "drawn",
        SeedOrigin::Carried(Some(_)) => "carried",
        SeedOrigin::Late => "late",
        SeedOrigin::Stored(_) => "stored",
    };
    let paths: String = paths.iter().map(|path| format!(" {path}")).collect();
    format!("{action}{paths}, {seed}")
}
