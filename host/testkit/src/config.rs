//! Configurations as people write them, and as Terraform hands them to a provider.

use tfwasm_value::schema::{Attribute, Block, Nested, Nesting, Resource};
use tfwasm_value::{Value, ValueError, convert};

use crate::{Failure, SyntaxError, hcl};

/// The arguments of one block. Nested blocks are written as values: `rule = [{ port = 80 }]`.
#[derive(Clone, Debug)]
pub struct Config {
    pub(crate) at_plan: Value,
    pub(crate) at_apply: Value,
}

impl Config {
    /// Reads an HCL object of literal values, such as `{ length = 8 }`.
    pub fn parse(text: &str) -> Result<Self, SyntaxError> {
        hcl::parse_value(text).map(Self::from)
    }

    /// Makes an argument unknown until apply, as if it came from a resource yet to be created.
    #[must_use]
    pub fn unknown_in_plan(mut self, argument: &str) -> Self {
        self.at_plan.put(argument, Value::Unknown);
        self
    }

    /// Does what Terraform does before it calls a provider.
    pub(crate) fn decode(&self, schema: &Resource) -> Result<Self, Failure> {
        if self.at_apply.as_map().is_none() || !self.at_apply.is_known() {
            return Err(Failure::mistake(
                "a configuration must be an object of known values",
            ));
        }
        let decode = |written: &Value| {
            let filled = fill_blocks(&schema.block, written.clone())?;
            convert(filled, &schema.ty)
        };
        Ok(Self {
            at_apply: decode(&self.at_apply).map_err(Failure::mistake)?,
            at_plan: decode(&self.at_plan).map_err(Failure::mistake)?,
        })
    }
}

impl From<Value> for Config {
    fn from(object: Value) -> Self {
        Self {
            at_plan: object.clone(),
            at_apply: object,
        }
    }
}

/// Gives a written value the type of its attribute.
pub(crate) fn decode_attribute(attribute: &Attribute, written: Value) -> Result<Value, ValueError> {
    convert(fill(attribute, written)?, &attribute.ty)
}

/// Blocks that are left out are empty, not null. A value of the wrong shape is left to `convert`.
fn fill_blocks(block: &Block, mut object: Value) -> Result<Value, ValueError> {
    for (name, attribute) in &block.attributes {
        let filled = fill(attribute, object.get(name).clone());
        object.put(name, filled.map_err(|error| error.in_attribute(name))?);
    }
    Ok(object)
}

fn fill(attribute: &Attribute, written: Value) -> Result<Value, ValueError> {
    let Some(nested) = attribute.nested.as_ref().filter(|nested| nested.is_block) else {
        return Ok(written);
    };
    let one = |item: Value| match item {
        Value::Null => Err(ValueError::new("holds a null in place of a block")),
        item => fill_blocks(&nested.block, item),
    };
    let filled = match (nested.nesting, written) {
        (_, Value::Unknown) => return Ok(Value::Unknown),
        (_, Value::Null) => attribute.absent(),
        (Nesting::Single | Nesting::Group, object) => one(object)?,
        (_, Value::List(items) | Value::Set(items)) => {
            Value::List(items.into_iter().map(one).collect::<Result<_, _>>()?)
        }
        (Nesting::Map, Value::Map(entries)) => {
            let entries = entries.into_iter().map(|(key, item)| Ok((key, one(item)?)));
            Value::Map(entries.collect::<Result<_, ValueError>>()?)
        }
        (_, other) => return Ok(other),
    };
    check_count(nested, &filled).map(|()| filled)
}

fn check_count(nested: &Nested, blocks: &Value) -> Result<(), ValueError> {
    let count = match nested.nesting {
        Nesting::Single => usize::from(!blocks.is_null()),
        _ => blocks.elements().len(),
    };
    let (min, max) = (nested.min_items as usize, nested.max_items as usize);
    if count < min {
        return Err(ValueError::new(format!("needs {min} or more blocks")));
    }
    if max > 0 && count > max {
        return Err(ValueError::new(format!("takes {max} or fewer blocks")));
    }
    Ok(())
}
