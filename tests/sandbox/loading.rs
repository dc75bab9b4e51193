//! What the sandbox cannot contain or answer is refused at load, by name.

use std::fs;

use tfwasm_sandbox::{Compiled, Limits};

use crate::support::{repository, wat_guest};

fn load(component: &[u8]) -> Result<Compiled, String> {
    let mut limits = Limits::default();
    limits.set("fuel=1000000").unwrap();
    Compiled::new(component, &limits).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_refused(component: &[u8], message: &str) {
    let Err(error) = load(component) else {
        panic!("loaded, and not refused with {message:?}")
    };
    assert!(error.contains(message), "expected {message:?} in {error:?}");
}

/// The smallest guest, with more items and another name for its export.
fn component(items: &str, export: &str) -> Vec<u8> {
    let text = fs::read_to_string(repository().join("tests/guests/smallest.wat")).unwrap();
    let text = text
        .replace(";; IMPORTS", items)
        .replace("tfwasm:guest/schema@1.0.0", export);
    wat::parse_str(text).unwrap()
}

const SCHEMA: &str = "tfwasm:guest/schema@1.0.0";

#[test]
fn any_patch_of_the_contract_and_of_wasi_is_accepted() {
    let import = r#"(import "wasi:random/random@0.2.99" (instance (export "get-random-u64" (func (result u64)))))"#;
    for component in [
        component("", SCHEMA),
        component(import, "tfwasm:guest/schema@1.0.7"),
    ] {
        assert_eq!(load(&component).unwrap().schema().name, "smallest");
    }
}

#[test]
fn a_foreign_import_is_refused_by_name() {
    for name in ["tfwasm:guest/resources@1.0.0", "example:cloud/credentials"] {
        let import = format!(r#"(import "{name}" (instance))"#);
        let message = format!(r#"imports "{name}", which the sandbox does not offer"#);
        assert_refused(&component(&import, SCHEMA), &message);
    }
}

#[test]
fn wasi_that_the_sandbox_lacks_loads_and_ends_the_guest_that_calls_it() {
    let network = "it tried to use the network, and the sandbox has none";
    for (interface, message) in [
        ("wasi:http/types@0.2.0", network),
        ("wasi:tls/types@0.2.0-draft", network),
        (
            "wasi:clocks/timezone@0.2.0",
            r#""get" of "wasi:clocks/timezone@0.2.0", which"#,
        ),
        (
            "wasi:random/random@0.2.99",
            r#""get" of "wasi:random/random@0.2.99", which"#,
        ),
        (
            "wasi:config/store@0.2.0-rc.1",
            "which the sandbox does not offer",
        ),
    ] {
        let items = |start: &str| {
            format!(
                r#"(import "{interface}" (instance $wasi (export "thing" (type (sub resource))) (export "get" (func))))
                (core func $get (canon lower (func $wasi "get")))
                (core module $user (import "" "get" (func $get)) {start})
                (core instance (instantiate $user (with "" (instance (export "get" (func $get))))))"#
            )
        };
        load(&component(&items(""), SCHEMA)).unwrap();
        assert_refused(
            &component(&items("(func $go (call $get)) (start $go)"), SCHEMA),
            message,
        );
    }
}

#[test]
fn a_function_that_wasi_types_otherwise_is_refused_by_name() {
    let import = r#"(import "wasi:random/random@0.2.0" (instance (export "get-random-u64" (func (result string)))))"#;
    assert_refused(&component(import, SCHEMA), "get-random-u64");
}

fn program(items: &str) -> Vec<u8> {
    wat::parse_str(format!("(module {items})")).unwrap()
}

#[test]
fn what_a_compiler_can_leave_out_is_refused_with_its_flag() {
    const START: &str = r#"(func (export "_start"))"#;
    const MEMORY: &str = r#"(memory (export "memory") 1)"#;
    let threads = r#"(import "wasi" "thread-spawn" (func (param i32) (result i32)))
        (import "env" "memory" (memory 1 1 shared))"#;
    for (items, flag) in [
        (format!("{threads} {START}"), "`-pthread`"),
        (
            format!("{MEMORY} {START} (func atomic.fence)"),
            "`-matomics`",
        ),
        (
            format!(r#"(memory (export "memory") i64 1) {START}"#),
            "wasm32 rather than wasm64",
        ),
        (
            format!("{MEMORY} {START} (func try catch_all end)"),
            "-wasm-use-legacy-eh=false",
        ),
        (MEMORY.to_owned(), "`-mexec-model=reactor`"),
        (START.to_owned(), "`--export-memory`"),
    ] {
        assert_refused(&program(&items), flag);
    }
    for (items, export) in [
        (r#"(import "wasi:random/random@0.3.0" (instance))"#, SCHEMA),
        ("", "wasi:cli/run@0.3.0-rc-2026-03-15"),
        ("(type (stream u8))", SCHEMA),
    ] {
        assert_refused(&component(items, export), "rather than wasm32-wasip3");
    }
}

#[test]
fn a_crash_while_a_guest_describes_itself_shows_the_trap_and_the_functions() {
    for (body, trap) in [
        (
            "(drop (i32.div_u (i32.const 1) (i32.const 0)))",
            "integer divide by zero",
        ),
        ("(throw $error)", "an exception that nothing caught"),
    ] {
        let items = format!("(tag $error) (func $inner {body}) (func $outer (call $inner))");
        let plain =
            format!(r#"{items} (memory (export "memory") 1) (export "_start" (func $outer))"#);
        let inner = format!(
            "(core module $more {items} (start $outer)) (core instance (instantiate $more))"
        );
        for guest in [program(&plain), component(&inner, SCHEMA)] {
            assert_refused(&guest, trap);
            assert_refused(&guest, "in inner\n  |     in outer");
        }
    }
}

#[test]
fn another_version_of_the_contract_is_refused_by_name() {
    for version in ["0.9.0", "1.1.0", "2.0.0", "1.0.0-beta"] {
        let message =
            format!(r#"version "{version}" of the guest contract, and this tfwasm supports 1.0"#);
        assert_refused(
            &component("", &format!("tfwasm:guest/schema@{version}")),
            &message,
        );
    }
    assert_refused(
        &component("", "example:other/world"),
        r#"it exports "example:other/world""#,
    );
}

#[test]
fn a_file_that_ends_between_two_sections_is_suspected_of_it() {
    assert_refused(&component("", SCHEMA)[..8], "may have been cut short");
}

#[test]
fn limits_hold_while_a_guest_starts() {
    for (module, message) in [
        ("(func $spin (loop (br 0))) (start $spin)", "limit on fuel"),
        ("(memory 8193)", "limit on memory"),
        // Each is within the limit, and the two are not.
        ("(memory 5000) (memory 5000)", "limit on memory"),
        (
            "(table 60000 funcref) (table 60000 funcref)",
            "limit on table elements",
        ),
        (&"(memory 0)".repeat(4), "memories"),
        ("(memory i64 1)", "64-bit memory"),
        ("(memory 1 1 shared)", "uses threads"),
    ] {
        let items = format!("(core module $more {module}) (core instance (instantiate $more))");
        assert_refused(&component(&items, SCHEMA), message);
    }
}

/// Each level instantiates the one before it twice.
fn doubling(levels: u32) -> String {
    let level = |n| {
        format!(
            "(component $c{n} (alias outer 1 $c{} (component $p)) (instance (instantiate $p)) (instance (instantiate $p)))",
            n - 1
        )
    };
    let chain: String = (1..=levels).map(level).collect();
    format!("(component $c0) {chain} (instance (instantiate $c{levels}))")
}

#[test]
fn what_would_be_costly_to_compile_is_refused_before_that() {
    let module = |items: String| format!("(core module {items})");
    let function = |body: String| module(format!("(func {body})"));
    let nested = |n| "(component ".repeat(n) + &")".repeat(n);
    let wide = |n| module(format!("(type (func (param {})))", "i32 ".repeat(n)));
    let tangle = |n| {
        function(format!(
            "(local {}) {}",
            "i32 ".repeat(n),
            "(block)".repeat(n)
        ))
    };
    let long = |n| function("nop ".repeat(n));
    let loops = |n| function("(loop)".repeat(n));
    let many = |n| module("(func)".repeat(n));
    let types = |n| module("(type (func))".repeat(n));
    let modules = |n| "(core module)".repeat(n);
    let shape = |n| format!("(type (struct {}))", "(field i32)".repeat(n));
    let shapes = |n| module(shape(1000).repeat(n));
    let objects = |n| {
        let made = "(drop (struct.new_default 0))".repeat(n);
        module(format!("{} (func {made})", shape(1000)))
    };
    let globals = |n| {
        let made = "(global (ref 0) (struct.new_default 0))".repeat(n);
        module(shape(1000) + &made)
    };
    let handlers = |n| {
        let (open, calls) = ("try_table (catch_all 0) ".repeat(n), "call 0 ".repeat(n));
        function(format!("{open} {calls} {}", "end ".repeat(n)))
    };
    for (within, beyond, message) in [
        (
            module(shape(2000)),
            module(shape(2001)),
            "2000 fields in one struct",
        ),
        (shapes(100), shapes(1001), "1000000 fields of structs"),
        (objects(2), objects(600), "units of code in one function"),
        (globals(2), globals(600), "units of code in one function"),
        (
            handlers(30),
            handlers(1100),
            "units of code in one function",
        ),
        (doubling(6), doubling(40), "instantiations of components"),
        (nested(7), nested(8), "8 levels of nested components"),
        (modules(990), modules(1000), "1000 modules and components"),
        (wide(200), wide(201), "200 parameters and results"),
        (types(19_000), types(20_000), "20000 types"),
        (many(2000), many(200_000), "200000 functions"),
        (tangle(2000), tangle(4000), "locals times blocks"),
        (
            long(900_000),
            long(1_000_001),
            "units of code in one function",
        ),
        (loops(1000), loops(70_000), "units of code in one function"),
        (long(1), long(2 << 20), "bytes in one function"),
    ] {
        assert!(
            load(&component(&within, SCHEMA)).is_ok(),
            "within {message}"
        );
        assert_refused(&component(&beyond, SCHEMA), message);
    }
}

#[test]
fn a_schema_is_checked_against_itself_and_the_exports() {
    let table = fs::read_to_string(repository().join("tests/guests/table.wat")).unwrap();
    for (resource, message) in [
        (
            r#"{"version":1}"#,
            "does not export `upgrade` in `tfwasm:guest/upgrading`",
        ),
        (r#"{"import":{}}"#, "does not export `import-state`"),
        (r#"{"limits":{}}"#, r#"the key "limits" is misspelt"#),
    ] {
        let length = 0x58 + resource.len() - r#"{"plan":true}"#.len();
        let length = format!(r"\{length:02x}\00\00\00");
        let text = table
            .replace(r"\58\00\00\00", &length)
            .replace(r#"{\"plan\":true}"#, &resource.replace('"', "\\\""));
        assert_refused(&wat_guest(&text), message);
    }
}
