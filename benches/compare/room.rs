//! What large values, garbage and real libraries cost a guest.

use std::process::Command;
use std::time::Instant;

use tfwasm_lifecycle::Provider;
use tfwasm_testkit::{Compiled, Usage};
use tfwasm_value::{Type, Value, conform};

use crate::guests::Built;
use crate::support::Run;
use crate::table::{Table, Unit, medians};

fn call(guest: &Compiled, function: &str, argument: Value) -> (Value, Usage) {
    let provider = Provider::new(vec![guest.guest.clone()]).unwrap();
    let reply = provider.call(function, vec![argument]);
    let result = reply
        .value
        .unwrap_or_else(|| panic!("{:?}", reply.diagnostics));
    (result, guest.guest.take_usage())
}

fn billions(fuel: u64) -> String {
    format!("{:.2} billion", fuel as f64 / 1e9)
}

pub fn garbage(table: &mut Table) {
    for (what, language, folder) in [("Go", "go", "go"), ("Plain Go", "other", "plain-go")] {
        let guest = Built::new("bench", language, Some(&format!("benches/guests/{folder}")));
        let guest = guest.compile();
        let [first, second] = [(); 2].map(|()| call(&guest, "garbage", 2048.into()));
        assert_eq!(first, second, "two calls must give and use the same");
        table.note(format!(
            "{what}, 2 GiB of garbage: {} MiB of memory and {} fuel, the same in each call.",
            first.1.memory.div_ceil(1 << 20),
            billions(first.1.fuel)
        ));
    }
}

pub fn values(table: &mut Table) {
    const CHARACTERS: usize = 100_000;
    let map = |row: usize| {
        let text = |key| Value::from(format!("value-{row}-{key}"));
        Value::object((0..9).map(|key| (format!("key{key}"), text(key))))
    };
    let ty = Type::List(Box::new(Type::Map(Box::new(Type::String))));
    let list = Value::dynamic(ty, Value::List((0..10_000).map(map).collect()));
    let mut rows = String::from(
        "| Fuel to return unchanged | 10,000 maps of 9 strings | A character of ASCII | Of Japanese |\n|---|---|---|---|",
    );
    for language in ["rust", "c", "go", "python", "js"] {
        let sources = format!("tests/authoring/conformance/{language}");
        let guest = Built::new("conformance", language, Some(&sources)).compile();
        let fuel = |value: Value| {
            let value = conform(value, &Type::Dynamic).unwrap();
            let (result, usage) = call(&guest, "echo", value.clone());
            assert!(result == value, "{language} changed the value");
            usage.fuel
        };
        let [ascii, japanese] = ["a", "語"].map(|character| {
            let extra = fuel(character.repeat(CHARACTERS).into()) - fuel("".into());
            extra / CHARACTERS as u64
        });
        let list = billions(fuel(list.clone()));
        rows += &format!("\n| `{language}` | {list} | {ascii} | {japanese} |");
    }
    table.note(rows);
}

pub fn libraries(table: &mut Table) {
    let mut rows = String::from("| One library call | Guest | Native | Ratio |\n|---|---|---|---|");
    let zig = "zig cc -target native-native-musl -O2 main.c -o native";
    let cargo = "cargo build --release --bin native --target-dir target";
    for (what, language, size, build, native) in [
        (
            "Rust: miniz_oxide deflates 2 MiB",
            "rust",
            2048,
            cargo,
            "target/release/native",
        ),
        ("C: `qsort` sorts 262,144 numbers", "c", 256, zig, "native"),
        (
            "Go: compress/flate deflates 2 MiB",
            "go",
            2048,
            "go build -o native",
            "native",
        ),
    ] {
        let built = Built::new(
            "bench",
            language,
            Some(&format!("benches/guests/{language}")),
        );
        let (program, arguments) = build.split_once(' ').unwrap();
        let mut command = Command::new(program);
        Run::of(
            command
                .args(arguments.split(' '))
                .current_dir(&built.folder),
        )
        .ok();
        let guest = built.compile();
        let in_guest = || call(&guest, "work", size.into()).0;
        let natively = || {
            let run = Run::of(Command::new(built.folder.join(native)).arg(size.to_string()));
            Value::from(run.ok().stdout.trim_end())
        };
        assert_eq!(in_guest(), natively());
        let ways: [&dyn Fn() -> Value; 2] = [&in_guest, &natively];
        let [times] = medians(7, &ways, |work| {
            let begun = Instant::now();
            work();
            [begun.elapsed().as_secs_f64()]
        });
        let [guest, native] = [times[0], times[1]].map(|time| Unit::Time.show(time));
        rows += &format!(
            "\n| {what} | {guest} | {native} | {:.2} |",
            times[0] / times[1]
        );
    }
    table.note(rows);
}
