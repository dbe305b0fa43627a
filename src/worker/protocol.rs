//! What the main process and a worker say to each other, one JSON line at a time.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::base::problem::Problem;
use crate::base::programs::ProgramEvent;
use crate::case::adapter::AdapterChoice;
use crate::results::AdapterInfo;
use crate::task::{
    AuditRequest, BlessRequest, InspectRequest, Order, RenderRequest, ReplayRequest, RunRequest,
    SuggestRequest, TriageRequest,
};

/// Starts each message, so that whatever a driver prints is not taken for one.
pub(super) const MARK: char = '\u{1e}';

/// The size of the buffers at both ends of a worker's output, which is what a pipe holds.
pub(super) const PIPE_BYTES: usize = 1 << 16;

/// From the main process to a worker.
#[derive(Serialize, Deserialize)]
pub(super) enum Instruction {
    Work(Box<Assignment>),
    /// So many cores are now the worker's own, since others have nothing to do.
    Cores(usize),
    /// It is answered by [`Message::Dismissed`].
    DismissEngines,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Assignment {
    pub request: Request,
    pub order: Order,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Request {
    Run(RunRequest),
    Bless(BlessRequest),
    Audit(AuditRequest),
    Triage(TriageRequest),
    Render(RenderRequest),
    Inspect(InspectRequest),
    Replay(ReplayRequest),
    Suggest(SuggestRequest),
    /// Runs the renderer that fills the suite's folder of frames.
    Fill,
    /// Only opens the adapter.
    Probe(AdapterChoice),
}

macro_rules! into_request {
    ($($variant:ident($task:ty)),*) => {$(
        impl From<$task> for Request {
            fn from(task: $task) -> Self {
                Self::$variant(task)
            }
        }
    )*};
}

into_request!(
    Run(RunRequest),
    Bless(BlessRequest),
    Audit(AuditRequest),
    Triage(TriageRequest),
    Render(RenderRequest),
    Inspect(InspectRequest),
    Replay(ReplayRequest),
    Suggest(SuggestRequest)
);

/// From a worker to the main process. Numbers are places in [`Order::cases`].
#[derive(Serialize, Deserialize)]
pub(super) enum Message<Reply> {
    Adapter(AdapterInfo),
    /// The worker is busy with this case alone, and making progress.
    Alive(usize),
    /// The case has failed, in these words, and is being diagnosed.
    Failed(usize, String),
    Program(ProgramEvent),
    Done(usize, Reply),
    /// Its engines have ended. These are warnings of those that ended badly.
    Dismissed(BTreeSet<String>),
    /// The worker's last words: the fault is rendercheck's own.
    Panicked(Problem),
}
