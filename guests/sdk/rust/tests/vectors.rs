use serde_json::{Value, json};
use tfwasm_sdk::Stream;

fn number<T: std::str::FromStr<Err: std::fmt::Debug>>(value: &Value) -> T {
    value.as_str().unwrap().parse().unwrap()
}

#[test]
fn the_generator_gives_the_shared_vectors() {
    let document: Value = serde_json::from_str(include_str!("../../vectors.json")).unwrap();
    let vectors = document["vectors"].as_array().unwrap();
    assert!(!vectors.is_empty());
    for vector in vectors {
        let rows = |key: &str| vector[key].as_array().unwrap();
        let seed = hex::decode(vector["seed"].as_str().unwrap()).unwrap();
        let name = vector["stream"].as_str().unwrap();
        let mut stream = Stream::new(&seed.try_into().unwrap(), name);
        for row in rows("bytes") {
            let expected = row.as_str().unwrap();
            assert_eq!(hex::encode(stream.bytes(expected.len() / 2)), expected);
        }
        for row in rows("below") {
            assert_eq!(stream.below(number(&row[0])), number::<u64>(&row[1]));
        }
        for row in rows("integer") {
            let drawn = stream.integer(number(&row[0]), number(&row[1]));
            assert_eq!(drawn, number::<i64>(&row[2]));
        }
        let mut items: Vec<u32> = (0..12).collect();
        stream.shuffle(&mut items);
        assert_eq!(json!(items), vector["shuffle"]);
    }
}

#[test]
fn choice_takes_the_item_that_below_names() {
    let items: Vec<u64> = (0..300).collect();
    let (mut choices, mut indices) = (Stream::new(&[7; 32], "a"), Stream::new(&[7; 32], "a"));
    for _ in 0..20 {
        assert_eq!(*choices.choice(&items), indices.below(300));
    }
}
