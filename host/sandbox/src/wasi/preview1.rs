//! Answers WASI preview 1 from the same state as WASI 0.2. Layouts and numbers are those of its witx files.

use tfwasm_lifecycle::guest::Fault;
use wasmtime::{Caller, Extern, Linker, Module, Result, Val};

use super::Exit;
use super::state::{State, TICK};

pub(crate) const MODULE: &str = "wasi_snapshot_preview1";

const SUCCESS: i32 = 0;
const BAD_DESCRIPTOR: i32 = 8;
const INVALID: i32 = 28;
const NOT_SEEKABLE: i32 = 70;

const WALL_CLOCK: u64 = 0;
const MILLISECOND: u64 = 1_000_000;

/// The guest's memory and the state, during one call of the host.
struct Call<'a> {
    memory: &'a mut [u8],
    state: &'a mut State,
}

type Errno = Result<i32, Fault>;

/// Defines each function as the method of `Call` that has its name.
macro_rules! define {
    ($linker:ident: $($name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        $linker.func_wrap(MODULE, stringify!($name), |mut caller: Caller<'_, State>, $($parameter: $ty),*| -> Result<i32> {
            Ok(Call::of(&mut caller)?.$name($($parameter.into()),*)?)
        })?;
    )*};
}

pub(crate) fn link(module: &Module) -> Result<Linker<State>> {
    let mut linker = Linker::<State>::new(module.engine());
    linker.allow_shadowing(true);
    // Runtimes import far more than they call. With only three streams, the rest has one answer each.
    for import in module.imports() {
        let errno = match import.name() {
            "fd_close" | "fd_datasync" | "fd_fdstat_set_flags" | "fd_sync" | "sched_yield" => {
                SUCCESS
            }
            "fd_pread" | "fd_pwrite" | "fd_seek" | "fd_tell" => NOT_SEEKABLE,
            _ => BAD_DESCRIPTOR,
        };
        if let Some(ty) = import.ty().func().cloned() {
            linker.func_new(MODULE, import.name(), ty, move |mut caller, _, results| {
                results.fill(Val::I32(errno));
                Ok(caller.data_mut().meter.work(1)?)
            })?;
        }
    }
    linker.func_wrap(MODULE, "proc_exit", |code: u32| -> Result<()> {
        Err(Exit(code).into())
    })?;
    define! { linker:
        args_get(pointers: u32, text: u32);
        args_sizes_get(count: u32, size: u32);
        environ_get(pointers: u32, text: u32);
        environ_sizes_get(count: u32, size: u32);
        clock_res_get(clock: u32, result: u32);
        clock_time_get(clock: u32, precision: u64, result: u32);
        fd_fdstat_get(descriptor: u32, result: u32);
        fd_filestat_get(descriptor: u32, result: u32);
        fd_read(descriptor: u32, buffers: u32, count: u32, result: u32);
        fd_write(descriptor: u32, buffers: u32, count: u32, result: u32);
        poll_oneoff(subscriptions: u32, events: u32, count: u32, result: u32);
        random_get(buffer: u32, count: u32);
    }
    Ok(linker)
}

fn span(memory: &mut [u8], at: u64, count: u64) -> Result<&mut [u8], Fault> {
    let outside = || Fault::Crashed("it gave WASI an address outside its memory".to_owned());
    (memory.get_mut(at as usize..(at + count) as usize)).ok_or_else(outside)
}

impl<'a> Call<'a> {
    fn of(caller: &'a mut Caller<'_, State>) -> Result<Self, Fault> {
        let memory = caller.get_export("memory").and_then(Extern::into_memory);
        let memory = memory.ok_or_else(|| Fault::Crashed("it exports no `memory`".to_owned()))?;
        let (memory, state) = memory.data_and_store_mut(caller);
        state.meter.work(1)?;
        Ok(Self { memory, state })
    }

    /// A little-endian number of so many bytes.
    fn get(&mut self, at: u64, size: u64) -> Result<u64, Fault> {
        let bytes = span(self.memory, at, size)?.iter().rev();
        Ok(bytes.fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    fn put(&mut self, at: u64, bytes: &[u8]) -> Errno {
        span(self.memory, at, bytes.len() as u64)?.copy_from_slice(bytes);
        Ok(SUCCESS)
    }

    fn put_size(&mut self, at: u64, size: u64) -> Errno {
        self.put(at, &(size as u32).to_le_bytes())
    }

    fn put_words(&mut self, at: u64, words: &[u64]) -> Errno {
        self.put(
            at,
            &Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())),
        )
    }

    fn args_get(&mut self, pointers: u64, mut text: u64) -> Errno {
        for (argument, index) in self.state.arguments().iter().zip(0..) {
            self.put_size(pointers + 4 * index, text)?;
            self.put(text, format!("{argument}\0").as_bytes())?;
            text += argument.len() as u64 + 1;
        }
        Ok(SUCCESS)
    }

