//! Makes values that fit a schema.

use std::collections::BTreeMap;

use tfwasm_value::schema::{Attribute, Block, Bounds, Nested, Nesting};
use tfwasm_value::walk::elements;
use tfwasm_value::{Type, Value};

use super::choices::Choices;
use super::pools::{self, AWKWARD_TEXT, LONGEST, PLAIN_TEXT};
use crate::hcl::Expr;

/// How many elements a collection may have beyond its minimum.
const EXTRA_ELEMENTS: usize = 3;

/// How often each thing happens in one scenario, in percent.
#[derive(Clone, Copy)]
pub(super) struct Odds {
    /// An optional argument is set.
    pub set: usize,
    pub awkward: usize,
    pub unknown: usize,
}

pub(super) struct Generator<'c> {
    pub choices: &'c mut Choices,
    pub odds: Odds,
    /// A value can last for several steps, and be unknown in only some of them.
    pub step: usize,
}

/// Where a value lies.
#[derive(Clone)]
pub(super) struct Place {
    name: String,
    /// The same for all elements of a collection, which must agree on a dynamic type.
    type_name: String,
    /// The index in the nearest collection.
    index: usize,
    /// Inside a collection with dynamic types, where a null or an unknown would lose its type.
    rigid: bool,
}

impl Place {
    pub fn new(name: String) -> Self {
        Self {
            type_name: name.clone(),
            name,
            index: 0,
            rigid: false,
        }
    }

    fn field(&self, name: &str) -> Self {
        Self {
            name: format!("{}/.{name}", self.name),
            type_name: format!("{}/.{name}", self.type_name),
            ..*self
        }
    }

    fn element(&self, index: usize) -> Self {
        Self {
            name: format!("{}/{index}", self.name),
            type_name: format!("{}/*", self.type_name),
            index,
            ..*self
        }
    }

    fn choice(&self, what: &str) -> String {
        format!("{}/{what}", self.name)
    }
}

const NULL: Expr = Expr::Plain(Value::Null);

