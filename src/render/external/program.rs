//! Runs a user's program to its end, or to its time limit.

use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use crate::base::problem::{Result, problem};
use crate::base::process::{self, RunningProgram, Tail};

/// Each wait between two looks at the program is this fraction of its time so far, within the bounds below.
/// So a quick program is hardly delayed, and a slow one is hardly polled.
const WAIT_DIVISOR: u32 = 16;
const SHORTEST_WAIT: Duration = Duration::from_micros(200);
const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// Told of a program as it starts, and `None` when none is running.
pub(crate) type Watcher<'a> = &'a dyn Fn(Option<RunningProgram>);

/// Returns the end of what the program printed, fit to end a message.
pub(super) fn run_to_end(
    command: Command,
    name: &str,
    time_limit: Duration,
    watcher: Watcher<'_>,
) -> Result<String> {
    let (mut child, tail) = spawn(command).map_err(|error| {
        problem!("cannot run {name}: {error}")
            .help("build it first, or correct `command` in rendercheck.toml")
    })?;
    watcher(Some(RunningProgram {
        group: child.id(),
        time_limit,
    }));
    let status = wait(&mut child, time_limit);
    // Even after a clean exit, which may have left its own children running.
    process::kill_group(child.id());
    drop(child.wait());
    watcher(None);

    let printed = tail.quoted();
    match status {
        Some(status) if status.success() => Ok(printed),
        Some(status) => Err(problem!("it ended with {status}{printed}")),
        None => {
            let seconds = time_limit.as_secs_f64();
            Err(problem!("it timed out after {seconds} s{printed}")
                .help("raise `timeout` if it needs longer"))
        }
    }
}

/// Takes the command, since that holds the pipe open for as long as it lives.
fn spawn(mut command: Command) -> std::io::Result<(Child, Tail)> {
    let (reader, writer) = std::io::pipe()?;
    command.stdin(Stdio::null());
    command.stdout(writer.try_clone()?);
    command.stderr(writer);
    let child = process::in_own_group(&mut command).spawn()?;
    Ok((child, Tail::follow(reader)))
}

/// `None` if it has not ended in time.
fn wait(child: &mut Child, time_limit: Duration) -> Option<ExitStatus> {
    let started = Instant::now();
    loop {
        if let Some(status) = child.try_wait().ok()? {
            return Some(status);
        }
        let elapsed = started.elapsed();
        if elapsed >= time_limit {
            return None;
        }
        std::thread::sleep((elapsed / WAIT_DIVISOR).clamp(SHORTEST_WAIT, LONGEST_WAIT));
    }
}
