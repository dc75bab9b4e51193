//! Reads what a plain guest wrote on stdout. Nothing about it is trusted.

use serde::Deserialize;
use serde_json::{Map, Value as Json};
use tfwasm_lifecycle::{Cause, Diagnostic, Severity};
use tfwasm_value::flat::{Budget, FlatError, NODE_SIZE};
use tfwasm_value::{Path, Step, Value, json, quoted};

/// The answer itself, a list of warnings, one of them, and its path.
const ENVELOPE: u64 = 4;

#[derive(Debug)]
pub(crate) struct Written {
    pub value: Option<Value>,
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error(
        "its stdout must be one JSON object and nothing else ({0}); anything for people belongs on stderr"
    )]
    NotJson(String),
    #[error("{0}")]
    Shape(String),
    #[error(transparent)]
    Excess(#[from] FlatError),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Message {
    summary: String,
    detail: Option<String>,
    path: Option<Vec<Json>>,
}

pub(crate) fn object(stdout: &[u8]) -> Result<Map<String, Json>, Flaw> {
    if stdout.trim_ascii().is_empty() {
        return Err(Flaw::NotJson("it is empty".to_owned()));
    }
    match serde_json::from_slice(stdout) {
        Ok(Json::Object(fields)) => Ok(fields),
        Ok(_) => Err(Flaw::NotJson("it is JSON, but no object".to_owned())),
        Err(error) => Err(Flaw::NotJson(error.to_string())),
    }
}

pub(crate) fn read(stdout: &[u8], budget: Budget) -> Result<Written, Flaw> {
    admit_text(stdout, budget)?;
    let mut fields = object(stdout)?;
    let [value, error, warnings] = ["value", "error", "warnings"].map(|key| fields.remove(key));
    if let Some(key) = fields.keys().next() {
        return Err(Flaw::Shape(format!(
            "it has the key {}, and may have only `value`, `error` and `warnings`",
            quoted(key)
        )));
    }
    let warnings = match warnings.unwrap_or_default() {
        Json::Null => Vec::new(),
        Json::Array(warnings) => warnings,
        _ => return Err(Flaw::Shape("`warnings` must be a list".to_owned())),
    };
    let errors = error.filter(|error| !error.is_null()).into_iter();
    let diagnostics = (errors.map(|error| (Severity::Error, error)))
        .chain(warnings.into_iter().map(|it| (Severity::Warning, it)))
        .map(|(severity, message)| diagnostic(severity, message));
    let diagnostics = diagnostics.collect::<Option<_>>().ok_or_else(|| {
        let form = r#"{"summary": TEXT, "detail": TEXT, "path": [NAME or INDEX, ...]}"#;
        Flaw::Shape(format!(
            "an error or a warning must be {form}, of which only `summary` is needed"
        ))
    })?;
    let value = value.map(json::untyped).transpose();
    let value = value.map_err(|error| Flaw::Shape(format!("in `value`, {error}")))?;
    value.iter().try_for_each(|value| budget.admit(value))?;
    Ok(Written { value, diagnostics })
}

fn diagnostic(severity: Severity, message: Json) -> Option<Diagnostic> {
    let message: Message = serde_json::from_value(Some(message).filter(Json::is_object)?).ok()?;
    let steps = message.path.into_iter().flatten().map(|step| match step {
        Json::String(name) => Some(Step::Key(name)),
        index => Some(Step::Index(index.as_u64()?.try_into().ok()?)),
    });
    Some(Diagnostic {
        severity,
        cause: Cause::Guest,
        summary: message.summary,
        detail: message.detail.unwrap_or_default(),
        path: Path(steps.collect::<Option<_>>()?),
    })
}

/// Two bytes of text make a node, which takes the parser dozens. So nodes are counted before it runs.
fn admit_text(text: &[u8], budget: Budget) -> Result<(), FlatError> {
    let (mut nodes, mut depth, mut in_string) = (0, 0_u64, false);
    let mut bytes = text.iter();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => drop(bytes.next()),
            (b',', false) => nodes += 1,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => (nodes, depth) = (nodes + 1, depth.saturating_sub(1)),
            _ => {}
        }
        if depth > budget.depth + ENVELOPE {
            return Err(FlatError::TooDeep);
        }
    }
    // An empty list or object was counted twice.
    match nodes * NODE_SIZE / 2 > budget.size {
        true => Err(FlatError::TooLarge),
        false => Ok(()),
    }
}
