//! Validation: the bounds in the schema, then the guest's own rules.

use tfwasm_sealing::Recipients;
use tfwasm_value::Value;
use tfwasm_value::schema::{Kind, SEAL_TO};

use super::{Handle, Operation};
use crate::arguments::{check_aliases, check_arguments, refuse_stored_secrets, refuse_write_only};
use crate::diagnostic::Outcome;
use crate::guest::Request;
use crate::state::with_defaults;
use crate::{Diagnostic, Reply, Severity, secrets};

impl Handle<'_> {
    /// `write_only_allowed` is whether the CLI can keep write-only arguments out of its files.
    pub fn validate(&self, config: &Value, write_only_allowed: bool) -> Reply<()> {
        self.run(|op| validate(op, config, write_only_allowed))
    }
}

pub(super) fn validate(
    op: &mut Operation<'_>,
    config: &Value,
    write_only_allowed: bool,
) -> Outcome<()> {
    let (schema, to) = (op.outer, config.get(SEAL_TO));
    let deprecated =
        |message| Diagnostic::warning(format!("{} is deprecated", schema.name), message);
    op.report.extend(schema.deprecated.as_ref().map(deprecated));
    op.report.extend(secrets::empty_seed(schema, config));
    check_arguments(&schema.block, config, &mut op.report);
    check_aliases(schema, config, &mut op.report);
    if schema.is_sealed() {
        op.report.extend(
            Recipients::parse(to)
                .err()
                .filter(|_| !to.is_null())
                .map(Into::into),
        );
        refuse_stored_secrets(&schema.block, config, &mut op.report);
    }
    if !write_only_allowed {
        refuse_write_only(&schema.block, config, &mut op.report);
    }
    op.report.check()?;
    // Only a managed resource can already exist past a limit.
    if schema.kind != Kind::Managed {
        op.check_limits(config, &Value::Null)?;
    }
    let mut trial = op.trial();
    let asked = ask(&mut trial, &op.inside(config));
    let can_wait = schema.kind == Kind::Managed && op.phase.settings.is_configured();
    for mut diagnostic in trial.report {
        let argument = diagnostic
            .path
            .root()
            .and_then(|name| schema.block.attributes.get(name));
        if can_wait && diagnostic.is_error() && argument.is_some_and(|a| a.sensitive) {
            diagnostic.severity = Severity::Warning;
            diagnostic.detail += "\n\nAn apply that uses this value will fail.";
        }
        op.report.add(diagnostic);
    }
    asked.or_else(|_| op.report.check())
}

/// A sensitive argument is often the result of another resource, which a plan learns only after an apply
/// has stored it. To refuse it then would stop every destroy, since that begins with a plan. So
/// validation only warns, and this refuses it where an object would be lost, and at apply.
pub(super) fn finish(op: &mut Operation<'_>, config: &Value) -> Outcome<()> {
    let mut arguments = op.schema.block.attributes.iter();
    let mut trial = op.trial();
    if arguments.any(|(name, a)| a.sensitive && !config.get(name).is_null())
        && ask(&mut trial, config).is_err()
    {
        op.heed(trial.report.into_iter().filter(Diagnostic::is_error))?;
    }
    Ok(())
}

fn ask(op: &mut Operation<'_>, config: &Value) -> Outcome<()> {
    let schema = op.schema;
    if schema.validate {
        op.ask(&Request::Validate {
            kind: schema.kind,
            type_name: &schema.declared_as,
            config: &with_defaults(&schema.block, config),
        })?;
    }
    Ok(())
}
