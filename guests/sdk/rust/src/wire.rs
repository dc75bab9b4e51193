//! The contract's generated bindings, and the glue that [`export!`](crate::export) expands to.

use std::marker::PhantomData;

use self::exports::tfwasm::guest::{functions, importing, resources, schema, spelling, upgrading};
use self::tfwasm::guest::types::Answer;

wit_bindgen::generate!({
    path: "wit",
    world: "tfwasm:guest/guest",
    pub_export_macro: true,
    export_macro_name: "export_world",
});

/// Leads from a type, which is all that the bindings can name, to the guest.
pub trait Exported {
    fn guest() -> &'static crate::Guest;
}

pub struct Exports<G>(PhantomData<G>);

impl<G: Exported> schema::Guest for Exports<G> {
    fn describe() -> String {
        G::guest().enter(crate::Guest::describe)
    }
}

impl<G: Exported> resources::Guest for Exports<G> {
    fn validate(request: resources::ValidateRequest) -> Answer {
        G::guest().enter(|guest| guest.validate(request))
    }

    fn plan(request: resources::PlanRequest) -> Answer {
        G::guest().enter(|guest| guest.plan(request))
    }
}

impl<G: Exported> importing::Guest for Exports<G> {
    fn import_state(request: importing::ImportRequest) -> Answer {
        G::guest().enter(|guest| guest.import(request))
    }

    fn adopt(request: importing::AdoptRequest) -> importing::Verdict {
        G::guest().enter(|guest| guest.adopt(request))
    }
}

impl<G: Exported> upgrading::Guest for Exports<G> {
    fn upgrade(request: upgrading::UpgradeRequest) -> Answer {
        G::guest().enter(|guest| guest.upgrade(request))
    }
}

impl<G: Exported> spelling::Guest for Exports<G> {
    fn normalize(request: spelling::NormalizeRequest) -> Answer {
        G::guest().enter(|guest| guest.normalize(request))
    }
}

impl<G: Exported> functions::Guest for Exports<G> {
    fn call(request: functions::CallRequest) -> Answer {
        G::guest().enter(|guest| guest.call(request))
    }
}

/// Makes a [`Guest`](crate::Guest) this crate's export, and names it `GUEST`.
#[macro_export]
macro_rules! export {
    ($guest:expr $(,)?) => {
        /// The guest that this crate exports.
        pub static GUEST: $crate::Guest = $guest;

        // Native linkers refuse the names of the exports.
        #[cfg(target_arch = "wasm32")]
        const _: () = {
            struct This;
            impl $crate::wire::Exported for This {
                fn guest() -> &'static $crate::Guest {
                    &GUEST
                }
            }
            type Exports = $crate::wire::Exports<This>;
    $crate::wire::export_world!(Exports with_types_in $crate::wire);
        };
    };
}
