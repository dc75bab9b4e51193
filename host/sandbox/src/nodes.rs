//! Values as they cross the contract: flat lists of nodes.

use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::{Attributes, Type, Value};

use crate::Limits;
pub use crate::bindings::tfwasm::guest::types::{Entry, Node, TypedNode};
use crate::limits::Limit;

/// What a node counts for towards the size of a value, beside its text.
const NODE_SIZE: u64 = 16;

pub fn encode(value: &Value) -> Vec<Node> {
    let mut nodes = Vec::new();
    push(&mut nodes, value);
    nodes
}

fn push(nodes: &mut Vec<Node>, value: &Value) -> u32 {
    let node = match value {
        Value::Null => Node::Null,
        Value::Unknown => Node::Unknown,
        Value::Bool(flag) => Node::Boolean(*flag),
        Value::Number(number) => Node::Number(number.to_string()),
        Value::String(text) => Node::Text(text.clone()),
        Value::List(items) | Value::Set(items) => {
            Node::Sequence(items.iter().map(|item| push(nodes, item)).collect())
        }
        Value::Map(fields) => Node::Mapping(
            fields
                .iter()
                .map(|(key, field)| Entry {
                    key: key.clone(),
                    child: push(nodes, field),
                })
                .collect(),
        ),
        Value::Dynamic(typed) => Node::Typed(TypedNode {
            type_json: typed.0.to_json().to_string(),
            child: push(nodes, &typed.1),
        }),
    };
    nodes.push(node);
    nodes.len() as u32 - 1
}

/// Checks the limits on size and depth.
pub(crate) fn admit(value: &Value, limits: &Limits) -> Result<(), Fault> {
    let (size, depth) = measure(value);
    if depth > limits.depth {
        Err(limits.exceeded(Limit::Depth))
    } else if size > limits.value {
        Err(limits.exceeded(Limit::Value))
    } else {
        Ok(())
    }
}

fn measure(value: &Value) -> (u64, u64) {
    let add =
        |(size, depth): (u64, u64), (more, inner): (u64, u64)| (size + more, depth.max(inner + 1));
    match value {
        Value::Null | Value::Unknown | Value::Bool(_) => (NODE_SIZE, 1),
        Value::Number(number) => (NODE_SIZE + number.text_size() as u64, 1),
        Value::String(text) => (NODE_SIZE + text.len() as u64, 1),
        Value::List(items) | Value::Set(items) => {
            items.iter().map(measure).fold((NODE_SIZE, 1), add)
        }
        Value::Map(fields) => {
            let keys: usize = fields.keys().map(String::len).sum();
            fields
                .values()
                .map(measure)
                .fold((NODE_SIZE + keys as u64, 1), add)
        }
        Value::Dynamic(typed) => {
            let (size, depth) = measure(&typed.1);
            (size + NODE_SIZE, depth.max(typed.0.depth() as u64))
        }
    }
}

/// Builds the value with no recursion, since its depth is not known until it is built.
pub fn decode(nodes: Vec<Node>, limits: &Limits) -> Result<Value, Fault> {
    let mut built: Vec<Option<(Value, u64)>> = Vec::with_capacity(nodes.len());
    for (position, node) in nodes.into_iter().enumerate() {
        let malformed = |problem: &str| Fault::Malformed(format!("node {position} {problem}"));
        let mut depth = 1;
        let mut child = |index: u32| {
            let slot = built.get_mut(index as usize);
            let slot = slot.ok_or_else(|| {
                malformed(&format!(
                    "refers to node {index}, which does not come before it"
                ))
            })?;
            let (value, inner) = slot.take().ok_or_else(|| {
                malformed(&format!("refers to node {index}, which is already used"))
            })?;
            depth = depth.max(inner + 1);
            Ok::<_, Fault>(value)
        };
        let value = match node {
            Node::Null => Value::Null,
            Node::Unknown => Value::Unknown,
            Node::Boolean(flag) => Value::Bool(flag),
            Node::Text(text) => Value::String(text),
            Node::Number(text) => Value::Number(
                text.parse()
                    .map_err(|error| malformed(&format!("is a number, but {error}")))?,
            ),
            Node::Sequence(items) => {
                Value::List(items.into_iter().map(child).collect::<Result<_, _>>()?)
            }
            Node::Mapping(entries) => {
                let mut fields = Attributes::new();
                for entry in entries {
                    if fields.insert(entry.key, child(entry.child)?).is_some() {
                        return Err(malformed("has a key twice"));
                    }
                }
                Value::Map(fields)
            }
            Node::Typed(typed) => {
                let ty = Type::parse(typed.type_json.as_bytes());
                let ty =
                    ty.ok_or_else(|| malformed("has a type that is not in Terraform's JSON form"))?;
                Value::dynamic(ty, child(typed.child)?)
            }
        };
        // Only bounds the recursion of what follows: a typed node is no level of its own.
        if depth > 2 * limits.depth {
            return Err(limits.exceeded(Limit::Depth));
        }
        built.push(Some((value, depth)));
    }
    let root = built
        .pop()
        .flatten()
        .map(|(value, _)| value)
        .unwrap_or_default();
    if let Some(position) = built.iter().position(Option::is_some) {
        return Err(Fault::Malformed(format!("node {position} is not used")));
    }
    admit(&root, limits)?;
    Ok(root)
}
