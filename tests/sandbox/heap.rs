//! Garbage collection and exceptions keep the promises of any other code.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use tfwasm_lifecycle::Guest;
use tfwasm_lifecycle::guest::Request;
use tfwasm_sandbox::{Compiled, Limits, Sandboxed};
use tfwasm_value::Value;

const SCHEMA: &str =
    r#"{"name":"heap","version":"1.0.0","functions":{"run":{"returns":"string"}}}"#;

/// A plain guest whose function runs `body` so many times, and answers with a digest of `$sum`.
fn guest(times: u32, body: &str, settings: &[&str]) -> Arc<Sandboxed> {
    let text = format!(
        r#"(module
        (import "wasi_snapshot_preview1" "fd_read" (func $read (param i32 i32 i32 i32) (result i32)))
        (import "wasi_snapshot_preview1" "fd_write" (func $write (param i32 i32 i32 i32) (result i32)))
        (type $bytes (array (mut i8)))
        (type $link (struct (field (ref null $link)) (field (ref null $bytes))))
        (tag $error (param i32))
        (memory (export "memory") 1)
        (global $kept (mut (ref null $link)) (ref.null $link))
        (global $sum (mut i32) (i32.const 0))
        (data (i32.const 64) {SCHEMA:?})
        (data (i32.const 256) "{{\"value\":\"....\"}}")
        (func $buffer (param $at i32) (param $size i32) (result i32)
            (i32.store (i32.const 0) (local.get $at))
            (i32.store (i32.const 4) (local.get $size))
            (i32.const 0))
        (func $say (param i32 i32)
            (drop (call $write (i32.const 1) (call $buffer (local.get 0) (local.get 1)) (i32.const 1) (i32.const 8))))
        (func $keep (param $size i32)
            (global.set $kept (struct.new $link (global.get $kept) (array.new_default $bytes (local.get $size)))))
        (func $waste (param $size i32)
            (drop (array.new_default $bytes (local.get $size))))
        (func $fail (param $depth i32)
            (if (local.get $depth) (then (call $fail (i32.sub (local.get $depth) (i32.const 1)))))
            (throw $error (i32.add (global.get $sum) (i32.const 7))))
        (func $recover (param $depth i32)
            (global.set $sum (block $caught (result i32)
                (try_table (catch $error $caught) (call $fail (local.get $depth)))
                unreachable)))
        (func (export "_start") (local $count i32)
            (drop (call $read (i32.const 0) (call $buffer (i32.const 16) (i32.const 10)) (i32.const 1) (i32.const 8)))
            ;; The tenth byte is the first of the call's name.
            (if (i32.eq (i32.load8_u (i32.const 25)) (i32.const 100))
                (then (return (call $say (i32.const 64) (i32.const {length})))))
            (loop $again
                {body}
                (br_if $again (i32.lt_u (local.tee $count (i32.add (local.get $count) (i32.const 1))) (i32.const {times}))))
            (i32.store (i32.const 266) (i32.add (i32.and (global.get $sum) (i32.const 0x0f0f0f0f)) (i32.const 0x61616161)))
            (call $say (i32.const 256) (i32.const 16))))"#,
        length = SCHEMA.len()
    );
    let mut limits = Limits::default();
    settings.iter().for_each(|it| limits.set(it).unwrap());
    let compiled = Compiled::new(&wat::parse_str(text).unwrap(), &limits);
    compiled.unwrap().guest
}

fn call(guest: &Sandboxed) -> Result<Value, String> {
    let request = Request::Call {
        name: "run",
        arguments: &Value::list(Vec::new()),
        seed: None,
    };
    let answer = guest.ask(&request).map_err(|fault| fault.to_string());
    answer.map(|answer| answer.value)
}

#[track_caller]
fn assert_stopped(guest: &Sandboxed, message: &str) {
    let fault = call(guest).unwrap_err();
    assert!(fault.contains(message), "expected {message:?} in {fault:?}");
}

