//! Answers the contract's requests with the author's functions.

use crate::nodes::{read_path, write_path};
use crate::wire::exports::tfwasm::guest::{functions, importing, resources, spelling, upgrading};
use crate::wire::tfwasm::guest::types::{self as wire, Answer, Seed, Severity};
use crate::{AnyResource, Context, Diagnostic, Guest, Kind, Plan, Result, Stored, Value, Verdict};

#[doc(hidden)]
impl Guest {
    pub fn validate(&self, request: resources::ValidateRequest) -> Answer {
        answer(None, |context| {
            let resource = self.find(kind(request.kind), &request.type_name)?;
            let validate = offered(resource.definition().validate, "validation")?;
            match validate(&request.config.into(), context) {
                Err(error) if !error.is_unknown() => Err(error),
                _ => Ok(Value::Null),
            }
        })
    }

    pub fn plan(&self, request: resources::PlanRequest) -> Answer {
        let mut replace = Vec::new();
        let answer = answer(request.seed, |context| {
            context.applying = request.applying;
            context.prior = request.prior.into();
            let extras = Value::from(request.extras);
            context.expired = extras.get("expired") == Ok(true);
            context.settings = extras.field("settings").clone();
            #[cfg(feature = "ambient")]
            if let Ok(entropy) = extras.get::<String>("entropy") {
                let byte = |at| u8::from_str_radix(entropy.get(at..at + 2)?, 16).ok();
                crate::ambient::plant(std::array::from_fn(|n| byte(2 * n).unwrap_or(0)));
            }
            let plan = Plan {
                kind: kind(request.kind),
                config: request.config.into(),
                proposed: request.proposed.into(),
                known: request.known,
                replace: request.replace.into_iter().map(read_path).collect(),
                answer: Value::mapping(),
            };
            let resource = self.find(plan.kind, &request.type_name)?;
            let (value, paths) = plan.run(
                resource,
                extras.get("compute").unwrap_or(request.known),
                context,
            )?;
            replace = paths.into_iter().map(write_path).collect();
            Ok(value)
        });
        Answer { replace, ..answer }
    }

    pub fn import(&self, request: importing::ImportRequest) -> Answer {
        answer(Some(request.seed), |context| {
            let resource = self.find(Kind::Managed, &request.type_name)?;
            (offered(resource.definition().import, "import")?.read)(&request.id, context)
        })
    }

    pub fn adopt(&self, request: importing::AdoptRequest) -> importing::Verdict {
        let verdict = self
            .find(Kind::Managed, &request.type_name)
            .and_then(|resource| offered(resource.definition().adopt, "adoption"))
            .and_then(|judge| judge(&request.prior.into(), &request.proposed.into()));
        match verdict {
            Ok(Verdict::Fits) => importing::Verdict::Fits(Vec::new()),
            Ok(Verdict::Restates(results)) => importing::Verdict::Fits(results.into()),
            Ok(Verdict::Breaks(rule)) => importing::Verdict::Breaks(rule),
            Ok(Verdict::Undecided) => importing::Verdict::Undecided,
            Err(error) if error.is_unknown() => importing::Verdict::Undecided,
            Err(error) => importing::Verdict::Failed(vec![diagnostic(Severity::Error, error)]),
        }
    }

    pub fn upgrade(&self, request: upgrading::UpgradeRequest) -> Answer {
        answer(Some(request.seed), |context| {
            let resource = self.find(Kind::Managed, &request.type_name)?;
            let stored = Stored {
                type_name: request.source_type_name,
                version: request.source_version,
                state: request.state.into(),
            };
            offered(resource.definition().upgrade, "upgrades")?(stored, context)
        })
    }

    pub fn normalize(&self, request: spelling::NormalizeRequest) -> Answer {
        answer(None, |_| {
            let resource = self.find(Kind::Managed, &request.type_name)?;
            let canonical = offered(resource.definition().normalize, "normalisation")?;
            let spellings: Vec<Value> = Value::from(request.values).read()?;
            let forms = spellings
                .into_iter()
                .map(|spelling| canonical(&request.attribute, spelling));
            forms.collect::<Result<_>>().map(Value::Sequence)
        })
    }

    pub fn call(&self, request: functions::CallRequest) -> Answer {
        answer(request.seed, |context| {
            let mut functions = self.functions.iter();
            let function = functions.find(|it| it.signature().name == request.name);
            let function = offered(function, &request.name)?;
            let arguments = function
                .signature()
                .name_arguments(request.arguments.into());
            let result = function.call(arguments, context);
            result.map_err(|error| function.signature().locate(error))
        })
    }

    fn find(&self, kind: Kind, name: &str) -> Result<&'static dyn AnyResource> {
        let mut types = self.types(kind).iter().copied();
        offered(types.find(|it| it.definition().name == name), name)
    }
}

fn answer(seed: Option<Seed>, work: impl FnOnce(&mut Context) -> Result<Value>) -> Answer {
    let mut context = Context::unseeded();
    let outcome = plant(seed, &mut context).and_then(|()| work(&mut context));
    finish(outcome, context)
}

fn plant(seed: Option<Seed>, context: &mut Context) -> Result<()> {
    if let Some(seed) = seed {
        let bytes = seed.bytes.try_into();
        context.seed = Some(bytes.map_err(|_| Diagnostic::invalid("a seed of 32 bytes"))?);
        context.unix_ms = seed.unix_ms;
        #[cfg(feature = "ambient")]
        crate::ambient::plant(context.seed.unwrap_or_default());
    }
    Ok(())
}

fn finish(outcome: Result<Value>, context: Context) -> Answer {
    let warnings = context.warnings.into_iter();
    let mut diagnostics = Vec::from_iter(warnings.map(|it| diagnostic(Severity::Warning, it)));
    let value = outcome.unwrap_or_else(|error| {
        diagnostics.push(diagnostic(Severity::Error, error));
        Value::Null
    });
    Answer {
        value: value.into(),
        replace: Vec::new(),
        diagnostics,
        extras: Vec::new(),
    }
}

fn diagnostic(severity: Severity, diagnostic: Diagnostic) -> wire::Diagnostic {
    wire::Diagnostic {
        severity,
        summary: diagnostic.summary,
        detail: diagnostic.detail,
        path: write_path(diagnostic.path),
    }
}

fn offered<T>(offer: Option<T>, what: &str) -> Result<T> {
    offer.ok_or_else(|| {
        Diagnostic::new(
            format!("The guest does not offer {what}"),
            "Its schema asks for something that its definition lacks. Tell the guest's author.",
        )
    })
}

fn kind(kind: wire::Kind) -> Kind {
    match kind {
        wire::Kind::Managed => Kind::Managed,
        wire::Kind::DataSource => Kind::DataSource,
        wire::Kind::Ephemeral => Kind::Ephemeral,
    }
}
