//! Provider functions: the guest's own, and views of its data sources.

use tfwasm_value::schema::{DataSourceView, Function, Kind, Resource};
use tfwasm_value::{Path, Step, Value, ValueError, check_carried, conform, convert, quoted};

use super::caller::Caller;
use super::evaluate::evaluate;
use super::validate::validate;
use crate::diagnostic::{Outcome, Report};
use crate::guest::Request;
use crate::seed::derive_public;
use crate::{Diagnostic, Guest, Provider, Reply};

impl Provider {
    /// Arguments conform to their parameters. A diagnostic's path, if it has one,
    /// starts with the index of the argument at fault.
    pub fn call(&self, name: &str, arguments: Vec<Value>) -> Reply<Value> {
        let (guest, function) = match self.function_of_guest(name) {
            Ok(found) => found,
            Err(error) => return error.into(),
        };
        if let Err(error) = check_signature(function, &arguments) {
            return error.into();
        }
        // Terraform's own check of this looks only at the top of each argument.
        if !arguments.iter().all(Value::is_known) {
            return Report::default().reply(Ok(Value::Unknown));
        }
        match &function.data_source {
            Some(view) => self
                .call_view(function, view, arguments)
                .unwrap_or_else(Reply::from),
            None => {
                let mut report = Report::default();
                let outcome = call_guest(guest, function, arguments, &mut report);
                report.reply(outcome)
            }
        }
    }

    fn call_view(
        &self,
        function: &Function,
        view: &DataSourceView,
        arguments: Vec<Value>,
    ) -> Result<Reply<Value>, Diagnostic> {
        let handle = self.handle(Kind::DataSource, &view.name)?;
        let has_options = arguments.len() > function.parameters.len();
        let config = view_config(function, handle.schema(), arguments)?;
        let mut reply = handle.run(|op| {
            // Equal arguments must give equal results, whether or not the provider is configured.
            op.settings = &Value::Null;
            validate(op, &config, true)?;
            Ok(evaluate(op, &config)?.get(&view.result).clone())
        });
        for diagnostic in &mut reply.diagnostics {
            let position = diagnostic.path.root().and_then(|name| {
                let named = function
                    .parameters
                    .iter()
                    .position(|parameter| parameter.name == name);
                named.or(has_options.then_some(function.parameters.len()))
            });
            diagnostic.path = position.map(argument).unwrap_or_default();
        }
        Ok(reply)
    }
}

fn argument(position: usize) -> Path {
    Path(vec![Step::Index(position)])
}

fn invalid(position: usize, detail: String) -> Diagnostic {
    Diagnostic::error("Invalid argument", detail).at(argument(position))
}

fn check_signature(function: &Function, arguments: &[Value]) -> Result<(), Diagnostic> {
    let (wanted, given) = (function.parameters.len(), arguments.len());
    if given < wanted || (given > wanted && function.variadic.is_none()) {
        let detail = format!("{} takes {wanted}, but got {given}.", function.name);
        return Err(Diagnostic::error("Wrong number of arguments", detail));
    }
    for (position, value) in arguments.iter().enumerate() {
        if let Some(parameter) = function
            .parameter(position)
            .filter(|p| !p.nullable && value.is_null())
        {
            return Err(invalid(
                position,
                format!("`{}` must not be null.", parameter.name),
            ));
        }
    }
    Ok(())
}

fn call_guest(
    guest: &dyn Guest,
    function: &Function,
    arguments: Vec<Value>,
    report: &mut Report,
) -> Outcome<Value> {
    let seed = function
        .seed
        .as_ref()
        .map(|source| match arguments[source.parameter].as_str() {
            None | Some("") => Err(report.fail(invalid(
                source.parameter,
                "The seed must not be empty.".to_owned(),
            ))),
            Some(label) => Ok(derive_public(&source.type_name, label).into()),
        });
    let seed = seed.transpose()?;
    let caller = Caller {
        guest,
        subject: &format!("function {}", function.name),
        ty: None,
    };
    let request = Request::Call {
        name: &function.name,
        arguments: &Value::list(arguments),
        seed: seed.as_ref(),
    };
    let result = match caller.ask(&request, report)?.value {
        known if known.is_known() => {
            conform(known, &function.returns).and_then(|it| check_carried(&it).map(|()| it))
        }
        _ => Err(ValueError::new("must be known, since every argument is")),
    };
    result.map_err(|error| report.fail(caller.violation(&error)))
}

/// Builds the data source's configuration from the named arguments and the object after them.
fn view_config(
    function: &Function,
    source: &Resource,
    mut arguments: Vec<Value>,
) -> Result<Value, Diagnostic> {
    let last = function.parameters.len();
    let options = match arguments.split_off(last).as_slice() {
        [] => Default::default(),
        [none] if none.is_null() => Default::default(),
        [options] => options
            .as_map()
            .cloned()
            .ok_or_else(|| invalid(last, "The options must be an object.".to_owned()))?,
        _ => {
            return Err(invalid(
                last + 1,
                "There can be only one object of options.".to_owned(),
            ));
        }
    };
    let attributes = &source.block.attributes;
    let is_option = |name: &&String| {
        attributes[*name].is_argument() && function.parameters.iter().all(|p| p.name != **name)
    };
    let allowed: Vec<&str> = attributes
        .keys()
        .filter(is_option)
        .map(String::as_str)
        .collect();
    if let Some(key) = options.keys().find(|key| !allowed.contains(key)) {
        let detail = format!(
            "There is no option {}. The options are: {}.",
            quoted(key),
            allowed.join(", ")
        );
        return Err(invalid(last, detail));
    }

    let named = function
        .parameters
        .iter()
        .map(|p| p.name.clone())
        .zip(arguments)
        .enumerate();
    let mut config = source.block.empty();
    for (position, (name, value)) in named.chain(
        options
            .into_iter()
            .map(|(name, it)| (last, (name.into(), it))),
    ) {
        let value = convert(value, &attributes[&name].ty);
        let value =
            value.map_err(|error| invalid(position, format!("{}.", error.in_attribute(&name))))?;
        if !value.is_null() {
            config.put(&name, value);
        }
    }
    Ok(config)
}
