//! Seeded properties: every value survives each of its forms.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tfwasm_value::{Number, Type, Value, conform, json, msgpack, nfc};

fn types(dynamic: bool) -> BoxedStrategy<Type> {
    let leaves = [Type::String, Type::Number, Type::Bool, Type::Dynamic];
    let leaf = prop::sample::select(leaves[..3 + usize::from(dynamic)].to_vec());
    let nested = leaf.prop_recursive(3, 12, 3, |inner| {
        // The elements of a collection share one type, which dynamic ones would not.
        let element = inner
            .clone()
            .prop_map(|ty| Box::new(if ty.has_dynamic() { Type::Bool } else { ty }));
        prop_oneof![
            element.clone().prop_map(Type::List),
            element.clone().prop_map(Type::Set),
            element.prop_map(Type::Map),
            prop::collection::vec(inner.clone(), 0..3).prop_map(|all| Type::Tuple(all.into())),
            prop::collection::btree_map("[a-c]", inner, 0..3)
                .prop_map(|all| Type::Object(all.into_iter().collect())),
        ]
    });
    nested.boxed()
}

fn values(ty: &Type, unknowns: bool) -> BoxedStrategy<Value> {
    let text = || "(\\PC|\n|\0|e\u{301}){0,6}".prop_map(nfc);
    let many = |element| prop::collection::vec(values(element, unknowns), 0..4);
    let known = match ty {
        Type::String => text().prop_map(Value::String).boxed(),
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::Number => "-?[0-9]{1,40}(\\.[0-9]{1,40})?(e-?[0-9]{1,2})?"
            .prop_map(|n| Value::Number(n.parse().unwrap()))
            .boxed(),
        Type::Dynamic => types(false)
            .prop_flat_map(move |ty| {
                values(&ty, unknowns).prop_map(move |value| Value::dynamic(ty.clone(), value))
            })
            .boxed(),
        Type::List(element) => many(element).prop_map(Value::list).boxed(),
        Type::Set(element) => many(element).prop_map(Value::set).boxed(),
        Type::Map(element) => prop::collection::btree_map(text(), values(element, unknowns), 0..4)
            .prop_map(Value::object)
            .boxed(),
        Type::Tuple(items) => items
            .iter()
            .map(|ty| values(ty, unknowns))
            .collect::<Vec<_>>()
            .prop_map(Value::list)
            .boxed(),
        Type::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(name, ty)| (Just(name.to_owned()), values(ty, unknowns)));
            fields.collect::<Vec<_>>().prop_map(Value::object).boxed()
        }
    };
    prop_oneof![8 => known, 1 => Just(Value::Null), 1 => Just(if unknowns { Value::Unknown } else { Value::Null })].boxed()
}

fn typed(unknowns: bool) -> impl Strategy<Value = (Type, Value)> {
    types(true).prop_flat_map(move |ty| (Just(ty.clone()), values(&ty, unknowns)))
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn messagepack_keeps_every_value((ty, value) in typed(true)) {
        prop_assert_eq!(msgpack::decode(&msgpack::encode(&value), &ty), Ok(value));
    }

    #[test]
    fn json_keeps_every_known_value((ty, value) in typed(false)) {
        let text = json::encode(&value).unwrap();
        prop_assert_eq!(json::decode(text.as_bytes(), &ty), Ok(value));
    }

    #[test]
    fn a_conforming_value_is_left_as_it_is((ty, value) in typed(true)) {
        prop_assert_eq!(conform(value.clone(), &ty), Ok(value));
    }

    #[test]
    fn truncated_messagepack_is_an_error((ty, value) in typed(true), cut in any::<prop::sample::Index>()) {
        let bytes = msgpack::encode(&value);
        prop_assert!(msgpack::decode(&bytes[..cut.index(bytes.len())], &ty).is_err());
    }

    #[test]
    fn json_keeps_every_type(ty in types(true)) {
        prop_assert_eq!(Type::parse(ty.to_json().as_bytes()), Some(ty));
    }

    #[test]
    fn numbers_order_as_floats_do(a in prop::num::f64::NORMAL | prop::num::f64::ZERO | prop::num::f64::INFINITE, b in -1e3..1e3f64) {
        let (x, y) = (Number::from_f64(a).unwrap(), Number::from_f64(b).unwrap());
        prop_assert_eq!(x.partial_cmp(&y), a.partial_cmp(&b));
        prop_assert_eq!(x.to_string().parse::<f64>().unwrap(), a);
    }
}
