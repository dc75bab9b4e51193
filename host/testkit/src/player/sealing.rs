//! The kit's own age keys, and what must hold of a sealed resource.

use tfwasm_lifecycle::{Object, Private};
use tfwasm_value::Value;
use tfwasm_value::schema::{Kind, Resource, SEALED, SEALED_VERSION, UNSEALED};

use super::{Player, handle};
use crate::{Failure, Phase, Problem};

/// Anyone can open what is sealed to these, so they are for tests alone.
pub const AGE_RECIPIENTS: [&str; 2] = [
    "age1lgkt796acpssaw67egxs8hthcl0cy0l3yqh2wdjw5mttnh628fzswx0dat",
    "age1gxxtyrn5uxh7c0se9rla03j25wtd9e0l277fm024vvnefc09fcxqvyzq8a",
];

pub(super) const IDENTITY: &str = "\
    AGE-SECRET-KEY-1SZ40S5ERJ2ULTQWP6JTHRVUG3UXQPLC4CFMCLZUD2YW075FFHHMS98J0Q5\n\
    AGE-SECRET-KEY-1VT7H2ADQERCS6N9X7YW0KF3MH3GFWN9T6M7T06473WPU8UPPQCNQWE6N85";

impl Player {
    /// A state with each sealed result opened, as `GUEST_unsealed` does under the present settings.
    pub fn unseal(&self, state: &Value) -> Result<Value, Failure> {
        let mut opened = state.clone();
        let Some(files) = state
            .get(SEALED)
            .as_map()
            .filter(|_| self.guest.schema().seals())
        else {
            return Ok(opened);
        };
        let provider = self.start()?;
        provider.configure(&self.typed_settings(&provider)?);
        let name = format!("{}_unsealed", self.guest.schema().name);
        let unsealer = handle(&provider, Kind::Ephemeral, &name)?;
        for (name, file) in files {
            opened.put(name, Value::Null);
            if file.is_null() {
                continue;
            }
            let reply = unsealer.evaluate(&Value::object([(SEALED, file.clone())]));
            let value = reply
                .value
                .ok_or_else(|| Failure::reported(Phase::Open, reply.diagnostics))?;
            opened.put(name, value.get(UNSEALED).clone());
        }
        Ok(opened)
    }

    /// `old` is null for a create. `planned` is the first plan's.
    pub(super) fn check_sealed(
        &self,
        schema: &Resource,
        old: &Object,
        planned: &Object,
        new: &Object,
        is_new: bool,
    ) -> Result<(), Failure> {
        if !schema.is_sealed() {
            return Ok(());
        }
        let has_seed =
            |object: &Object| Private::decode(&object.private).is_ok_and(|it| it.seed().is_some());
        let was_clear = !is_new && has_seed(old);
        let version = |object: &Object| match object.state.get(SEALED_VERSION) {
            Value::Number(number) => number.to_i64(),
            _ => None,
        };
        // What a test seals to other keys cannot be compared.
        let opened = self
            .unseal(&old.state)
            .ok()
            .zip(self.unseal(&new.state).ok())
            .filter(|_| version(old).is_some());
        let differs = |name: &str| {
            opened
                .as_ref()
                .is_some_and(|(old, new)| old.get(name) != new.get(name))
        };
        let is_kept = |name: &&str| schema.opened().block.attributes[*name].follows().is_none();
        let has_changed = is_new || schema.sealed_results().any(differs);
        let versions = version(old)
            .zip(version(new))
            .filter(|_| is_new || opened.is_some());
        let finding = if has_seed(new) || (!was_clear && has_seed(planned)) {
            "the seed of a sealed value is in the clear"
        } else if !is_new && schema.sealed_results().filter(is_kept).any(differs) {
            "an update changed a sealed value"
        } else if version(new).is_none_or(|it| !(1..=i32::MAX.into()).contains(&it))
            || versions.is_some_and(|(old, new)| (old != new) != has_changed)
        {
            "`sealed_version` must be new with each value, and at no other time"
        } else {
            return Ok(());
        };
        Err(Failure::found(
            Problem::BrokenPromise,
            Phase::Apply,
            finding,
        ))
    }
}
