//! A state file, in version 4 of its format.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use tfwasm_lifecycle::Private;
use tfwasm_value::{Value, json};

use super::{Unfit, damaged, list, other, outputs, resource, text};
use crate::holder::Holder;
use crate::secrets::{ARRIVING, PRIVATE};

pub(super) fn read(root: &Value) -> Result<Vec<Holder>, Unfit> {
    let mut holders = Vec::new();
    for entry in list(root, "resources")? {
        let module = entry.get("module");
        let data = (text(entry, "mode")? == "data").then_some("data");
        let parts = [
            module.as_str(),
            data,
            Some(text(entry, "type")?),
            Some(text(entry, "name")?),
        ];
        let address = Vec::from_iter(parts.into_iter().flatten()).join(".");
        for instance in list(entry, "instances")? {
            let index = match instance.get("index_key") {
                Value::Null => String::new(),
                key => format!("[{}]", json::encode(key).map_err(|_| damaged("index_key"))?),
            };
            let (values, marks) = (
                values(instance)?,
                marks(
                    list(instance, "sensitive_attributes")?
                        .iter()
                        .map(Value::elements)
                        .collect(),
                ),
            );
            holders.push(resource(
                entry,
                module,
                &(address.clone() + &index),
                instance.get("deposed"),
                values,
                marks,
            )?);
        }
    }
    holders.extend(outputs(root)?.chain([other(root, "check_results")]));
    Ok(holders)
}

fn values(instance: &Value) -> Result<Value, Unfit> {
    let attributes = ["attributes", "attributes_flat"]
        .into_iter()
        .find_map(|key| instance.get(key).as_map());
    let mut attributes = attributes.ok_or_else(|| damaged("attributes"))?.clone();
    for (_, value) in attributes.iter_mut() {
        // A dynamic attribute comes with its type, which is no step of a path.
        let is_type = |ty: &Value| {
            matches!(ty.as_str(), Some("string" | "number" | "bool")) || ty.elements().len() == 2
        };
        if value
            .as_map()
            .is_some_and(|it| it.keys().eq(["type", "value"]))
            && is_type(value.get("type"))
        {
            *value = value.get("value").clone();
        }
    }
    let (mut values, private) = (Value::Map(attributes), instance.get("private"));
    values.put(PRIVATE, private.clone());
    if values.get("sealed_version").is_null() && !values.get("sealed").is_null() {
        let bytes = BASE64_STANDARD
            .decode(private.as_str().unwrap_or_default())
            .map_err(|_| damaged("private"))?;
        let secrets = Private::decode(&bytes)
            .map_err(|_| damaged("private"))?
            .arriving()
            .unwrap_or_default();
        values.put(
            ARRIVING,
            Value::list(secrets.0.into_values().map(Value::from)),
        );
    }
    Ok(values)
}

/// The tree of some paths. One that leads into a set marks the set.
fn marks(paths: Vec<&[Value]>) -> Value {
    let mut children = std::collections::BTreeMap::<_, Vec<_>>::new();
    for path in paths {
        let step = path.first().map_or(&Value::Null, |step| step.get("value"));
        let key = match step.as_map().map_or(step, |_| step.get("value")) {
            Value::String(key) => key.to_string(),
            Value::Number(index) => index.to_string(),
            _ => return true.into(),
        };
        children.entry(key).or_default().push(&path[1..]);
    }
    Value::object(children.into_iter().map(|(key, paths)| (key, marks(paths))))
}
