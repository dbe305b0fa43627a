//! One worker process, as the main process sees it.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use super::protocol::{Instruction, MARK, PIPE_BYTES};
use super::schedule::Batch;
use crate::base::problem::{Problem, problem};
use crate::base::process::{self, Tail, WORKER_VARIABLE};
use crate::base::programs::ProgramEvent;
use crate::base::{descendants, groups};
use crate::render::gpu;

/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: i32 = 130;
/// Time for the killed to die, so that none is seen to outlive the command.
const TIME_TO_DIE: Duration = Duration::from_millis(50);

/// The process groups that Ctrl-C must end.
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn remember_group(group: u32) {
    if let Ok(mut groups) = GROUPS.lock() {
        groups.push(group);
    }
}

fn forget_group(group: u32) {
    if let Ok(mut groups) = GROUPS.lock() {
        groups.retain(|other| *other != group);
    }
}

/// Ends every worker and every user's program, and then this process.
pub(crate) fn interrupt() -> ! {
    // The lock is held to the end, so that the pool cannot go on as if its workers had crashed.
    let groups = GROUPS.lock();
    descendants::kill(std::process::id());
    if let Ok(groups) = &groups {
        for &group in groups.iter() {
            groups::kill(group);
        }
    }
    std::thread::sleep(TIME_TO_DIE);
    process::exit_now(INTERRUPTED)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct WorkerId(pub u64);

pub(super) enum Heard {
    /// A message, still as JSON.
    Line(WorkerId, String),
    /// The worker's output has closed.
    End(WorkerId),
}

pub(super) struct Worker {
    pub id: WorkerId,
    pub batch: Batch,
    /// If it is busy and says nothing by then, it hangs.
    pub deadline: Instant,
    process: Child,
    errors: Tail,
    /// The process groups of the users' programs that it is running.
    programs: Vec<u32>,
    /// Whether it has run any since its engines were last dismissed.
    pub has_run_programs: bool,
    /// How many cores it was last told are its own.
    cores: usize,
}

impl Worker {
    /// `arguments` are for this same executable.
    pub(super) fn spawn(
        id: WorkerId,
        arguments: &[String],
        listener: Sender<Heard>,
    ) -> io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(arguments).env(WORKER_VARIABLE, "1");
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command.envs(gpu::worker_environment());
        let mut process = groups::spawn(&mut command)?;
        remember_group(process.id());

        let output = process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let errors = process.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?;
        std::thread::Builder::new().spawn(move || pass_on(id, output, &listener))?;
        Ok(Self {
            id,
            batch: Batch::default(),
            deadline: Instant::now(),
            process,
            errors: Tail::follow(errors),
            programs: Vec::new(),
            has_run_programs: false,
            cores: 1,
        })
    }

    pub(super) fn is_busy(&self) -> bool {
        !self.batch.is_finished()
    }

    pub(super) fn is_running(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    pub(super) fn send(&mut self, instruction: &Instruction) -> serde_json::Result<()> {
        let line = serde_json::to_string(instruction)? + "\n";
        if let Some(input) = &mut self.process.stdin {
            // If the worker is gone, its closed output says so next.
            drop(input.write_all(line.as_bytes()));
        }
        Ok(())
    }

    pub(super) fn grant_cores(&mut self, cores: usize) {
        if self.cores != cores {
            self.cores = cores;
            drop(self.send(&Instruction::Cores(cores)));
        }
    }

    pub(super) fn note_program(&mut self, event: ProgramEvent) {
        match event {
            ProgramEvent::Started(group) => {
                remember_group(group);
                self.programs.push(group);
                self.has_run_programs = true;
            }
            ProgramEvent::Ended(group) => {
                forget_group(group);
                self.programs.retain(|other| *other != group);
            }
        }
    }

    pub(super) fn has_programs(&self) -> bool {
        !self.programs.is_empty()
    }

    pub(super) fn kill(&mut self) {
        if self.has_programs() && self.is_running() {
            descendants::kill(self.process.id());
        }
        for group in self.programs.drain(..) {
            groups::kill(group);
            forget_group(group);
        }
        groups::kill(self.process.id());
        forget_group(self.process.id());
    }

    /// How it ended, in words.
    pub(super) fn wait(&mut self) -> String {
        match self.process.wait() {
            Ok(status) => status.to_string(),
            Err(error) => error.to_string(),
        }
    }

    pub(super) fn crash(&mut self) -> Problem {
        let status = self.wait();
        problem!(
            "the worker that drew this case crashed ({status}){}",
            self.errors.quoted()
        )
        .help("try another --adapter to see whether the driver is at fault")
    }
}

fn pass_on(id: WorkerId, output: ChildStdout, listener: &Sender<Heard>) {
    let lines = BufReader::with_capacity(PIPE_BYTES, output).split(b'\n');
    for line in lines.map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        let Some((_, message)) = line.rsplit_once(MARK) else {
            continue;
        };
        if listener.send(Heard::Line(id, message.to_owned())).is_err() {
            return;
        }
    }
    drop(listener.send(Heard::End(id)));
}
