//! Answers WASI 0.2 from the call's seed alone. Nothing here touches the machine.

pub(crate) mod preview1;
mod state;

use tfwasm_lifecycle::guest::Fault;
use tfwasm_value::quoted;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{
    Component, ComponentType, Linker, LinkerInstance, Lower, Resource, ResourceType, WasmList,
};
use wasmtime::{Result, StoreContextMut};

pub(crate) use state::State;

type Context<'a> = StoreContextMut<'a, State>;

/// Its representation is an index into the deadlines.
struct Pollable;
struct Input;
/// Its representation is the stream's file descriptor.
struct Output;
/// Stands for every resource that a guest can never get, such as a file.
struct Absent;

#[derive(ComponentType, Lower)]
#[component(variant)]
enum StreamError {
    #[component(name = "last-operation-failed")]
    #[expect(dead_code, reason = "WASI's type has this case")]
    Failed(Resource<Absent>),
    #[component(name = "closed")]
    Closed,
}

#[derive(ComponentType, Lower)]
#[component(record)]
struct Datetime {
    seconds: u64,
    nanoseconds: u32,
}

/// Ends a call, with an exit code. Only a plain guest may end so.
#[derive(Debug, thiserror::Error)]
#[error("it exited instead of answering")]
pub(crate) struct Exit(pub u32);

type Written = Result<(Result<(), StreamError>,)>;

/// Runtimes differ in their patch versions of WASI, so each import is defined as it is named.
pub(crate) fn link(component: &Component) -> Result<Linker<State>> {
    let engine = component.engine();
    let mut linker = Linker::new(engine);
    linker.allow_shadowing(true);
    for (import, item) in component.component_type().imports(engine) {
        let (Some(versioned), ComponentItem::ComponentInstance(instance)) =
            (import.strip_prefix("wasi:"), item.ty)
        else {
            continue;
        };
        let mut scope = linker.instance(import)?;
        // Runtimes import far more than they call, so what is not answered below fails only then.
        for (name, export) in instance.exports(engine) {
            match export.ty {
                ComponentItem::Resource(_) => {
                    scope.resource(name, resource(name), |_, _| Ok(()))?
                }
                ComponentItem::ComponentFunc(_) => {
                    let fault = refusal(import, name);
                    scope.func_new(name, move |_, _, _, _| Err(fault.clone().into()))?;
                }
                _ => {}
            }
        }
        let answered = versioned
            .split_once("@0.2.")
            .filter(|(_, patch)| patch.parse::<u32>().is_ok())
            .and_then(|(interface, _)| interface.split_once('/'));
        match answered.unwrap_or_default() {
            ("cli", name) => cli(&mut scope, name)?,
            ("clocks", name) => clocks(&mut scope, name)?,
            ("io", name) => io(&mut scope, name)?,
            ("random", _) => random(&mut scope)?,
            ("filesystem", "preopens") => constant(
                &mut scope,
                "get-directories",
                Vec::<(Resource<Absent>, String)>::new,
            )?,
            _ => {}
        }
    }
    Ok(linker)
}

fn refusal(import: &str, function: &str) -> Fault {
    Fault::Crashed(match import.split_once('/').unwrap_or_default().0 {
        "wasi:filesystem" => "it tried to use a file, and the sandbox has none".to_owned(),
        "wasi:sockets" | "wasi:http" | "wasi:tls" => {
            "it tried to use the network, and the sandbox has none".to_owned()
        }
        _ => format!(
            "it called {} of {}, which the sandbox does not offer",
            quoted(function),
            quoted(import)
        ),
    })
}

fn resource(name: &str) -> ResourceType {
    match name {
        "pollable" => ResourceType::host::<Pollable>(),
        "input-stream" => ResourceType::host::<Input>(),
        "output-stream" => ResourceType::host::<Output>(),
        _ => ResourceType::host::<Absent>(),
    }
}

