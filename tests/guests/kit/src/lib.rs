//! The contract's bare bindings, with just enough help to keep the test guests short.

mod value;

pub use contract::tfwasm::guest::types::{
    Answer, Diagnostic, Entry, Node, Path, Seed, Severity, Step, TypedNode,
};
pub use probes::wasi;
pub use value::Value;

pub mod contract {
    wit_bindgen::generate!({
        path: "../../../wit",
        world: "guest",
        pub_export_macro: true,
        export_macro_name: "export_contract",
    });
}

mod probes {
    wit_bindgen::generate!({ path: "wit", world: "tfwasm:probes/probes", generate_all });
}

use contract::exports::tfwasm::guest::{
    functions, importing, resources, schema, spelling, upgrading,
};

/// A guest. The host calls only what the schema declares.
pub trait Guest {
    fn describe() -> String;

    fn plan(plan: Plan) -> Answer;

    fn call(name: &str, arguments: Vec<Value>) -> Value;

    fn import(_id: &str) -> Value {
        unreachable!("no type declares `import`")
    }

    fn upgrade(_state: Value) -> Value {
        unreachable!("no type has an older version")
    }

    fn normalize(_spellings: Vec<Value>) -> Vec<Value> {
        unreachable!("no attribute declares `normalize`")
    }
}

pub struct Plan {
    pub type_name: String,
    pub config: Value,
    pub prior: Value,
    pub proposed: Value,
    pub known: bool,
    pub seed: Option<Seed>,
    pub applying: bool,
    pub replace: Vec<Path>,
}

impl Plan {
    /// Text that depends on the seed and on `name`.
    pub fn token(&self, name: &str) -> String {
        let seed = self.seed.iter().flat_map(|seed| seed.bytes.iter().copied());
        let fnv = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        let hash = seed.chain(name.bytes()).fold(0xcbf2_9ce4_8422_2325, fnv);
        format!("{hash:016x}")
    }

    /// Answers with the replace paths that the schema implies.
    pub fn answer(&self, value: impl Into<Vec<Node>>) -> Answer {
        Answer {
            replace: self.replace.clone(),
            ..answer(value)
        }
    }
}

fn answer(value: impl Into<Vec<Node>>) -> Answer {
    Answer {
        value: value.into(),
        replace: Vec::new(),
        diagnostics: Vec::new(),
        extras: Vec::new(),
    }
}

pub fn print(text: &str) {
    let stdout = wasi::cli::stdout::get_stdout();
    stdout.blocking_write_and_flush(text.as_bytes()).unwrap();
}

pub struct Exports<G>(G);

impl<G: Guest> schema::Guest for Exports<G> {
    fn describe() -> String {
        G::describe()
    }
}

impl<G: Guest> resources::Guest for Exports<G> {
    fn validate(_: resources::ValidateRequest) -> Answer {
        answer(Value::Null)
    }

    fn plan(request: resources::PlanRequest) -> Answer {
        G::plan(Plan {
            type_name: request.type_name,
            config: request.config.into(),
            prior: request.prior.into(),
            proposed: request.proposed.into(),
            known: request.known,
            seed: request.seed,
            applying: request.applying,
            replace: request.replace,
        })
    }
}

impl<G: Guest> importing::Guest for Exports<G> {
    fn import_state(request: importing::ImportRequest) -> Answer {
        answer(G::import(&request.id))
    }

    fn adopt(_: importing::AdoptRequest) -> importing::Verdict {
        unreachable!("no type declares `adopt`")
    }
}

impl<G: Guest> upgrading::Guest for Exports<G> {
    fn upgrade(request: upgrading::UpgradeRequest) -> Answer {
        answer(G::upgrade(request.state.into()))
    }
}

impl<G: Guest> spelling::Guest for Exports<G> {
    fn normalize(request: spelling::NormalizeRequest) -> Answer {
        let spellings = Value::from(request.values).items().to_vec();
        answer(Value::Sequence(G::normalize(spellings)))
    }
}

impl<G: Guest> functions::Guest for Exports<G> {
    fn call(request: functions::CallRequest) -> Answer {
        let arguments = Value::from(request.arguments).items().to_vec();
        answer(G::call(&request.name, arguments))
    }
}

#[macro_export]
macro_rules! export {
    ($guest:ty) => {
        type Exports = $crate::Exports<$guest>;
        $crate::contract::export_contract!(Exports with_types_in $crate::contract);
    };
}
