//! Writes a plain guest's request: one compact JSON object, with its keys in a fixed order.

use tfwasm_lifecycle::Seed;
use tfwasm_lifecycle::guest::{Adopt, Request};
use tfwasm_value::schema::{GuestSchema, Kind};
use tfwasm_value::{Value, ValueError, json};

pub(super) type Fields = Vec<(&'static str, Value)>;

pub(super) fn encode(fields: &Fields) -> Result<Vec<u8>, ValueError> {
    let entries = fields
        .iter()
        .map(|(key, value)| Ok(format!("\"{key}\":{}", json::encode(value)?)));
    let entries = entries.collect::<Result<Vec<_>, ValueError>>()?;
    // The newline serves a guest that reads by lines.
    Ok(format!("{{{}}}\n", entries.join(",")).into_bytes())
}

pub(super) fn of(request: &Request<'_>, schema: &GuestSchema) -> Fields {
    match *request {
        Request::Validate {
            kind,
            type_name,
            config,
        } => on_type("validate", kind, type_name, [("arguments", config)]),
        Request::Plan(ref plan) => {
            // A function has no settings, and its guest should find each one null.
            let settings = (schema.settings).build(|name, _| plan.settings.get(name).clone());
            let values = [
                ("arguments", plan.proposed),
                ("prior", plan.prior),
                ("settings", &settings),
            ];
            let mut fields = on_type("compute", plan.kind, plan.type_name, values);
            fields.extend(seeded(plan.seed));
            fields.push(("expired", plan.expired.into()));
            fields
        }
        Request::Import {
            type_name,
            id,
            seed,
        } => {
            let mut fields = on_type("import", Kind::Managed, type_name, [("id", &id.into())]);
            fields.extend(seeded(Some(seed)));
            fields
        }
        Request::Upgrade {
            type_name,
            source_type_name,
            source_version,
            state,
            seed,
        } => {
            let values = [
                ("source_type", &source_type_name.into()),
                ("source_version", &i64::from(source_version).into()),
                ("state", state),
            ];
            let mut fields = on_type("upgrade", Kind::Managed, type_name, values);
            fields.extend(seeded(Some(seed)));
            fields
        }
        Request::Normalize {
            type_name,
            attribute,
            values,
        } => {
            let values = [("attribute", &attribute.into()), ("values", values)];
            on_type("normalize", Kind::Managed, type_name, values)
        }
        Request::Call {
            name,
            arguments,
            seed,
        } => {
            let mut fields = vec![
                ("call", "function".into()),
                ("name", name.into()),
                ("arguments", json::bare(arguments)),
            ];
            fields.extend(seed.map(|seed| ("seed", hex(&seed.bytes))));
            fields
        }
    }
}

pub(super) fn adopt(request: &Adopt<'_>) -> Fields {
    let values = [("arguments", request.proposed), ("prior", request.prior)];
    on_type("adopt", Kind::Managed, request.type_name, values)
}

fn on_type<const N: usize>(
    call: &str,
    kind: Kind,
    type_name: &str,
    values: [(&'static str, &Value); N],
) -> Fields {
    let kind = match kind {
        Kind::Managed => "resource",
        Kind::DataSource => "data_source",
        Kind::Ephemeral => "ephemeral_resource",
    };
    let names = [("call", call), ("kind", kind), ("type", type_name)];
    let names = names.map(|(key, name)| (key, name.into())).into_iter();
    names
        .chain(values.map(|(key, value)| (key, json::bare(value))))
        .collect()
}

/// With no seed yet, zeros bring errors and seedless results into the plan, as in an SDK.
fn seeded(seed: Option<&Seed>) -> [(&'static str, Value); 2] {
    let unix_ms = seed.and_then(|seed| seed.unix_ms);
    let unix_ms = unix_ms.map(|ms| Value::Number(i128::from(ms).into()));
    [
        ("seed", hex(&seed.map_or([0; 32], |seed| seed.bytes))),
        ("unix_ms", unix_ms.unwrap_or_default()),
    ]
}

fn hex(bytes: &[u8]) -> Value {
    hex::encode(bytes).into()
}
