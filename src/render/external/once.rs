//! Runs a user's program to its end, or to its time limit.

use std::io;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::{DeclaredRenderer, SignOfLife};
use crate::base::problem::{Result, problem};
use crate::base::process::Tail;
use crate::base::programs::Program;

pub(super) struct OneRun {
    program: Program,
    output: Tail,
    time_limit: Duration,
}

impl OneRun {
    pub(super) fn start(renderer: DeclaredRenderer<'_>, command: Command) -> Result<Self> {
        Self::spawn(command, renderer.time_limit).map_err(|error| renderer.cannot_start(&error))
    }

    fn spawn(mut command: Command, time_limit: Duration) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        command.stdin(Stdio::null());
        command.stdout(writer.try_clone()?);
        command.stderr(writer);
        Ok(Self {
            program: Program::spawn(command)?,
            output: Tail::follow(reader),
            time_limit,
        })
    }

    /// Returns the end of what the program printed, fit to end a message.
    pub(super) fn finish(mut self, alive: SignOfLife<'_>) -> Result<String> {
        let status = self.program.wait_from_start(self.time_limit, alive);
        drop(self.program);

        let printed = self.output.quoted();
        match status {
            Some(status) if status.success() => Ok(printed),
            Some(status) => Err(problem!("it ended with {status}{printed}")),
            None => {
                let seconds = self.time_limit.as_secs_f64();
                Err(problem!("it timed out after {seconds} s{printed}")
                    .help("raise `timeout` if it needs longer"))
            }
        }
    }
}
