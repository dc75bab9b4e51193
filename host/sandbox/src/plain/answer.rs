//! Reads what a plain guest wrote on stdout. Nothing about it is trusted.

use tfwasm_lifecycle::{Cause, Diagnostic, Severity};
use tfwasm_value::flat::{Budget, FlatError, NODE_SIZE};
use tfwasm_value::{Attributes, Path, Step, Value, json, quoted};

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

pub(crate) fn object(stdout: &[u8]) -> Result<Attributes, Flaw> {
    let not_json = |why: &str| Err(Flaw::NotJson(why.to_owned()));
    match stdout {
        [0xef, 0xbb, 0xbf, ..] => not_json("it starts with a byte order mark"),
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            not_json("it starts with a byte order mark, and is UTF-16")
        }
        _ if stdout.trim_ascii().is_empty() => not_json("it is empty"),
        _ => match json::decode_untyped(stdout) {
            Ok(Value::Map(fields)) => Ok(fields),
            Ok(_) => not_json("it is JSON, but no object"),
            Err(error) => not_json(&format!("it {}", error.problem)),
        },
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
        Value::Null => Default::default(),
        Value::List(warnings) => warnings,
        _ => return Err(Flaw::Shape("`warnings` must be a list".to_owned())),
    };
    let errors = error.filter(|error| !error.is_null()).into_iter();
    let diagnostics = (errors.map(|error| (Severity::Error, error)))
        .chain(warnings.into_iter().map(|it| (Severity::Warning, it)))
        .map(|(severity, message)| diagnostic(severity, &message));
    let diagnostics = diagnostics.collect::<Option<_>>().ok_or_else(|| {
        let form = r#"{"summary": TEXT, "detail": TEXT, "path": [NAME or INDEX, ...]}"#;
        Flaw::Shape(format!(
            "an error or a warning must be {form}, of which only `summary` is needed"
        ))
    })?;
    value.iter().try_for_each(|value| budget.admit(value))?;
    Ok(Written { value, diagnostics })
}

fn diagnostic(severity: Severity, message: &Value) -> Option<Diagnostic> {
    let (detail, path) = (message.get("detail"), message.get("path"));
    let mut keys = message.as_map()?.keys();
    let is_fit = keys.all(|key| ["summary", "detail", "path"].contains(&key))
        && matches!(path, Value::Null | Value::List(_));
    let steps = path.elements().iter().map(|step| match step {
        Value::String(name) => Some(Step::Key(name.into())),
        Value::Number(index) => Some(Step::Index(index.to_i64()?.try_into().ok()?)),
        _ => None,
    });
    is_fit.then_some(Diagnostic {
        severity,
        cause: Cause::Guest,
        summary: message.get("summary").as_str()?.to_owned(),
        detail: detail
            .as_str()
            .or(detail.is_null().then_some(""))?
            .to_owned(),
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
