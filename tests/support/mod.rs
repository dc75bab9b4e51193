//! Runs the `tfwasm` executable under real Terraform and OpenTofu.
//!
//! ```ignore
//! each_cli!(a_pet_is_created);
//!
//! fn a_pet_is_created(cli: &Cli) {
//!     let workspace = cli.workspace(r#"resource "random_pet" "a" {}"#);
//!     assert_eq!(workspace.plan().change("random_pet.a").action, Action::Create);
//!     assert!(workspace.apply().text("random_pet.a", "id").contains('-'));
//!     workspace.assert_settled();
//! }
//! ```

// Several test binaries share this module, and each uses a part of it.
#![allow(dead_code, unused_imports, unused_macros)]

mod age;
pub mod faults;
mod guests;
mod identity;
pub mod markdown;
mod plan;
mod run;
mod state;
mod tools;
mod workspace;

pub use age::{AGE_KEYS, AgeKey};
pub use guests::{random_suite, test_guest, wat_guest};
pub use identity::Identity;
pub use plan::{Action, Change, Plan};
pub use run::{Diagnostic, Run};
pub use state::State;
pub use tools::{
    Cli, hashicorp_plugins, install, named_folder, pki_plugins, postgresql_plugins,
    provider_executable, random_plugins, repository, runtimes, tfwasm,
};
pub use workspace::Workspace;

/// The source address of the random guest.
pub const TFWASM_RANDOM: &str = "terraform.local/tfwasm/random";
/// The source address of the provider that it replaces. OpenTofu needs the host spelt out.
pub const HASHICORP_RANDOM: &str = "registry.terraform.io/hashicorp/random";

/// Makes the tests `SCENARIO::terraform` and `SCENARIO::tofu` of each `fn SCENARIO(cli: &Cli)`.
///
/// The second is ignored, so that only `scripts/test all` runs it. A leading list names other
/// constructors of [`Cli`], and those after a semicolon are the ignored ones:
/// `each_cli!([terraform, tofu; terraform_1_3] scenario)`.
macro_rules! each_cli {
    (@scenario [$($cli:ident),* $(; $($later:ident),+)?] $scenario:ident) => {
        mod $scenario {
            $(
                #[test]
                fn $cli() {
                    super::$scenario($crate::support::Cli::$cli());
                }
            )*
            $($(
                #[test]
                #[ignore = "for `scripts/test all`"]
                fn $later() {
                    super::$scenario($crate::support::Cli::$later());
                }
            )+)?
        }
    };
    ($($scenario:ident),+ $(,)?) => {
        $crate::support::each_cli!([terraform; tofu] $($scenario),+);
    };
    ($clis:tt $($scenario:ident),+ $(,)?) => {
        $($crate::support::each_cli!(@scenario $clis $scenario);)+
    };
}
pub(crate) use each_cli;
