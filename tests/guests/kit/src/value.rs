//! Values as trees.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::{Index, IndexMut};

use crate::{Entry, Node, TypedNode};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Null,
    Unknown,
    Bool(bool),
    Number(String),
    Text(String),
    Sequence(Vec<Value>),
    Mapping(BTreeMap<String, Value>),
    Typed(String, Box<Value>),
}

impl Value {
    pub fn mapping<'k>(entries: impl IntoIterator<Item = (&'k str, Self)>) -> Self {
        Self::Mapping(
            entries
                .into_iter()
                .map(|(key, item)| (key.to_owned(), item))
                .collect(),
        )
    }

    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// The text of a string or a number; otherwise none.
    pub fn as_str(&self) -> &str {
        match self {
            Self::Text(text) | Self::Number(text) => text,
            _ => "",
        }
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::Sequence(items) => items,
            _ => &[],
        }
    }

    /// Appends the value's nodes, and gives the index of its root.
    fn push(self, nodes: &mut Vec<Node>) -> u32 {
        let node = match self {
            Self::Null => Node::Null,
            Self::Unknown => Node::Unknown,
            Self::Bool(flag) => Node::Boolean(flag),
            Self::Number(text) => Node::Number(text),
            Self::Text(text) => Node::Text(text),
            Self::Sequence(items) => {
                Node::Sequence(items.into_iter().map(|item| item.push(nodes)).collect())
            }
            Self::Mapping(entries) => {
                let entry = |(key, item): (_, Self)| Entry {
                    key,
                    child: item.push(nodes),
                };
                Node::Mapping(entries.into_iter().map(entry).collect())
            }
            Self::Typed(type_json, value) => Node::Typed(TypedNode {
                type_json,
                child: value.push(nodes),
            }),
        };
        nodes.push(node);
        nodes.len() as u32 - 1
    }
}

impl Index<&str> for Value {
    type Output = Self;

    fn index(&self, key: &str) -> &Self {
        match self {
            Self::Mapping(entries) => entries.get(key).unwrap_or(&Self::Null),
            _ => &Self::Null,
        }
    }
}

impl IndexMut<&str> for Value {
    fn index_mut(&mut self, key: &str) -> &mut Self {
        match self {
            Self::Mapping(entries) => entries.entry(key.to_owned()).or_default(),
            _ => panic!("not a mapping"),
        }
    }
}

impl From<Value> for Vec<Node> {
    fn from(value: Value) -> Self {
        let mut nodes = Self::new();
        value.push(&mut nodes);
        nodes
    }
}

impl From<Vec<Node>> for Value {
    fn from(nodes: Vec<Node>) -> Self {
        let mut built: Vec<Self> = Vec::new();
        for node in nodes {
            let mut child = |index: u32| take(&mut built[index as usize]);
            let value = match node {
                Node::Null => Self::Null,
                Node::Unknown => Self::Unknown,
                Node::Boolean(flag) => Self::Bool(flag),
                Node::Number(text) => Self::Number(text),
                Node::Text(text) => Self::Text(text),
                Node::Sequence(items) => Self::Sequence(items.into_iter().map(child).collect()),
                Node::Mapping(entries) => Self::Mapping(
                    entries
                        .into_iter()
                        .map(|it| (it.key, child(it.child)))
                        .collect(),
                ),
                Node::Typed(it) => Self::Typed(it.type_json, Box::new(child(it.child))),
            };
            built.push(value);
        }
        built.pop().unwrap_or_default()
    }
}
