//! The new state before the guest has spoken: what is given, what is kept, and what is open.

use std::collections::{BTreeMap, BTreeSet};

use tfwasm_value::schema::{Attribute, Block, Nested, Nesting};
use tfwasm_value::{Step, Value};

use super::Spellings;
use super::walk::{assemble, elements, rewrite};

pub(crate) struct Draft<'a> {
    pub(super) slots: Vec<(&'a str, &'a Attribute, Slot<'a>)>,
}

pub(super) enum Slot<'a> {
    /// An argument. `value` differs from `written` where a prior spelling is kept.
    Given {
        value: &'a Value,
        written: &'a Value,
        prior: &'a Value,
    },
    /// A stored result, or a constant.
    Kept(&'a Value),
    /// A result for the guest to compute.
    Open,
    WriteOnly(&'a Value),
    Nested {
        nested: &'a Nested,
        items: Vec<(Option<Step>, Item<'a>)>,
        prior: &'a Value,
    },
}

pub(super) enum Item<'a> {
    Object(Draft<'a>),
    /// A null or unknown element.
    Other(&'a Value),
}

/// What becomes of results that follow the arguments.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Follows {
    Keep,
    Reopen,
}

#[derive(Clone, Copy)]
struct Builder<'a> {
    spellings: &'a Spellings<'a>,
    follows: Follows,
    stance: Stance,
}

#[derive(Clone, Copy, PartialEq)]
enum Stance {
    /// A prior spelling is kept.
    Usual,
    /// Inside a set element that holds unknowns. The second plan may find its prior element, so a
    /// spelling that could then change is unknown for now.
    Unmatched,
    /// Inside a set element whose prior element another one has taken. Keeping that spelling too
    /// would merge the two.
    Twin,
}

impl<'a> Draft<'a> {
    /// `config` has its defaults filled in. `prior` is null on create.
    pub fn new(
        block: &'a Block,
        config: &'a Value,
        prior: &'a Value,
        spellings: &'a Spellings<'a>,
        follows: Follows,
    ) -> Self {
        Builder {
            spellings,
            follows,
            stance: Stance::Usual,
        }
        .object(block, config, prior)
    }

    /// The proposed state, in which what is open is unknown.
    pub fn proposed(&self) -> Value {
        Value::object(
            self.slots
                .iter()
                .map(|(name, _, slot)| (*name, slot.proposed())),
        )
    }

    pub fn needs_seed(&self) -> bool {
        self.slots.iter().any(|(_, attribute, slot)| match slot {
            Slot::Open => !attribute.seedless,
            Slot::Nested { items, .. } => items
                .iter()
                .any(|(_, item)| matches!(item, Item::Object(draft) if draft.needs_seed())),
            _ => false,
        })
    }
}

impl Slot<'_> {
    pub(super) fn proposed(&self) -> Value {
        match self {
            Self::Given { value, .. } | Self::Kept(value) | Self::WriteOnly(value) => {
                (*value).clone()
            }
            Self::Open => Value::Unknown,
            Self::Nested { nested, items, .. } => assemble(
                nested.nesting,
                items
                    .iter()
                    .map(|(step, item)| (step.clone(), item.proposed())),
            ),
        }
    }
}

impl Item<'_> {
    pub(super) fn proposed(&self) -> Value {
        match self {
            Self::Object(draft) => draft.proposed(),
            Self::Other(value) => (*value).clone(),
        }
    }
}

