//! Takes Terraform's part: makes its calls, in its order, and applies its checks between them.

mod evaluate;
mod managed;
mod promises;
mod rules;
mod sealing;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use tfwasm_lifecycle::{
    Cause, Diagnostic, Guest, Handle, Object, Provider, Reply, check_of, expires_at,
    provider_block_of,
};
use tfwasm_value::schema::{Kind, Resource, SEAL_TO};
use tfwasm_value::{Value, convert, quoted};

use crate::entropy::{Entropy, SECOND_MS};
use crate::{Failure, Phase};

pub(crate) use evaluate::decode_arguments;
pub use sealing::AGE_RECIPIENTS;

/// The two kinds of CLI, which differ in whether a fresh seed can travel from plan to apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cli {
    /// Drops a plan's private data: OpenTofu, and Terraform before 1.16.
    Dropping,
    /// Hands it to the second plan: Terraform 1.16 and later.
    Carrying,
}

impl Cli {
    pub const ALL: [Self; 2] = [Self::Dropping, Self::Carrying];
}

impl fmt::Display for Cli {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dropping => "OpenTofu, or Terraform before 1.16",
            Self::Carrying => "Terraform 1.16 or later",
        })
    }
}

/// Whether a plan first refreshes the stored resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refresh {
    #[default]
    Always,
    /// `-refresh=false`.
    Never,
    /// `-minimal-refresh`: only if a plan without it has a change.
    Minimal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    Create,
    Update,
    Replace,
    NoOp,
}

impl Action {
    pub(crate) const ALL: [Self; 4] = [Self::Create, Self::Update, Self::Replace, Self::NoOp];
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::NoOp => "no-op",
        })
    }
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Applied {
    pub action: Action,
    /// The object as the plan showed it, with its unknowns.
    pub planned: Value,
    pub state: Value,
}

/// A working directory whose state holds at most one resource of each type.
///
/// A command that fails leaves the state as it was, and gives back the seeds that it drew.
pub struct Player {
    guest: Arc<dyn Guest>,
    cli: Cli,
    entropy: Arc<Entropy>,
    settings: Value,
    refresh: Refresh,
    plans_without_identity: bool,
    objects: BTreeMap<String, Stored>,
    warnings: Vec<Diagnostic>,
    /// Those of the command under way.
    latest: Vec<Diagnostic>,
}

#[derive(Clone, Default)]
struct Stored {
    object: Object,
    tainted: bool,
}

impl Player {
    pub(crate) fn new(guest: Arc<dyn Guest>, cli: Cli) -> Self {
        // A required setting has its first example until a test gives it a value.
        let block = provider_block_of([guest.schema()]);
        let mut settings = block.build(|_, setting| {
            setting
                .first_example()
                .filter(|_| setting.is_required())
                .cloned()
                .unwrap_or_default()
        });
        if guest.schema().seals() {
            settings.put("age_identity", sealing::IDENTITY.into());
            settings.put(SEAL_TO, Value::list([AGE_RECIPIENTS[0].into()]));
        }
        Self {
            guest,
            cli,
            entropy: Arc::new(Entropy::new("", SECOND_MS)),
            settings,
            objects: BTreeMap::new(),
            warnings: Vec::new(),
            latest: Vec::new(),
            refresh: Refresh::default(),
            plans_without_identity: false,
        }
    }

    /// Fixes the host's entropy and clock, as `seed` does in a cases file.
    #[must_use]
    pub fn seed(self, text: &str) -> Self {
        self.entropy(Entropy::new(text, SECOND_MS))
    }

    /// Sets the provider's `secret`, and with it `secret_check`.
    #[must_use]
    pub fn secret(mut self, secret: &str) -> Self {
        self.settings.put("secret", secret.into());
        self
    }

    /// Sets the provider's `generate_at`.
    #[must_use]
    pub fn generate_at(mut self, when: &str) -> Self {
        self.settings.put("generate_at", when.into());
        self
    }

    /// Sets an argument of the provider block, for the commands that follow.
    pub fn set(&mut self, setting: &str, value: impl Into<Value>) {
        self.settings.put(setting, value.into());
    }

    /// Sets how the commands that follow refresh.
    pub fn set_refresh(&mut self, refresh: Refresh) {
        self.refresh = refresh;
    }

    /// Sets whether the applies that follow are planned by a job that has no `age_identity`.
    pub fn set_plans_without_identity(&mut self, is_without: bool) {
        self.plans_without_identity = is_without;
    }

