//! Values that a guest has declared semantically equal, such as `"TCP"` and `"tcp"`.

use std::collections::{BTreeMap, BTreeSet};

use tfwasm_value::Value;
use tfwasm_value::schema::{Attribute, Block};

use super::walk::{objects, rewrite};

#[derive(Default)]
pub(crate) struct SemanticEquality<'a>(Vec<Forms<'a>>);

/// The values of one attribute, wherever it occurs in the configuration and the prior state.
struct Forms<'a> {
    attribute: &'a Attribute,
    canonical: BTreeMap<Value, Value>,
    /// Canonical forms that the prior state has, and that are spelt in more than one way.
    contested: BTreeSet<Value>,
}

impl<'a> SemanticEquality<'a> {
    /// `normalize` gets an attribute's dotted name and its values, and gives their canonical forms.
    pub fn learn<E>(
        block: &'a Block,
        config: &Value,
        prior: &Value,
        mut normalize: impl FnMut(&str, Vec<Value>) -> Result<Vec<Value>, E>,
    ) -> Result<Self, E> {
        let mut equality = Self::default();
        equality.visit(block, "", &[config], &[prior], &mut normalize)?;
        Ok(equality)
    }

    fn visit<'v, E>(
        &mut self,
        block: &'a Block,
        prefix: &str,
        configs: &[&'v Value],
        priors: &[&'v Value],
        normalize: &mut impl FnMut(&str, Vec<Value>) -> Result<Vec<Value>, E>,
    ) -> Result<(), E> {
        for (name, attribute) in &block.attributes {
            if let Some(nested) = &attribute.nested {
                let inner = |outer: &[&'v Value]| -> Vec<&'v Value> {
                    let inner = outer
                        .iter()
                        .flat_map(|object| objects(nested, object.get(name)));
                    inner.map(|(_, object)| object).collect()
                };
                let prefix = format!("{prefix}{name}.");
                self.visit(
                    &nested.block,
                    &prefix,
                    &inner(configs),
                    &inner(priors),
                    normalize,
                )?;
            } else if attribute.normalizes() {
                let values = |objects: &[&'v Value]| -> BTreeSet<&'v Value> {
                    let values = objects.iter().map(|object| object.get(name));
                    values
                        .filter(|value| value.is_known() && !value.is_null())
                        .collect()
                };
                let stored = values(priors);
                let all = &values(configs) | &stored;
                if stored.is_empty() || all.len() < 2 {
                    continue;
                }
                let forms = normalize(
                    &format!("{prefix}{name}"),
                    all.iter().map(|v| (*v).clone()).collect(),
                )?;
                let canonical: BTreeMap<_, _> = all.into_iter().cloned().zip(forms).collect();
                let mut counts = BTreeMap::<&Value, usize>::new();
                canonical
                    .values()
                    .for_each(|form| *counts.entry(form).or_default() += 1);
                let stored = stored.iter().filter_map(|value| canonical.get(*value));
                let contested = stored.filter(|form| counts[form] > 1).cloned().collect();
                self.0.push(Forms {
                    attribute,
                    canonical,
                    contested,
                });
            }
        }
        Ok(())
    }

    fn lookup(&self, attribute: &Attribute, value: &Value) -> Option<(&Forms<'a>, &Value)> {
        let forms = self
            .0
            .iter()
            .find(|forms| std::ptr::eq(forms.attribute, attribute))?;
        Some((forms, forms.canonical.get(value)?))
    }

    pub fn holds(&self, attribute: &Attribute, a: &Value, b: &Value) -> bool {
        let forms = self.lookup(attribute, a).zip(self.lookup(attribute, b));
        forms.is_some_and(|((_, a), (_, b))| a == b)
    }

    /// Whether a stored element could give this value another spelling.
    pub fn is_contested(&self, attribute: &Attribute, value: &Value) -> bool {
        self.lookup(attribute, value)
            .is_some_and(|(forms, form)| forms.contested.contains(form))
    }

    /// What tells one element of a set from another: its arguments, however they are spelt.
    pub fn identity(&self, block: &Block, element: &Value) -> Value {
        rewrite(block, element, &|attribute, value| {
            if attribute.is_result() || !attribute.is_argument() {
                return Some(Value::Null);
            }
            // Wrapped, so that a form cannot be taken for a null or for a plain value.
            self.lookup(attribute, value)
                .map(|(_, form)| Value::list([form.clone()]))
        })
    }
}
