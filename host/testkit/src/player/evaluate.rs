//! Data sources, ephemeral resources and functions, which leave nothing in the state.

use tfwasm_lifecycle::Handle;
use tfwasm_value::schema::{Function, Kind};
use tfwasm_value::{Value, convert};

use super::managed::broken;
use super::{Player, handle, missing, rules};
use crate::{Config, Failure, Phase, Problem};

impl Player {
    /// Reads a data source, and checks that the next run would read the same.
    pub fn read(&mut self, type_name: &str, config: &Config) -> Result<Value, Failure> {
        self.command(|player, provider| {
            let handle = handle(provider, Kind::DataSource, type_name)?;
            let config = config.decode(handle.schema())?;
            let first = player.evaluate(Phase::Read, handle, &config)?;
            let second = player.accept(Phase::Read, handle.evaluate(&config.at_apply));
            match rules::differences(&first, &second.map_err(Failure::late)?) {
                None => Ok(first),
                Some(names) => Err(Failure::found(
                    Problem::PerpetualDiff,
                    Phase::Read,
                    format!("reading it again changed {names}"),
                )),
            }
        })
    }

    /// Opens an ephemeral resource once.
    pub fn open(&mut self, type_name: &str, config: &Config) -> Result<Value, Failure> {
        self.command(|player, provider| {
            let handle = handle(provider, Kind::Ephemeral, type_name)?;
            player.evaluate(Phase::Open, handle, &config.decode(handle.schema())?)
        })
    }

    /// Calls a function twice, as plan and apply do, and checks that the results agree.
    pub fn call(&mut self, name: &str, arguments: &[Value]) -> Result<Value, Failure> {
        self.command(|player, provider| {
            let function = provider.function(name).map_err(|_| {
                let known = provider.schemas().flat_map(|guest| guest.functions.keys());
                missing("function", name, known)
            })?;
            let arguments = decode_arguments(function, arguments)?;
            let first = player.accept(Phase::Call, provider.call(name, arguments.clone()))?;
            let second = player.accept(Phase::Call, provider.call(name, arguments));
            if first != second.map_err(Failure::late)? {
                let finding = "equal arguments gave different results";
                return Err(Failure::found(Problem::BrokenRule, Phase::Call, finding));
            }
            Ok(first)
        })
    }

    /// With an unknown argument, Terraform validates in the plan and leaves the rest to apply.
    fn evaluate(
        &mut self,
        phase: Phase,
        handle: Handle<'_>,
        config: &Config,
    ) -> Result<Value, Failure> {
        if !config.at_plan.is_known() {
            self.accept(Phase::Validate, handle.validate(&config.at_plan, true))?;
        }
        let (schema, config) = (handle.schema(), &config.at_apply);
        self.accept(Phase::Validate, handle.validate(config, true))?;
        let value = self.accept(phase, handle.evaluate(config))?;
        rules::check_plan(schema, &Value::Null, config, &value)
            .and_then(|()| rules::check_state(schema, &value))
            .map_err(broken(phase))?;
        Ok(value)
    }
}

pub(crate) fn decode_arguments(
    function: &Function,
    arguments: &[Value],
) -> Result<Vec<Value>, Failure> {
    let (wanted, given) = (function.parameters.len(), arguments.len());
    let miscounted = || {
        let more = function.variadic.as_ref().map_or("", |_| " or more");
        let name = &function.name;
        Failure::mistake(format!(
            "the number of arguments of {name} is {wanted}{more}, not {given}"
        ))
    };
    if given < wanted {
        return Err(miscounted());
    }
    let decoded = arguments.iter().enumerate().map(|(position, argument)| {
        let parameter = function.parameter(position).ok_or_else(miscounted)?;
        convert(argument.clone(), &parameter.ty)
            .map_err(|error| Failure::mistake(error.in_attribute(&parameter.name)))
    });
    decoded.collect()
}
