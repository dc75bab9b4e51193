#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use tfwasm_fuzz::{assert_round_trip, typed};
use tfwasm_value::conform;
use tfwasm_value::flat::{self, Budget, Node};

/// Children are named by their distance back, so that most indices are near to valid.
fn node(input: &mut Unstructured<'_>, position: u32) -> Result<Node> {
    let child = |back: u8| position.wrapping_sub(back.into());
    Ok(match input.int_in_range(0..=7)? {
        0 => Node::Null,
        1 => Node::Unknown,
        2 => Node::Boolean(input.arbitrary()?),
        3 => Node::Number(input.arbitrary()?),
        4 => Node::Text(input.arbitrary()?),
        5 => Node::Sequence(
            input
                .arbitrary::<Vec<u8>>()?
                .into_iter()
                .map(child)
                .collect(),
        ),
        6 => {
            let entries = input.arbitrary::<Vec<(String, u8)>>()?;
            Node::Mapping(
                entries
                    .into_iter()
                    .map(|(key, back)| (key, child(back)))
                    .collect(),
            )
        }
        _ => match typed(&[input.arbitrary()?]).filter(|_| input.arbitrary().unwrap_or(true)) {
            Some((ty, _)) => Node::Typed(ty.to_json(), child(input.arbitrary()?)),
            None => Node::Typed(input.arbitrary()?, child(input.arbitrary()?)),
        },
    })
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((ty, bytes)) = typed(data) else {
        return;
    };
    let mut input = Unstructured::new(bytes);
    let nodes =
        (0..).map_while(|position| (!input.is_empty()).then(|| node(&mut input, position).ok())?);
    if let Ok(value) = flat::decode(
        nodes,
        Budget {
            size: 1 << 20,
            depth: 32,
        },
    ) && let Ok(value) = conform(value, &ty)
    {
        assert_round_trip(&value, &ty);
    }
});
