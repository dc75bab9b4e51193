//! `tfwasm completions`: prints a shell's completion script.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::output;

/// Print the completion script for a shell
///
/// Add one of these to the shell's start-up file:
///
/// - Bash: `eval "$(tfwasm completions bash)"`
/// - Zsh, after `compinit`: `eval "$(tfwasm completions zsh)"`
/// - fish: `tfwasm completions fish | source`
/// - PowerShell: `tfwasm completions powershell | Out-String | Invoke-Expression`
/// - Elvish: `eval (tfwasm completions elvish | slurp)`
#[derive(Args)]
#[command(verbatim_doc_comment)]
pub struct Completions {
    /// The shell that will load the script
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics if a write fails, so it does not get stdout.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "tfwasm", &mut script);
        output::print(String::from_utf8(script)?.trim_end())
    }
}