/// Defines a function with one result, and charges for each call of it.
fn define<P, R>(
    scope: &mut LinkerInstance<'_, State>,
    name: &str,
    answer: impl Fn(&mut State, P) -> Result<R, Fault> + Send + Sync + 'static,
) -> Result<()>
where
    P: wasmtime::component::ComponentNamedList + wasmtime::component::Lift + 'static,
    R: Lower + 'static,
{
    scope.func_wrap(name, move |mut context: Context<'_>, parameters: P| {
        let state = context.data_mut();
        state.meter.work(1)?;
        Ok((answer(state, parameters)?,))
    })
}

fn constant<R: Lower + 'static>(
    scope: &mut LinkerInstance<'_, State>,
    name: &str,
    answer: fn() -> R,
) -> Result<()> {
    define(scope, name, move |_, ()| Ok(answer()))
}

fn cli(scope: &mut LinkerInstance<'_, State>, interface: &str) -> Result<()> {
    let getter = format!("get-{interface}");
    let exited = |code: u8| Err::<(), _>(Exit(code.into()).into());
    match interface {
        "environment" => {
            define(scope, "get-environment", |state, ()| {
                Ok(state.environment().to_vec())
            })?;
            define(scope, "get-arguments", |state, ()| {
                Ok(state.arguments().to_vec())
            })?;
            constant(scope, "initial-cwd", || None::<String>)
        }
        "exit" => {
            scope.func_wrap("exit", move |_, (end,): (Result<(), ()>,)| {
                exited(end.is_err().into())
            })?;
            scope.func_wrap("exit-with-code", move |_, (code,)| exited(code))
        }
        "stdin" => constant(scope, &getter, || Resource::<Input>::new_own(0)),
        "stdout" => constant(scope, &getter, || Resource::<Output>::new_own(1)),
        "stderr" => constant(scope, &getter, || Resource::<Output>::new_own(2)),
        "terminal-stdin" | "terminal-stdout" | "terminal-stderr" => {
            constant(scope, &getter, || None::<Resource<Absent>>)
        }
        _ => Ok(()),
    }
}

fn clocks(scope: &mut LinkerInstance<'_, State>, interface: &str) -> Result<()> {
    if interface == "wall-clock" {
        let at = |ms: u64| Datetime {
            seconds: ms / 1000,
            nanoseconds: (ms % 1000) as u32 * 1_000_000,
        };
        define(scope, "resolution", move |_, ()| Ok(at(1)))?;
        return define(scope, "now", move |state, ()| Ok(at(state.unix_ms)));
    }
    constant(scope, "resolution", || state::TICK)?;
    define(scope, "now", |state, ()| Ok(state.tick()))?;
    define(scope, "subscribe-instant", |state, (when,): (u64,)| {
        Ok(pollable(state, when))
    })?;
    define(scope, "subscribe-duration", |state, (wait,): (u64,)| {
        let when = state.tick().saturating_add(wait);
        Ok(pollable(state, when))
    })
}

fn pollable(state: &mut State, deadline: u64) -> Resource<Pollable> {
    Resource::new_own(state.subscribe(deadline))
}

fn io(scope: &mut LinkerInstance<'_, State>, interface: &str) -> Result<()> {
    match interface {
        "error" => define(
            scope,
            "[method]error.to-debug-string",
            |_, (_,): (Resource<Absent>,)| Ok(""),
        ),
        "poll" => poll(scope),
        _ => streams(scope),
    }
}

fn poll(scope: &mut LinkerInstance<'_, State>) -> Result<()> {
    define(
        scope,
        "[method]pollable.ready",
        |state, (one,): (Resource<Pollable>,)| Ok(!state.wait(&[one.rep()]).is_empty()),
    )?;
    scope.func_wrap(
        "[method]pollable.block",
        |mut context: Context<'_>, (one,): (Resource<Pollable>,)| {
            context.data_mut().wait(&[one.rep()]);
            Ok(context.data_mut().meter.work(1)?)
        },
    )?;
    define(
        scope,
        "poll",
        |state, (all,): (Vec<Resource<Pollable>>,)| {
            state.meter.work(all.len() as u64)?;
            Ok(state.wait(&all.iter().map(Resource::rep).collect::<Vec<_>>()))
        },
    )
}

