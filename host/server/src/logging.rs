//! Logs on stderr, as the JSON lines that go-plugin passes into Terraform's log.

use std::env;
use std::io::{self, Write};

use log::{LevelFilter, Log, Metadata, Record};
use serde_json::json;
use time::OffsetDateTime;

pub fn init() {
    if log::set_logger(&JsonLines).is_ok() {
        log::set_max_level(level());
    }
}

/// Follows `TF_LOG_PROVIDER`, or else `TF_LOG`.
pub fn level() -> LevelFilter {
    let mut settings = ["TF_LOG_PROVIDER", "TF_LOG"]
        .into_iter()
        .filter_map(|name| env::var(name).ok());
    // Like Terraform, take `JSON` and any other word for `TRACE`.
    let level = settings
        .find(|level| !level.is_empty())
        .map(|level| level.parse().unwrap_or(LevelFilter::Trace));
    level.unwrap_or(LevelFilter::Off)
}

struct JsonLines;

impl Log for JsonLines {
    /// Libraries make no promise to keep values out of their logs.
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.target().starts_with("tfwasm")
    }

    fn log(&self, record: &Record<'_>) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let now = OffsetDateTime::now_utc();
        let (hour, minute, second, micro) = now.to_hms_micro();
        let line = json!({
            "@level": record.level().as_str().to_lowercase(),
            "@message": record.args().to_string(),
            "@module": "tfwasm",
            // go-plugin accepts exactly six decimals.
            "@timestamp": format!("{}T{hour:02}:{minute:02}:{second:02}.{micro:06}Z", now.date()),
        });
        // If Terraform has stopped listening, there is nobody to tell.
        let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
    }

    fn flush(&self) {}
}
