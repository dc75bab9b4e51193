//! Takes the author's path in each language, with the real tools, outside the checkout.
//!
//! `eval "$(scripts/setup)"` puts the tools on PATH. Without one, its tests fail.

#[path = "../support/mod.rs"]
mod support;

mod builds;
mod conformance;
mod examples;
mod ordinary;
mod plain;
mod project;
mod releases;
mod templates;

/// Makes the tests `SCENARIO::LANGUAGE` of each `fn SCENARIO(language: &str)`.
///
/// A leading list names the languages, and those after a semicolon are ignored. Without one, those are
/// Python and JavaScript, whose every build compiles an interpreter.
macro_rules! each_language {
    ($scenario:ident) => {
        $crate::each_language!([rust, go, c; python, js] $scenario);
    };
    ([$($language:ident),+ $(; $($later:ident),+)?] $scenario:ident) => {
        mod $scenario {
            $(
                #[test]
                fn $language() {
                    super::$scenario(stringify!($language));
                }
            )+
            $($(
                #[test]
                #[ignore = "for `scripts/test all`"]
                fn $later() {
                    super::$scenario(stringify!($later));
                }
            )+)?
        }
    };
}
use each_language;
