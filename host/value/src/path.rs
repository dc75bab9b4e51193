//! Paths into values, and errors that have one.

use std::fmt;

use crate::{Type, quoted};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Attribute(String),
    Key(String),
    Index(usize),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(pub Vec<Step>);

impl Path {
    pub fn attribute(name: &str) -> Self {
        Self(vec![Step::Attribute(name.to_owned())])
    }

    pub fn join(&self, step: Step) -> Self {
        let mut path = self.clone();
        path.0.push(step);
        path
    }

    pub fn join_attribute(&self, name: &str) -> Self {
        self.join(Step::Attribute(name.to_owned()))
    }

    /// The top-level attribute.
    pub fn root(&self) -> Option<&str> {
        match self.0.first()? {
            Step::Attribute(name) | Step::Key(name) => Some(name),
            Step::Index(_) => None,
        }
    }

    /// The longest start of this path that the type has, with keys told from attributes.
    pub fn within<'t>(&self, mut ty: &'t Type) -> (Path, &'t Type) {
        let mut steps = Vec::new();
        for step in &self.0 {
            let next = match (ty, step) {
                (Type::Object(fields), Step::Attribute(name) | Step::Key(name)) => fields
                    .get(name)
                    .map(|ty| (Step::Attribute(name.clone()), ty)),
                (Type::Map(element), Step::Attribute(name) | Step::Key(name)) => {
                    Some((Step::Key(name.clone()), &**element))
                }
                (Type::List(element), Step::Index(_)) => Some((step.clone(), &**element)),
                (Type::Tuple(items), Step::Index(index)) => {
                    items.get(*index).map(|ty| (step.clone(), ty))
                }
                _ => None,
            };
            let Some((step, inner)) = next else { break };
            steps.push(step);
            ty = inner;
        }
        (Path(steps), ty)
    }
}

/// Map keys are values, and any value may be a secret, so they show as `[...]`.
impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("the value");
        }
        f.write_str("`")?;
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Attribute(name) => {
                    let plain = name.len() <= 100
                        && name
                            .bytes()
                            .all(|b| b.is_ascii_alphanumeric() || b == b'_' || b == b'-');
                    f.write_str(if position > 0 { "." } else { "" })?;
                    f.write_str(&if plain { name.clone() } else { quoted(name) })?;
                }
                Step::Key(_) => f.write_str("[...]")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        f.write_str("`")
    }
}

/// What is wrong with a value, and where. It never holds the value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{path} {problem}")]
pub struct ValueError {
    pub path: Path,
    /// Reads on from the path: "must be a string".
    pub problem: String,
}

impl ValueError {
    pub fn new(problem: impl Into<String>) -> Self {
        Self {
            path: Path::default(),
            problem: problem.into(),
        }
    }

    /// Paths are built on the way out of a walk, so that success costs nothing.
    pub fn under(mut self, step: Step) -> Self {
        self.path.0.insert(0, step);
        self
    }

    pub fn in_attribute(self, name: &str) -> Self {
        self.under(Step::Attribute(name.to_owned()))
    }

    /// The names inside a dynamic value are its data.
    pub(crate) fn in_dynamic(mut self) -> Self {
        for step in &mut self.path.0 {
            if let Step::Attribute(name) = step {
                *step = Step::Key(std::mem::take(name));
            }
        }
        self
    }
}
