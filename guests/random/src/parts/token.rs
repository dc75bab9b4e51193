//! A seeded value that is long enough to be meant as a token is still no secret.

use tfwasm_sdk::{Context, Diagnostic, Kind, Plan};

/// Warns once, when a resource is created. A data source would warn in every plan.
pub fn warn_if_seeded(
    plan: &Plan,
    context: &mut Context,
    size: &str,
    token_size: i64,
    secret_type: &str,
) {
    let is_seeded = plan
        .config
        .get("seed")
        .is_ok_and(|seed: String| !seed.is_empty());
    let is_long = plan
        .config
        .get(size)
        .is_ok_and(|size: i64| size >= token_size);
    let is_new = context.prior().is_null() || !plan.replace.is_empty();
    if plan.kind == Kind::Managed && is_new && is_seeded && is_long && !context.applying() {
        let detail = format!(
            "It is as long as a token, but the provider's `secret` plays no part in it. For a \
             token or a key, use `{secret_type}`. For a name, ignore this."
        );
        let summary = "Anyone who can read this seed can work out the value";
        context.warn(Diagnostic::new(summary, detail).at("seed"));
    }
}
