//! Errors and warnings, as users read them.

use std::fmt;

use tfwasm_sealing::KeyError;
use tfwasm_value::Path;
use tfwasm_value::schema::{Resource, SEAL_TO};

/// The way out when a provider's own files are at fault.
pub const REINSTALL: &str = "Install the provider again: run `tfwasm install`, if that is where it came \
    from, and then `terraform init -upgrade`.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

/// Who raised a diagnostic, and whose fault it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The host, about a configuration, a state or the machine.
    Input,
    /// The guest, in its own words.
    Guest,
    /// The sandbox, which stopped the guest or could not read its answer.
    Fault,
    /// The host, about an answer that breaks Terraform's rules.
    Contract,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub cause: Cause,
    pub summary: String,
    pub detail: String,
    /// For a function, the first step is the argument's index.
    pub path: Path,
}

impl Diagnostic {
    pub fn error(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            cause: Cause::Input,
            summary: summary.into(),
            detail: detail.into(),
            path: Path::default(),
        }
    }

    pub fn warning(summary: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(summary, detail)
        }
    }

    pub fn at(self, path: Path) -> Self {
        Self { path, ..self }
    }

    /// Points at the type's `seed` argument, if it has one.
    pub(crate) fn at_seed(self, schema: &Resource) -> Self {
        self.at(schema
            .seed_attribute()
            .map(Path::attribute)
            .unwrap_or_default())
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl From<KeyError> for Diagnostic {
    fn from(error: KeyError) -> Self {
        let said = |summary| Self::error(summary, error.to_string());
        match error {
            KeyError::Recipient(_) => {
                said("Invalid value for `seal_to`").at(Path::attribute(SEAL_TO))
            }
            // With a path, Terraform would print the line.
            KeyError::PrivateKey(_) => said("`seal_to` holds a private key"),
            KeyError::Identity(_) => said("Invalid value for `age_identity`"),
        }
    }
}

impl std::error::Error for Diagnostic {}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = if self.is_error() { "Error" } else { "Warning" };
        write!(f, "{label}: {}", self.summary)?;
        if !self.detail.is_empty() {
            write!(f, "\n\n{}", self.detail)?;
        }
        Ok(())
    }
}

/// The outcome of an operation. There is a value exactly when no diagnostic is an error.
#[derive(Clone, Debug)]
pub struct Reply<T> {
    pub value: Option<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> From<Diagnostic> for Reply<T> {
    fn from(error: Diagnostic) -> Self {
        Self {
            value: None,
            diagnostics: vec![error],
        }
    }
}

/// Proof that an error is in the report, so that `?` can end the operation.
pub(crate) struct Failed(());

pub(crate) type Outcome<T> = Result<T, Failed>;

#[derive(Clone, Default)]
pub(crate) struct Report(Vec<Diagnostic>);

impl IntoIterator for Report {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        self.0.push(diagnostic);
    }

    pub fn extend(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.0.extend(diagnostics);
    }

    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.add(error);
        Failed(())
    }

    pub fn check(&self) -> Outcome<()> {
        if self.0.iter().any(Diagnostic::is_error) {
            Err(Failed(()))
        } else {
            Ok(())
        }
    }

    pub fn reply<T>(self, outcome: Outcome<T>) -> Reply<T> {
        Reply {
            value: self.check().and(outcome).ok(),
            diagnostics: self.0,
        }
    }
}
