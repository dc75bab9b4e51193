//! Tells the kinds of file apart. One that cannot be read in full is never clean.

mod shown;
mod state;

use tfwasm_value::{Value, json};

use crate::holder::{Holder, Mode};

pub(crate) struct Document {
    /// What is stored comes before what is planned.
    pub holders: Vec<Holder>,
    pub incomplete: Option<String>,
}

/// The rest of a sentence about the file. It never quotes it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unfit(String);

const WANTED: &str = "Give a state file, or the output of `terraform show -json`.";

impl Document {
    pub fn read(bytes: &[u8]) -> Result<Self, Unfit> {
        let root = parse(bytes)?;
        let has = |key: &str| !root.get(key).is_null();
        let (holders, marks_since) = match root.get("format_version").as_str() {
            _ if has("encrypted_data") || has("sops") => return Err(encrypted()),
            Some(version) if !version.starts_with("0.") && !version.starts_with("1.") => {
                return Err(Unfit(
                    "is in a newer format than this tfwasm reads.".to_owned(),
                ));
            }
            Some(_) if has("planned_values") => (shown::plan(&root)?, 5),
            Some(_)
                if has("values")
                    || root.as_map().is_some_and(|it| it.len() <= 2)
                        && !has("provider_schemas") =>
            {
                (shown::state(&root)?, 5)
            }
            None if *root.get("version") == 4.into() && has("terraform_version") => {
                (state::read(&root)?, 8)
            }
            None if has("backend") => {
                return Err(Unfit(format!("only names a backend. {WANTED}")));
            }
            None if has("lineage") || has("modules") && has("serial") => {
                return Err(Unfit(format!(
                    "is not in version 4 of the state's format. {WANTED}"
                )));
            }
            _ => return Err(Unfit(format!("is JSON, but no state or plan. {WANTED}"))),
        };
        if !holders
            .iter()
            .any(|it| it.is_resource() || it.mode == Mode::Output)
        {
            return Err(Unfit(
                "has no resource and no output. Check the folder, the backend and the workspace."
                    .to_owned(),
            ));
        }
        // Before those releases, neither CLI recorded what a provider's schema calls sensitive.
        let version = root.get("terraform_version").as_str().unwrap_or_default();
        let release = Vec::from_iter(version.split('.').map_while(|it| it.parse::<u32>().ok()));
        let incomplete = (release < vec![1, marks_since]).then(|| {
            format!(
                "was written by a release before 1.{marks_since}, which did not mark a provider's sensitive attributes. \
                 Give the output of `terraform show -json` from 1.5 or later."
            )
        });
        Ok(Self {
            holders,
            incomplete,
        })
    }
}

fn parse(bytes: &[u8]) -> Result<Value, Unfit> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim();
    let flaw = match text {
        "" => "is empty. Did the command that made it fail?".to_owned(),
        _ if text.starts_with("PK\u{3}\u{4}") => {
            "is a zip, such as a saved plan. Give the output of `terraform show -json FILE`."
                .to_owned()
        }
        _ if text.starts_with("age-encryption.org") || tfwasm_sealing::is_sealed(text) => {
            return Err(encrypted());
        }
        _ if text.starts_with("{\"@level\"") => {
            format!("is the log of a command with -json. {WANTED}")
        }
        _ if is_damaged => format!("is not UTF-8 text. {WANTED}"),
        _ => match json::decode_untyped(text.as_bytes()) {
            Ok(root) => return Ok(root),
            // That error quotes the key.
            Err(error) if error.problem.contains("twice") => {
                "has a key twice in one object.".to_owned()
            }
            Err(error) => format!("{}. {WANTED}", error.problem),
        },
    };
    Err(Unfit(flaw))
}

fn encrypted() -> Unfit {
    Unfit(
        "is encrypted, so nothing in it can be checked. Give the output of `show -json`."
            .to_owned(),
    )
}

fn damaged(key: &str) -> Unfit {
    Unfit(format!(
        "is damaged: a `{key}` is missing, or of the wrong type."
    ))
}

fn text<'v>(object: &'v Value, key: &str) -> Result<&'v str, Unfit> {
    object.get(key).as_str().ok_or_else(|| damaged(key))
}

/// An empty one is left out.
fn list<'v>(object: &'v Value, key: &str) -> Result<&'v [Value], Unfit> {
    match object.get(key) {
        value @ (Value::Null | Value::List(_)) => Ok(value.elements()),
        _ => Err(damaged(key)),
    }
}

fn entries<'v>(
    object: &'v Value,
    key: &str,
) -> Result<impl Iterator<Item = (&'v str, &'v Value)>, Unfit> {
    match object.get(key) {
        value @ (Value::Null | Value::Map(_)) => Ok(value.as_map().into_iter().flatten()),
        _ => Err(damaged(key)),
    }
}

fn resource(
    entry: &Value,
    module: &Value,
    address: &str,
    deposed: &Value,
    values: Value,
    marks: Value,
) -> Result<Holder, Unfit> {
    let mode = if text(entry, "mode")? == "data" {
        Mode::Data
    } else {
        Mode::Managed
    };
    Ok(Holder {
        address: deposed.as_str().map_or(address.to_owned(), |key| {
            format!("{address} (deposed {key})")
        }),
        module: module.as_str().unwrap_or_default().to_owned(),
        type_name: text(entry, "type")?.to_owned(),
        ..Holder::new(mode, "", text(entry, "name")?, values, marks)
    })
}

fn outputs(object: &Value) -> Result<impl Iterator<Item = Holder>, Unfit> {
    let output = |(name, it): (&str, &Value)| {
        Holder::new(
            Mode::Output,
            "output.",
            name,
            it.get("value").clone(),
            it.get("sensitive").clone(),
        )
    };
    Ok(entries(object, "outputs")?.map(output))
}

fn other(root: &Value, key: &str) -> Holder {
    Holder::new(Mode::Other, "", key, root.get(key).clone(), Value::Null)
}
