//! What the schema alone says of a configuration.

use tfwasm_value::schema::{Attribute, Block, Nesting, Resource};
use tfwasm_value::{Path, Value};

use crate::Diagnostic;
use crate::diagnostic::{Outcome, Report};
use crate::state::{objects, with_inner_defaults};

pub(crate) fn check_arguments(block: &Block, config: &Value, report: &mut Report) {
    visit(
        block,
        config,
        &Path::default(),
        &mut |attribute, value, path| {
            if value.is_null() {
                if attribute.is_required() {
                    report.add(invalid(path(), "is required, and cannot be null"));
                }
                return;
            }
            if !attribute.is_argument() {
                report.add(invalid(path(), "is a result, and cannot be set"));
            } else if let Some(bound) = attribute.bounds.broken_by(value) {
                report.add(invalid(path(), &bound));
            } else if loses_elements(attribute, value) {
                let problem = "has two elements that are the same once their defaults are filled in. Remove one";
                report.add(invalid(path(), problem));
            }
            if let Some(message) = &attribute.deprecated
                && !value.is_unknown()
                && *value != attribute.absent()
            {
                report.add(
                    Diagnostic::warning(format!("{} is deprecated", path()), message).at(path()),
                );
            }
        },
    );
}

/// An argument that is as it was may stay past its limit.
pub(crate) fn check_limits(
    block: &Block,
    config: &Value,
    prior: &Value,
    report: &mut Report,
) -> Outcome<()> {
    visit(
        block,
        config,
        &Path::default(),
        &mut |attribute, value, path| {
            if let Some(limit) = attribute.bounds.exceeded_by(value)
                && path()
                    .root()
                    .is_none_or(|name| prior.get(name) != config.get(name))
                && prior.at(&path().0) != Some(value)
            {
                report.add(invalid(path(), &limit));
            }
        },
    );
    report.check()
}

pub(crate) fn check_aliases(schema: &Resource, config: &Value, report: &mut Report) {
    for (alias, attribute) in &schema.block.attributes {
        let Some(target) = attribute.alias_of() else {
            continue;
        };
        let pair = [config.get(alias), config.get(target)];
        if pair[0] != pair[1]
            && pair
                .iter()
                .all(|value| value.is_known() && !value.is_null())
        {
            let detail = format!("`{alias}` is another name for `{target}`. Set only `{target}`.");
            let error = Diagnostic::error(format!("`{alias}` and `{target}` disagree"), detail);
            report.add(error.at(Path::attribute(alias)));
        }
    }
}

pub(crate) fn refuse_write_only(block: &Block, config: &Value, report: &mut Report) {
    visit(
        block,
        config,
        &Path::default(),
        &mut |attribute, value, path| {
            if attribute.is_write_only() && !value.is_null() {
                let detail = format!(
                    "This CLI would save {} in its plan. Use Terraform or OpenTofu 1.11 or later.",
                    path()
                );
                report.add(
                    Diagnostic::error("Write-only arguments are not supported", detail).at(path()),
                );
            }
        },
    );
}

/// A sealed type lacks those at its top level, but one may be nested.
pub(crate) fn refuse_stored_secrets(block: &Block, config: &Value, report: &mut Report) {
    visit(block, config, &Path::default(), &mut |a, value, path| {
        if a.is_stored_secret() && !value.is_null() {
            let problem = "is sensitive, and Terraform would store it in the clear, so a sealed type cannot take it";
            report.add(invalid(path(), problem));
        }
    });
}

/// Terraform lets blocks merge in a plan, but not the elements of a nested attribute.
fn loses_elements(attribute: &Attribute, value: &Value) -> bool {
    attribute
        .nested
        .as_ref()
        .is_some_and(|nested| nested.nesting == Nesting::Set && !nested.is_block)
        && with_inner_defaults(attribute, value).elements().len() < value.elements().len()
}

fn invalid(path: Path, problem: &str) -> Diagnostic {
    Diagnostic::error(
        format!("Invalid value for {path}"),
        format!("{path} {problem}."),
    )
    .at(path)
}

/// Gets an attribute, its value, and a way to build its path when there is something to say.
type Visitor<'f> = dyn FnMut(&Attribute, &Value, &dyn Fn() -> Path) + 'f;

fn visit(block: &Block, object: &Value, base: &Path, visitor: &mut Visitor<'_>) {
    if object.as_map().is_none() {
        return;
    }
    for (name, attribute) in &block.attributes {
        let value = object.get(name);
        visitor(attribute, value, &|| base.join_attribute(name));
        let Some(nested) = &attribute.nested else {
            continue;
        };
        for (step, item) in objects(nested, value) {
            let mut path = base.join_attribute(name);
            path.0.extend(step);
            visit(&nested.block, item, &path, visitor);
        }
    }
}
