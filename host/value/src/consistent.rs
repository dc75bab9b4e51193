//! Terraform's rule for the second plan and for apply: what was known stays as it was.

use crate::{Step, Value, ValueError, nfc_of_unicode_18};

/// Checks that `actual` only fills in the unknowns of `planned`.
pub fn check_consistent(planned: &Value, actual: &Value) -> Result<(), ValueError> {
    check(planned, actual)
        .or_else(|error| check(&composed(planned), &composed(actual)).map_err(|_| error))
}

/// A CLI with a newer Unicode composes text that we leave apart, and means the same by both.
pub fn composed(value: &Value) -> Value {
    value.or_changed(match value {
        Value::String(text) => nfc_of_unicode_18(text).into(),
        Value::List(items) => Value::list(items.iter().map(composed)),
        Value::Set(items) => Value::set(items.iter().map(composed)),
        Value::Map(fields) => Value::object(
            fields
                .iter()
                .map(|(key, item)| (nfc_of_unicode_18(key), composed(item))),
        ),
        Value::Dynamic(typed) => Value::dynamic(typed.0.clone(), composed(&typed.1)),
        other => return other.clone(),
    })
}

fn check(planned: &Value, actual: &Value) -> Result<(), ValueError> {
    let changed = || Err(ValueError::new("was known in the plan, and has changed"));
    if let (Value::Dynamic(planned), Value::Dynamic(actual)) = (planned, actual)
        && !planned.0.admits(&actual.0)
    {
        return Err(ValueError::new("has another type than in the plan"));
    }
    match (planned.bare(), actual.bare()) {
        (Value::Unknown, _) => Ok(()),
        (Value::List(before), Value::List(after)) if before.len() == after.len() => before
            .iter()
            .zip(after)
            .enumerate()
            .try_for_each(|(index, (before, after))| {
                check(before, after).map_err(|error| error.under(Step::Index(index)))
            }),
        (Value::Map(before), Value::Map(after)) if before.keys().eq(after.keys()) => before
            .iter()
            .zip(after.values())
            .try_for_each(|((key, before), after)| {
                check(before, after).map_err(|error| error.under(Step::Key(key.to_owned())))
            }),
        (Value::Set(before), Value::Set(after)) => check_set(before, after),
        (before, after) if before == after => Ok(()),
        _ => changed(),
    }
}

/// Elements may merge, but none may come or go. Sets are sorted, so known ones are found quickly.
fn check_set(before: &[Value], after: &[Value]) -> Result<(), ValueError> {
    let fits = |planned, actual| check(planned, actual).is_ok();
    let open: Vec<&Value> = before
        .iter()
        .filter(|element| !element.is_known())
        .collect();
    let is_planned = |actual| {
        before.binary_search(actual).is_ok() || open.iter().any(|planned| fits(planned, actual))
    };
    let is_kept = |planned: &'_ Value| {
        after.binary_search(planned).is_ok()
            || (!planned.is_known() && after.iter().any(|actual| check(planned, actual).is_ok()))
    };
    if after.len() > before.len() || !after.iter().all(is_planned) {
        return Err(ValueError::new("has an element that was not in the plan"));
    }
    if !before.iter().all(is_kept) {
        return Err(ValueError::new("has lost an element that was in the plan"));
    }
    Ok(())
}
