//! The custom sections in which a guest carries its author's licence and notices.

pub const LICENSE: &str = "LICENSE";
pub const NOTICE: &str = "NOTICE";

pub fn section(kind: &str) -> String {
    format!("tfwasm:{}", kind.to_lowercase())
}
