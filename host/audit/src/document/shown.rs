//! What `show -json` writes of a state or a plan.

use rustc_hash::{FxHashMap, FxHashSet};
use tfwasm_value::Value;

use super::{Unfit, entries, list, other, outputs, resource, text};
use crate::When;
use crate::holder::{Holder, Mode, without_keys};

pub(super) fn state(root: &Value) -> Result<Vec<Holder>, Unfit> {
    let (mut holders, values) = (Vec::new(), root.get("values"));
    let mut modules = vec![values.get("root_module")];
    while let Some(module) = modules.pop() {
        for entry in list(module, "resources")? {
            let [values, marks] = ["values", "sensitive_values"].map(|key| entry.get(key).clone());
            holders.push(resource(
                entry,
                module.get("address"),
                text(entry, "address")?,
                entry.get("deposed_key"),
                values,
                marks,
            )?);
        }
        modules.extend(list(module, "child_modules")?);
    }
    holders.extend(outputs(values)?.chain([other(root, "checks")]));
    Ok(holders)
}

pub(super) fn plan(root: &Value) -> Result<Vec<Holder>, Unfit> {
    if *root.get("errored") == true.into() {
        return Err(Unfit(
            "is a plan that failed, so it lacks some changes.".to_owned(),
        ));
    }
    let (mut holders, config) = (
        state(root.get("prior_state"))?,
        root.get("configuration").get("root_module"),
    );
    let changed = |entry: &Value, values: Value, marks: &str| {
        let (address, marks) = (
            text(entry, "address")?,
            entry.get("change").get(marks).clone(),
        );
        resource(
            entry,
            entry.get("module_address"),
            address,
            entry.get("deposed"),
            values,
            marks,
        )
    };
    for entry in list(root, "resource_drift")? {
        holders.push(changed(
            entry,
            entry.get("change").get("before").clone(),
            "before_sensitive",
        )?);
    }
    for (name, variable) in entries(root, "variables")? {
        let marks = config.get("variables").get(name).get("sensitive").clone();
        holders.push(Holder::new(
            Mode::Variable,
            "var.",
            name,
            variable.get("value").clone(),
            marks,
        ));
    }
    holders.extend([other(root, "configuration"), other(root, "checks")]);

    let stored = holders.len();
    let deferred = list(root, "deferred_changes")?
        .iter()
        .map(|it| it.get("resource_change"));
    for entry in list(root, "resource_changes")?
        .iter()
        .chain(deferred)
        .filter(|it| acts(it.get("change")))
    {
        holders.push(changed(
            entry,
            after(entry.get("change")),
            "after_sensitive",
        )?);
    }
    for (name, change) in entries(root, "output_changes")?.filter(|(_, it)| acts(it)) {
        holders.push(Holder::new(
            Mode::Output,
            "output.",
            name,
            after(change),
            change.get("after_sensitive").clone(),
        ));
    }
    let sealed = holders.iter().filter(|it| it.is_sealed());
    let sealed = FxHashSet::from_iter(sealed.map(|it| it.type_name.clone()));
    let mut from_sealed = FxHashMap::default();
    arguments_from(&sealed, config, "", &mut from_sealed);
    for holder in &mut holders[stored..] {
        holder.when = When::Planned;
        holder.from_sealed = from_sealed
            .get(&without_keys(&holder.address))
            .cloned()
            .unwrap_or_default();
    }
    Ok(holders)
}

fn acts(change: &Value) -> bool {
    change.get("actions").elements() != ["no-op".into()]
}

fn after(change: &Value) -> Value {
    with_unknowns(change.get("after"), change.get("after_unknown"))
}

/// The plan leaves an unknown out of an object, and writes it as null elsewhere.
fn with_unknowns(value: &Value, unknown: &Value) -> Value {
    match (value, unknown) {
        (_, Value::Bool(true)) => Value::Unknown,
        (Value::Map(fields), Value::Map(unknowns)) => {
            let known = fields.iter().filter(|(key, _)| !unknowns.contains_key(key));
            let others = unknowns
                .iter()
                .map(|(key, it)| (key, with_unknowns(value.get(key), it)));
            Value::object(known.map(|(key, it)| (key, it.clone())).chain(others))
        }
        (Value::List(items), Value::List(unknowns)) if items.len() == unknowns.len() => {
            Value::list(
                items
                    .iter()
                    .zip(unknowns)
                    .map(|(item, it)| with_unknowns(item, it)),
            )
        }
        _ => value.clone(),
    }
}

/// Collects, by the address of each block, the arguments that refer to those types alone.
fn arguments_from(
    types: &FxHashSet<String>,
    module: &Value,
    prefix: &str,
    all: &mut FxHashMap<String, Vec<String>>,
) {
    let is_from = |expression: &Value| {
        let references = expression
            .get("references")
            .elements()
            .iter()
            .filter_map(Value::as_str);
        let roots = references.filter_map(|it| it.split('.').next());
        let roots = Vec::from_iter(roots.filter(|it| !["each", "count"].contains(it)));
        !roots.is_empty() && roots.iter().all(|it| types.contains(*it))
    };
    for block in module.get("resources").elements() {
        let arguments = block.get("expressions").as_map().into_iter().flatten();
        let names = arguments
            .filter(|(_, it)| is_from(it))
            .map(|(name, _)| name.to_owned());
        all.insert(
            [prefix, block.get("address").as_str().unwrap_or_default()].concat(),
            names.collect(),
        );
    }
    for (name, output) in module.get("outputs").as_map().into_iter().flatten() {
        all.insert(
            format!("{prefix}output.{name}"),
            Vec::from_iter(is_from(output.get("expression")).then(|| name.to_owned())),
        );
    }
    for (name, call) in module.get("module_calls").as_map().into_iter().flatten() {
        arguments_from(
            types,
            call.get("module"),
            &format!("{prefix}module.{name}."),
            all,
        );
    }
}
