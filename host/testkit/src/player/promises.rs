//! What tfwasm promises its users of every apply, beyond Terraform's rules.

use std::time::Duration;

use tfwasm_lifecycle::{Object, Private};
use tfwasm_value::schema::Resource;

use super::{Cli, Player, Refresh};
use crate::failure::mention;
use crate::{Failure, Phase, Problem};

impl Player {
    /// Whether the next plan finds the resource expired.
    pub(super) fn sees_expiry(&self, schema: &Resource) -> bool {
        self.time_left(schema) == Some(Duration::ZERO)
            && (self.refresh == Refresh::Always || self.cli == Cli::Carrying)
    }

    /// For an apply whose plan saw the expiry.
    pub(super) fn check_renewed(
        &self,
        schema: &Resource,
        old: &Object,
        new: &Object,
    ) -> Result<(), Failure> {
        let moment = schema.expiry().map_or("", |(name, _)| name);
        let stays = old.state.get(moment) == new.state.get(moment);
        self.demand(
            !stays,
            "renew",
            "the resource had expired, and was not renewed",
        )
    }

    /// For a replace. Equal results alone may be chance.
    pub(super) fn check_rotated(
        &self,
        schema: &Resource,
        old: &Object,
        new: &Object,
    ) -> Result<(), Failure> {
        let seed = |object: &Object| Private::decode(&object.private).ok()?.seed();
        let mut results = schema
            .block
            .attributes
            .iter()
            .filter(|(_, a)| a.is_random());
        let stays = schema.secret
            && schema.is_random()
            && seed(old).is_some_and(|it| Some(it) == seed(new))
            && results.all(|(name, _)| old.state.get(name) == new.state.get(name));
        let is_told = mention(&self.latest, "not change it");
        self.demand(
            !stays || is_told,
            "same value",
            "the secret was replaced by itself",
        )
    }

    fn demand(&self, holds: bool, warning: &str, finding: &str) -> Result<(), Failure> {
        if holds || mention(&self.latest, warning) {
            return Ok(());
        }
        let finding = format!("{finding}, with no warning");
        Err(Failure::found(
            Problem::BrokenPromise,
            Phase::Apply,
            finding,
        ))
    }
}
