//! A refresh. There is nothing outside to look at, so no result changes. Only time passes.

use tfwasm_value::schema::OnChange;

use super::{Handle, Object, Operation};
use crate::decide::unrecorded;
use crate::diagnostic::Outcome;
use crate::state::with_defaults;
use crate::{Diagnostic, Private, Reply, expires_at, rotation};

impl Handle<'_> {
    pub fn refresh(&self, object: Object) -> Reply<Object> {
        self.run(|op| refresh(op, object))
    }
}

fn refresh(op: &mut Operation<'_>, object: Object) -> Outcome<Object> {
    let schema = op.schema;
    let before = op.private(&object.private)?.stored;
    op.heed(
        before
            .seed
            .iter()
            .filter_map(|seed| op.phase.seeds.meet(schema, seed, false)),
    )?;

    // Defaults are filled in here and not in the upgrade, which has no private data in which to note
    // that they are guesses.
    let (state, mut stored) = (with_defaults(&schema.block, &object.state), before.clone());
    if state != object.state {
        stored.unrecorded.extend(unrecorded(schema, &object.state));
    }
    let now = op.unix_ms()?;
    rotation::count_refresh(&mut stored, now);
    let moment = expires_at(schema, &state).map_err(|error| {
        let summary = format!("Cannot tell when this {} expires", schema.name);
        op.fail(Diagnostic::error(
            summary,
            format!("In its state, {error}."),
        ))
    })?;
    stored.expired_ms = moment.filter(|moment| *moment <= now).map(|_| now);
    // A guest's clock comes with a seed, and another provider's object has none.
    if stored.expired_ms.is_some()
        && stored.seed.is_none()
        && matches!(schema.expiry(), Some((_, OnChange::Update)))
    {
        stored.seed = Some(op.fresh_seed()?);
    }
    // Another provider's data stays as it is until we have something to store.
    let private = if stored == before {
        object.private
    } else {
        Private::from(stored).encode()
    };
    Ok(Object { state, private })
}
