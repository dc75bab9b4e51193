//! Errors and warnings, as Terraform shows them.

/// The outcome of a guest's function. An `Err` becomes an error diagnostic.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// One step of the path to an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// An attribute name or a map key.
    Name(String),
    /// A position in a list or a tuple.
    Index(usize),
}

impl From<&str> for Step {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A message for the user. Any value may be a secret, so it should quote none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub(crate) summary: String,
    pub(crate) detail: String,
    pub(crate) path: Vec<Step>,
    unknown: bool,
}

impl Diagnostic {
    /// `summary` names the thing at fault, and `detail` the cause and the way out.
    pub fn new(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            summary: summary.into(),
            detail: detail.into(),
            path: Vec::new(),
            unknown: false,
        }
    }

    /// Points at an attribute or a parameter. Repeat it to go deeper: `.at("rule").at(0)`.
    pub fn at(mut self, step: impl Into<Step>) -> Self {
        self.path.push(step.into());
        self
    }

    /// The headline.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// The text under the headline.
    pub fn detail(&self) -> &str {
        &self.detail
    }

    /// The attribute at fault.
    pub fn path(&self) -> &[Step] {
        &self.path
    }

    /// Whether this comes from reading a value that is not known yet. Passed on with `?`, that ends
    /// a validation quietly and leaves an adoption undecided.
    pub fn is_unknown(&self) -> bool {
        self.unknown
    }

    pub(crate) fn unknown() -> Self {
        Self {
            unknown: true,
            ..Self::new("A value is not known yet", "It will be known at apply.")
        }
    }

    pub(crate) fn invalid(expected: &str) -> Self {
        Self::new("Invalid value", format!("It must be {expected}."))
    }

    pub(crate) fn within(mut self, step: impl Into<Step>) -> Self {
        self.path.insert(0, step.into());
        self
    }
}

impl<E: std::error::Error> From<E> for Diagnostic {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        let causes: Vec<String> = causes.map(ToString::to_string).collect();
        Self::new(error.to_string(), causes.join("\n"))
    }
}
