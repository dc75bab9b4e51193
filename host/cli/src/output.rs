//! Results go to stdout, and all else to stderr. Unlike `println!`, these never panic.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use tfwasm_value::printable;

/// Prints a result and a newline. A reader that stops early, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match writeln!(stdout, "{text}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Tells the user something. If stderr fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&text.to_string()));
}

pub fn hint(text: impl Display) {
    labelled("hint", AnsiColor::Cyan, &text);
}

pub fn warning(text: impl Display) {
    labelled("warning", AnsiColor::Yellow, &text);
}

pub fn error(text: impl Display) {
    labelled("error", AnsiColor::Red, &text);
}

/// The stream drops the colour under NO_COLOR, or when it is not a terminal.
fn labelled(label: &str, color: AnsiColor, text: &dyn Display) {
    let style = Style::new().bold().fg_color(Some(color.into()));
    let text = printable(&text.to_string());
    let _ = writeln!(anstream::stderr(), "{style}{label}:{style:#} {text}");
}

/// One word of a command that the user can paste.
pub fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text
            .bytes()
            .all(|b| b.is_ascii_alphanumeric() || b"-_=./:".contains(&b));
    shlex::try_quote(text)
        .ok()
        .filter(|_| !is_plain)
        .map_or_else(|| text.to_owned(), Into::into)
}
