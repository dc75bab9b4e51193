//! wasmtime's settings: deterministic, metered, and the same on every CPU of an architecture.

use std::num::NonZero;

use wasmtime::{
    Config, Enabled, Engine, OperatorCost, PoolingAllocationConfig, WasmBacktraceDetails,
};

use crate::Limits;

pub(crate) const MAX_MEMORIES: u32 = 4;
pub(crate) const MAX_TABLES: u32 = 16;
/// A Python guest links a module for each native extension.
pub(crate) const MAX_INSTANCES: u32 = 256;
/// Stack for the host's own frames, above and below the guest's.
const STACK_MARGIN: usize = 512 << 10;

/// How a guest's memory lies in the host's address space. Compiled code suits only one of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    /// 4 GiB of addresses for each memory, so that the code needs no bounds checks.
    Wide,
    /// Slower, but it runs under `ulimit -v`.
    Narrow,
}

/// How many calls of one guest run at once. Terraform asks for ten by default.
pub(crate) fn slots() -> u32 {
    static SLOTS: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
        std::thread::available_parallelism()
            .map_or(1, NonZero::get)
            .clamp(10, 32) as u32
    });
    *SLOTS
}

/// An engine that runs code on this machine. A backtrace has at most `frames`.
pub(crate) fn engine(limits: &Limits, layout: Layout, frames: usize) -> wasmtime::Result<Engine> {
    let mut config = config(env!("TFWASM_TARGET"), layout)?;
    config
        .max_wasm_stack(limits.stack as usize)
        .async_stack_size(limits.stack as usize + STACK_MARGIN)
        .wasm_backtrace_max_frames(NonZero::new(frames));
    // Windows would commit the pool's tables at once: hundreds of megabytes for each guest.
    if layout == Layout::Wide && !cfg!(windows) {
        config.allocation_strategy(pool(limits));
    }
    Engine::new(&config)
}

/// The settings on which the compiler and the running engine must agree.
pub(crate) fn config(target: &str, layout: Layout) -> wasmtime::Result<Config> {
    let mut config = Config::new();
    // Naming the target turns off detection of this CPU, so a package runs on any other.
    config.target(target)?;
    config
        .consume_fuel(true)
        .operator_cost(costs())
        .relaxed_simd_deterministic(true)
        .wasm_wide_arithmetic(true)
        .wasm_memory64(false)
        .wasm_gc(true)
        .wasm_exceptions(true)
        // The thread that waits on a Mach port aborts the process if Ctrl-C interrupts it. All
        // engines of a process must agree on this, also those that only compile.
        .macos_use_mach_ports(false)
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .generate_address_map(false)
        // These serve native debuggers and profilers only. Windows insists on the second.
        .debug_symbols(false)
        .native_unwind_info(target.contains("windows"));
    if layout == Layout::Narrow {
        config
            .memory_reservation(0)
            .memory_reservation_for_growth(8 << 20)
            .memory_guard_size(64 << 10);
    }
    Ok(config)
}

/// These can leave compiled code for the runtime, or make work for the collector, which takes far
/// longer than an instruction. Reading or writing a field does so if it holds a function.
fn costs() -> OperatorCost {
    OperatorCost {
        MemoryGrow: 250,
        TableGrow: 250,
        MemoryCopy: 10,
        MemoryFill: 10,
        MemoryInit: 50,
        TableCopy: 50,
        TableFill: 50,
        TableInit: 50,
        DataDrop: 50,
        ElemDrop: 50,
        RefFunc: 50,
        StructGet: 3,
        StructSet: 3,
        ArrayGet: 3,
        ArraySet: 3,
        RefTestNonNull: 5,
        RefTestNullable: 5,
        RefCastNonNull: 5,
        RefCastNullable: 5,
        BrOnCast: 5,
        BrOnCastFail: 5,
        StructNew: 30,
        StructNewDefault: 30,
        ArrayNew: 20,
        ArrayNewDefault: 20,
        ArrayNewFixed: 20,
        ArrayNewData: 50,
        ArrayNewElem: 50,
        ArrayCopy: 10,
        ArrayFill: 10,
        ArrayInitData: 50,
        ArrayInitElem: 50,
        Throw: 250,
        ThrowRef: 250,
        ..OperatorCost::new()
    }
}

/// A slot is wiped between calls, so an instance is still fresh. Reusing it saves system calls.
fn pool(limits: &Limits) -> PoolingAllocationConfig {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_component_instances(slots())
        .total_core_instances(slots() * MAX_INSTANCES)
        .total_stacks(slots())
        .total_gc_heaps(slots())
        // The collector's heap takes the place of a memory.
        .total_memories(slots() * (MAX_MEMORIES + 1))
        .total_tables(slots() * MAX_TABLES)
        .max_core_instances_per_component(MAX_INSTANCES)
        .max_memories_per_component(MAX_MEMORIES)
        .max_memories_per_module(MAX_MEMORIES)
        .max_tables_per_component(MAX_TABLES)
        .max_tables_per_module(MAX_TABLES)
        .max_core_instance_size(16 << 20)
        .max_component_instance_size(64 << 20)
        .table_elements(limits.table as usize)
        .table_keep_resident(64 << 10);
    // Where Linux can say which pages a call wrote, resetting just those saves page faults.
    // A call of a Python guest writes about 1 MiB.
    if PoolingAllocationConfig::is_pagemap_scan_available() {
        pool.pagemap_scan(Enabled::Auto)
            .linear_memory_keep_resident(2 << 20);
    }
    pool
}
