//! Runs a command as if in this process's place: it gets each signal once, and gives the exit code.

use std::io;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::SIGINT;

#[cfg(unix)]
pub fn run(command: &mut Command) -> io::Result<ExitCode> {
    use std::io::IsTerminal;
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::sync::atomic::Ordering;

    use rustix::process::{Pid, Signal, kill_process_group};
    use signal_hook::consts::{SIGHUP, SIGTERM};

    // A second interrupt makes Terraform abandon its work. A command that may prompt must stay in the
    // terminal's group, and gets Ctrl-C from there. Any other gets a group of its own, and ours.
    let may_prompt = io::stdin().is_terminal();
    if !may_prompt {
        command.process_group(0);
    }
    let signals = [
        (SIGINT, Signal::INT),
        (SIGTERM, Signal::TERM),
        (SIGHUP, Signal::HUP),
    ];
    let signals = signals.map(|(number, signal)| (number, signal, Arc::<AtomicBool>::default()));
    for (number, _, flag) in &signals {
        signal_hook::flag::register(*number, flag.clone())?;
    }
    let mut child = command.spawn()?;
    let pid = Pid::from_child(&child);
    loop {
        if let Some(status) = child.try_wait()? {
            let code = status.code().or(status.signal().map(|signal| 128 + signal));
            return Ok(ExitCode::from(code.unwrap_or(1) as u8));
        }
        for (number, signal, _) in signals
            .iter()
            .filter(|(.., flag)| flag.swap(false, Ordering::Relaxed))
        {
            // It may have ended meanwhile.
            let _ = match (may_prompt, *number) {
                (false, _) => kill_process_group(pid, *signal),
                (true, SIGTERM) => rustix::process::kill_process(pid, *signal),
                (true, _) => Ok(()),
            };
        }
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
}

/// Ctrl-C reaches every process of the console, so this one need only outlive it.
#[cfg(windows)]
pub fn run(command: &mut Command) -> io::Result<ExitCode> {
    signal_hook::flag::register(SIGINT, Arc::<AtomicBool>::default())?;
    let code = command.status()?.code();
    Ok(ExitCode::from(
        code.and_then(|code| u8::try_from(code).ok()).unwrap_or(1),
    ))
}
