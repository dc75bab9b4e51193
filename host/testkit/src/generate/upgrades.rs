//! Tries `upgrade` on a state of today's shape, since no schema describes an older one.
//!
//! The guest may well refuse such a state, crash on it or misread it. So only what no state could
//! excuse counts against it: an unknown in its answer.

use tfwasm_lifecycle::guest::Request;
use tfwasm_lifecycle::{Diagnostic, Environment};
use tfwasm_value::schema::Resource;
use tfwasm_value::{Value, json};

use super::Exploration;
use super::scenario::SECRET;
use crate::entropy::{Entropy, SECOND_MS};
use crate::hcl::show;
use crate::{Cli, Player};

/// How many of the latest earlier versions are tried.
const VERSIONS: usize = 8;

impl Exploration<'_> {
    pub(super) fn check_upgrades(&self) -> Result<(), String> {
        let Some(schema) = self.target.managed().map(Resource::opened) else {
            return Ok(());
        };
        let earlier = (0..schema.version).rev().take(VERSIONS);
        let mut sources: Vec<_> = earlier.map(|version| (&schema.name, version)).collect();
        for name in &schema.moves_from {
            let known = self.guest.schema().resources.get(name);
            sources.push((name, known.map_or(0, |source| source.version)));
        }
        if sources.is_empty() {
            return Ok(());
        }
        let Some(state) = self.some_state() else {
            return Ok(());
        };
        let state = schema.block.build(|name, _| state.get(name).clone());
        let check = |(source, version)| self.check_upgrade(schema, source, version, &state);
        (sources.into_iter().map(|(name, v)| (name.as_str(), v))).try_for_each(check)
    }

    /// A state as a guest gets it when no schema goes with the JSON.
    fn some_state(&self) -> Option<Value> {
        let player = Player::new(self.guest.clone(), Cli::Dropping);
        let mut player = player.seed(&self.label("upgrade")).secret(SECRET);
        let state = (0..super::MIN_TRIES).find_map(|attempt| {
            self.target
                .run(&mut player, &self.known_input(attempt), false)
                .ok()
        })?;
        json::decode_untyped(json::encode(&state).ok()?.as_bytes()).ok()
    }

    fn check_upgrade(
        &self,
        schema: &Resource,
        source: &str,
        version: u32,
        state: &Value,
    ) -> Result<(), String> {
        let seed = Entropy::new(&self.label("upgrade"), SECOND_MS).fresh_seed();
        let answer = self.guest.ask(&Request::Upgrade {
            type_name: &schema.name,
            source_type_name: source,
            source_version: version,
            state,
            seed: &seed.map_err(|error| error.to_string())?,
        });
        let answer = answer
            .ok()
            .filter(|answer| !answer.diagnostics.iter().any(Diagnostic::is_error));
        let upgraded = answer.unwrap_or_default().value;
        let mut names = schema.block.attributes.keys();
        match names.find(|name| !upgraded.get(name).is_known()) {
            None => Ok(()),
            Some(name) => Err(format!(
                "An upgrade from version {version} of {source} left `{name}` unknown, which a \
                 state cannot hold. The state was:\n\n{}",
                show(state)
            )),
        }
    }
}
