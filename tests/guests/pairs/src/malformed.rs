//! Lists of nodes that are no value.

use kit::Node::{self, Mapping, Null, Number, Sequence, Text, Typed};
use kit::{Answer, Entry, TypedNode};

use crate::limits::nest;
use crate::{ANYTHING, Call, Pair};

pub const PAIRS: &[Pair] = &[
    pair("index", |call| {
        nest(call, vec![Null, Sequence(vec![call.either(0, u32::MAX)])])
    }),
    pair("shared_node", |call| {
        nest(call, vec![Null, Null, Sequence(vec![0, call.either(1, 0)])])
    }),
    pair("cycle", |call| {
        nest(
            call,
            vec![Null, Sequence(vec![call.either(0, 2)]), Sequence(vec![1])],
        )
    }),
    pair("unused_node", |call| {
        nest(call, vec![Null, Sequence(call.either(vec![0], vec![]))])
    }),
    pair("repeated_key", |call| {
        let entries = [("a", 0), (call.either("b", "a"), 1)];
        let entries = entries.map(|(key, child)| Entry {
            key: key.into(),
            child,
        });
        nest(call, vec![Null, Null, Mapping(entries.into())])
    }),
    pair("number", |call| {
        nest(call, number(call.either("-1.5", "NaN")))
    }),
    pair("exponent", |call| {
        nest(call, number(call.either("1e300", "1e999999999999")))
    }),
    pair("type_json", |call| {
        let type_json = call.either(r#"["list","bool"]"#, r#"["list"]"#).into();
        nest(
            call,
            vec![
                Sequence(vec![]),
                Typed(TypedNode {
                    type_json,
                    child: 0,
                }),
            ],
        )
    }),
    pair("utf8", |call| {
        // SAFETY: none, but only the host reads it.
        let text = unsafe { String::from_utf8_unchecked(vec![0xc3, call.either(0xa9, 0x28)]) };
        nest(call, vec![Text(text)])
    }),
];

const fn pair(name: &'static str, plan: fn(&Call) -> Answer) -> Pair {
    Pair::new(name, plan).attributes(ANYTHING)
}

fn number(text: &str) -> Vec<Node> {
    vec![Number(text.to_owned())]
}