const KEEP_1_KIB: &str = "(call $keep (i32.const 1024))";
const WASTE_1_KIB: &str = "(call $waste (i32.const 1024))";
const RECOVER: &str = "(call $recover (i32.const 0))";

#[test]
fn garbage_is_collected_and_what_is_kept_counts_against_memory() {
    let limit = ["memory=16MiB"];
    call(&guest(100_000, WASTE_1_KIB, &limit)).unwrap();
    let within = guest(3000, KEEP_1_KIB, &limit);
    call(&within).unwrap();
    assert!(within.take_usage().memory > 3000 << 10);
    let full = "limit on memory, which is 16 MiB";
    assert_stopped(&guest(16 << 10, KEEP_1_KIB, &limit), full);
    for size in [16 << 20, i32::MAX, -1] {
        let body = format!("(call $waste (i32.const {size}))");
        assert_stopped(&guest(1, &body, &limit), full);
    }
}

#[test]
fn the_heap_and_the_memories_share_one_limit() {
    let grow = "(drop (memory.grow (i32.const 176)))";
    let (keep, limit) = ("(call $keep (i32.const 3000000))", ["memory=16MiB"]);
    for body in [grow, keep] {
        call(&guest(1, body, &limit)).unwrap();
    }
    for body in [[grow, keep], [keep, grow]] {
        assert_stopped(&guest(1, &body.concat(), &limit), "limit on memory");
    }
}

#[test]
fn no_handler_catches_a_limit() {
    for (body, message) in [
        (KEEP_1_KIB, "limit on memory"),
        ("(loop (br 0))", "limit on fuel"),
        ("(call $fail (i32.const -1))", "limit on stack"),
    ] {
        let guarded = format!("(block (try_table (catch_all 0) {body}))");
        let settings = ["memory=1MiB", "fuel=100_000_000"];
        assert_stopped(&guest(10_000, &guarded, &settings), message);
    }
}

#[test]
fn allocation_and_throws_cost_fuel() {
    let small = "(drop (struct.new_default $link))";
    for (body, least) in [(small, 30), (WASTE_1_KIB, 1024), (RECOVER, 250)] {
        let fuel = format!("fuel={}", least * 10_000);
        call(&guest(2000, body, &[&fuel])).unwrap();
        assert_stopped(&guest(10_000, body, &[&fuel]), "limit on fuel");
    }
}

#[test]
fn the_same_call_gives_the_same_answer_for_the_same_fuel_and_memory() {
    let body = format!("{WASTE_1_KIB} (call $keep (i32.const 9)) (call $recover (i32.const 3))");
    let (guest, others) = (guest(20_000, &body, &[]), 4);
    // 20,000 times 7 is 0x222e0.
    let first = (call(&guest), guest.take_usage());
    assert_eq!(first.0, Ok("acca".into()));
    thread::scope(|scope| {
        for _ in 0..others {
            scope.spawn(|| assert_eq!(call(&guest), first.0));
        }
    });
    assert_eq!(guest.take_usage(), first.1);
}

#[test]
fn an_uncaught_exception_is_named_and_the_next_call_is_fresh() {
    let guest = guest(1, "(call $fail (i32.const 3))", &[]);
    // More than the slots, which an ended call must give back.
    for _ in 0..40 {
        assert_stopped(&guest, "it threw an exception that nothing caught");
    }
}

#[test]
fn time_and_ctrl_c_end_a_guest_that_only_allocates_or_throws() {
    let endless = "fuel=9_000_000_000_000_000_000";
    for body in [WASTE_1_KIB, "(call $recover (i32.const 1000))"] {
        let body = format!("(loop {body} (br 0))");
        assert_stopped(&guest(1, &body, &[endless, "time=1s"]), "processor time");
        let guest = guest(1, &body, &[endless]);
        thread::scope(|scope| {
            scope.spawn(|| assert_stopped(&guest, "was interrupted"));
            thread::sleep(Duration::from_millis(100));
            guest.interrupt();
        });
    }
}