impl Generator<'_> {
    /// Gives nothing for an argument that is left out.
    pub fn argument(&mut self, place: &Place, attribute: &Attribute) -> Option<Expr> {
        if !attribute.is_argument() {
            return None;
        }
        let set = attribute.is_needed() || self.choices.chance(&place.name, self.odds.set);
        let expr = match &attribute.nested {
            Some(nested) if nested.is_block => {
                let inner = if set {
                    self.nested(place, attribute, nested)
                } else {
                    NULL
                };
                let blocks = Expr::Blocks(nested.nesting, Box::new(inner));
                if nested.nesting == Nesting::Group {
                    return set.then_some(blocks);
                }
                blocks
            }
            _ if set => self.value(place, attribute),
            _ => NULL,
        };
        // An argument that is left out may stand for an unknown that turns out to be null.
        let odds = if set {
            self.odds.unknown
        } else {
            self.odds.unknown / 4
        };
        let expr = self.perhaps_later(place, odds, expr);
        (set || matches!(expr, Expr::Later(_))).then_some(expr)
    }

    pub fn value(&mut self, place: &Place, attribute: &Attribute) -> Expr {
        let mut declared = attribute.examples.clone();
        declared.extend(attribute.bounds.one_of.iter().cloned());
        let invent = match (attribute.examples.len(), attribute.bounds.one_of.len()) {
            (0, 0) => true,
            (_, 0) => self.choices.chance(&place.choice("invent"), 20),
            _ => false,
        };
        let given = match attribute.default() {
            Some(default) if self.choices.chance(&place.choice("default"), 15) => default,
            _ if !invent => self
                .choices
                .pick(&place.choice("example"), &declared, place.index),
            _ => {
                return match &attribute.nested {
                    Some(nested) => self.nested(place, attribute, nested),
                    None => self.of_type(place, &attribute.ty, &attribute.bounds),
                };
            }
        };
        written(attribute, given)
    }

    pub fn body(&mut self, place: &Place, block: &Block) -> Expr {
        let fields = block.attributes.iter().filter_map(|(name, attribute)| {
            Some((name.clone(), self.argument(&place.field(name), attribute)?))
        });
        Expr::Object(fields.collect())
    }

    fn nested(&mut self, place: &Place, attribute: &Attribute, nested: &Nested) -> Expr {
        let counts = match (nested.is_block, nested.max_items) {
            (false, _) => pools::lengths(&attribute.bounds),
            (true, 0) => (nested.min_items as usize, usize::MAX),
            (true, max) => (nested.min_items as usize, max as usize),
        };
        let mut item = |this: &mut Self, place: &Place| {
            let body = this.body(place, &nested.block);
            let odds = if nested.is_block {
                0
            } else {
                this.odds.unknown
            };
            this.perhaps_later(place, odds, body)
        };
        match nested.nesting {
            Nesting::Single | Nesting::Group => self.body(place, &nested.block),
            Nesting::List | Nesting::Set => self.sequence(place, counts, &mut item),
            Nesting::Map => self.mapping(place, counts, &mut item),
        }
    }

    fn of_type(&mut self, place: &Place, ty: &Type, bounds: &Bounds) -> Expr {
        if !bounds.one_of.is_empty() {
            return self
                .choices
                .pick(&place.choice("one of"), &bounds.one_of, place.index)
                .into();
        }
        let (counts, none) = (pools::lengths(bounds), &Bounds::default());
        let each = bounds.elements.as_deref().unwrap_or(none);
        let in_collection = &Place {
            rigid: place.rigid || ty.has_dynamic(),
            ..place.clone()
        };
        match ty {
            Type::Bool => {
                let flag = self
                    .choices
                    .pick(&place.choice("bool"), &[false, true], place.index);
                Expr::Plain(Value::Bool(*flag))
            }
            Type::String => Expr::Plain(pools::fit_text(self.text(place, "text"), bounds)),
            Type::Number => {
                let (plain, awkward) =
                    (pools::plain_numbers(bounds), pools::awkward_numbers(bounds));
                let (name, odds) = (place.choice("number"), self.odds.awkward);
                Expr::Plain(
                    self.choices
                        .pick_either(&name, [&plain, &awkward], odds, place.index),
                )
            }
            Type::Dynamic => {
                let (name, types) = (format!("{}/type", place.type_name), dynamic_types());
                let ty = self.choices.pick(&name, &types, 0).clone();
                let place = Place {
                    rigid: false,
                    ..place.field("")
                };
                let inner = self.part(&place, &ty, &Bounds::default(), false);
                Expr::Typed(ty, Box::new(inner))
            }
            Type::List(ty) | Type::Set(ty) => {
                self.sequence(in_collection, counts, &mut |this, at| {
                    this.part(at, ty, each, true)
                })
            }
            Type::Map(ty) => self.mapping(in_collection, counts, &mut |this, at| {
                this.part(at, ty, each, true)
            }),
            Type::Tuple(types) => {
                let parts = types.iter().enumerate();
                let parts =
                    parts.map(|(i, ty)| self.part(&place.field(&i.to_string()), ty, none, true));
                Expr::List(parts.collect())
            }
            Type::Object(types) => {
                let parts = (types.iter()).map(|(name, ty)| {
                    (
                        name.to_owned(),
                        self.part(&place.field(name), ty, none, true),
                    )
                });
                Expr::Object(parts.collect())
            }
        }
    }

    /// A value inside another, where Terraform allows a null whatever the schema says.
    fn part(&mut self, place: &Place, ty: &Type, bounds: &Bounds, nullable: bool) -> Expr {
        let odds = if nullable && !place.rigid {
            self.odds.awkward / 3
        } else {
            0
        };
        let expr = match self.choices.chance(&place.choice("null"), odds) {
            true => NULL,
            false => self.of_type(place, ty, bounds),
        };
        self.perhaps_later(place, self.odds.unknown, expr)
    }

    fn perhaps_later(&mut self, place: &Place, odds: usize, expr: Expr) -> Expr {
        let name = place.choice(&format!("unknown in {}", self.step));
        if !place.rigid && self.choices.chance(&name, odds) {
            return Expr::Later(Box::new(expr));
        }
        expr
    }

    fn text(&mut self, place: &Place, what: &str) -> &'static str {
        let pools = [&PLAIN_TEXT[..], &AWKWARD_TEXT];
        self.choices
            .pick_either(&place.choice(what), pools, self.odds.awkward, place.index)
    }

    /// Each element past the minimum is a choice of its own, so that any one can be shrunk away.
    fn elements(&mut self, place: &Place, (min, max): (usize, usize)) -> Vec<Place> {
        let min = min.min(LONGEST);
        // Deep types would otherwise grow exponentially.
        let odds = 65 >> place.type_name.matches('*').count().min(8);
        (0..max.min(min + EXTRA_ELEMENTS))
            .map(|index| place.element(index))
            .filter(|element| element.index < min || self.choices.chance(&element.name, odds))
            .collect()
    }

    fn sequence(&mut self, place: &Place, counts: (usize, usize), item: Item<'_, Self>) -> Expr {
        let elements = self.elements(place, counts);
        Expr::List(elements.iter().map(|at| item(self, at)).collect())
    }

    fn mapping(&mut self, place: &Place, counts: (usize, usize), item: Item<'_, Self>) -> Expr {
        let mut entries = BTreeMap::new();
        for at in self.elements(place, counts) {
            let mut key = self.text(&at, "key").to_owned();
            if entries.contains_key(&key) {
                key += &at.index.to_string();
            }
            entries.insert(key, item(self, &at));
        }
        Expr::Object(entries)
    }
}

type Item<'f, G> = &'f mut dyn FnMut(&mut G, &Place) -> Expr;

fn dynamic_types() -> [Type; 8] {
    let fields = [
        ("a".to_owned(), Type::Number),
        ("b".to_owned(), Type::String),
    ];
    [
        Type::String,
        Type::Number,
        Type::Bool,
        Type::Tuple([Type::String, Type::Number].into()),
        Type::Object(fields.into_iter().collect()),
        Type::List(Box::new(Type::String)),
        Type::Set(Box::new(Type::Number)),
        Type::Map(Box::new(Type::Bool)),
    ]
}

/// The arguments of an object, as `-generate-config-out` would write them.
pub(crate) fn written_body(block: &Block, object: &Value) -> Expr {
    let fields = block
        .attributes
        .iter()
        .filter(|(name, attribute)| attribute.is_argument() && !object.get(name).is_null());
    let fields = fields.map(|(name, a)| (name.clone(), written(a, object.get(name))));
    Expr::Object(fields.collect())
}

pub(super) fn written(attribute: &Attribute, value: &Value) -> Expr {
    let Some(nested) = attribute.nested.as_ref().filter(|_| !value.is_null()) else {
        return value.into();
    };
    let bodies = elements(nested, value)
        .into_iter()
        .map(|(_, item)| match item {
            Value::Null => NULL,
            item => written_body(&nested.block, item),
        });
    let inner = match (nested.nesting, value) {
        (Nesting::Single | Nesting::Group, _) => written_body(&nested.block, value),
        (_, Value::Map(entries)) => {
            Expr::Object(entries.keys().map(str::to_owned).zip(bodies).collect())
        }
        _ => Expr::List(bodies.collect()),
    };
    if nested.is_block {
        return Expr::Blocks(nested.nesting, Box::new(inner));
    }
    inner
}
