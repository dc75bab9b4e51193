//! Writes actual results into a cases file, and keeps every other byte of it.

use std::ops::Range;

use hcl_edit::Span;
use hcl_edit::expr::Expression;
use tfwasm_value::hcl::key;
use tfwasm_value::{Value, json, printable, quoted};

use super::difference::agree;
use super::play::Mismatch;
use super::{Case, Cases, CasesError, Subject};
use crate::hcl::{Source, parse_value, show};
use crate::{Cli, Suite};

/// A result must come again under so many other seeds, or the next run would fail.
const REPLAYS: u64 = 8;
/// A longer list or object gets a line for each element.
const WIDTH: usize = 80;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Update {
    /// The whole file.
    pub text: String,
    /// How many expected values have changed.
    pub values: usize,
    /// Why each case was left as it is whose results are not the expected ones.
    pub warnings: Vec<String>,
}

type Edit = (Range<usize>, String);

impl Suite {
    /// Gives the text of a cases file with the actual result for each expected value that differs.
    pub fn update(&self, file: &str, text: &str) -> Result<Update, CasesError> {
        let Cases(cases) = Cases::parse(file, text)?;
        let source = Source::new(text);
        let body = source.body().unwrap_or_default();
        let (mut edits, mut values, mut warnings) = (Vec::new(), 0, Vec::new());
        let cases = cases.iter().zip(body.blocks());
        for (case, block) in cases.filter(|(case, _)| case.name.contains(&self.filter)) {
            let mismatches = self.mismatches(case).unwrap_or_else(|why| {
                warnings.push(format!(
                    "the case {} is left as it is: {why}",
                    quoted(&case.name)
                ));
                Vec::new()
            });
            for mismatch in mismatches {
                let step = block.body.blocks().nth(mismatch.step);
                let whole =
                    step.and_then(|step| Some(&step.body.get_attribute(mismatch.key)?.value));
                let written = match &mismatch.attribute {
                    Some(name) => whole.and_then(|whole| entry(&source, whole, name)),
                    None => whole,
                };
                if let Some(written) = written {
                    edit(&source, written, &json::bare(&mismatch.actual), &mut edits);
                    values += 1;
                }
            }
        }
        let text = source.edited(text, edits);
        Cases::parse(file, &text)?;
        Ok(Update {
            text,
            values,
            warnings,
        })
    }

    /// There are some only if the case would pass with them mended.
    fn mismatches(&self, case: &Case) -> Result<Vec<Mismatch>, &'static str> {
        let (mut found, mut mended) = (Vec::new(), case.clone());
        let played = case.play_as(Cli::Carrying, &self.guest, self.seed, &mut |more| {
            found.extend(more);
            Ok(())
        });
        if found.is_empty() {
            let is_type = matches!(case.subject, Subject::Type(..));
            let mut expected = case
                .steps
                .iter()
                .filter_map(|step| step.expect.as_ref()?.as_map());
            return match is_type && expected.any(|attributes| attributes.is_empty()) {
                true => Err("an `expect` names no attribute. Write one, as in { result = null }"),
                false => Ok(found),
            };
        }
        played.or(Err("it also fails in another way"))?;
        for mismatch in &found {
            let step = &mut mended.steps[mismatch.step];
            let expected = match mismatch.key {
                "expect" => &mut step.expect,
                _ => &mut step.unsealed,
            };
            let actual =
                parse_value(&show(&mismatch.actual)).or(Err("HCL cannot hold its result"))?;
            match (&mismatch.attribute, expected) {
                (Some(name), Some(object)) => object.put(name, actual),
                (_, whole) => *whole = Some(actual),
            }
        }
        let replays = if case.seed.is_some() { 1 } else { REPLAYS };
        (1..=replays)
            .try_for_each(|run| mended.play(&self.guest, self.seed.wrapping_add(run)))
            .or(Err(
                "its results differ from run to run. Give it a `seed`, or use `match`",
            ))?;
        Ok(found)
    }
}

fn entry<'e>(source: &Source, object: &'e Expression, name: &str) -> Option<&'e Expression> {
    match object {
        Expression::Parenthesis(inner) => entry(source, inner.inner(), name),
        _ => (object.as_object()?.iter())
            .find(|(key, _)| source.key(key).is_ok_and(|key| key == name))
            .map(|(_, value)| value.expr()),
    }
}

/// Goes as deep as the two have one shape, so that comments and layout stay.
fn edit(source: &Source, written: &Expression, actual: &Value, edits: &mut Vec<Edit>) {
    if source.value(written).is_ok_and(|it| agree(&it, actual)) {
        return;
    }
    let parts: Option<Vec<_>> = match (written, actual) {
        (Expression::Array(items), Value::List(given)) if items.len() == given.len() => {
            Some(items.iter().zip(given).collect())
        }
        (Expression::Object(entries), Value::Map(given))
            if entries.len() == given.len() && !given.is_empty() =>
        {
            (given.iter())
                .map(|(name, item)| Some((entry(source, written, name)?, item)))
                .collect()
        }
        _ => None,
    };
    if let Some(parts) = parts {
        return (parts.into_iter()).for_each(|(part, item)| edit(source, part, item, edits));
    }
    let Some(span) = written.span() else { return };
    let indent = source.indent(span.start);
    let text = heredoc(written, actual, indent).unwrap_or_else(|| laid_out(actual, indent));
    edits.push((span, text));
}

/// A heredoc stays one, if one can hold the text.
fn heredoc(written: &Expression, actual: &Value, indent: &str) -> Option<String> {
    let delimiter = written.as_heredoc_template()?.delimiter.as_str();
    let text = actual.as_str()?.replace("${", "$${").replace("%{", "%%{");
    let lines = text.split_inclusive('\n').map(|line| match line {
        "\n" => line.to_owned(),
        _ => format!("{indent}  {line}"),
    });
    let indented = format!(
        "<<-{delimiter}\n{}{indent}{delimiter}",
        String::from_iter(lines)
    );
    let flush = format!("<<{delimiter}\n{text}{indent}{delimiter}");
    let is_plain = printable(&text) == text && text.lines().all(|line| line.trim() != delimiter);
    ([indented, flush].into_iter()).find(|it| is_plain && parse_value(it).as_ref() == Ok(actual))
}

fn laid_out(value: &Value, indent: &str) -> String {
    let (line, inner) = (show(value), format!("{indent}  "));
    match value {
        Value::List(items) if line.len() > WIDTH => {
            let lines = items
                .iter()
                .map(|item| format!("{inner}{},\n", laid_out(item, &inner)));
            format!("[\n{}{indent}]", String::from_iter(lines))
        }
        Value::Map(entries) if line.len() > WIDTH => {
            let lines = entries
                .iter()
                .map(|(name, item)| format!("{inner}{} = {}\n", key(name), laid_out(item, &inner)));
            format!("{{\n{}{indent}}}", String::from_iter(lines))
        }
        _ => line,
    }
}
