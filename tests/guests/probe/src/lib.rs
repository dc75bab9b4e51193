//! Reports all that it can observe, and says whatever it is told to.

use std::hint::black_box;
use std::sync::atomic::{AtomicU32, Ordering};

use kit::wasi::clocks::{monotonic_clock, wall_clock};
use kit::{Answer, Diagnostic, Plan, Severity, Step, Value, wasi};

const YEAR_NS: u64 = 365 * 86_400 * 1_000_000_000;

static CALLS: AtomicU32 = AtomicU32::new(0);

struct Probe;

kit::export!(Probe);

impl kit::Guest for Probe {
    fn describe() -> String {
        include_str!("schema.json").to_owned()
    }

    fn plan(plan: Plan) -> Answer {
        if plan.type_name == "probe_speech" {
            return speak(&plan);
        }
        plan.answer(Value::mapping([("seen", observe())]))
    }

    fn call(_: &str, _: Vec<Value>) -> Value {
        observe()
    }
}

fn observe() -> Value {
    let random = wasi::random::random::get_random_bytes(40);
    let now = || {
        let now = wall_clock::now();
        now.seconds * 1000 + u64::from(now.nanoseconds) / 1_000_000
    };
    let (before, ticks) = (now(), [monotonic_clock::now(), monotonic_clock::now()]);
    monotonic_clock::subscribe_duration(YEAR_NS).block();
    let years = (monotonic_clock::now() - ticks[1]) / YEAR_NS;
    // Left to the CPU, the first has its sign set on x86-64, and the second keeps its payload.
    let nans = [
        (black_box(0.0_f64) / black_box(0.0)).to_bits(),
        (black_box(f64::from_bits(0xfff8_0000_0000_1234)) + black_box(1.0)).to_bits(),
    ];
    let seen = [
        (
            "random",
            random.iter().map(|byte| format!("{byte:02x}")).collect(),
        ),
        (
            "hash_seed",
            format!("{:x?}", wasi::random::insecure_seed::insecure_seed()),
        ),
        ("unix_ms", format!("{:?}", [before, now()])),
        ("ticks", format!("{ticks:?}")),
        ("years_slept", years.to_string()),
        ("nans", format!("{nans:x?}")),
        (
            "environment",
            format!("{:?}", wasi::cli::environment::get_environment()),
        ),
        (
            "arguments",
            format!("{:?}", wasi::cli::environment::get_arguments()),
        ),
        (
            "folder",
            format!("{:?}", wasi::cli::environment::initial_cwd()),
        ),
        (
            "preopens",
            wasi::filesystem::preopens::get_directories()
                .len()
                .to_string(),
        ),
        (
            "stdin",
            format!("{:?}", wasi::cli::stdin::get_stdin().blocking_read(1)),
        ),
        (
            "earlier_calls",
            CALLS.fetch_add(1, Ordering::Relaxed).to_string(),
        ),
    ];
    Value::mapping(seen.map(|(name, text)| (name, Value::Text(text))))
}

/// Prints `text`, and gives it as `warnings` warnings and then perhaps an error.
fn speak(plan: &Plan) -> Answer {
    let text = plan.config["text"].as_str();
    kit::print(text);
    let warnings = plan.proposed["warnings"].as_str().parse().unwrap_or(0);
    let error = (plan.config["fails"] == Value::Bool(true)).then_some(Severity::Error);
    let severities = std::iter::repeat_n(Severity::Warning, warnings).chain(error);
    let diagnostics = severities.map(|severity| Diagnostic {
        severity,
        summary: text.to_owned(),
        detail: text.to_owned(),
        path: vec![Step::Name("text".to_owned()), Step::Name(text.to_owned())],
    });
    Answer {
        diagnostics: diagnostics.collect(),
        ..plan.answer(Value::Null)
    }
}
