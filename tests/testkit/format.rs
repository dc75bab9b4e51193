//! Reading cases files, good and bad.

use std::fs;

use tfwasm_testkit::Cases;

use crate::cases::{ECHO, case, play};
use crate::native::{assert_says, failure};

#[test]
fn literals_are_read_exactly() {
    let wide = "123456789012345678901234567890123456789";
    let table = [
        (wide.to_owned(), wide.to_owned()),
        (
            format!("[-{wide}, 18446744073709551616]"),
            format!("[-{wide}, 18446744073709551616]"),
        ),
        (
            "3.14159265358979323846264338327950288".to_owned(),
            "3.14159265358979323846264338327950288".to_owned(),
        ),
        ("1e400".to_owned(), format!("1{}", "0".repeat(400))),
        ("(- 2.50)".to_owned(), "-2.5".to_owned()),
        (
            format!(r#"/* " */ ["\"", {wide}, "{wide}"]"#),
            format!(r#"["\"", {wide}, "{wide}"]"#),
        ),
        (
            format!("{{ a{wide} = 1, 2 = 3 }}"),
            format!(r#"{{ "2" = 3, a{wide} = 1 }}"#),
        ),
        (
            format!("[<<-END\n  \"{wide}\n   $${{a}}\n  END\n, {wide}]"),
            format!(r#"["\"{wide}\n $${{a}}\n", {wide}]"#),
        ),
        (
            r#""e\u0301\u0000\U0001F3B2""#.to_owned(),
            r#""é\u0000🎲""#.to_owned(),
        ),
    ];
    for (written, read) in table {
        let text = case(ECHO, &[&format!("arguments = [{written}]; expect = null")]);
        assert_says(&failure(&play(&text)), &[&format!("but it is {read}.")]);
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing() {
    let text = case(ECHO, &["arguments = [<<END\nab\nEND\n]; expect = 1.5"]);
    let wanted = failure(&play(&text));
    assert_says(&wanted, &[r#"to be 1.5, but it is "ab\n""#, "cases.hcl:3"]);
    let variants = [
        format!("\u{feff}{text}"),
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
    ];
    for variant in variants {
        assert_eq!(failure(&play(&variant)), wanted);
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line_and_cause() {
    let thing = r#"resource = "a""#;
    let good = case(thing, &["config = {}"]);
    let table = [
        ("\ncase \"a\" {".to_owned(), 2, "not valid HCL"),
        (
            "\nseed = 1".to_owned(),
            2,
            "a cases file has no key \"seed\"; it takes `case` blocks",
        ),
        ("test \"a\" {}".to_owned(), 1, "has no block \"test\""),
        ("case {}".to_owned(), 1, "a case needs one name"),
        (good.repeat(2), 7, "an earlier case is also named \"a\""),
        (case("", &["config = {}"]), 1, "exactly one of `resource`"),
        (
            case(r#"resource = "a"; function = "b""#, &[]),
            1,
            "exactly one of `resource`",
        ),
        (case(thing, &[]), 1, "at least one `step`"),
        (
            case(r#"resource = "a"; seed = 1"#, &["config = {}"]),
            3,
            "`seed` must be a string",
        ),
        (good.replace("step", "step \"b\""), 3, "a step has no name"),
        (
            case(thing, &["config = {}; expected = {}"]),
            5,
            "has no key \"expected\"; it takes `config =`",
        ),
        (case(thing, &["config {}"]), 4, "has no block \"config\""),
        (
            case(thing, &["config = {}; config = {}"]),
            5,
            "not valid HCL",
        ),
        (case(thing, &["action = \"create\""]), 3, "needs `config`"),
        (
            case(thing, &["config = []"]),
            4,
            "`config` must be an object",
        ),
        (
            case(thing, &["config = {}; action = \"noop\""]),
            5,
            "\"replace\" or \"no-op\"",
        ),
        (
            case(thing, &["config = {}; error = \"\"; expect = {}"]),
            3,
            "nothing to `expect`",
        ),
        (
            case(thing, &["config = {; a = var.a; }"]),
            5,
            "only literal values",
        ),
        (
            case(thing, &["config = { a = \"${b}\" }"]),
            4,
            "only literal values",
        ),
        (
            case(thing, &["config = { a = 1-2 }"]),
            4,
            "only literal values",
        ),
        (
            case(thing, &["config = { a = 1e99999 }"]),
            4,
            "its exponent is beyond",
        ),
        (
            case(thing, &["config = {; a = 1; \"a\" = 2; }"]),
            6,
            "the key \"a\" is written twice",
        ),
        (
            case(thing, &["config = {}; expect = {; a = 1; a = 2; }"]),
            7,
            "redefined object key",
        ),
        (
            case(thing, &[&format!("config = {}", "[".repeat(100_000))]),
            4,
            "not valid HCL",
        ),
        (
            case(ECHO, &["config = {}"]),
            4,
            "a function's step has no key \"config\"",
        ),
        (
            case(r#"data_source = "a""#, &["config = {}; import = \"a\""]),
            5,
            "has no key \"import\"",
        ),
    ];
    for (text, line, cause) in table {
        let error = Cases::parse("my.hcl", &text).expect_err(&text).to_string();
        assert_says(&error, &[&format!("my.hcl:{line}: "), cause]);
    }
}

#[test]
fn a_file_in_another_encoding_is_refused_by_name() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("cases.hcl");
    let utf16: Vec<u8> = "# a".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, line) in [(&b"\n# gr\xf6\xdfe"[..], 2), (&utf16, 1)] {
        fs::write(&path, bytes).unwrap();
        assert_says(
            &Cases::read(&path).unwrap_err().to_string(),
            &[&format!("cases.hcl:{line}: not UTF-8")],
        );
    }
}

#[test]
fn no_cut_of_a_file_panics_or_passes_for_a_case() {
    let text = case(
        ECHO,
        &["arguments = [{ \"ö\" = <<É\n1e999\nÉ\n}, -1e999, \"\\\"\"] # ü"],
    );
    assert_eq!(Cases::parse("cases.hcl", &text).unwrap().len(), 1);
    for (end, _) in text.trim_end().char_indices().skip(1) {
        assert!(
            Cases::parse("cases.hcl", &text[..end]).is_err(),
            "{}",
            &text[..end]
        );
    }
}
