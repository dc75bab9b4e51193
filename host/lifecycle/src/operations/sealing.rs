//! The stages that a sealed type adds to a plan and an apply.

use std::collections::BTreeSet;

use tfwasm_sealing::{Envelope, KeyError, Locked, Recipients, Secrets};
use tfwasm_value::schema::{SEAL_TO, SEALED_VERSION};
use tfwasm_value::{Path, Value};

use super::{ApplyRequest, Operation};
use crate::Diagnostic;
use crate::action::Action;
use crate::change::Change;
use crate::diagnostic::{Failed, Outcome};
use crate::private::{Custody, Pending, SealedSeed};
use crate::seed::ObjectSeed;
use crate::settings::GenerateAt;

/// What is sealed of one object.
#[derive(Default)]
pub(super) struct Opened {
    pub secrets: Secrets,
    pub seed: Option<ObjectSeed>,
}

impl Operation<'_> {
    /// The `seal_to` that holds for a configuration. No recipient ever comes from a state.
    pub fn seal_to(&mut self, config: &Value) -> Outcome<Value> {
        let both = [config.get(SEAL_TO), &self.phase.settings.seal_to];
        let to = both.into_iter().find(|it| !it.is_null()).cloned();
        to.ok_or_else(|| {
            let summary = format!("This {} has nobody to be sealed to", self.schema.name);
            let detail = "Set `seal_to` to a list of age recipients, here or in the provider block. \
                          If a variable sets it, that is null in this run.";
            self.fail(Diagnostic::error(summary, detail).at(Path::attribute(SEAL_TO)))
        })
    }

    /// Opens only the declared results, whatever else the state has.
    pub fn open(&mut self, files: &Value, custody: &Custody) -> Outcome<Opened> {
        let seed = match custody {
            Custody::Arriving(seed, secrets) => {
                let (secrets, seed) = (secrets.clone(), *seed);
                return Ok(Opened { secrets, seed });
            }
            Custody::Sealed(Some(sealed)) => {
                let seed = serde_json::from_str(&self.open_file(&sealed.file)?.1);
                Some(seed.map_err(|_| self.locked(Locked::Unfit("of its seed holds no seed.")))?)
            }
            Custody::Sealed(None) => None,
            Custody::Clear(seed) => *seed,
        };
        let mut secrets = Secrets::of(self.schema, files);
        for text in secrets.0.values_mut() {
            *text = self.open_file(text)?.1;
        }
        Ok(Opened { secrets, seed })
    }

    /// Gives the recipient whose key opened it, and the text.
    pub fn open_file(&mut self, file: &str) -> Outcome<(String, String)> {
        let opened = self.phase.identities.open_as(file);
        let (recipient, text) = opened.map_err(|locked| self.locked(locked))?;
        Ok((recipient.to_owned(), text))
    }

    /// A write-only argument that is given a sealed file gets what is in it.
    pub fn open_arguments(&mut self, config: &mut Value) -> Outcome<()> {
        let seals = self.caller.guest.schema().seals();
        for (name, _) in self
            .schema
            .block
            .attributes
            .iter()
            .filter(|(_, a)| seals && a.is_write_only())
        {
            let Some(file) = config
                .get(name)
                .as_str()
                .filter(|it| tfwasm_sealing::is_sealed(it))
            else {
                continue;
            };
            let text = self.phase.identities.open(file).map_err(|locked| {
                let detail = format!(
                    "{}\n\nThe next apply with that key finishes this one.",
                    self.phase.identities.explain(locked)
                );
                self.fail(
                    Diagnostic::error(format!("Cannot open `{name}`"), detail)
                        .at(Path::attribute(name)),
                )
            })?;
            config.put(name, text.into());
        }
        Ok(())
    }

    fn locked(&mut self, locked: Locked) -> Failed {
        let way_out = match (locked, &self.schema.keepers) {
            (Locked::NoIdentity | Locked::UnknownIdentity, _) => "",
            (_, Some(_)) => {
                " If that key is lost, restore an earlier state, or change a keeper to get a new value."
            }
            (_, None) => {
                " If that key is lost, restore an earlier state, or remove this from the state to get a new value."
            }
        };
        let cause = self.phase.identities.explain(locked);
        let summary = format!("Cannot open this {}", self.schema.name);
        self.fail(Diagnostic::error(
            summary,
            format!("{cause}\n\nNothing was changed.{way_out}"),
        ))
    }

    /// Fills in each file that is unknown, and seals the seed.
    pub fn seal(&mut self, to: &Value, files: &mut Value, opened: &Opened) -> Outcome<Custody> {
        let mut seal = || {
            let to = Recipients::parse(to)?;
            for name in self.schema.sealed_results() {
                if files.get(name).is_unknown() {
                    let file = opened.secrets.0.get(name).map(|text| to.seal(text));
                    files.put(name, file.transpose()?.map(Value::from).unwrap_or_default());
                }
            }
            let seed = opened.seed.map(|seed| {
                let file = to.seal(&serde_json::json!(seed).to_string())?;
                let unix_ms = seed.unix_ms();
                Ok(SealedSeed { file, unix_ms })
            });
            seed.transpose().map(Custody::Sealed)
        };
        seal().map_err(|error: KeyError| self.fail(error.into()))
    }

    /// A `sealed` whose files are all yet to be made.
    pub fn unknown_files(&self) -> Value {
        Value::object(self.schema.sealed_results().map(|it| (it, Value::Unknown)))
    }

    /// From 1 to 2^31 - 1, which every provider's version argument can hold.
    pub fn new_version(&mut self) -> Outcome<i64> {
        let [a, b, c, d, ..] = self.nonce()?;
        Ok(i64::from(u32::from_be_bytes([a, b, c, d]) % i32::MAX as u32) + 1)
    }
}

