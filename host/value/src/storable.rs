//! What Terraform could not hold of a value that a guest made, or only after a long time.

use std::collections::HashMap;

use crate::{Value, ValueError};

/// Terraform's 512 bits need at most 156 digits. It would round a longer number, so the value in
/// the plan would not be the one that the guest gives at apply.
const MAX_DIGITS: usize = 156;

/// Terraform compares every two elements of a set that hash alike. This many such pairs take it about
/// ten seconds.
const MAX_ALIKE: u64 = 8_000_000;
/// It compares fractions by writing them out.
const FRACTION_COST: u64 = 150;

/// To check an apply against its plan, Terraform compares every two elements of each known set. This
/// many pairs, as in one set of 5,000, take it about two minutes.
const MAX_PAIRS: usize = 5000 * 5000;

/// For a planned state. The sets that the user wrote, and those already stored, are not held against it.
pub fn check_comparable(planned: &Value, given: [&Value; 2]) -> Result<(), ValueError> {
    fn pairs(value: &Value) -> usize {
        match value.bare() {
            Value::Set(items) => items.len().pow(2) + items.iter().map(pairs).sum::<usize>(),
            Value::List(items) => items.iter().map(pairs).sum(),
            Value::Map(fields) => fields.values().map(pairs).sum(),
            _ => 0,
        }
    }
    if pairs(planned) > MAX_PAIRS + given.map(pairs).iter().sum::<usize>() {
        return Err(ValueError::new(
            "holds sets of more than 5000 elements, over which Terraform would take minutes; a list, \
             a map or a `costly` result would do",
        ));
    }
    Ok(())
}

pub fn check_storable(value: &Value) -> Result<(), ValueError> {
    fn is_finite(value: &Value) -> bool {
        match value.bare() {
            Value::Number(number) => !number.is_infinite(),
            Value::Map(fields) => fields.values().all(is_finite),
            other => other.elements().iter().all(is_finite),
        }
    }
    match is_finite(value) {
        true => check_carried(value),
        false => Err(ValueError::new(
            "holds an infinity, which Terraform cannot store",
        )),
    }
}

/// For any result, even one that is not stored.
pub fn check_carried(value: &Value) -> Result<(), ValueError> {
    if cost_of_sets(value)? > MAX_ALIKE {
        return Err(ValueError::new(
            "holds a set with so many numbers that agree in their first ten digits that Terraform \
             would take minutes over it; a list would do",
        ));
    }
    Ok(())
}

fn cost_of_sets(value: &Value) -> Result<u64, ValueError> {
    match value.bare() {
        Value::Number(number) if number.significant_digits() > MAX_DIGITS => {
            Err(ValueError::new(format!(
                "holds a number of more than {MAX_DIGITS} significant digits, which Terraform would round"
            )))
        }
        Value::List(items) => items.iter().map(cost_of_sets).sum(),
        Value::Map(fields) => fields.values().map(cost_of_sets).sum(),
        Value::Set(items) => {
            let mut alike = HashMap::<Value, u64>::new();
            let costs = items.iter().map(|item| {
                let mut cost = 0;
                let earlier = alike.entry(as_hashed(item, &mut cost)).or_default();
                *earlier += 1;
                Ok((*earlier - 1) * cost + cost_of_sets(item)?)
            });
            costs.sum()
        }
        _ => Ok(0),
    }
}

/// Adds to `cost` what comparing its numbers takes.
fn as_hashed(value: &Value, cost: &mut u64) -> Value {
    match value.bare() {
        Value::Number(number) => {
            *cost += if number.is_whole() {
                1
            } else {
                FRACTION_COST + number.decimals().pow(2) / 400
            };
            Value::Number(number.as_hashed())
        }
        Value::List(items) | Value::Set(items) => {
            Value::List(items.iter().map(|item| as_hashed(item, cost)).collect())
        }
        Value::Map(fields) => Value::object(
            fields
                .iter()
                .map(|(key, item)| (key, as_hashed(item, cost))),
        ),
        other => other.clone(),
    }
}