    /// Plays `terraform taint`, if there is a resource of that type.
    pub fn taint(&mut self, type_name: &str) {
        (self.objects.entry(type_name.to_owned())).and_modify(|stored| stored.tainted = true);
    }

    /// Plays `terraform untaint`.
    pub fn untaint(&mut self, type_name: &str) {
        (self.objects.entry(type_name.to_owned())).and_modify(|stored| stored.tainted = false);
    }

    /// Moves the clock, which otherwise gains only a second with each fresh seed.
    pub fn wait(&mut self, time: Duration) {
        self.entropy.wait(time);
    }

    /// How long the stored resource has until it expires, if it ever does.
    pub(crate) fn time_left(&self, schema: &Resource) -> Option<Duration> {
        let moment = expires_at(schema, &self.objects.get(&schema.name)?.object.state).ok()??;
        Some(Duration::from_millis(
            moment.saturating_sub(self.entropy.now()),
        ))
    }

    /// The warnings that a user would have seen since this was last asked.
    pub fn take_warnings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.warnings)
    }

    pub(crate) fn entropy(mut self, entropy: Entropy) -> Self {
        self.entropy = Arc::new(entropy);
        self
    }

    /// The kinds of CLI draw seeds at different times, so only giving them back after a failure
    /// keeps the two in step.
    pub(crate) fn all_or_nothing<T>(
        &mut self,
        work: impl FnOnce(&mut Self) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let objects = self.objects.clone();
        let drawn = self.entropy.drawn.load(Ordering::Relaxed);
        work(self).inspect_err(|_| {
            self.objects = objects;
            self.entropy.drawn.store(drawn, Ordering::Relaxed);
        })
    }

    /// Starts and configures a provider for one command.
    fn command<T>(
        &mut self,
        work: impl FnOnce(&mut Self, &Provider) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let provider = self.start()?;
        self.latest.clear();
        self.configure(&provider)?;
        self.all_or_nothing(|player| work(player, &provider))
    }

    fn start(&self) -> Result<Provider, Failure> {
        let provider = Provider::new(vec![self.guest.clone()]).map_err(Failure::mistake)?;
        Ok(provider.with_environment(self.entropy.clone()))
    }

    /// Begins a plan or an apply. A test's `secret` need not be random, so this keeps no warning.
    fn configure(&mut self, provider: &Provider) -> Result<(), Failure> {
        let settings = self.typed_settings(provider)?;
        self.accept_quietly(Phase::Validate, provider.configure(&settings))
    }

    fn typed_settings(&self, provider: &Provider) -> Result<Value, Failure> {
        let mut settings = self.settings.clone();
        if let (Some(secret), Value::Null) = (
            self.settings.get("secret").as_str(),
            settings.get("secret_check"),
        ) {
            settings.put("secret_check", check_of(secret).into());
        }
        let settings = convert(settings, &provider.block().ty());
        settings.map_err(|error| Failure::mistake(format!("in the provider's settings, {error}")))
    }

    fn accept<T>(&mut self, phase: Phase, reply: Reply<T>) -> Result<T, Failure> {
        // So that a destroy can go ahead, the host may only warn of a guest that has failed.
        let fails =
            |it: &Diagnostic| it.is_error() || matches!(it.cause, Cause::Fault | Cause::Contract);
        let (errors, warnings): (Vec<_>, Vec<_>) = reply.diagnostics.into_iter().partition(fails);
        for warning in warnings {
            self.latest.push(warning.clone());
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        reply
            .value
            .filter(|_| errors.is_empty())
            .ok_or_else(|| Failure::reported(phase, errors))
    }

    /// For calls whose warnings no user sees.
    fn accept_quietly<T>(&mut self, phase: Phase, mut reply: Reply<T>) -> Result<T, Failure> {
        reply.diagnostics.retain(Diagnostic::is_error);
        self.accept(phase, reply)
    }
}

fn handle<'p>(provider: &'p Provider, kind: Kind, name: &str) -> Result<Handle<'p>, Failure> {
    provider.handle(kind, name).map_err(|_| {
        let known = provider
            .schemas()
            .flat_map(|guest| guest.types(kind).keys());
        missing(&kind.to_string(), name, known)
    })
}

fn missing<'n>(what: &str, name: &str, known: impl Iterator<Item = &'n String>) -> Failure {
    let known: Vec<&str> = known.map(String::as_str).collect();
    let known = match known.as_slice() {
        [] => "none".to_owned(),
        names => names.join(", "),
    };
    Failure::mistake(format!(
        "there is no {what} {}; the guest has {known}",
        quoted(name)
    ))
}
