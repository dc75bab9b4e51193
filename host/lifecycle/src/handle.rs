//! One type of one guest, and the steps that all operations on it share.

use tfwasm_value::schema::Resource;
use tfwasm_value::{Type, ValueError};

use crate::diagnostic::{Failed, Outcome, Report};
use crate::guest::{Answer, Fault, Request};
use crate::{Cause, Diagnostic, Guest, Private, Provider, REINSTALL, Reply, Seed};

/// The operations on one type. Values that go in must conform to [`Handle::schema`].
#[derive(Clone, Copy)]
pub struct Handle<'p> {
    pub(crate) provider: &'p Provider,
    pub(crate) guest: &'p dyn Guest,
    pub(crate) schema: &'p Resource,
}

impl<'p> Handle<'p> {
    pub fn schema(&self) -> &'p Resource {
        self.schema
    }

    pub(crate) fn run<T>(
        &self,
        operation: impl FnOnce(&mut Operation<'p>) -> Outcome<T>,
    ) -> Reply<T> {
        let mut context = Operation {
            provider: self.provider,
            schema: self.schema,
            caller: Caller {
                guest: self.guest,
                subject: &self.schema.name,
                ty: Some(&self.schema.ty),
            },
            report: Report::default(),
        };
        let outcome = operation(&mut context);
        context.report.reply(outcome)
    }
}

/// Calls a guest about one type or function, and words what goes wrong.
#[derive(Clone, Copy)]
pub(crate) struct Caller<'p> {
    pub guest: &'p dyn Guest,
    pub subject: &'p str,
    /// What the paths in the guest's diagnostics lead into.
    pub ty: Option<&'p Type>,
}

impl Caller<'_> {
    pub fn ask(&self, request: &Request<'_>, report: &mut Report) -> Outcome<Answer> {
        let mut answer = self
            .guest
            .ask(request)
            .map_err(|fault| report.fail(self.fault(&fault)))?;
        self.relay(std::mem::take(&mut answer.diagnostics), report)?;
        Ok(answer)
    }

    pub fn relay(&self, diagnostics: Vec<Diagnostic>, report: &mut Report) -> Outcome<()> {
        for mut diagnostic in diagnostics {
            if let Some(ty) = self.ty {
                diagnostic.path = diagnostic.path.within(ty).0;
            }
            report.add(diagnostic);
        }
        report.check()
    }

    pub fn fault(&self, fault: &Fault) -> Diagnostic {
        let guest = &self.guest.schema().name;
        let way_out = match fault {
            Fault::Limit { setting, .. } => format!(
                "If that much is expected, install the guest again with `--limit {setting}=N`. \
                 Otherwise report it to the guest's author."
            ),
            Fault::Crashed(_) | Fault::Malformed(_) => {
                "Report it to the guest's author. TF_LOG=debug shows what the guest printed."
                    .to_owned()
            }
            Fault::Interrupted => "Run the command again.".to_owned(),
            Fault::Unavailable(_) => REINSTALL.to_owned(),
        };
        let summary = format!("Guest \"{guest}\" failed on {}", self.subject);
        let detail = format!("The guest {fault}. Nothing was changed.\n\n{way_out}");
        Diagnostic {
            cause: Cause::Fault,
            ..Diagnostic::error(summary, detail)
        }
    }

    pub fn violation(&self, error: &ValueError) -> Diagnostic {
        let guest = &self.guest.schema().name;
        let summary = format!(
            "Guest \"{guest}\" gave an invalid answer for {}",
            self.subject
        );
        let detail = format!(
            "In its answer, {error}.\n\nThis is a bug in the guest. Nothing was changed; report it \
             to the guest's author."
        );
        let path = self
            .ty
            .map(|ty| error.path.within(ty).0)
            .unwrap_or_default();
        Diagnostic {
            cause: Cause::Contract,
            path,
            ..Diagnostic::error(summary, detail)
        }
    }
}

/// One operation under way.
pub(crate) struct Operation<'p> {
    pub provider: &'p Provider,
    pub schema: &'p Resource,
    pub caller: Caller<'p>,
    pub report: Report,
}

impl Operation<'_> {
    pub fn ask(&mut self, request: &Request<'_>) -> Outcome<Answer> {
        self.caller.ask(request, &mut self.report)
    }

    pub fn fail(&mut self, error: Diagnostic) -> Failed {
        self.report.fail(error)
    }

    /// Holds the guest to account for a check of its answer.
    pub fn enforce<T>(&mut self, checked: Result<T, ValueError>) -> Outcome<T> {
        checked.map_err(|error| self.report.fail(self.caller.violation(&error)))
    }

    pub fn private(&mut self, bytes: &[u8]) -> Outcome<Private> {
        Private::decode(bytes)
            .map_err(|error| self.report.fail(error.diagnostic(&self.schema.name)))
    }

    pub fn fresh_seed(&mut self) -> Outcome<Seed> {
        self.provider.environment.fresh_seed().map_err(|error| {
            let detail = format!("The operating system gave no entropy or no time: {error}.");
            self.report
                .fail(Diagnostic::error("Cannot draw a seed", detail))
        })
    }
}
