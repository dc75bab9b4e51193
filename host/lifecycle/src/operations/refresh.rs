//! A refresh. There is nothing outside to look at, so no result changes. Only time passes.

use tfwasm_value::schema::SEALED;

use super::{Handle, Object, Operation, moved};
use crate::diagnostic::Outcome;
use crate::expiry::Due;
use crate::private::Custody;
use crate::state::{digest, with_defaults};
use crate::{Private, Reply, adoption, expiry, secrets};

impl Handle<'_> {
    pub fn refresh(&self, object: Object) -> Reply<Object> {
        self.run(|op| refresh(op, object))
    }
}

fn refresh(op: &mut Operation<'_>, object: Object) -> Outcome<Object> {
    let (schema, object) = (op.outer, moved::finish(op, object)?);
    let before = op.private(&object.private)?.stored;
    let meet = |id| secrets::meet_stored(schema, &object.state, id, &op.phase.census);
    op.report.extend(before.derived_id().and_then(meet));

    // Defaults are filled in here and not in the upgrade, which has no private data in which to note
    // that they are guesses.
    let (state, mut stored) = (with_defaults(&schema.block, &object.state), before.clone());
    if state != object.state {
        stored
            .unrecorded
            .extend(adoption::unrecorded(schema, &object.state));
    }
    // An object that is only refreshed, and then has no plan, is on its way out.
    op.keep_results(&mut stored, |command| !command.only_refreshes)?;
    let now = op.unix_ms()?;
    adoption::count_refresh(&mut stored, now);
    stored.expired_ms = expiry::note(schema, &state, now).map_err(|error| op.fail(error))?;
    op.report
        .extend(stored.expired_ms.map(|_| expiry::noted(schema)));
    let files = state.get(SEALED).as_map().filter(|_| schema.is_sealed());
    let met = files.into_iter().flat_map(|it| it.values()).map(digest);
    (op.phase.refreshed.lock()).extend(met.chain(adoption::key(&stored)));
    // A guest's clock comes with a seed, and another provider's object has none.
    if stored.seed().is_none() && matches!(Due::of(schema, stored.expired_ms), Some(Due::Update(_)))
    {
        stored.custody = Custody::Clear(Some(op.fresh_seed()?));
    }
    // Another provider's data stays as it is until we have something to store.
    let private = if stored == before {
        object.private
    } else {
        Private::from(stored).encode()
    };
    Ok(Object { state, private })
}
