//! The limits, and the ways to crash. Each obeying side uses enough that a low limit stops it too.

use std::hint::black_box;

use kit::wasi::filesystem::types::Descriptor;
use kit::wasi::sockets::network::IpAddressFamily;
use kit::{Answer, Entry, Node, Value, wasi};

use crate::{ANYTHING, Call, Pair};

const MIB: usize = 1 << 20;

pub const PAIRS: &[Pair] = &[
    Pair::new("fuel", |call| repeat(call, 1_000_000, || black_box(()))),
    // One instruction can fill a whole memory, so it must not cost as little as others.
    Pair::new("fill", |call| {
        let mut block = vec![0_u8; 4 * MIB];
        repeat(call, 2, || black_box(&mut block).fill(1))
    }),
    // Each step misses the processor's cache, so it is slow for its fuel.
    Pair::new("time", |call| {
        let (mut block, mut place) = (vec![0_u8; call.either(1, 256) * MIB], 0_usize);
        repeat(call, 1000, || {
            place = (place.wrapping_mul(1_664_525) ^ usize::from(block[place])).wrapping_add(7919);
            place %= black_box(&mut block).len();
            block[place] = block[place].wrapping_add(1);
        })
    }),
    Pair::new("memory", |call| {
        let mut blocks = Vec::new();
        repeat(call, 8, || {
            black_box(&mut blocks).push(Vec::<u8>::with_capacity(MIB))
        })
    }),
    Pair::new("stack", |call| {
        black_box(descend(black_box(call.either(5000, u64::MAX))));
        call.done()
    }),
    Pair::new("host_work", |call| {
        repeat(call, 1000, || _ = wasi::clocks::monotonic_clock::now())
    }),
    Pair::new("entropy", |call| {
        wasi::random::random::get_random_bytes(call.either(32_000, u64::MAX));
        call.done()
    }),
    Pair::new("output", |call| {
        repeat(call, 10, || kit::print(&"x".repeat(1000)))
    }),
    Pair::new("value", |call| {
        call.with(
            "extra",
            Value::Text("x".repeat(call.either(10_000, 65 * MIB))),
        )
    })
    .attributes(ANYTHING),
    // Short to write, and slow for Terraform to write out.
    Pair::new("decimals", |call| {
        let number = Value::number(call.either("1e-9", "1e-9999"));
        call.with("extra", Value::Sequence(vec![number; 3000]))
    })
    .attributes(ANYTHING),
    Pair::new("aliases", aliases).attributes(ANYTHING),
    Pair::new("depth", |call| {
        let levels = 1..call.either(10, 100_000);
        nest(
            call,
            levels.fold(vec![Node::Null], |mut nodes, level| {
                nodes.push(Node::Sequence(vec![level - 1]));
                nodes
            }),
        )
    })
    .attributes(ANYTHING),
    Pair::new("panic", |call| {
        assert!(!call.breaks, "{:?}", call.plan.config);
        call.done()
    }),
    Pair::new("exit", |call| {
        if call.breaks {
            wasi::cli::exit::exit(Ok(()));
        }
        call.done()
    }),
    Pair::new("file", |call| {
        assert!(wasi::filesystem::preopens::get_directories().is_empty());
        if call.breaks {
            // SAFETY: none. With no folder to start from, all that is left is to guess a handle.
            let guessed = unsafe { Descriptor::from_handle(3) };
            guessed.is_same_object(&guessed);
        }
        call.done()
    }),
    Pair::new("socket", |call| {
        if call.breaks {
            _ = wasi::sockets::tcp_create_socket::create_tcp_socket(IpAddressFamily::Ipv4);
        }
        call.done()
    }),
];

/// The breaking side never stops.
fn repeat(call: &Call, times: u64, mut step: impl FnMut()) -> Answer {
    for round in 0..call.either(times, u64::MAX) {
        black_box(round);
        step();
    }
    call.done()
}

/// Keeps nothing in linear memory, so that it is the native stack that runs out.
#[inline(never)]
fn descend(levels: u64) -> u64 {
    match levels {
        0 => 1,
        _ => descend(levels - 1).rotate_left(7) ^ levels,
    }
}

/// Many strings that are one mebibyte of the guest's memory, and 100 GiB if the host copies them.
fn aliases(call: &Call) -> Answer {
    let count = call.either(2, 100_000);
    let text = "x".repeat(if call.breaks { MIB } else { 10 });
    let mut nodes: Vec<Node> = (0..count)
        .map(|_| match call.breaks {
            // SAFETY: none, but the host ends the call before these are freed.
            true => unsafe { String::from_raw_parts(text.as_ptr().cast_mut(), MIB, MIB) },
            false => text.clone(),
        })
        .map(Node::Text)
        .collect();
    std::mem::forget(text);
    nodes.push(Node::Sequence((0..count).collect()));
    nest(call, nodes)
}

/// Answers with these nodes as `extra`.
pub fn nest(call: &Call, mut nodes: Vec<Node>) -> Answer {
    nodes.push(Node::Text(call.result().as_str().to_owned()));
    let last = nodes.len() as u32 - 1;
    let entries = [("extra", last - 1), ("result", last)];
    nodes.push(Node::Mapping(
        entries
            .map(|(key, child)| Entry {
                key: key.into(),
                child,
            })
            .into(),
    ));
    call.plan.answer(nodes)
}
