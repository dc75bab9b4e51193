//! Values, paths and diagnostics in the protocol's form.

use tfwasm_lifecycle::{Diagnostic, Reply};
use tfwasm_value::{Path, Step, Type, Value, json, msgpack};

use crate::proto::tfplugin6 as proto;
use proto::attribute_path::step::Selector;
use proto::diagnostic::Severity;

pub(crate) fn decode(value: Option<proto::DynamicValue>, ty: &Type) -> Result<Value, Diagnostic> {
    let value = value.unwrap_or_default();
    let decoded = match (value.msgpack.as_slice(), value.json.as_slice()) {
        ([], []) => Ok(Value::Null),
        ([], text) => json::decode(text, ty),
        (bytes, _) => msgpack::decode(bytes, ty),
    };
    decoded.map_err(|error| {
        Diagnostic::error(
            "Cannot read a value from Terraform",
            format!("In it, {error}."),
        )
    })
}

pub(crate) fn encode(value: &Value) -> Option<proto::DynamicValue> {
    Some(proto::DynamicValue {
        msgpack: msgpack::encode(value),
        json: Vec::new(),
    })
}

pub(crate) fn raw_json(state: Option<proto::RawState>) -> Result<Vec<u8>, Diagnostic> {
    state.map(|state| state.json).filter(|json| !json.is_empty()).ok_or_else(|| {
        Diagnostic::error(
            "Cannot read a state from before Terraform 0.12",
            "Nothing was changed. Refresh it once with the provider that wrote it, and then switch.",
        )
    })
}

pub(crate) fn path(path: Path) -> proto::AttributePath {
    let steps = path.0.into_iter().map(|step| match step {
        Step::Attribute(name) => Selector::AttributeName(name),
        Step::Key(key) => Selector::ElementKeyString(key),
        Step::Index(index) => Selector::ElementKeyInt(index as i64),
    });
    proto::AttributePath {
        steps: steps
            .map(|step| proto::attribute_path::Step {
                selector: Some(step),
            })
            .collect(),
    }
}

/// After an error the value is null, which tells Terraform to keep what it has.
pub(crate) fn split<T: Default>(reply: Reply<T>) -> (T, Vec<proto::Diagnostic>) {
    let diagnostics = reply
        .diagnostics
        .into_iter()
        .map(|diagnostic| proto::Diagnostic {
            severity: if diagnostic.is_error() {
                Severity::Error
            } else {
                Severity::Warning
            }
            .into(),
            summary: diagnostic.summary,
            detail: diagnostic.detail,
            attribute: (!diagnostic.path.0.is_empty()).then(|| path(diagnostic.path)),
        });
    (reply.value.unwrap_or_default(), diagnostics.collect())
}

/// A function has one error and no warnings. Terraform ends the sentence itself.
pub(crate) fn function_error(
    diagnostics: &[Diagnostic],
    arguments: usize,
) -> Option<proto::FunctionError> {
    let error = diagnostics
        .iter()
        .find(|diagnostic| diagnostic.is_error())?;
    let text = match error.detail.as_str() {
        "" => error.summary.clone(),
        detail => format!("{}: {detail}", error.summary.trim_end_matches('.')),
    };
    let function_argument = match error.path.0.first() {
        Some(Step::Index(position)) if *position < arguments => Some(*position as i64),
        _ => None,
    };
    Some(proto::FunctionError {
        text: text.trim_end_matches('.').to_owned(),
        function_argument,
    })
}
