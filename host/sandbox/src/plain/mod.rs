//! Calls a plain guest: a WASI program that reads one JSON request and writes one answer.

mod answer;
mod request;
mod transcript;

use tfwasm_lifecycle::guest::{Adopt, Answer, Fault, Request, Verdict};
use tfwasm_lifecycle::{Diagnostic, Guest};
use tfwasm_value::schema::{GuestSchema, Kind, Resource};
use tfwasm_value::{Type, Value, ValueError, conform, convert, json};

use crate::diagnostics::{MAX_DETAIL, text, tidy};
use crate::instance::Context;
use crate::linked::Program;
use crate::nodes::{self, budget};
use answer::Flaw;
#[cfg(feature = "compile")]
pub(crate) use transcript::WIDTH;

/// One start of the program.
struct Exchange<'a> {
    program: &'a Program,
    context: Context<'a>,
    /// What it writes may hold a secret.
    is_sensitive: bool,
}

pub(crate) fn ask(
    program: &Program,
    context: Context<'_>,
    schema: &GuestSchema,
    request: &Request<'_>,
) -> Result<Answer, Fault> {
    // The attributes of sealing are the host's.
    let of_type = |kind, name: &str| schema.types(kind).get(name).map(Resource::opened);
    let resource = match *request {
        // It is asked again once all is known.
        Request::Validate { config, .. } if !config.is_known() => return Ok(Answer::default()),
        Request::Validate {
            kind, type_name, ..
        } => of_type(kind, type_name),
        Request::Plan(ref plan) => of_type(plan.kind, plan.type_name),
        Request::Import { type_name, .. }
        | Request::Upgrade { type_name, .. }
        | Request::Normalize { type_name, .. } => of_type(Kind::Managed, type_name),
        Request::Call { .. } => None,
    };
    let exchange = Exchange {
        program,
        context,
        is_sensitive: resource.is_some_and(|resource| is_sensitive(schema, resource)),
    };
    let ty = match request {
        Request::Call { name, .. } => schema.functions.get(*name).map(|it| &it.returns),
        _ => resource.map(|resource| &resource.ty),
    };
    let (value, diagnostics) = exchange.call(&request::of(request, schema), |value| {
        expected(request, ty.unwrap_or(&Type::Dynamic), value)
    })?;
    Ok(Answer {
        value: value.unwrap_or_default(),
        diagnostics,
        ..Answer::default()
    })
}

pub(crate) fn adopt(
    program: &Program,
    context: Context<'_>,
    schema: &GuestSchema,
    request: &Adopt<'_>,
) -> Result<Verdict, Fault> {
    if !request.known {
        return Ok(Verdict::Undecided);
    }
    let resource = schema
        .resources
        .get(request.type_name)
        .map(Resource::opened);
    let exchange = Exchange {
        program,
        context,
        is_sensitive: resource.is_some_and(|resource| is_sensitive(schema, resource)),
    };
    let (verdict, diagnostics) = exchange.call(&request::adopt(request), |value| {
        let value = value.unwrap_or_default();
        match (value.get("fits"), value.get("breaks")) {
            (Value::Bool(true), Value::Null) => Ok(Verdict::Fits(Value::Null)),
            (restated @ Value::Map(_), Value::Null) => Ok(Verdict::Fits(restated.clone())),
            (Value::Null, Value::String(rule)) => Ok(Verdict::Breaks(text(rule, MAX_DETAIL))),
            _ => Err(ValueError::new(
                r#"must be {"fits": true}, {"fits": RESULTS} or {"breaks": RULE}"#,
            )),
        }
    })?;
    Ok(verdict.unwrap_or(Verdict::Failed(diagnostics)))
}

/// Gives the schema document, in which a plain guest may leave out `revision`.
#[cfg(feature = "compile")]
pub(crate) fn describe(
    program: &Program,
    context: Context<'_>,
    max_size: usize,
) -> Result<String, Fault> {
    let exchange = Exchange {
        program,
        context,
        is_sensitive: false,
    };
    exchange.run(b"{\"call\":\"describe\"}\n".to_vec(), |stdout| {
        if stdout.len() > max_size {
            let most = max_size >> 20;
            return Err(Flaw::Shape(format!("its schema is larger than {most} MiB")));
        }
        let mut document = answer::object(stdout)?;
        if document.contains_key("value") || document.contains_key("error") {
            let problem = "`describe` wants the schema document itself, and no `value` or `error`";
            return Err(Flaw::Shape(problem.to_owned()));
        }
        document.remove("warnings");
        if !document.contains_key("revision") {
            document.insert("revision", 3.into());
        }
        json::encode(&Value::Map(document)).map_err(|error| Flaw::Shape(error.to_string()))
    })
}

