//! What a guest says of a change to an existing object: first its opinion, and then the planned state.

use tfwasm_sealing::Secrets;
use tfwasm_value::{Path, Step, Value, ValueError};

use super::{Computation, Operation, adopt};
use crate::Diagnostic;
use crate::action::Action;
use crate::change::Change;
use crate::decide::Opinion;
use crate::diagnostic::{Outcome, Report};
use crate::expiry::{Due, still_due};
use crate::seed::ObjectSeed;
use crate::state::{Follows, as_stored};

pub(super) struct Consultation<'a> {
    change: &'a Change<'a>,
    paths: &'a [Path],
    seed: Option<ObjectSeed>,
    pub opinion: Opinion,
    /// Whether the hook was asked to compute, and what it then reported.
    heard: (bool, Report),
}

impl<'a> Consultation<'a> {
    pub fn hold(
        op: &mut Operation<'_>,
        change: &'a Change<'a>,
        paths: &'a [Path],
        seed: Option<ObjectSeed>,
    ) -> Outcome<Self> {
        let mut this = Self {
            change,
            paths,
            seed,
            opinion: Opinion::default(),
            heard: Default::default(),
        };
        if change.creates() || change.is_settled() {
            return Ok(this);
        }
        if change.may_adopt(paths) {
            this.opinion.adopted = adopt::judge(op, change, paths)?;
        }
        if this.opinion.adopted.is_none() {
            op.check_limits(&change.config, &change.prior)?;
        }
        if op.schema.plan {
            // An update that cannot be computed may yet be a replace. If not, its error stands.
            let is_in_place = this.opinion.remaining(paths).is_empty();
            for compute in [true, false].into_iter().filter(|it| is_in_place || !it) {
                let mut trial = op.trial();
                this.opinion.hook = this.ask(&mut trial, compute, None).ok();
                if this.opinion.hook.is_some() || compute == is_in_place {
                    this.heard = (compute, trial.report);
                }
                if this.opinion.hook.is_some() {
                    break;
                }
            }
        }
        Ok(this)
    }

    /// Only an update in place is computed, since Terraform plans the new object of a replace in a call
    /// of its own.
    pub fn compute(&mut self, op: &mut Operation<'_>, action: &Action) -> Outcome<Value> {
        let (is_in_place, (computed, report)) = (action.applies(), std::mem::take(&mut self.heard));
        let is_at_hand = computed == is_in_place;
        let hook = self.opinion.hook.take();
        if is_at_hand || hook.is_none() {
            op.heed(report)?;
        }
        let (mut state, _) = match hook.filter(|_| is_at_hand) {
            Some(answer) => answer,
            None => self.ask(op, is_in_place, None)?,
        };
        match self.change.due {
            // Terraform heeds only a path whose value changes.
            Some(Due::Replace(moment)) => state.put(moment, Value::Unknown),
            Some(Due::Update(noted_ms)) if is_in_place => {
                op.refuse_if_expired(&state, Some(noted_ms))?
            }
            _ => {}
        }
        if is_in_place && op.schema.expiry().is_some() {
            let now = op.unix_ms()?;
            op.report.extend(still_due(op.schema, &state, now));
        }
        Ok(state)
    }

    /// With an identity at hand, finds in the plan what would fail the apply of a sealed object.
    pub fn rehearse(
        &self,
        op: &mut Operation<'_>,
        action: &Action,
        planned: &Value,
    ) -> Outcome<()> {
        let change = self.change;
        let is_sure =
            |to: &Value| to.is_known() && as_stored(&op.schema.block, &change.config).is_known();
        let (Action::Update | Action::Reseal, Some((old, to))) = (action, &change.sealed) else {
            return Ok(());
        };
        if op.phase.identities.is_empty() || planned.is_known() || !is_sure(to) {
            return Ok(());
        }
        let (opened, mut trial) = (op.open(&old.files, &change.old.stored.custody)?, op.trial());
        if *action == Action::Update && self.ask(&mut trial, true, Some(&opened.secrets)).is_err() {
            op.heed(trial.report.into_iter().filter(Diagnostic::is_error))?;
        }
        Ok(())
    }

    /// Nothing is computed of a sealed object without its `secrets`, since any result may depend on them.
    fn ask(
        &self,
        op: &mut Operation<'_>,
        compute: bool,
        secrets: Option<&Secrets>,
    ) -> Outcome<(Value, Vec<Path>)> {
        let change = self.change;
        let compute = compute && change.sealed.is_some() == secrets.is_some();
        let prior = self.opinion.adopted.as_ref().unwrap_or(&change.prior);
        let opened = secrets.map(|secrets| secrets.within(prior));
        let prior = opened.as_ref().unwrap_or(prior);
        let expired_ms = change.due.and_then(Due::renews_at);
        let is_asked = matches!(change.due, Some(Due::Asked));
        let expired = is_asked || expired_ms.is_some();
        let follows = if expired {
            Follows::All
        } else {
            Follows::Changes(&change.diff)
        };
        let (state, asked) = op.compute(&Computation {
            config: &change.config,
            prior,
            draft: &change.draft(prior, follows),
            equality: &change.equality,
            // A seed comes with a time.
            seed: self.seed.filter(|_| !is_asked),
            entropy: self
                .seed
                .map(|it| it.of_update(change.old.stored.next_update())),
            applying: false,
            compute,
            replace: self.opinion.remaining(self.paths),
            expired,
            expired_ms,
        })?;
        let typed = asked.iter().filter(|_| op.schema.plan);
        let typed = typed.map(|path| existing(path, change, &state)).collect();
        let typed = op.enforce(typed)?;
        Ok((state, typed))
    }
}

/// Checks that a replace path exists, and tells its keys from its attributes.
fn existing(path: &Path, change: &Change<'_>, planned: &Value) -> Result<Path, ValueError> {
    let (typed, _) = path.within(&change.schema.ty);
    if !typed.0.is_empty() && change.state.at(&path.0).or(planned.at(&path.0)).is_some() {
        return Ok(typed);
    }
    let shown = match path.0.get(typed.0.len()) {
        Some(Step::Attribute(name) | Step::Key(name)) => typed.join_attribute(name),
        Some(index) => typed.join(index.clone()),
        None => typed,
    };
    Err(ValueError {
        path: shown,
        problem: "is a replace path, but does not exist".to_owned(),
    })
}