    fn args_sizes_get(&mut self, count: u64, size: u64) -> Errno {
        let arguments = self.state.arguments();
        self.put_size(count, arguments.len() as u64)?;
        self.put_size(size, arguments.iter().map(|it| it.len() as u64 + 1).sum())
    }

    fn environ_get(&mut self, _: u64, _: u64) -> Errno {
        Ok(SUCCESS)
    }

    fn environ_sizes_get(&mut self, count: u64, size: u64) -> Errno {
        self.put_size(count, 0)?;
        self.put_size(size, 0)
    }

    fn clock_res_get(&mut self, clock: u64, result: u64) -> Errno {
        self.put_words(
            result,
            &[if clock == WALL_CLOCK {
                MILLISECOND
            } else {
                TICK
            }],
        )
    }

    fn now(&mut self, clock: u64) -> u64 {
        match clock {
            WALL_CLOCK => self.state.unix_ms.saturating_mul(MILLISECOND),
            _ => self.state.tick(),
        }
    }

    fn clock_time_get(&mut self, clock: u64, _: u64, result: u64) -> Errno {
        let now = self.now(clock);
        self.put_words(result, &[now])
    }

    /// A stream of no known kind, so no terminal, with the right to read or to write, and to poll.
    fn fd_fdstat_get(&mut self, descriptor: u64, result: u64) -> Errno {
        match descriptor {
            0 => self.put_words(result, &[0, 1 << 1 | 1 << 27, 0]),
            1 | 2 => self.put_words(result, &[0, 1 << 6 | 1 << 27, 0]),
            _ => Ok(BAD_DESCRIPTOR),
        }
    }

    fn fd_filestat_get(&mut self, descriptor: u64, result: u64) -> Errno {
        match descriptor {
            0..=2 => self.put(result, &[0; 64]),
            _ => Ok(BAD_DESCRIPTOR),
        }
    }

    /// Gives each buffer of a list to `transfer`, and stores how many bytes that moved.
    fn each_buffer(
        &mut self,
        [buffers, count, result]: [u64; 3],
        transfer: impl Fn(&mut State, &mut [u8]) -> Result<usize, Fault>,
    ) -> Errno {
        self.state.meter.work(count)?;
        let mut moved = 0;
        for entry in (0..count).map(|index| buffers + 8 * index) {
            let (at, size) = (self.get(entry, 4)?, self.get(entry + 4, 4)?);
            // Zig gives an empty buffer an address that leads nowhere.
            if size > 0 {
                moved += transfer(self.state, span(self.memory, at, size)?)? as u64;
            }
        }
        self.put_size(result, moved)
    }

    fn fd_read(&mut self, descriptor: u64, buffers: u64, count: u64, result: u64) -> Errno {
        if descriptor != 0 {
            return Ok(BAD_DESCRIPTOR);
        }
        self.each_buffer([buffers, count, result], |state, buffer| {
            let bytes = state.read(buffer.len()).unwrap_or_default();
            buffer[..bytes.len()].copy_from_slice(bytes);
            Ok(bytes.len())
        })
    }

    fn fd_write(&mut self, descriptor: u64, buffers: u64, count: u64, result: u64) -> Errno {
        if !matches!(descriptor, 1 | 2) {
            return Ok(BAD_DESCRIPTOR);
        }
        self.each_buffer([buffers, count, result], |state, buffer| {
            let stream = state.stream(descriptor as u32, buffer.len() as u64)?;
            stream.extend_from_slice(buffer);
            Ok(buffer.len())
        })
    }

    fn poll_oneoff(&mut self, subscriptions: u64, events: u64, count: u64, result: u64) -> Errno {
        const CLOCK: u64 = 0;
        if count == 0 {
            return Ok(INVALID);
        }
        self.state.meter.work(count)?;
        let (mut waiting, mut answers) = (Vec::new(), Vec::new());
        for at in (0..count).map(|index| subscriptions + 48 * index) {
            let kind = self.get(at + 8, 1)?;
            // A stream is always ready.
            let mut deadline = 0;
            if kind == CLOCK {
                let (clock, timeout) = (self.get(at + 16, 4)?, self.get(at + 24, 8)?);
                let is_absolute = self.get(at + 40, 2)? & 1 == 1;
                let from = if is_absolute { self.now(clock) } else { 0 };
                deadline = (self.state.tick()).saturating_add(timeout.saturating_sub(from));
            }
            waiting.push(self.state.subscribe(deadline));
            answers.push([self.get(at, 8)?, kind << 16, 1, 0]);
        }
        let due = self.state.wait(&waiting);
        for (position, index) in due.iter().zip(0..) {
            self.put_words(events + 32 * index, &answers[*position as usize])?;
        }
        self.put_size(result, due.len() as u64)
    }

    fn random_get(&mut self, buffer: u64, count: u64) -> Errno {
        span(self.memory, buffer, count)?.copy_from_slice(&self.state.random_bytes(count)?);
        Ok(SUCCESS)
    }
}
