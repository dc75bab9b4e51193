//! Stored states: reading them, and having the guest bring old ones up to date.

use tfwasm_sealing::{Envelope, Secrets};
use tfwasm_value::schema::{Kind, Resource, SEAL_TO, SEALED, SEALED_VERSION};
use tfwasm_value::{Value, ValueError, convert, json};

use super::sealing::Opened;
use super::{Handle, Operation, moved};
use crate::diagnostic::Outcome;
use crate::guest::Request;
use crate::seed::Derivation;
use crate::state::as_stored;
use crate::{Diagnostic, Reply, irreplaceable, secrets};

/// A state in some version of some type, which its guest knows by that name.
#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub declared_as: &'a str,
    pub version: u32,
    pub json: &'a [u8],
}

impl Handle<'_> {
    /// Reads a state from its JSON. The guest is called only for an older schema version or a backfill.
    pub fn upgrade(&self, version: i64, json: &[u8]) -> Reply<Value> {
        self.run(|op| {
            let (schema, census) = (op.schema, &op.phase.census);
            let source = Source::new(op, &schema.name, version, json)?;
            let state = match op.outer.is_sealed() {
                true => source.read_sealed(op)?,
                false => source.read_unless_sealed(op)?,
            };
            // Only a refresh knows its seed. If none follows, its arguments may still derive it.
            if schema.secret
                && let Derivation::Ready(seed) = op.derivation(&arguments(schema, &state))
            {
                (op.report).extend(secrets::meet_stored(schema, &state, seed.id(), census));
            }
            (op.report).extend(irreplaceable::meet(
                schema,
                &op.inside(&state),
                false,
                census,
            ));
            Ok(state)
        })
    }
}

impl<'a> Source<'a> {
    pub fn new<'p: 'a>(
        op: &mut Operation<'p>,
        name: &'a str,
        version: i64,
        json: &'a [u8],
    ) -> Outcome<Self> {
        let known = op
            .provider
            .handle(Kind::Managed, name)
            .ok()
            .map(|it| it.schema());
        let newest = known.map_or(u32::MAX, |it| it.version);
        let Some(version) = u32::try_from(version).ok().filter(|it| *it <= newest) else {
            return Err(op.fail(Diagnostic::error(
                format!("The state of this {name} is from a newer provider"),
                format!(
                    "It has schema version {version}, and this provider reads up to {newest}. Nothing \
                     was changed. Use the provider that wrote it, or a later one."
                ),
            )));
        };
        let declared_as = known.map_or(name, |it| &it.declared_as);
        Ok(Self {
            declared_as,
            version,
            json,
        })
    }

    pub fn untyped(self, op: &mut Operation<'_>) -> Outcome<Value> {
        stored(op, json::decode_untyped(self.json))
    }

    fn is_current(self, schema: &Resource) -> bool {
        self.declared_as == schema.declared_as && self.version == schema.version
    }

    /// The object as the guest knows it, with these secrets in it.
    pub fn read(self, op: &mut Operation<'_>, secrets: &Secrets) -> Outcome<Value> {
        let schema = op.schema;
        if self.is_current(schema) {
            let state = secrets.within(&stored(op, json::decode(self.json, &schema.ty))?);
            let is_parked = |name| state.get(name).as_str() == Some(moved::PARKED);
            if !lacks_backfill(schema, &state) || schema.sealed_results().any(is_parked) {
                return Ok(as_stored(&schema.block, &state));
            }
        }
        let mut state = secrets.within(&self.untyped(op)?);
        if let Value::Map(fields) = &mut state
            && op.outer.sealing.is_some()
        {
            fields.retain(|name, _| ![SEAL_TO, SEALED, SEALED_VERSION].contains(&name));
        }
        let seed = &op.fresh_seed()?.into();
        let request = Request::Upgrade {
            type_name: &schema.declared_as,
            source_type_name: self.declared_as,
            source_version: self.version,
            state: &state,
            seed,
        };
        let mut upgraded = op.ask(&request)?.value;
        if let Value::Map(fields) = &mut upgraded {
            fields.retain(|name, _| schema.block.attributes.contains_key(name));
        }
        // Old providers stored numbers and bools as strings, and a guest may pass them on.
        op.accept_state(upgraded, convert)
    }

    /// tfwasm 0.4 sealed objects under their clear types. Terraform strips their files before this call, and an
    /// import of any other resource would store the rest. All that shows here is that the secrets are null.
    fn read_unless_sealed(self, op: &mut Operation<'_>) -> Outcome<Value> {
        let schema = op.schema;
        if schema.sealed_twin().is_some() {
            let (state, has_none) = (self.untyped(op)?, |it: &Value| {
                Secrets::of(schema, it).0.is_empty()
            });
            let never_has = || {
                let state = json::decode(self.json, &schema.ty).unwrap_or_default();
                op.trial()
                    .create(&arguments(schema, &state), None, true)
                    .is_ok_and(|it| has_none(&it))
            };
            if !state.get(SEALED).is_null()
                || (self.is_current(schema) && has_none(&state) && !never_has())
            {
                return Err(op.fail(moved::needs_block(schema)));
            }
        }
        self.read(op, &Secrets::default())
    }