fn streams(scope: &mut LinkerInstance<'_, State>) -> Result<()> {
    fn read(state: &mut State, most: u64) -> Result<&[u8], StreamError> {
        state.read(most as usize).ok_or(StreamError::Closed)
    }
    let input = |method: &str| format!("[method]input-stream.{method}");
    let output = |method: &str| format!("[method]output-stream.{method}");
    for (blocking, and_flush) in [("", ""), ("blocking-", "-and-flush")] {
        define(
            scope,
            &input(&format!("{blocking}read")),
            |state, (_, most): (Resource<Input>, u64)| Ok(read(state, most).map(<[u8]>::to_vec)),
        )?;
        define(
            scope,
            &input(&format!("{blocking}skip")),
            |state, (_, most): (Resource<Input>, u64)| {
                Ok(read(state, most).map(|bytes| bytes.len() as u64))
            },
        )?;
        define(
            scope,
            &output(&format!("{blocking}splice")),
            |state, (to, _, most): (Resource<Output>, Resource<Input>, u64)| {
                let Ok(bytes) = read(state, most).map(<[u8]>::to_vec) else {
                    return Ok(Err(StreamError::Closed));
                };
                state.stream(to.rep(), bytes.len() as u64)?.extend(&bytes);
                Ok(Ok(bytes.len() as u64))
            },
        )?;
        define(
            scope,
            &output(&format!("{blocking}flush")),
            |_, _: (Resource<Output>,)| Ok(Ok::<(), StreamError>(())),
        )?;
        scope.func_wrap(&output(&format!("{blocking}write{and_flush}")), write)?;
        scope.func_wrap(
            &output(&format!("{blocking}write-zeroes{and_flush}")),
            write_zeroes,
        )?;
    }
    define(
        scope,
        &output("check-write"),
        |_, _: (Resource<Output>,)| Ok(Ok::<u64, StreamError>(1 << 20)),
    )?;
    define(
        scope,
        &input("subscribe"),
        |state, _: (Resource<Input>,)| Ok(pollable(state, 0)),
    )?;
    define(
        scope,
        &output("subscribe"),
        |state, _: (Resource<Output>,)| Ok(pollable(state, 0)),
    )
}

fn write(mut context: Context<'_>, (to, bytes): (Resource<Output>, WasmList<u8>)) -> Written {
    let stream = context.data_mut().stream(to.rep(), bytes.len() as u64)?;
    // The guest's memory and the stream cannot be borrowed at once.
    let mut stream = std::mem::take(stream);
    stream.extend(bytes.as_le_slice(&context));
    *context.data_mut().written(to.rep()) = stream;
    Ok((Ok(()),))
}

fn write_zeroes(mut context: Context<'_>, (to, count): (Resource<Output>, u64)) -> Written {
    let stream = context.data_mut().stream(to.rep(), count)?;
    stream.extend(std::iter::repeat_n(0, count as usize));
    Ok((Ok(()),))
}

/// The three interfaces share no function name, and all draw from one stream.
fn random(scope: &mut LinkerInstance<'_, State>) -> Result<()> {
    for kind in ["", "insecure-"] {
        define(
            scope,
            &format!("get-{kind}random-bytes"),
            |state, (count,): (u64,)| state.random_bytes(count),
        )?;
        define(scope, &format!("get-{kind}random-u64"), |state, ()| {
            state.random_u64()
        })?;
    }
    define(scope, "insecure-seed", |state, ()| {
        Ok((state.random_u64()?, state.random_u64()?))
    })
}
