//! Takes the author's path in each language, with the real tools, outside the checkout.
//!
//! `eval "$(scripts/setup)"` puts the tools on PATH. Without one, its tests fail.

#[path = "../support/mod.rs"]
mod support;

mod builds;
mod conformance;
mod examples;
mod ordinary;
mod project;
mod templates;

/// Makes the tests `SCENARIO::LANGUAGE` of each `fn SCENARIO(language: &str)`.
macro_rules! each_language {
    ($scenario:ident) => {
        $crate::each_language!([rust, python, js, go, c] $scenario);
    };
    ([$($language:ident),+] $scenario:ident) => {
        mod $scenario {
            $(
                #[test]
                fn $language() {
                    super::$scenario(stringify!($language));
                }
            )+
        }
    };
}
use each_language;
