//! Validate, plan, apply, import and upgrade, with the seed rules and contract checks.
