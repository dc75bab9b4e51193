//! Stored states: upgrading, refreshing and moving them.

use tfwasm_value::schema::Kind;
use tfwasm_value::{Value, ValueError, convert, json, quoted};

use super::Object;
use super::adopt::unrecorded;
use crate::diagnostic::Outcome;
use crate::guest::Request;
use crate::handle::Operation;
use crate::seed::label;
use crate::state::{as_stored, with_defaults};
use crate::{Diagnostic, Handle, Private, Reply, Seed};

#[derive(Clone, Copy)]
pub struct MoveRequest<'a> {
    pub source_type_name: &'a str,
    pub source_version: i64,
    pub source_json: &'a [u8],
    pub source_private: &'a [u8],
}

impl Handle<'_> {
    /// Reads a state from its JSON. The guest is called only for an older schema version.
    pub fn upgrade(&self, version: i64, json: &[u8]) -> Reply<Value> {
        self.run(|operation| operation.read_state(&self.schema.name, version, json))
    }

    /// There is nothing outside to look at, so no result ever changes.
    pub fn refresh(&self, object: Object) -> Reply<Object> {
        self.run(|operation| operation.refresh(object))
    }

    pub fn move_here(&self, request: MoveRequest<'_>) -> Reply<Object> {
        self.run(|operation| operation.move_here(request))
    }
}

impl Operation<'_> {
    fn read_state(&mut self, source: &str, version: i64, json: &[u8]) -> Outcome<Value> {
        let schema = self.schema;
        let newest = self
            .provider
            .handle(Kind::Managed, source)
            .map_or(u32::MAX, |known| known.schema.version);
        let Some(version) = u32::try_from(version)
            .ok()
            .filter(|version| *version <= newest)
        else {
            return Err(self.fail(Diagnostic::error(
                format!("The state of this {source} is from a newer provider"),
                format!(
                    "It has schema version {version}, and this provider reads up to {newest}. Nothing \
                     was changed. Use the provider that wrote it, or a later one."
                ),
            )));
        };
        if source == schema.name && version == schema.version {
            let state = self.stored(json::decode(json, &schema.ty))?;
            return Ok(as_stored(&schema.block, &state));
        }
        let state = &self.stored(json::decode_untyped(json))?;
        let seed = &self.fresh_seed()?;
        let request = Request::Upgrade {
            type_name: &schema.name,
            source_type_name: source,
            source_version: version,
            state,
            seed,
        };
        let mut upgraded = self.ask(&request)?.value;
        if let Value::Map(fields) = &mut upgraded {
            fields.retain(|name, _| schema.block.attributes.contains_key(name));
        }
        // Old providers stored numbers and bools as strings, and a guest may pass them on.
        self.accept_state(upgraded, convert)
    }

    fn stored(&mut self, decoded: Result<Value, ValueError>) -> Outcome<Value> {
        decoded.map_err(|error| {
            self.fail(Diagnostic::error(
                format!("Cannot read the state of this {}", self.schema.name),
                format!("In it, {error}. Nothing was changed. Restore the state from a backup."),
            ))
        })
    }

    /// Defaults are filled in here and not in the upgrade, which has no private data to note it in.
    fn refresh(&mut self, object: Object) -> Outcome<Object> {
        let mut private = self.private(&object.private)?;
        let state = with_defaults(&self.schema.block, &object.state);
        if state == object.state {
            return Ok(object);
        }
        private
            .unrecorded
            .extend(unrecorded(self.schema, &object.state));
        Ok(Object {
            state,
            private: private.encode(),
        })
    }

    fn move_here(&mut self, request: MoveRequest<'_>) -> Outcome<Object> {
        let (target, source) = (&self.schema.name, request.source_type_name);
        if source != target && !self.schema.moves_from.iter().any(|name| name == source) {
            let sources: Vec<&str> = [target]
                .into_iter()
                .chain(&self.schema.moves_from)
                .map(String::as_str)
                .collect();
            return Err(self.fail(Diagnostic::error(
                format!("Cannot move {} to {target}", quoted(source)),
                format!("A value can be moved here from: {}.", sources.join(", ")),
            )));
        }
        let mut private = self.private(request.source_private)?;
        let state = self.read_state(source, request.source_version, request.source_json)?;
        if self.schema.secret && self.was_guessable(request, &private) {
            return Err(self.fail(Diagnostic::error(
                format!("A seeded {source} cannot become a {target}"),
                "Anyone who can read its seed can work out its value, so it is no secret. Remove \
                 the `moved` block, and let the new resource generate a value of its own.",
            )));
        }
        if private.seed.is_none() {
            private.seed = Some(self.fresh_seed()?);
        }
        Ok(Object {
            state,
            private: private.encode(),
        })
    }

    /// The stored seed decides, since `seed` may have been added or removed after the create.
    fn was_guessable(&self, request: MoveRequest<'_>, private: &Private) -> bool {
        let source = self
            .provider
            .handle(Kind::Managed, request.source_type_name)
            .ok()
            .map(|handle| handle.schema);
        if source.is_some_and(|source| source.secret) {
            return false;
        }
        private.seed().map_or_else(
            || {
                let state = json::decode_untyped(request.source_json).unwrap_or_default();
                !label(source.unwrap_or(self.schema), &state).is_null()
            },
            Seed::is_derived,
        )
    }
}
