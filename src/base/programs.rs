//! The users' programs that this process has started. None may outlive it.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{descendants, groups};

/// Each wait between two looks at a program is this fraction of its time so far, within the bounds below.
/// So a quick program is hardly delayed, and a slow one is hardly polled.
const WAIT_DIVISOR: u32 = 16;
const SHORTEST_WAIT: Duration = Duration::from_micros(200);
pub(crate) const LONGEST_WAIT: Duration = Duration::from_millis(20);

/// Their process groups.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

/// Only a worker has one. The library runs in a process of the user's, whose children are not ours.
static LISTENER: OnceLock<fn(ProgramEvent)> = OnceLock::new();

static HAS_ADOPTED_ORPHANS: AtomicBool = AtomicBool::new(false);

/// With the program's process group.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum ProgramEvent {
    Started(u32),
    Ended(u32),
}

/// Has every program's start and end told, so that another process can end them if this one dies.
pub(crate) fn report_to(listener: fn(ProgramEvent)) {
    LISTENER.get_or_init(|| listener);
}

fn report(event: ProgramEvent) {
    if let Some(listener) = LISTENER.get() {
        listener(event);
    }
}

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a process that is about to leave without dropping anything.
pub(crate) fn kill_all() {
    let groups = running();
    kill_orphans();
    for &group in groups.iter() {
        groups::kill(group);
    }
}

fn kill_orphans() {
    if HAS_ADOPTED_ORPHANS.load(Ordering::Relaxed) {
        descendants::kill(std::process::id());
        descendants::reap_children();
    }
}

/// Dropping it ends its process group: even a clean exit may have left children running.
pub(crate) struct Program {
    pub child: Child,
    started: Instant,
}

impl Program {
    /// Takes the command, since that holds its pipes open for as long as it lives.
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        let mut groups = running();
        let child = groups::spawn(&mut command)?;
        groups.push(child.id());
        drop(groups);

        report(ProgramEvent::Started(child.id()));
        Ok(Self {
            child,
            started: Instant::now(),
        })
    }

    /// For one that stays alive. What it starts in other groups is ended too, if it crashes and leaves that behind.
    pub(crate) fn spawn_lasting(command: Command) -> io::Result<Self> {
        if LISTENER.get().is_some() && !HAS_ADOPTED_ORPHANS.swap(true, Ordering::Relaxed) {
            descendants::adopt_orphans();
        }
        Self::spawn(command)
    }

    /// `None` while it runs.
    pub(crate) fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok()?
    }

    /// `None` if it has not ended within `time_limit` of its start.
    pub(crate) fn wait_from_start(
        &mut self,
        time_limit: Duration,
        meanwhile: &dyn Fn(),
    ) -> Option<ExitStatus> {
        wait(&mut self.child, self.started, time_limit, meanwhile)
    }
}

/// `None` if the child has not ended within `time_limit` of `since`.
pub(crate) fn wait(
    child: &mut Child,
    since: Instant,
    time_limit: Duration,
    meanwhile: &dyn Fn(),
) -> Option<ExitStatus> {
    loop {
        if let Some(status) = child.try_wait().ok()? {
            return Some(status);
        }
        let elapsed = since.elapsed();
        if elapsed >= time_limit {
            return None;
        }
        meanwhile();
        std::thread::sleep((elapsed / WAIT_DIVISOR).clamp(SHORTEST_WAIT, LONGEST_WAIT));
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let group = self.child.id();
        if self.status().is_none() {
            descendants::kill(group);
        }
        groups::kill(group);
        drop(self.child.wait());

        let mut groups = running();
        groups.retain(|other| *other != group);
        // While another program runs, an orphan may be that one's.
        if groups.is_empty() {
            kill_orphans();
        }
        drop(groups);
        report(ProgramEvent::Ended(group));
    }
}
