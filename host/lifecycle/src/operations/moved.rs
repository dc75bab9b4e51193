//! A `moved` block from another type, which is also how a value is sealed and unsealed.

use tfwasm_sealing::{Envelope, Secrets};
use tfwasm_value::schema::{Kind, Resource, SEALED_VERSION};
use tfwasm_value::{Value, json, quoted};

use super::upgrade::Source;
use super::{Handle, Object, Operation};
use crate::diagnostic::Outcome;
use crate::inventory::Inventory;
use crate::private::Custody;
use crate::seed::ObjectSeed;
use crate::{Diagnostic, Reply};

#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    pub source_type_name: &'a str,
    pub source_version: i64,
    pub source_json: &'a [u8],
    pub source_private: &'a [u8],
}

/// Terraform moves a state on a provider with no settings, and so no identity. A move that must open something
/// waits in private data that starts so, for the refresh of the same plan. It stands for each secret too.
pub(super) const PARKED: &str = "tfwasm-moving";

impl Handle<'_> {
    pub fn move_here(&self, request: MoveRequest<'_>) -> Reply<Object> {
        self.run(|op| move_here(op, request))
    }
}

fn move_here(op: &mut Operation<'_>, request: MoveRequest<'_>) -> Outcome<Object> {
    let (schema, target, name) = (op.schema, op.outer, request.source_type_name);
    let source = Source::new(op, name, request.source_version, request.source_json)?;
    let known = op
        .provider
        .handle(Kind::Managed, name)
        .ok()
        .map(|it| it.schema());
    let (old, mut private) = (source.untyped(op)?, op.any_private(request.source_private)?);
    let has_files =
        known.is_some_and(|it| it.sealing.is_some()) && !old.get(SEALED_VERSION).is_null();
    let may_unseal = target.is_sealed() || target.sealed_twin() == Some(name);
    let mut sources = [&schema.declared_as].into_iter().chain(&schema.moves_from);
    if !sources.any(|it| it == source.declared_as)
        || (known.is_some_and(Resource::is_sealed) && !may_unseal)
    {
        let sources = Vec::from_iter([target.name.as_str()].into_iter().chain(target.sources()));
        return Err(op.fail(Diagnostic::error(
            format!("Cannot move {} to {}", quoted(name), target.name),
            format!("A value can be moved here from: {}.", sources.join(", ")),
        )));
    }
    op.heed(known.filter(|_| has_files && !may_unseal).map(needs_block))?;
    let stored = &mut private.stored;
    let state = if !has_files {
        let (seed, secrets) = match std::mem::take(&mut stored.custody) {
            Custody::Clear(seed) => (seed, Secrets::default()),
            Custody::Arriving(seed, secrets) => (seed, secrets),
            Custody::Sealed(_) => return Err(op.fail(erased(name))),
        };
        let state = source.read(op, &secrets)?;
        op.heed(guessable(target, name, known, seed, &old))?;
        let seed = Some(seed.map_or_else(|| op.fresh_seed(), Ok)?);
        stored.custody = Custody::Clear(seed);
        if target.is_sealed() {
            stored.custody = Custody::Arriving(seed, Secrets::of(schema, &state));
            Envelope::default().around(target, &state)
        } else {
            state
        }
    } else if !source.fits(op, &old) && !op.phase.settings.is_configured() {
        return park(op, request);
    } else if target.is_sealed() {
        source.read_sealed(op)?
    } else {
        let (.., state) = source.open(op, &old)?;
        stored.custody = Custody::Clear(op.open(&Value::Null, &stored.custody)?.seed);
        state
    };
    stored.inventory = Some(Inventory::of(target, &state));
    Ok(Object {
        state,
        private: private.encode(),
    })
}