fn is_sensitive(schema: &GuestSchema, resource: &Resource) -> bool {
    resource.kind == Kind::Ephemeral
        || [&resource.block, &schema.settings]
            .iter()
            .any(|block| block.any(&|a| a.sensitive || a.is_write_only()))
}

/// The lifecycle checks every answer. Checking its type here too lets the error show what was written.
fn expected(request: &Request<'_>, ty: &Type, value: Option<Value>) -> Result<Value, ValueError> {
    if let Request::Validate { .. } = request {
        return Ok(Value::Null);
    }
    let mut value = value.ok_or_else(|| ValueError::new("is missing, and so is `error`"))?;
    match (request, &mut value) {
        (Request::Call { .. }, _) => return conform(value, ty),
        (Request::Normalize { values, .. }, forms) => {
            let count = values.elements().len();
            if !matches!(forms, Value::List(forms) if forms.len() == count) {
                return Err(ValueError::new(format!("must be a list of {count} forms")));
            }
        }
        (Request::Plan(plan), Value::Map(fields)) => {
            // JSON has lost the types of what comes back as it went.
            fields.retain(|name, field| {
                let sent = plan.proposed.as_map().and_then(|sent| sent.get(name));
                !sent.is_some_and(|sent| sent.is_known() && *field == json::bare(sent))
            });
            // In place, since a copy would double a large answer.
            for (name, field) in fields.iter_mut() {
                let ty = match ty {
                    Type::Object(types) => types.get(name),
                    _ => None,
                };
                let ty = ty.ok_or_else(|| ValueError::new("is not in the schema"));
                let fitted = ty.and_then(|ty| conform(std::mem::take(field), ty));
                *field = fitted.map_err(|error| error.in_attribute(name))?;
            }
            let mut sent = plan.proposed.as_map().into_iter().flatten();
            if let Some((name, _)) =
                sent.find(|(name, it)| !it.is_known() && !fields.contains_key(name))
            {
                return Err(
                    ValueError::new("is missing; for no result, give null").in_attribute(name)
                );
            }
        }
        (Request::Upgrade { .. }, Value::Map(fields)) => {
            fields.retain(|name, _| matches!(ty, Type::Object(types) if types.contains_key(name)));
            return convert(value, ty);
        }
        (_, Value::Map(_)) => return conform(value, ty),
        (_, other) => {
            let problem = format!("must be an object of attributes, but is {}", other.kind());
            return Err(ValueError::new(problem));
        }
    }
    Ok(value)
}

impl Exchange<'_> {
    /// There is a value unless a diagnostic is an error.
    fn call<T>(
        &self,
        request: &request::Fields,
        check: impl FnOnce(Option<Value>) -> Result<T, ValueError>,
    ) -> Result<(Option<T>, Vec<Diagnostic>), Fault> {
        let limits = self.context.limits;
        let Ok(stdin) = request::encode(request) else {
            let detail = "This guest reads JSON, which has no infinity. Give it a finite number.";
            return Ok((None, vec![Diagnostic::error("Infinite number", detail)]));
        };
        self.run(stdin, |stdout| {
            let written = answer::read(stdout, budget(limits))?;
            let diagnostics = tidy(written.diagnostics, limits);
            let is_refusal = diagnostics.iter().any(Diagnostic::is_error);
            let value = (!is_refusal).then(|| check(written.value)).transpose();
            let flaw = |error: ValueError| match error.path.0.is_empty() {
                true => Flaw::Shape(format!("`value` {}", error.problem)),
                false => Flaw::Shape(format!("in `value`, {error}")),
            };
            Ok((value.map_err(flaw)?, diagnostics))
        })
    }

    fn run<T>(
        &self,
        stdin: Vec<u8>,
        read: impl FnOnce(&[u8]) -> Result<T, Flaw>,
    ) -> Result<T, Fault> {
        let (ended, state) = self.program.run(&self.context, stdin);
        let outcome = ended.and_then(|code| match code {
            0 => read(&state.answer).map_err(|flaw| match flaw {
                Flaw::NotJson(_) => Fault::Crashed(flaw.to_string()),
                Flaw::Shape(problem) => Fault::Malformed(problem),
                Flaw::Excess(error) => nodes::fault(error, self.context.limits),
            }),
            _ => Err(Fault::Crashed(format!(
                "it exited with code {code}, and must exit with 0, also after a refusal"
            ))),
        });
        outcome.map_err(|mut fault| {
            if let Fault::Crashed(text) | Fault::Malformed(text) = &mut fault {
                // A provider's errors go to logs that others read.
                let is_packaged = self.context.owner.is_some_and(Guest::is_packaged);
                match self.is_sensitive && is_packaged {
                    true => *text += transcript::WITHHELD,
                    false => *text += &transcript::show(&state.answer, &state.meter.output),
                }
            }
            fault
        })
    }
}
