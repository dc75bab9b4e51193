//! The corners of each form, with bytes as Terraform writes them.

use tfwasm_value::{Number, Type, Value, conform, json, msgpack, printable};

fn ty(text: &str) -> Type {
    Type::parse(text.as_bytes()).unwrap()
}

fn number(text: &str) -> Value {
    Value::Number(text.parse().unwrap())
}

#[test]
fn numbers_have_one_spelling() {
    for (written, canonical) in [
        ("-0.0", "0"),
        ("+007.50", "7.5"),
        ("1.25e3", "1250"),
        ("12e-4", "0.0012"),
        (".5", "0.5"),
        ("-Inf", "-inf"),
    ] {
        assert_eq!(written.parse::<Number>().unwrap().to_string(), canonical);
    }
    for bad in [
        "", "-", "1.2.3", "0x10", "NaN", "1e", "1e10001", "--1", "１",
    ] {
        assert!(bad.parse::<Number>().is_err(), "{bad}");
    }
}

#[test]
fn a_fraction_that_terraform_carries_as_a_float_is_given_that_floats_digits() {
    for (written, carried) in [
        ("0.000000000931322574615478515625", "9.313225746154785e-10"),
        (
            "-0.1000000000000000055511151231257827021181583404541015625",
            "-0.1",
        ),
        (
            "0.000000000931322574615478515635",
            "0.000000000931322574615478515635",
        ),
        ("1234567890123456789012345", "1234567890123456789012345"),
    ] {
        assert_eq!(conform(number(written), &Type::Number), Ok(number(carried)));
    }
}

#[test]
fn messagepack_reads_each_way_to_write_a_number_or_an_unknown() {
    let cases: [(&[u8], Value); 6] = [
        (
            b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff",
            number("18446744073709551615"),
        ),
        (b"\xcb\x3f\xb9\x99\x99\x99\x99\x99\x9a", number("0.1")),
        (b"\xcb\xff\xf0\0\0\0\0\0\0", number("-inf")),
        (b"\xa41e30", number("1000000000000000000000000000000")),
        (b"\xd4\0\0", Value::Unknown),
        (b"\xc7\x03\x0c\x81\x01\xc2", Value::Unknown),
    ];
    for (bytes, value) in cases {
        assert_eq!(msgpack::decode(bytes, &Type::Number), Ok(value));
    }
}

#[test]
fn text_in_another_encoding_is_named_as_that() {
    let error = msgpack::decode(b"\xa3\xff\xfeA", &Type::String).unwrap_err();
    assert!(error.to_string().contains("not UTF-8"), "{error}");
}

#[test]
fn messagepack_trusts_no_length_and_no_depth() {
    assert!(msgpack::decode(b"\xdd\xff\xff\xff\xff", &ty(r#"["list","bool"]"#)).is_err());
    let endless = b"\x92\xc4\x09\"dynamic\"".repeat(100_000);
    let error = msgpack::decode(&endless, &Type::Dynamic).unwrap_err();
    assert_eq!(error.to_string(), "the value is nested more than 128 deep");
}

#[test]
fn a_stored_state_keeps_big_integers_and_drops_old_attributes() {
    let ty = ty(r#"["object",{"max":"number","added":"string"}]"#);
    let state = json::decode(br#"{"max":1152921504606847077,"b64":"x"}"#, &ty);
    assert_eq!(
        state,
        Ok(Value::object([
            ("added", Value::Null),
            ("max", number("1152921504606847077"))
        ]))
    );
}

#[test]
fn a_bare_dynamic_value_gets_tuple_and_object_types() {
    let bare = Value::object([(
        "e\u{301}",
        Value::list([1.into(), "e\u{301}".into(), Value::Null]),
    )]);
    let inferred = ty(r#"["object",{"é":["tuple",["number","string","dynamic"]]}]"#);
    let normal = Value::object([("é", Value::list([1.into(), "é".into(), Value::Null]))]);
    assert_eq!(
        conform(bare, &Type::Dynamic),
        Ok(Value::dynamic(inferred, normal))
    );
}

#[test]
fn a_misfit_is_named_by_path_and_type_but_not_by_value() {
    let cases = [
        (
            r#"["map","number"]"#,
            Value::object([("secret", "secret".into())]),
            "`[...]` must be of type number, but is a string",
        ),
        (
            r#"["list","dynamic"]"#,
            Value::list([1.into(), true.into()]),
            "the value must have elements of one type",
        ),
        (
            r#"["tuple",["bool"]]"#,
            Value::list([]),
            "the value must have 1 elements, not 0",
        ),
        (
            r#"["map","bool"]"#,
            Value::object([("é", true.into()), ("e\u{301}", false.into())]),
            "the value has two keys that are the same after Unicode normalisation",
        ),
    ];
    for (text, value, message) in cases {
        assert_eq!(conform(value, &ty(text)).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_wide_type_cannot_multiply_a_small_value() {
    let wide = Type::Object((0..5000).map(|n| (format!("a{n}"), Type::Bool)).collect());
    let empties = Value::list(vec![Value::Map(Default::default()); 5000]);
    let error = conform(empties, &Type::List(Box::new(wide))).unwrap_err();
    assert_eq!(error.problem, "is too large once its type is written out");
}

#[test]
fn printable_text_has_no_control_characters() {
    assert_eq!(
        printable("a\x1b[2J\r\nb\u{202e}\u{9b}\té"),
        "a\\u{1b}[2J\nb\\u{202e}\\u{9b}\té"
    );
}
