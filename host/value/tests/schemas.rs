//! A schema that Terraform would refuse, or that cannot mean what it says, is refused by name.

use tfwasm_value::schema::GuestSchema;

fn parse(members: &str) -> Result<GuestSchema, String> {
    GuestSchema::parse(&format!(
        r#"{{"revision":3,"name":"g","version":"1.0.0",{members}}}"#
    ))
    .map_err(|error| error.to_string())
}

#[test]
fn a_default_makes_an_optional_computed_argument_that_replaces() {
    let schema =
        parse(r#""resources":{"g_a":{"attributes":{"x":{"type":"number","default":2}}}}"#).unwrap();
    let x = &schema.resources["g_a"].block.attributes["x"];
    assert!(!x.is_required() && x.is_computed() && x.replaces() && !x.is_result());
}

#[test]
fn a_bad_attribute_is_refused_with_its_place() {
    for (attribute, problem) in [
        (
            r#""type":"string""#,
            "must be required, optional or computed",
        ),
        (
            r#""type":"text","optional":true"#,
            "`type` must be a type in Terraform's JSON form",
        ),
        (
            r#""type":"string","optional":true,"sensitve":true"#,
            r#"the key "sensitve" is misspelt"#,
        ),
        (
            r#""type":"string","required":true,"default":"a""#,
            "a required attribute cannot be",
        ),
        (
            r#""type":"number","default":"a""#,
            "in `default`, the value must be of type number",
        ),
        (
            r#""type":"number","default":0,"min":1"#,
            "its default and examples must be a number, at least 1",
        ),
        (
            r#""type":"string","optional":true,"min":1"#,
            "`whole`, `min` and `max` are for numbers",
        ),
        (
            r#""type":"string","computed":true,"write_only":true"#,
            "a write-only attribute cannot be computed",
        ),
        (
            r#""type":"string","optional":true,"write_only":true,"limit":9"#,
            "`limit` spares stored values",
        ),
        (
            r#""type":"string","optional":true,"costly":true"#,
            "`backfill`, `follows`, `seedless` and `costly` are for computed",
        ),
        (
            r#""type":["set","string"],"optional":true,"normalize":true"#,
            "`normalize` is for stored arguments",
        ),
    ] {
        let error = parse(&format!(
            r#""resources":{{"g_a":{{"attributes":{{"x":{{{attribute}}}}}}}}}"#
        ))
        .unwrap_err();
        assert!(
            error.starts_with(&format!("schema.resources.g_a.attributes.x: {problem}")),
            "{error}"
        );
    }
}

#[test]
fn a_bad_type_or_function_is_refused() {
    let seed = r#""attributes":{"s":{"type":"string","optional":true}}"#;
    for (members, problem) in [
        (
            r#""resources":{"../x":{}}"#.to_owned(),
            "is not a valid name",
        ),
        (
            r#""resources":{"g_a":{"attributes":{"count":{"type":"bool","optional":true}}}}"#
                .to_owned(),
            "reserves the name `count`",
        ),
        (
            r#""resources":{"g_a":{"seed":{"attribute":"s"}}}"#.to_owned(),
            "`seed` must name a string argument",
        ),
        (
            format!(r#""data_sources":{{"g_a":{{{seed},"seed":{{"attribute":"s"}}}}}}"#),
            "must require its seed",
        ),
        (
            format!(
                r#""resources":{{"g_a":{{{seed},"secret":true,"seed":{{"attribute":"s","verbatim":true}}}}}}"#
            ),
            "guessable",
        ),
        (
            r#""resources":{"g_a":{"secret":true,"attributes":{"key":{"type":"string","computed":true}}}}"#.to_owned(),
            "none of its results is `sensitive`",
        ),
        (
            r#""ephemeral_resources":{"g_a":{"import":{}}}"#.to_owned(),
            "are for managed resources",
        ),
        (
            r#""functions":{"f":{"returns":"bool","data_source":{"name":"g_a","result":"x"}}}"#
                .to_owned(),
            "must name a data source",
        ),
    ] {
        let error = parse(&members).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
}

#[test]
fn a_key_is_refused_where_it_cannot_work() {
    const KEY: &str = r#""key":{"type":"string","computed":true,"sensitive":true}"#;
    for (keys, attributes, problem) in [
        (
            r#""seal":true,"#,
            r#""n":{"type":"string","computed":true}"#,
            "`seal` is for",
        ),
        (
            r#""seal":true,"#,
            &KEY.replace("string", "number"),
            "must be top-level strings",
        ),
        (
            r#""seal":true,"#,
            &KEY.replace("key", "sealed"),
            "needs the name `sealed`",
        ),
        (r#""seal":"yes","#, KEY, "true, false or \"only\""),
        (
            r#""seal":"only","#,
            &format!(r#"{KEY},"pin":{{"type":"string","optional":true,"sensitive":true}}"#),
            "must be `write_only`",
        ),
        (
            r#""seal":"only","seed":{"attribute":"s"},"#,
            &format!(r#"{KEY},"s":{{"type":"string","optional":true}}"#),
            "takes no `seed`",
        ),
        (
            r#""seal":"only","#,
            &format!(r#"{KEY},"at":{{"type":"string","computed":true,"expires":"update"}}"#),
            "a sealed type must expire by",
        ),
        (
            "",
            r#""t":{"type":"string","optional":true,"on_change":"renew"}"#,
            "a type that expires by",
        ),
        (
            "",
            r#""n":{"type":"string","computed":true,"follows":["m"]}"#,
            "no stored argument",
        ),
        (
            r#""refuse_replace":"No.","#,
            r#""at":{"type":"string","computed":true,"expires":"replace"}"#,
            "cannot expire by",
        ),
    ] {
        let members = format!(r#""resources":{{"g_a":{{{keys}"attributes":{{{attributes}}}}}}}"#);
        let error = parse(&members).unwrap_err();
        assert!(error.contains(problem), "{error}");
    }
    for (other, name) in [
        (r#"},"ephemeral_resources":{"g_unsealed":{}"#, "g_unsealed"),
        (r#","g_sealed_a":{}"#, "g_sealed_a"),
    ] {
        let taken =
            format!(r#""resources":{{"g_a":{{"seal":true,"attributes":{{{KEY}}}}}{other}}}"#);
        let error = parse(&taken).unwrap_err();
        assert!(
            error.contains(&format!("needs the name `{name}`")),
            "{error}"
        );
    }
}