    /// Whether a sealed type can take the files as they are.
    pub fn fits(self, op: &Operation<'_>, state: &Value) -> bool {
        let files = Secrets::of(op.schema, state.get(SEALED));
        let is_arriving = state.get(SEALED_VERSION).is_null();
        op.outer.is_sealed()
            && self.is_current(op.schema)
            && (is_arriving || !lacks_backfill(op.schema, &files.within(state)))
    }

    /// For a sealed type. Each file stays as it is, unless the guest's upgrade gives another text.
    pub fn read_sealed(self, op: &mut Operation<'_>) -> Outcome<Value> {
        let (state, name) = (self.untyped(op)?, &op.schema.name);
        let refuse =
            |detail| Diagnostic::error(format!("Cannot read the state of this {name}"), detail);
        if self.fits(op, &state) {
            op.heed(state.get(SEALED).is_null().then(|| refuse(
                "It has no `sealed`. Nothing was changed. If its type was in the clear, the guest must raise its \
                 schema version. Otherwise, restore the state from a backup.",
            )))?;
            let state = stored(op, json::decode(self.json, &op.outer.ty))?;
            return Ok(as_stored(&op.outer.block, &state));
        }
        let (old, opener, upgraded) = self.open(op, &state)?;
        let (mut envelope, secrets) = (Envelope::of(&state), Secrets::of(op.schema, &upgraded));
        let files = secrets.0.iter().map(|(name, text)| {
            let same = old.0.iter().find(|(_, old)| *old == text);
            (
                name,
                same.map_or(Value::Unknown, |(it, _)| envelope.files.get(it).clone()),
            )
        });
        envelope.files = Value::object(files);
        if !envelope.files.is_known() {
            // No configuration is at hand. Whoever opened the old text holds the new, and the plan reseals it.
            let to = opener.map_or(op.phase.settings.seal_to.clone(), |it| {
                Value::list([it.into()])
            });
            let to = op.seal_to(&Value::object([(SEAL_TO, to)]))?;
            op.seal(
                &to,
                &mut envelope.files,
                &Opened {
                    secrets,
                    seed: None,
                },
            )?;
            (envelope.to, envelope.version) = (Value::Null, op.new_version()?.into());
        }
        Ok(envelope.around(op.outer, &upgraded))
    }

    /// Gives the old secrets, the recipient whose key opened them, and the object as the guest now knows it.
    pub fn open(
        self,
        op: &mut Operation<'_>,
        state: &Value,
    ) -> Outcome<(Secrets, Option<String>, Value)> {
        let (schema, mut old, mut opener) = (op.schema, Secrets::default(), None);
        let declared = |name: &str| schema.block.attributes.get(name);
        // An older version may have had other results, but a public one never was in a file.
        let may_be_sealed = |name: &str| {
            declared(name).map_or(!self.is_current(schema), |a| a.is_sensitive_result())
        };
        for (name, file) in state.get(SEALED).as_map().into_iter().flatten() {
            if let Some(file) = file.as_str().filter(|_| may_be_sealed(name)) {
                let (recipient, text) = op.open_file(file)?;
                old.0.insert(name.to_owned(), text);
                opener = Some(recipient);
            }
        }
        let upgraded = self.read(op, &old)?;
        let public =
            json::encode(&Envelope::default().around(op.outer, &upgraded)).unwrap_or_default();
        let is_exposed = |(name, text): &(&String, &String)| {
            let text = serde_json::json!(text).to_string();
            op.outer.is_sealed()
                && declared(name).is_none()
                && public.contains(&text[1..text.len() - 1])
        };
        if old.0.iter().any(|it| is_exposed(&it)) {
            return op.enforce(Err(ValueError::new(
                "puts a sealed value into an attribute that is not sealed",
            )));
        }
        Ok((old, opener, upgraded))
    }
}

fn lacks_backfill(schema: &Resource, state: &Value) -> bool {
    let mut attributes = schema.block.attributes.iter();
    attributes.any(|(name, a)| a.backfills() && state.get(name).is_null())
}

/// The configuration that a state stands for.
fn arguments(schema: &Resource, state: &Value) -> Value {
    schema.block.build(|name, a| {
        if a.is_argument() && !a.is_result() {
            state.get(name).clone()
        } else {
            Value::Null
        }
    })
}

fn stored<T>(op: &mut Operation<'_>, decoded: Result<T, ValueError>) -> Outcome<T> {
    decoded.map_err(|error| {
        op.fail(Diagnostic::error(
            format!("Cannot read the state of this {}", op.schema.name),
            format!("In it, {error}. Nothing was changed. Restore the state from a backup."),
        ))
    })
}
