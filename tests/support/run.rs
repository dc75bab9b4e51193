//! A finished command and its diagnostics.

use std::fmt;
use std::process::{Command, Stdio};

use serde_json::Value;

#[derive(Debug, Clone)]
pub struct Run {
    pub command: String,
    /// None if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug, Clone)]
pub struct Diagnostic {
    pub is_error: bool,
    pub summary: String,
    pub detail: String,
    /// The resource instance, where the CLI names one.
    pub address: String,
    /// The block around the source at fault, such as `resource "random_pet" "a"`.
    pub block: String,
    /// The line of source that it points at.
    pub code: String,
}

impl Diagnostic {
    /// Whether the summary or the detail contains `text`.
    pub fn says(&self, text: &str) -> bool {
        self.summary.contains(text) || self.detail.contains(text)
    }

    fn parse(json: &Value) -> Diagnostic {
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        Diagnostic {
            is_error: json["severity"] == "error",
            summary: text(&json["summary"]),
            detail: text(&json["detail"]),
            address: text(&json["address"]),
            block: text(&json["snippet"]["context"]),
            code: text(&json["snippet"]["code"]),
        }
    }
}

impl Run {
    /// Runs any command to its end.
    #[track_caller]
    pub fn of(command: &mut Command) -> Run {
        let words = std::iter::once(command.get_program()).chain(command.get_args());
        let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
        let line = words.join(" ");
        let output = match command.stdin(Stdio::null()).output() {
            Ok(output) => output,
            Err(error) => panic!("cannot run `{line}`: {error}"),
        };
        Run {
            command: line,
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    pub fn success(&self) -> bool {
        self.code == Some(0)
    }

    /// Asserts that it succeeded.
    #[track_caller]
    pub fn ok(self) -> Run {
        assert!(self.success(), "expected success of {self}");
        self
    }

    /// Asserts that it failed.
    #[track_caller]
    pub fn failed(self) -> Run {
        assert!(!self.success(), "expected failure of {self}");
        self
    }

    /// Both streams on one line, for commands such as `import` that lack `-json` and wrap text.
    pub fn text(&self) -> String {
        let both = format!("{} {}", self.stdout, self.stderr);
        both.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The diagnostics of a command that ran with `-json`.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        // `validate` prints one document, and the others one message a line.
        let documents = serde_json::Deserializer::from_str(&self.stdout).into_iter::<Value>();
        let mut found = Vec::new();
        for document in documents.map_while(Result::ok) {
            let listed = document["diagnostics"].as_array().into_iter().flatten();
            found.extend(
                listed
                    .chain(document.get("diagnostic"))
                    .map(Diagnostic::parse),
            );
        }
        found
    }

    pub fn errors(&self) -> Vec<Diagnostic> {
        let all = self.diagnostics().into_iter();
        all.filter(|diagnostic| diagnostic.is_error).collect()
    }

    pub fn warnings(&self) -> Vec<Diagnostic> {
        let all = self.diagnostics().into_iter();
        all.filter(|diagnostic| !diagnostic.is_error).collect()
    }

    /// Asserts that one error for the resource at `address` contains all of `texts`.
    #[track_caller]
    pub fn assert_error(&self, address: &str, texts: &[&str]) {
        self.assert_among(&self.errors(), "error", address, texts);
    }

    /// Asserts that one warning for the resource at `address` contains all of `texts`.
    #[track_caller]
    pub fn assert_warning(&self, address: &str, texts: &[&str]) {
        self.assert_among(&self.warnings(), "warning", address, texts);
    }

    /// An empty `address` matches any diagnostic.
    #[track_caller]
    fn assert_among(&self, all: &[Diagnostic], kind: &str, address: &str, texts: &[&str]) {
        let found = all
            .iter()
            .filter(|one| address.is_empty() || one.address == address || is_in(one, address))
            .any(|one| texts.iter().all(|text| one.says(text)));
        assert!(found, "expected {kind} {texts:?} for {address:?} of {self}");
    }
}

/// Diagnostics from validation have no address, only their block's header.
fn is_in(diagnostic: &Diagnostic, address: &str) -> bool {
    let header = diagnostic.block.replace('"', "").replace(' ', ".");
    header.strip_prefix("resource.").unwrap_or(&header) == address
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "`{}`, which exited with {:?}", self.command, self.code)?;
        let diagnostics = self.diagnostics();
        if diagnostics.is_empty() {
            writeln!(f, "{}", self.stdout)?;
        }
        for one in diagnostics {
            let kind = if one.is_error { "Error" } else { "Warning" };
            writeln!(
                f,
                "{kind} in {}: {}\n  {}",
                one.block, one.summary, one.detail
            )?;
        }
        f.write_str(&self.stderr)
    }
}
