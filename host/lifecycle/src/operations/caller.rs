//! Calls a guest, and words what goes wrong.

use tfwasm_value::{Path, Type, ValueError};

use crate::diagnostic::{Outcome, Report};
use crate::guest::{Answer, Fault, Request};
use crate::{Cause, Diagnostic, Guest, REINSTALL};

/// The path of an error that is an uncaught exception, and no refusal. No attribute can have this name.
const CRASH: &str = "tfwasm:crash";

/// For one type or function.
#[derive(Clone, Copy)]
pub(super) struct Caller<'p> {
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
            if diagnostic.path.root() == Some(CRASH) {
                (diagnostic.cause, diagnostic.path) = (Cause::Fault, Path::default());
            }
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
            Fault::Limit { setting, .. } if self.guest.is_packaged() => format!(
                "Give it less to do at once. If that much is expected, run Terraform with \
                 TFWASM_LIMITS={setting}=N in the environment, where N is a higher limit, such as twice that. \
                 Whoever makes the provider can raise it for good, with --limit."
            ),
            Fault::Limit { setting, .. } => format!(
                "If that much is expected, add `--limit {setting}=N` to the tfwasm command. A guest \
                 can also ask for more, with `limits` in its schema. Otherwise look in the guest for \
                 a loop or a recursion with no end."
            ),
            Fault::Crashed(_) | Fault::Malformed(_) if !self.guest.is_packaged() => {
                "This is a bug in the guest.".to_owned()
            }
            Fault::Crashed(_) | Fault::Malformed(_) => {
                "Report it to the guest's author. TF_LOG=debug shows what the guest printed."
                    .to_owned()
            }
            Fault::Interrupted => "Run the command again.".to_owned(),
            Fault::Unavailable(_) => REINSTALL.to_owned(),
        };
        let summary = format!("Guest \"{guest}\" failed on {}", self.subject);
        // A fault's first paragraph is a clause, and any others show what the guest wrote.
        let fault = fault.to_string();
        let (clause, written) = fault.split_at(fault.find("\n\n").unwrap_or(fault.len()));
        let detail =
            format!("The guest {clause}. This call changed nothing.{written}\n\n{way_out}");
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
            "In its answer, {error}.\n\nThis is a bug in the guest. This call changed nothing; report it \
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
