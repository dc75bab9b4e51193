//! Values as they cross the contract: flat lists of nodes.

use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::Value;
use tfwasm_value::flat::{self, Budget, FlatError};

use crate::Limits;
use crate::bindings::tfwasm::guest::types::{Entry, Node, TypedNode};
use crate::limits::Limit;

pub(crate) fn encode(value: &Value) -> Vec<Node> {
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
        Value::String(text) => Node::Text(text.into()),
        Value::List(items) | Value::Set(items) => {
            Node::Sequence(items.iter().map(|item| push(nodes, item)).collect())
        }
        Value::Map(fields) => Node::Mapping(
            fields
                .iter()
                .map(|(key, field)| Entry {
                    key: key.to_owned(),
                    child: push(nodes, field),
                })
                .collect(),
        ),
        Value::Dynamic(typed) => Node::Typed(TypedNode {
            type_json: typed.0.to_json(),
            child: push(nodes, &typed.1),
        }),
    };
    nodes.push(node);
    nodes.len() as u32 - 1
}

pub(crate) fn decode(nodes: Vec<Node>, limits: &Limits) -> Result<Value, Fault> {
    let nodes = nodes.into_iter().map(|node| match node {
        Node::Null => flat::Node::Null,
        Node::Unknown => flat::Node::Unknown,
        Node::Boolean(flag) => flat::Node::Boolean(flag),
        Node::Number(text) => flat::Node::Number(text),
        Node::Text(text) => flat::Node::Text(text),
        Node::Sequence(items) => flat::Node::Sequence(items),
        Node::Mapping(entries) => flat::Node::Mapping(
            entries
                .into_iter()
                .map(|entry| (entry.key, entry.child))
                .collect(),
        ),
        Node::Typed(typed) => flat::Node::Typed(typed.type_json, typed.child),
    });
    flat::decode(nodes, budget(limits)).map_err(|error| fault(error, limits))
}

/// Checks a value on its way to the guest.
pub(crate) fn admit(value: &Value, limits: &Limits) -> Result<(), Fault> {
    budget(limits)
        .admit(value)
        .map_err(|error| fault(error, limits))
}

pub(crate) fn budget(limits: &Limits) -> Budget {
    Budget {
        size: limits.value,
        depth: limits.depth,
    }
}

pub(crate) fn fault(error: FlatError, limits: &Limits) -> Fault {
    match error {
        FlatError::TooLarge => limits.exceeded(Limit::Value),
        FlatError::TooDeep => limits.exceeded(Limit::Depth),
        malformed @ FlatError::Malformed { .. } => Fault::Malformed(malformed.to_string()),
    }
}