fn park(op: &mut Operation<'_>, request: MoveRequest<'_>) -> Outcome<Object> {
    let (name, json) = (request.source_type_name, request.source_json);
    let parked = (
        name,
        request.source_version,
        json,
        request.source_private,
        op.nonce()?,
    );
    let private = format!("{PARKED}{}", serde_json::json!(parked)).into_bytes();
    // Otherwise whoever can write a state could have any file opened into it.
    op.provider
        .environment
        .vouch_for(&private)
        .map_err(|error| {
            let detail =
                format!("That needs an empty file in the folder for temporary files: {error}.");
            op.fail(Diagnostic::error("Cannot move a sealed value", detail))
        })?;
    let mut state = json::decode(json, &op.schema.ty).unwrap_or(op.schema.block.empty());
    (op.schema.sealed_results()).for_each(|name| state.put(name, PARKED.into()));
    if op.outer.is_sealed() {
        state = Envelope::default().around(op.outer, &state);
    }
    Ok(Object { state, private })
}

/// Carries out a move that was parked. Any other object stays as it is.
pub(super) fn finish(op: &mut Operation<'_>, object: Object) -> Outcome<Object> {
    let Some(parked) = object.private.strip_prefix(PARKED.as_bytes()) else {
        return Ok(object);
    };
    let parked = serde_json::from_slice::<(String, i64, Vec<u8>, Vec<u8>, [u8; 32])>(parked).ok();
    let Some((name, source_version, json, private, _)) =
        parked.filter(|_| op.provider.environment.redeem(&object.private))
    else {
        let detail = "It asks to be opened, but no `moved` block of this run did. Nothing was changed. Plan \
                      again, and if this stays, restore the state from a backup.";
        return Err(op.fail(Diagnostic::error(
            format!("Cannot trust the state of this {}", op.schema.name),
            detail,
        )));
    };
    move_here(
        op,
        MoveRequest {
            source_type_name: &name,
            source_version,
            source_json: &json,
            source_private: &private,
        },
    )
}

/// The stored seed decides, since `seed` may have been added or removed after the create.
fn guessable(
    target: &Resource,
    name: &str,
    source: Option<&Resource>,
    seed: Option<ObjectSeed>,
    state: &Value,
) -> Option<Diagnostic> {
    let is_seeded = || !source.unwrap_or(target).seed_in(state).is_null();
    let is_derived = seed.map_or_else(is_seeded, |it| it.unix_ms().is_none());
    ((target.secret || target.is_sealed()) && is_derived && !source.is_some_and(|it| it.secret))
        .then(|| {
            Diagnostic::error(
                format!("A seeded {name} cannot become a {}", target.name),
                "Anyone who can read its seed can work out its value, so it is no secret. Remove \
             the `moved` block, and let the new resource generate a value of its own.",
            )
        })
}

/// For an object that tfwasm 0.4 sealed under this type.
pub(super) fn needs_block(schema: &Resource) -> Diagnostic {
    let (clear, sealed) = (&schema.name, schema.sealed_twin().unwrap_or_default());
    Diagnostic::error(
        format!("This {clear} is sealed, and needs a `moved` block"),
        format!(
            "A sealed value has a type of its own. Nothing was changed. Rename the type to {sealed} in the \
             resource block and its references, and add this, with the resource's name for NAME:\n\n  \
             moved {{\n    from = {clear}.NAME\n    to   = {sealed}.NAME\n  }}\n\n\
             If an apply with -target has already made that {sealed}, first remove the new one from the state."
        ),
    )
}

pub(super) fn needs_refresh(schema: &Resource) -> Diagnostic {
    Diagnostic::error(
        format!("The move to this {} needs a refresh", schema.name),
        "Only a refresh can open what it brings. Nothing was changed. Plan with a full refresh.",
    )
}

/// For private data that is sealed, under a type that is not.
pub(super) fn still_sealed(schema: &Resource) -> Diagnostic {
    Diagnostic::error(
        format!("The seed of this {} is sealed", schema.name),
        "Nothing was changed. If its guest no longer has a sealed type, use the version that does, and \
         unseal it with a `moved` block. Otherwise, restore the state from a backup.",
    )
}

fn erased(name: &str) -> Diagnostic {
    Diagnostic::error(
        format!("This {name} was sealed, and has lost its files"),
        "Another provider has dropped `sealed` from its state. Restore the state from a backup, or remove \
         this resource from it to get a new value.",
    )
}
