//! Cases files: steps of configuration, and what each must come to. `docs/reference/guests/cases.md` has the format.

mod difference;
mod parse;
mod play;
mod update;

use std::time::Duration;
use std::{fs, io};

use regex_lite::Regex;
use tfwasm_value::schema::Kind;
use tfwasm_value::{Attributes, Path, Value, printable};

use crate::{Action, SyntaxError};

pub use update::Update;

/// The cases of one file.
#[derive(Clone, Debug)]
pub struct Cases(pub(crate) Vec<Case>);

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CasesError {
    #[error("cannot read {file}: {cause}")]
    Read { file: String, cause: io::Error },
    #[error("{file}:{line}: {problem}")]
    Invalid {
        file: String,
        line: usize,
        problem: String,
    },
}

impl Cases {
    pub fn read(path: impl AsRef<std::path::Path>) -> Result<Self, CasesError> {
        let file = path.as_ref().display().to_string();
        match fs::read(path) {
            Ok(bytes) => Self::decode(&file, &bytes),
            Err(cause) => Err(CasesError::Read {
                file: printable(&file),
                cause,
            }),
        }
    }

    /// `file` is the name that messages give the text.
    pub fn parse(file: &str, text: &str) -> Result<Self, CasesError> {
        let file = printable(file);
        let cases = parse::cases(&file, text);
        cases
            .map(Self)
            .map_err(|SyntaxError { line, problem }| CasesError::Invalid {
                file,
                line,
                problem,
            })
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// UTF-16 with no byte-order mark passes for UTF-8, but for its zero bytes.
    fn decode(file: &str, bytes: &[u8]) -> Result<Self, CasesError> {
        let good = match str::from_utf8(bytes) {
            Ok(text) => match text.find('\0') {
                None => return Self::parse(file, text),
                Some(zero) => zero,
            },
            Err(error) => error.valid_up_to(),
        };
        Err(CasesError::Invalid {
            file: printable(file),
            line: bytes[..good].split(|byte| *byte == b'\n').count(),
            problem: "not UTF-8 text, or holds a zero byte. Save the file as UTF-8".to_owned(),
        })
    }
}

/// What a case or a generated test is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Type(Kind, String),
    Function(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Case {
    pub file: String,
    pub name: String,
    pub subject: Subject,
    seed: Option<String>,
    secret: Option<String>,
    settings: Attributes,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    line: usize,
    import: Option<String>,
    /// The configuration, or the list of a function's arguments.
    input: Value,
    action: Option<Action>,
    /// How far the clock moves before it.
    after: Duration,
    settings: Attributes,
    /// A stored state to start from, and its schema version.
    state: Option<(Value, Option<u32>)>,
    /// The type that `state` is of, if a `moved` block brings it here.
    moved_from: Option<String>,
    /// Arguments that are unknown in the plan.
    unknown: Vec<Path>,
    /// Results that must be known in the plan.
    known: Vec<Path>,
    expect: Option<Value>,
    /// The same, with sealed results opened.
    unsealed: Option<Value>,
    /// A function's result has the empty path.
    matches: Vec<(Path, Regex)>,
    error: Option<String>,
    warning: Option<String>,
}

impl Case {
    pub fn inputs(&self) -> impl Iterator<Item = &Value> {
        self.steps.iter().map(|step| &step.input)
    }

    /// What users rely on. A release may allow more, or warn in other words.
    pub fn promises(&self) -> Self {
        let mut case = self.clone();
        case.steps.retain(|step| step.error.is_none());
        case.steps.iter_mut().for_each(|step| step.warning = None);
        case
    }

    /// Whether passing it shows that the guest accepts some configuration.
    pub fn expects_success(&self) -> bool {
        self.steps.iter().any(|step| step.error.is_none())
    }
}
