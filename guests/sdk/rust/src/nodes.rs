//! Converts between values and the flat lists that cross to the host.

use crate::wire::tfwasm::guest::types::{self as wire, Entry, Node, TypedNode};
use crate::{Number, Step, Value};

impl From<Vec<Node>> for Value {
    fn from(nodes: Vec<Node>) -> Self {
        let mut built: Vec<Self> = Vec::with_capacity(nodes.len());
        for node in nodes {
            let mut take = |index: u32| {
                let child = built.get_mut(index as usize);
                child.map(std::mem::take).unwrap_or_default()
            };
            let value = match node {
                Node::Null => Self::Null,
                Node::Unknown => Self::Unknown,
                Node::Boolean(flag) => Self::Bool(flag),
                Node::Number(text) => Self::Number(Number(text)),
                Node::Text(text) => Self::Text(text),
                Node::Sequence(items) => Self::Sequence(items.into_iter().map(take).collect()),
                Node::Mapping(entries) => {
                    let entries = entries.into_iter().map(|it| (it.key, take(it.child)));
                    Self::Mapping(entries.collect())
                }
                Node::Typed(it) => Self::Typed(it.type_json, Box::new(take(it.child))),
            };
            built.push(value);
        }
        built.pop().unwrap_or_default()
    }
}

impl From<Value> for Vec<Node> {
    fn from(value: Value) -> Self {
        let mut nodes = Self::new();
        push(value, &mut nodes);
        nodes
    }
}

fn push(value: Value, nodes: &mut Vec<Node>) -> u32 {
    let node = match value {
        Value::Null => Node::Null,
        Value::Unknown => Node::Unknown,
        Value::Bool(flag) => Node::Boolean(flag),
        Value::Number(number) => Node::Number(number.0),
        Value::Text(text) => Node::Text(text),
        Value::Sequence(items) => {
            Node::Sequence(items.into_iter().map(|item| push(item, nodes)).collect())
        }
        Value::Mapping(entries) => {
            let entries = entries.into_iter().map(|(key, item)| Entry {
                key,
                child: push(item, nodes),
            });
            Node::Mapping(entries.collect())
        }
        Value::Typed(type_json, value) => Node::Typed(TypedNode {
            type_json,
            child: push(*value, nodes),
        }),
    };
    nodes.push(node);
    (nodes.len() - 1) as u32
}

pub(crate) fn read_path(path: wire::Path) -> Vec<Step> {
    let steps = path.into_iter().map(|step| match step {
        wire::Step::Name(name) => Step::Name(name),
        wire::Step::Index(index) => Step::Index(index as usize),
    });
    steps.collect()
}

pub(crate) fn write_path(path: Vec<Step>) -> wire::Path {
    let steps = path.into_iter().map(|step| match step {
        Step::Name(name) => wire::Step::Name(name),
        Step::Index(index) => wire::Step::Index(index as u32),
    });
    steps.collect()
}
