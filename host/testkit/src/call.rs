//! One call of a guest, as `tfwasm call` makes it. Unlike a test, it has real entropy and the real clock.

use std::sync::Arc;

use tfwasm_lifecycle::{Diagnostic, Guest, Provider, Reply};
use tfwasm_value::schema::{Function, GuestSchema, Kind, Resource, SEAL_TO};
use tfwasm_value::{Attributes, Value, convert, quoted};

use crate::hcl::parse_value;
use crate::player::decode_arguments;
use crate::{Config, Failure};

/// What to call, and with what. Values are HCL, as in cases.
pub struct Call<'a> {
    /// A function or a type. `resource.`, `data.` or `ephemeral.` before it chooses among those of one name.
    pub name: &'a str,
    /// A function's arguments. For a type, objects or `NAME = VALUE`, which together are its configuration.
    pub values: &'a [String],
    /// The same for the provider block.
    pub settings: &'a [String],
    pub secret: Option<&'a str>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct CallError(String);

impl From<Failure> for CallError {
    fn from(mistake: Failure) -> Self {
        Self(mistake.finding)
    }
}

enum Callee<'g> {
    Function(&'g Function),
    Type(&'g Resource),
}

impl Call<'_> {
    /// A resource gives what its create would.
    pub fn make(&self, guest: Arc<dyn Guest>) -> Result<Reply<Value>, CallError> {
        let provider = Provider::new(vec![guest.clone()]).map_err(Failure::mistake)?;
        let resource = match self.callee(guest.schema())? {
            Callee::Type(resource) => resource,
            // Terraform calls functions on a provider that it has not configured.
            Callee::Function(function) if self.settings.is_empty() => {
                let values = self.values.iter().map(|text| parse(text, text));
                let values = values.collect::<Result<Vec<_>, _>>()?;
                return Ok(provider.call(&function.name, decode_arguments(function, &values)?));
            }
            Callee::Function(_) => return Err(CallError("a function has no settings".to_owned())),
        };
        let config = Config::from(Value::Map(object(self.values)?)).decode(resource);
        let config = config.map_err(|mistake| {
            let arguments = resource
                .block
                .attributes
                .iter()
                .filter(|(_, a)| a.is_argument());
            let names = Vec::from_iter(arguments.map(|(name, _)| name.as_str())).join(", ");
            CallError(format!("{}. The arguments are: {names}", mistake.finding))
        })?;
        let config = &config.at_apply;
        if resource.is_sealed() && !config.get(SEAL_TO).is_null() {
            let problem = "a call stores nothing, so it has nothing to seal; leave out `seal_to`";
            return Err(CallError(problem.to_owned()));
        }
        let settings = self.provider_config(&provider)?;
        let is_derived = resource.secret && !resource.seed_in(config).is_null();
        if is_derived && self.secret.is_some() && settings.get("secret_check").is_null() {
            let problem = "a wrong secret would give another result, so this needs the `secret_check` of your \
                           provider block. Add: --setting 'secret_check=\"DIGITS\"'. If you have none, give \
                           \"?\", and the error has the digits";
            return Err(CallError(problem.to_owned()));
        }
        let Reply {
            value,
            mut diagnostics,
        } = provider.configure(&settings);
        let mut pass = |reply: Reply<()>| {
            diagnostics.extend(reply.diagnostics);
            reply.value
        };
        let handle = provider.handle(resource.kind, &resource.name);
        let handle = handle.map_err(Failure::mistake)?;
        let Some(()) = value.and_then(|()| pass(handle.validate(config, true))) else {
            return Ok(Reply {
                value: None,
                diagnostics,
            });
        };
        let mut reply = handle.evaluate(config);
        reply.diagnostics.splice(..0, diagnostics);
        if reply.value.is_some() {
            reply.diagnostics.extend(caveat(resource, config));
        }
        Ok(reply)
    }

    fn callee<'g>(&self, guest: &'g GuestSchema) -> Result<Callee<'g>, CallError> {
        let prefixes = Kind::ALL
            .into_iter()
            .zip(["resource.", "data.", "ephemeral."]);
        let types = prefixes.flat_map(|(kind, prefix)| {
            let types = guest.types(kind).iter();
            types.map(move |(name, resource)| (prefix, name, Callee::Type(resource)))
        });
        let functions = (guest.functions.iter()).map(|(name, it)| ("", name, Callee::Function(it)));
        let mut names = Vec::new();
        for (prefix, name, callee) in functions.chain(types) {
            if self.name.strip_prefix(prefix).unwrap_or(self.name) == name {
                return Ok(callee);
            }
            names.push(format!("{}{name}", prefix.trim_start_matches("resource.")));
        }
        Err(CallError(format!(
            "the guest {} has no function or type {}; it has: {}",
            guest.name,
            quoted(self.name),
            names.join(", ")
        )))
    }

    fn provider_config(&self, provider: &Provider) -> Result<Value, CallError> {
        let mut settings = object(self.settings)?;
        if let Some(name) = ["secret", "age_identity"]
            .iter()
            .find(|it| settings.contains_key(it))
        {
            return Err(CallError(format!(
                "`{name}` cannot be given on a command line, which others can read; `secret` comes from TFWASM_SECRET"
            )));
        }
        settings.insert("secret", self.secret.map(Value::from).unwrap_or_default());
        let config = convert(Value::Map(settings), &provider.block().ty());
        config.map_err(|error| CallError(format!("in the settings, {error}")))
    }
}

/// Why the result may not be the stored one that its reader is looking for.
fn caveat(resource: &Resource, config: &Value) -> Option<Diagnostic> {
    let seed = resource.seed_attribute().filter(|_| resource.is_random())?;
    let detail = format!("With no `{seed}`, each call gives another, and no state holds it.");
    (resource.seed_in(config).is_null())
        .then(|| Diagnostic::warning("This result is a new one", detail))
}

fn parse(text: &str, typed: &str) -> Result<Value, CallError> {
    parse_value(text).map_err(|error| {
        CallError(format!(
            "cannot read {} as HCL. A text needs quotes that reach tfwasm, as in '\"text\"'.\n\nThe cause: {}",
            quoted(typed),
            error.problem
        ))
    })
}

fn object(parts: &[String]) -> Result<Attributes, CallError> {
    let mut all = Attributes::default();
    for part in parts {
        let object = match part.trim_start().starts_with('{') {
            true => parse(part, part),
            false if part.contains('=') => parse(&format!("{{{part}\n}}"), part),
            false => Err(CallError(format!(
                "{} is neither an object, such as '{{ length = 8 }}', nor an argument, such as length=8",
                quoted(part)
            ))),
        }?;
        for (name, value) in object.as_map().into_iter().flatten() {
            if all.contains_key(name) {
                return Err(CallError(format!("{} is given twice", quoted(name))));
            }
            all.insert(name, value.clone());
        }
    }
    Ok(all)
}