impl<'a> Builder<'a> {
    fn object(self, block: &'a Block, config: &'a Value, prior: &'a Value) -> Draft<'a> {
        let slots = block.attributes.iter().map(|(name, attribute)| {
            let stored = prior.as_map().map(|_| prior.get(name));
            (
                name.as_str(),
                attribute,
                self.slot(attribute, config.get(name), stored),
            )
        });
        Draft {
            slots: slots.collect(),
        }
    }

    fn slot(
        self,
        attribute: &'a Attribute,
        written: &'a Value,
        stored: Option<&'a Value>,
    ) -> Slot<'a> {
        let prior = stored.unwrap_or(&Value::Null);
        if attribute.write_only {
            return Slot::WriteOnly(written);
        }
        if attribute.computed && written.is_null() {
            let reopened = attribute.follows && self.follows == Follows::Reopen;
            return match (stored.filter(|_| !reopened), &attribute.default) {
                // A stored element that the second plan finds may hold an older constant.
                (None, Some(_)) if self.stance == Stance::Unmatched => Slot::Kept(&Value::Unknown),
                (Some(kept), _) | (None, Some(kept)) => Slot::Kept(kept),
                (None, None) => Slot::Open,
            };
        }
        if let Some(nested) = attribute
            .nested
            .as_ref()
            .filter(|_| !written.is_null() && !written.is_unknown())
        {
            return Slot::Nested {
                nested,
                items: self.items(nested, written, prior),
                prior,
            };
        }
        let value = match self.stance {
            Stance::Usual if self.spellings.are_equivalent(attribute, written, prior) => prior,
            Stance::Unmatched if self.spellings.is_contested(attribute, written) => &Value::Unknown,
            _ => written,
        };
        Slot::Given {
            value,
            written,
            prior,
        }
    }

    fn items(
        self,
        nested: &'a Nested,
        config: &'a Value,
        prior: &'a Value,
    ) -> Vec<(Option<Step>, Item<'a>)> {
        let elements = elements(nested, config);
        let pairs = match nested.nesting {
            Nesting::Set => self.match_set(&nested.block, config.elements(), prior.elements()),
            _ => (elements.iter())
                .map(|(step, _)| {
                    (
                        self.stance,
                        prior.at(step.as_slice()).unwrap_or(&Value::Null),
                    )
                })
                .collect(),
        };
        let items = elements
            .into_iter()
            .zip(pairs)
            .map(|((step, element), (stance, prior))| match element {
                Value::Map(_) => (
                    step,
                    Item::Object(Self { stance, ..self }.object(&nested.block, element, prior)),
                ),
                other => (step, Item::Other(other)),
            });
        items.collect()
    }

    /// Finds each configured element's prior one, among those that differ only in spelling.
    fn match_set(
        self,
        block: &Block,
        config: &[Value],
        prior: &'a [Value],
    ) -> Vec<(Stance, &'a Value)> {
        let mut by_identity = BTreeMap::<Value, Vec<&'a Value>>::new();
        for element in prior {
            by_identity
                .entry(self.spellings.identity(block, element))
                .or_default()
                .push(element);
        }
        let candidates = |element| {
            by_identity
                .get(&self.spellings.identity(block, element))
                .into_iter()
                .flatten()
                .copied()
        };
        // Elements that are written as they are stored choose first, so they never show a diff.
        let mut taken = BTreeSet::new();
        let exact: Vec<Option<&Value>> = config
            .iter()
            .map(|element| {
                candidates(element)
                    .find(|stored| is_written_as(block, element, stored) && taken.insert(*stored))
            })
            .collect();
        let pairs = config.iter().zip(exact).map(|(element, exact)| {
            if !element.is_known() {
                return (Stance::Unmatched, &Value::Null);
            }
            match exact.or_else(|| candidates(element).find(|stored| taken.insert(*stored))) {
                Some(stored) => (self.stance, stored),
                None => candidates(element)
                    .next()
                    .map_or((self.stance, &Value::Null), |stored| (Stance::Twin, stored)),
            }
        });
        pairs.collect()
    }
}

/// Whether a stored element has exactly the arguments of a configured one.
fn is_written_as(block: &Block, element: &Value, stored: &Value) -> bool {
    let arguments = |object| {
        rewrite(block, object, &|a, _| {
            (a.is_result() || !a.is_argument()).then_some(Value::Null)
        })
    };
    let overrides_agree = block.attributes.iter().all(|(name, attribute)| {
        !attribute.is_result()
            || element.get(name).is_null()
            || element.get(name) == stored.get(name)
    });
    overrides_agree && arguments(element) == arguments(stored)
}
