//! Builds the schema document. Only `describe` comes here.

use std::collections::BTreeMap;

use crate::attribute::Declaration;
use crate::doc::unwrap_lines;
use crate::{AnyFunction, AnyResource, Attribute, Attributes, Guest, Kind, Value};

const SEED: &str = "Any text. The same seed and keepers always give the same result, which is then \
    known in the plan. Changing it replaces the resource; adding or removing it keeps the result.";
const SECRET_SEED: &str = "A label. With the provider's `secret`, which it needs, the same label \
    and arguments always give the same result. Change it to get a new one.";
const DATA_SEED: &str = "Any text but the empty one. The same seed always gives the same result.";
const KEEPERS: &str = "Any keys and values. Changing one replaces the resource, and so draws a \
    new result. Entries that are null are ignored.";
const DATA_KEEPERS: &str = "Any keys and values, as on the resource with the same result. Entries \
    that are null are ignored.";

pub(crate) fn document(guest: &Guest) -> Value {
    let mut document = Value::mapping()
        .with("name", guest.name)
        .with("version", guest.version)
        .with("revision", 3);
    let settings = (guest.settings)().0.into_iter();
    let settings = settings.map(|(name, Attribute(it))| (name.to_owned(), attribute(*it)));
    document.set("settings", Value::Mapping(settings.collect()));
    let limits = guest
        .limits
        .iter()
        .map(|&(name, amount)| (name.to_owned(), amount.into()));
    document.set("limits", Value::Mapping(limits.collect()));
    set_text(&mut document, "description", guest.description);
    for (key, kind) in [
        ("resources", Kind::Managed),
        ("data_sources", Kind::DataSource),
        ("ephemeral_resources", Kind::Ephemeral),
    ] {
        let types = guest.types(kind).iter();
        let types = types.map(|it| (it.definition().name.to_owned(), resource(*it, kind)));
        document.set(key, Value::Mapping(types.collect()));
    }
    let functions = guest.functions.iter();
    let functions = functions.map(|it| (it.signature().name.to_owned(), function(*it)));
    document.with("functions", Value::Mapping(functions.collect()))
}

fn resource(resource: &dyn AnyResource, kind: Kind) -> Value {
    let it = resource.definition();
    let mut schema = Value::mapping();
    let description = it
        .description
        .map_or_else(|| unwrap_lines(it.doc), str::to_owned);
    set_text(&mut schema, "description", &description);
    set_text(&mut schema, "deprecated", it.deprecated);
    set_text(&mut schema, "example", it.example);
    set_flag(&mut schema, "secret", it.secret);
    set_flag(&mut schema, "validate", it.validate.is_some());
    set_flag(&mut schema, "plan", it.plan.is_some());

    let mut attributes = (it.arguments)();
    for (name, result) in (it.results)().into_results().0 {
        attributes = attributes.or(name, result);
    }
    if let Some(name) = it.seed {
        let mut seed = Value::mapping().with("attribute", name);
        set_flag(&mut seed, "verbatim", it.verbatim);
        schema.set("seed", seed);
        let text = if it.secret { SECRET_SEED } else { SEED };
        attributes = attributes.or(name, Attribute::of::<Option<String>>().description(text));
        if kind == Kind::DataSource {
            let text = if it.secret { SECRET_SEED } else { DATA_SEED };
            attributes = attributes.with(name, Attribute::of::<String>().description(text));
        }
    }
    if let Some(name) = it.keepers {
        schema.set("keepers", name);
        let text = match kind {
            Kind::Managed => KEEPERS,
            Kind::DataSource | Kind::Ephemeral => DATA_KEEPERS,
        };
        let keepers = Attribute::of::<Option<BTreeMap<String, String>>>();
        attributes = attributes.or(name, keepers.description(text));
    }
    set_members(&mut schema, (it.amend)(attributes));

    if kind == Kind::Managed {
        schema.set("version", it.version);
        match it.seal_only {
            true => schema.set("seal", "only"),
            false => set_flag(&mut schema, "seal", it.seal),
        }
        set_text(&mut schema, "refuse_replace", it.refuse_replace);
        if !it.moves_from.is_empty() {
            schema.set("moves_from", it.moves_from.to_vec());
        }
        if let Some(import) = it.import {
            let import = Value::mapping()
                .with("description", import.description)
                .with("examples", import.examples.to_vec())
                .with("adopt", it.adopt.is_some());
            schema.set("import", import);
        }
    }
    schema
}

fn set_members(schema: &mut Value, members: Attributes) {
    let (mut attributes, mut blocks) = (Vec::new(), Vec::new());
    for (name, Attribute(member)) in members.0 {
        if member.block {
            blocks.push((name.to_owned(), block(*member)));
        } else {
            attributes.push((name.to_owned(), attribute(*member)));
        }
    }
    schema.set("attributes", Value::Mapping(attributes));
    if !blocks.is_empty() {
        schema.set("blocks", Value::Mapping(blocks));
    }
}

fn attribute(it: Declaration) -> Value {
    let Some((nesting, fields)) = it.nested else {
        return it.keys.with("type", it.value_type);
    };
    let mut nested = Value::mapping().with("nesting", nesting);
    set_members(&mut nested, fields);
    it.keys.with("nested", nested)
}

fn block(it: Declaration) -> Value {
    let mut schema = it.keys;
    let Some((mut nesting, fields)) = it.nested else {
        // The host refuses a block with a type, and names it.
        return schema.with("type", it.value_type);
    };
    if nesting == "single" && schema.field("optional").is_null() {
        nesting = "group";
    }
    schema.remove(&["required", "optional"]);
    set_members(&mut schema, fields);
    schema.with("nesting", nesting)
}

fn function(function: &dyn AnyFunction) -> Value {
    let it = function.signature();
    let mut schema = Value::mapping().with("returns", (it.returns)().into_type());
    set_text(&mut schema, "summary", it.summary);
    set_text(&mut schema, "description", &unwrap_lines(it.doc));
    set_text(&mut schema, "deprecated", it.deprecated);
    set_text(&mut schema, "example", it.example);

    let mut parameters = (it.parameters)().0;
    if it.variadic
        && let Some((name, Attribute(mut rest))) = parameters.pop()
    {
        if let Value::Sequence(list) = &mut rest.value_type {
            rest.value_type = list.pop().unwrap_or_default();
        }
        schema.set("variadic", parameter((name, Attribute(rest))));
    }
    schema.set(
        "parameters",
        Vec::from_iter(parameters.into_iter().map(parameter)),
    );

    if let Some((parameter, type_name)) = it.seed {
        let seed = Value::mapping().with("parameter", parameter);
        schema.set("seed", seed.with("type", type_name));
    }
    if let Some((name, result)) = it.data_source {
        let source = Value::mapping().with("name", name);
        schema.set("data_source", source.with("result", result));
    }
    schema
}

fn parameter((name, Attribute(it)): (&str, Attribute)) -> Value {
    let mut schema = it.keys.with("name", name).with("type", it.value_type);
    let nullable = !schema.field("optional").is_null();
    set_flag(&mut schema, "nullable", nullable);
    // An integer's bounds are checked as the argument is read.
    schema.remove(&["required", "optional", "whole", "min", "max"]);
    schema
}

fn set_text(schema: &mut Value, key: &str, text: &str) {
    if !text.is_empty() {
        schema.set(key, text);
    }
}

fn set_flag(schema: &mut Value, key: &str, flag: bool) {
    if flag {
        schema.set(key, true);
    }
}