/// Takes all trace of a secret out of a planned state, and names those that the apply is to compute.
pub(super) fn hide(op: &Operation<'_>, action: &Action, planned: &mut Value) -> BTreeSet<String> {
    let is_new = matches!(action, Action::Create | Action::Replace(_));
    let open = (op.schema.sealed_results()).filter(|name| is_new || !planned.get(name).is_null());
    let open = BTreeSet::from_iter(open.map(str::to_owned));
    (open.iter()).for_each(|name| planned.put(name, Value::Unknown));
    open
}

/// The planned envelope. It opens nothing, so it is the same with and without an identity.
pub(super) fn plan(
    op: &mut Operation<'_>,
    change: &Change<'_>,
    (old, to): &(Envelope, Value),
    action: &Action,
    pending: &mut Pending,
) -> Outcome<Envelope> {
    let is_new = matches!(action, Action::Create | Action::Replace(_));
    let (mut new, name) = (old.clone(), &op.schema.name);
    let (had, has) = (Recipients::names(&old.to), Recipients::names(to));
    let are_strangers = to.is_known() && op.phase.identities.are_strangers_to(&has);
    if is_new || change.reseals() {
        (new.to, new.files) = (to.clone(), op.unknown_files());
        // A rotation may go to keys that are kept elsewhere, unless it takes the secret away from this one.
        let found = match is_new && (change.creates() || op.phase.identities.are_strangers_to(&had) || !are_strangers) {
            true => are_strangers.then(|| Diagnostic::warning(
                format!("The provider's `age_identity` cannot open the new {name}"),
                "None of its keys is among the recipients in `seal_to`. Add its public key there, unless others are to open it.",
            )),
            // The second plan finds this too, so an apply that has a key never gets further.
            false if are_strangers => Some(Diagnostic::error(
                format!("The provider's `age_identity` could not open this {name}"),
                "None of its keys is among the new recipients, so a mistake in `seal_to` would lose the value. The value \
                 is as it was. Put its public key in `seal_to`, or add a new recipient's key to `age_identity` for this apply. \
                 Keep any `moved` block, since an apply stores a move at once.",
            )),
            false if old.version.is_null() => Some(Diagnostic::warning(
                format!("Old states hold this {name} in the clear"),
                "Sealing keeps its value, which earlier states, their backups and this plan still hold. Rotate it next.",
            )),
            false => (to.is_known() && had.iter().any(|it| !has.contains(it))).then(|| Diagnostic::warning(
                format!("A removed recipient can still read this {name}"),
                "The value is the same, and old copies of the state stay readable to that key. To shut it out, change a keeper too.",
            )),
        };
        op.heed(found.map(|it| it.at(Path::attribute(SEAL_TO))))?;
        // Such a provider's own error says only that the password is wrong.
        op.heed((!is_new).then(|| Diagnostic::warning(
            format!("This {name} cannot be opened until the apply has sealed it"),
            format!("A provider block that logs in with it gets no value in this plan. If one fails, first apply with -target={name}.NAME, with this resource's name for NAME."),
        )).filter(|_| !old.version.is_null()))?;
    }
    (pending.reopened.iter()).for_each(|name| new.files.put(name, Value::Unknown));
    if is_new || old.version.is_null() {
        let is_shown = matches!(
            change.settings.generate_at,
            GenerateAt::Auto | GenerateAt::Plan
        );
        pending.version = match change.carried.pending.version {
            None if is_shown && change.cli_carries && action.applies() => Some(op.new_version()?),
            carried => carried,
        };
        new.version = pending.version.map_or(Value::Unknown, Value::from);
    } else if !pending.reopened.is_empty() {
        new.version = Value::Unknown;
    }
    Ok(new)
}

/// Completes the planned envelope, after an apply has made `new` of `old`.
pub(super) fn finish(
    op: &mut Operation<'_>,
    request: ApplyRequest<'_>,
    envelope: &mut Envelope,
    [old, new]: [&Opened; 2],
) -> Outcome<Custody> {
    let (to, before) = (
        op.seal_to(request.config)?,
        request.prior.get(SEALED_VERSION),
    );
    // Under `ignore_changes`, the plan has the recipients of the state.
    op.heed((Recipients::names(&to) != Recipients::names(&envelope.to)).then(|| {
        let detail = "The plan has other recipients than the configuration. Take `seal_to` out of `ignore_changes`.";
        Diagnostic::error(format!("Cannot seal this {}", op.schema.name), detail)
    }))?;
    if envelope.version.is_unknown() {
        envelope.version = match before.is_null() || old.secrets != new.secrets {
            true => op.new_version()?.into(),
            false => before.clone(),
        };
    }
    op.seal(&to, &mut envelope.files, new)
}
