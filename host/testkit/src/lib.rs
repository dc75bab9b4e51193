//! Tests a guest with no Terraform, in the provider's own lifecycle and sandbox.
//!
//! A [`Suite`] is what `tfwasm test` runs: generated configurations, and any [`Cases`].
//!
//! ```no_run
//! use tfwasm_testkit::{Cases, Suite};
//!
//! let suite = Suite::load("demo.wasm")?.cases(Cases::read("cases.hcl")?);
//! suite.run().assert_passed();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Player`] takes Terraform's part, for assertions written in Rust.
//!
//! ```no_run
//! use tfwasm_testkit::{Action, Cli, Config, Suite};
//!
//! let suite = Suite::load("demo.wasm")?;
//! for cli in Cli::ALL {
//!     let mut player = suite.player(cli);
//!     let first = player.apply("demo_example", &Config::parse("{ length = 8 }")?)?;
//!     let second = player.apply("demo_example", &Config::parse("{ length = 9 }")?)?;
//!     assert_eq!(second.action, Action::Replace);
//!     assert_ne!(first.state.get("result"), second.state.get("result"));
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod call;
mod cases;
mod compare;
mod config;
mod entropy;
mod failure;
mod generate;
mod hcl;
mod junit;
mod output;
mod player;
mod progress;
mod report;
mod sizes;
mod suite;

pub use call::{Call, CallError};
pub use cases::{Cases, CasesError, Update};
pub use compare::{Changes, Finding, Impact};
pub use config::Config;
pub use failure::{Failure, Phase, Problem};
pub use hcl::SyntaxError;
pub use output::capture_guest_output;
pub use player::{AGE_RECIPIENTS, Action, Applied, Cli, Player, Refresh};
pub use report::{Report, TestResult, describe_usage};
pub use suite::{Event, OpenError, Suite};
pub use tfwasm_lifecycle::{Cause, Diagnostic};
pub use tfwasm_sandbox::{Compiled, Limits, Usage};
pub use tfwasm_value::Value;
