//! The contents of `terraform.tfstate`.

use std::collections::BTreeMap;

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct State {
    pub json: Value,
    /// By address. Each has `attributes`, and may have `private` and `status`.
    pub instances: BTreeMap<String, Value>,
}

impl State {
    #[track_caller]
    pub fn parse(text: &str) -> State {
        let json: Value = serde_json::from_str(text).expect("a state is JSON");
        let mut instances = BTreeMap::new();
        for resource in json["resources"].as_array().into_iter().flatten() {
            let mode = (resource["mode"] == "data").then_some("data");
            let part = |key: &str| resource[key].as_str();
            let parts = [part("module"), mode, part("type"), part("name")];
            let name = parts.into_iter().flatten().collect::<Vec<_>>().join(".");
            for instance in resource["instances"].as_array().into_iter().flatten() {
                let mut address = name.clone();
                if let Some(key) = instance.get("index_key") {
                    address += &format!("[{key}]");
                }
                if instance.get("deposed").is_some() {
                    address += " (deposed)";
                }
                instances.insert(address, instance.clone());
            }
        }
        State { json, instances }
    }

    /// The attributes of the instance at `address`.
    #[track_caller]
    pub fn get(&self, address: &str) -> &Value {
        match self.instances.get(address) {
            Some(instance) => &instance["attributes"],
            None => panic!("{address} is not among {:?}", self.instances.keys()),
        }
    }

    /// An attribute that must be a string.
    #[track_caller]
    pub fn text(&self, address: &str, attribute: &str) -> &str {
        match &self.get(address)[attribute] {
            Value::String(text) => text,
            other => panic!("{address}.{attribute} is {other}, not a string"),
        }
    }

    #[track_caller]
    pub fn output(&self, name: &str) -> &Value {
        match self.json["outputs"].get(name) {
            Some(output) => &output["value"],
            None => panic!("the state has no output {name}"),
        }
    }
}
