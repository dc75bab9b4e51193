//! Counts what one call uses, and ends it at a limit.

use tfwasm_lifecycle::guest::Fault;
use wasmtime::ResourceLimiter;

use crate::Limits;
use crate::engine::{MAX_INSTANCES, MAX_MEMORIES, MAX_TABLES};
use crate::limits::Limit;

/// The most that any one call has used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    pub fuel: u64,
    /// Bytes.
    pub memory: u64,
}

pub(crate) struct Meter {
    pub limits: Limits,
    pub memory: u64,
    table: u64,
    host_work: u64,
    pub output: Vec<u8>,
    /// Kept here, since the collector drops the error when its heap cannot grow.
    pub failed_growth: Option<Fault>,
}

impl Meter {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            memory: 0,
            table: 0,
            host_work: 0,
            output: Vec::new(),
            failed_growth: None,
        }
    }

    fn fail_growth(&mut self, fault: Fault) -> wasmtime::Error {
        self.failed_growth.get_or_insert(fault).clone().into()
    }

    pub fn work(&mut self, units: u64) -> Result<(), Fault> {
        self.host_work = self.host_work.saturating_add(units);
        if self.host_work > self.limits.host_work {
            return Err(self.limits.exceeded(Limit::HostWork));
        }
        Ok(())
    }

    /// Checked before the bytes are copied or made.
    pub fn room_for_output(&mut self, count: u64) -> Result<(), Fault> {
        if count.saturating_add(self.output.len() as u64) > self.limits.output {
            return Err(self.limits.exceeded(Limit::Output));
        }
        self.work(1 + count / 32)
    }
}

/// Growth that fails is a trap. A guest that saw the failure could act on the state of the machine.
impl ResourceLimiter for Meter {
    fn memory_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        let total = self.memory.saturating_add((desired - current) as u64);
        self.memory = total.min(self.limits.memory);
        if total > self.limits.memory {
            return Err(self.fail_growth(self.limits.exceeded(Limit::Memory)));
        }
        Ok(true)
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        Err(self.fail_growth(Fault::Crashed(error.root_cause().to_string())))
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.table = self.table.saturating_add((desired - current) as u64);
        if self.table > self.limits.table {
            return Err(self.limits.exceeded(Limit::Table).into());
        }
        Ok(true)
    }

    fn table_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        Err(error)
    }

    fn instances(&self) -> usize {
        MAX_INSTANCES as usize
    }

    fn tables(&self) -> usize {
        MAX_TABLES as usize
    }

    fn memories(&self) -> usize {
        MAX_MEMORIES as usize
    }
}
