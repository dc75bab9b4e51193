//! Reads the flat list of nodes in which a guest answers. Nothing about it is trusted.

use crate::{Attributes, Type, Value};

/// What a node counts for towards the size of a value, beside its text.
pub const NODE_SIZE: u64 = 16;

/// A `node` of `wit/guest.wit`. Numbers are indices of earlier nodes.
#[derive(Clone, Debug)]
pub enum Node {
    Null,
    Unknown,
    Boolean(bool),
    Number(String),
    Text(String),
    Sequence(Vec<u32>),
    Mapping(Vec<(String, u32)>),
    Typed(String, u32),
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum FlatError {
    #[error("node {position} {problem}")]
    Malformed { position: usize, problem: String },
    #[error("the value is too large")]
    TooLarge,
    #[error("the value is too deep")]
    TooDeep,
}

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// Bytes.
    pub size: u64,
    pub depth: u64,
}

impl Budget {
    pub fn admit(self, value: &Value) -> Result<(), FlatError> {
        match measure(value) {
            (_, depth) if depth > self.depth => Err(FlatError::TooDeep),
            (size, _) if size > self.size => Err(FlatError::TooLarge),
            _ => Ok(()),
        }
    }
}

fn measure(value: &Value) -> (u64, u64) {
    let add =
        |(size, depth): (u64, u64), (more, inner): (u64, u64)| (size + more, depth.max(inner + 1));
    match value {
        Value::Null | Value::Unknown | Value::Bool(_) => (NODE_SIZE, 1),
        Value::Number(number) => {
            // Terraform takes time in the square of the decimals to write a number: 0.4 s for 1e-9999.
            let slowness = number.decimals().saturating_pow(2) / 50;
            (NODE_SIZE + number.text_size() as u64 + slowness, 1)
        }
        Value::String(text) => (NODE_SIZE + text.len() as u64, 1),
        Value::List(items) | Value::Set(items) => {
            items.iter().map(measure).fold((NODE_SIZE, 1), add)
        }
        Value::Map(fields) => {
            let keys: usize = fields.keys().map(str::len).sum();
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
pub fn decode(nodes: impl IntoIterator<Item = Node>, budget: Budget) -> Result<Value, FlatError> {
    let mut built: Vec<Option<(Value, u64)>> = Vec::new();
    for (position, node) in nodes.into_iter().enumerate() {
        let malformed = |problem: &str| FlatError::Malformed {
            position,
            problem: problem.to_owned(),
        };
        let mut depth = 1;
        let mut child = |index: u32| {
            let bad = |why: &str| malformed(&format!("refers to node {index}, which {why}"));
            let slot = built
                .get_mut(index as usize)
                .ok_or_else(|| bad("does not come before it"))?;
            let (value, inner) = slot.take().ok_or_else(|| bad("is already used"))?;
            depth = depth.max(inner + 1);
            Ok(value)
        };
        let value = match node {
            Node::Null => Value::Null,
            Node::Unknown => Value::Unknown,
            Node::Boolean(flag) => Value::Bool(flag),
            Node::Text(text) => text.into(),
            Node::Number(text) => Value::Number(
                text.parse()
                    .map_err(|error| malformed(&format!("is a number, but {error}")))?,
            ),
            Node::Sequence(items) => Value::list(
                items
                    .into_iter()
                    .map(child)
                    .collect::<Result<Vec<_>, _>>()?,
            ),
            Node::Mapping(entries) => {
                let fields = entries
                    .into_iter()
                    .map(|(key, index)| Ok((key.into(), child(index)?)));
                let fields = Attributes::distinct(fields.collect::<Result<_, _>>()?);
                Value::Map(fields.map_err(|_| malformed("has a key twice"))?)
            }
            Node::Typed(json, index) => {
                let ty = Type::parse(json.as_bytes());
                let ty =
                    ty.ok_or_else(|| malformed("has a type that is not in Terraform's JSON form"))?;
                Value::dynamic(ty, child(index)?)
            }
        };
        // Only bounds the recursion of what follows: a typed node is no level of its own.
        if depth > 2 * budget.depth {
            return Err(FlatError::TooDeep);
        }
        built.push(Some((value, depth)));
    }
    let root = built
        .pop()
        .flatten()
        .map(|(value, _)| value)
        .unwrap_or_default();
    if let Some(position) = built.iter().position(Option::is_some) {
        return Err(FlatError::Malformed {
            position,
            problem: "is not used".to_owned(),
        });
    }
    budget.admit(&root)?;
    Ok(root)
}
