//! What a language's module works with: the project's folders, and a way to run its tools.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use crate::{Error, Result};

/// A program that a build runs.
pub(crate) struct Tool {
    pub program: &'static str,
    /// The command that installs it.
    pub install: &'static str,
}

/// One build of a project. Every path is absolute, and the SDK and the contract are in place.
pub(crate) struct Build<'a> {
    pub name: &'a str,
    /// The project's folder.
    pub dir: &'a Path,
    /// `.tfwasm/sdk`: a copy of `guests/sdk/LANGUAGE`. Each build removes other files from it.
    pub sdk: PathBuf,
    /// `.tfwasm/wit`: the contract.
    pub wit: PathBuf,
    /// `.tfwasm/build`: for intermediate files. It is kept between builds.
    pub scratch: PathBuf,
    /// The `build` of `tfwasm.toml`: a program and its arguments.
    pub own: &'a [String],
    pub progress: &'a dyn Fn(&str),
}

impl Build<'_> {
    /// A command for the tool on PATH, which runs in the project's folder.
    pub fn command(&self, tool: &Tool) -> Result<Command> {
        self.command_preferring(&[], tool)
    }

    /// Like `command`, but looks in `folders` first.
    pub fn command_preferring(&self, folders: &[PathBuf], tool: &Tool) -> Result<Command> {
        (self.find(folders, tool.program)).ok_or(Error::MissingTool {
            tool: tool.program,
            install: tool.install,
        })
    }

    /// The project's own command. A program with a folder in its name is found from the project's.
    pub fn own_command(&self) -> Result<Command> {
        let program = self.own.first().map_or("", String::as_str);
        let has_folder = Path::new(program).components().count() > 1;
        let folders = Vec::from_iter(has_folder.then(|| self.dir.to_owned()));
        let mut command = self.find(&folders, program).ok_or_else(|| {
            Error::Build(format!(
                "The `build` command of tfwasm.toml needs the program {program:?}, which was not \
                 found. No shell runs it, so each argument is an element of the list."
            ))
        })?;
        command.args(&self.own[1..]);
        Ok(command)
    }

    fn find(&self, folders: &[PathBuf], program: &str) -> Option<Command> {
        let path = env::var_os("PATH").unwrap_or_default();
        let mut folders = folders.iter().cloned().chain(env::split_paths(&path));
        let mut command = Command::new(folders.find_map(|folder| find_in(&folder, program))?);
        command.current_dir(self.dir).stdin(Stdio::null());
        Some(command)
    }

    /// Returns the standard output. A failure carries all that the tool printed.
    pub fn run(&self, command: &mut Command) -> Result<String> {
        self.run_showing(command, |stdout| stdout)
    }

    /// Like `run`, where `show` picks what a failure shows of the standard output.
    pub fn run_showing(&self, command: &mut Command, show: fn(&str) -> &str) -> Result<String> {
        let program = PathBuf::from(command.get_program());
        let output = command.output().map_err(|cause| {
            // The file is there, so it is a script whose interpreter is not.
            let action = match cause.kind() {
                io::ErrorKind::NotFound => "find the interpreter of",
                _ => "run",
            };
            Error::io(action, &program)(cause)
        })?;
        let stdout = String::from_utf8_lossy(&output.stdout);
        if output.status.success() {
            return Ok(stdout.into_owned());
        }
        let printed = [show(&stdout), &String::from_utf8_lossy(&output.stderr)].concat();
        Err(Error::ToolFailed {
            tool: (program.file_stem().unwrap_or_default().display()).to_string(),
            status: output.status,
            output: printed.trim().to_owned(),
        })
    }

    /// The first of these files that the project has.
    pub fn source(&self, names: &[&'static str], expected: &'static str) -> Result<&'static str> {
        (names.iter().copied())
            .find(|name| self.dir.join(name).is_file())
            .ok_or_else(|| Error::MissingSource {
                dir: self.dir.to_owned(),
                expected,
            })
    }
}

fn find_in(folder: &Path, program: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) {
        &[".exe", ".cmd", ""]
    } else {
        &[""]
    };
    endings
        .iter()
        .map(|ending| folder.join(format!("{program}{ending}")))
        .find(|path| path.is_file())
        // The command runs in another folder. Links stay, since rustup reads its own name.
        .and_then(|path| std::path::absolute(path).ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_tool_comes_with_the_command_that_installs_it() {
        let build = Build {
            name: "demo",
            dir: Path::new("."),
            sdk: PathBuf::new(),
            wit: PathBuf::new(),
            scratch: PathBuf::new(),
            own: &[],
            progress: &|_| {},
        };
        let tool = Tool {
            program: "tfwasm-absent-tool",
            install: "get it",
        };
        assert_eq!(
            build.command(&tool).unwrap_err().to_string(),
            "This build needs tfwasm-absent-tool, which was not found. Install it with:\n\n    get it"
        );
    }
}
