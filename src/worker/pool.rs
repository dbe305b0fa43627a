//! Hands cases to worker processes, and replaces a worker that crashes or hangs.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;

use super::handle::{Heard, Worker, WorkerId};
use super::protocol::{Assignment, Instruction, Message, Request};
use super::schedule::{Batch, Schedule};
use crate::base::problem::{Problem, Result, problem};
use crate::case::suite::discover::CaseFile;
use crate::case::suite::{Suite, SuiteLocator};
use crate::results::AdapterInfo;
use crate::task::{Order, Setup};

/// A worker keeps its programs' time limits itself, and says more about a time-out. It gets this long to say it.
const TIME_TO_REPORT: Duration = Duration::from_secs(2);

/// Longer than a worker waits for one engine to end.
const TIME_TO_DISMISS: Duration = Duration::from_secs(5);

pub(crate) struct Pool {
    most_workers: usize,
    /// What this executable needs on its command line to get as far as serving.
    pub(super) worker_arguments: Vec<String>,
    workers: Vec<Worker>,
    spawned: u64,
    sender: Sender<Heard>,
    heard: Receiver<Heard>,
}

/// One request, for some cases of one suite.
pub(super) struct Work<'a> {
    pub suite: &'a Suite,
    pub cases: &'a [CaseFile],
    pub setup: &'a Setup,
    pub request: Request,
    /// Told of a case that has failed, in what words, while it is being diagnosed.
    pub on_failure: &'a dyn Fn(&CaseFile, &str),
}

/// Told of each case as it ends, by its place in the work, with the adapter so far. An error means no reply came.
type OnEnd<'a, Reply> = &'a mut dyn FnMut(usize, Result<Reply>, &AdapterInfo);

/// Work that is under way.
struct ActiveWork<'a, Reply> {
    work: &'a Work<'a>,
    /// How long a busy worker may be silent.
    time_limit: Duration,
    schedule: Schedule,
    adapter: AdapterInfo,
    on_end: OnEnd<'a, Reply>,
}

/// Why a worker is given up.
enum Loss {
    Crashed,
    Hung,
    Panicked(Problem),
}

impl<Reply> ActiveWork<'_, Reply> {
    fn end(&mut self, case: usize, reply: Result<Reply>) {
        (self.on_end)(case, reply, &self.adapter);
    }

    fn give_up(&mut self, batch: &Batch, problem: &Problem) {
        for case in batch.unfinished() {
            self.end(case, Err(problem.clone()));
        }
    }

    fn renew_deadline(&self, worker: &mut Worker) {
        worker.deadline = Instant::now() + self.time_limit;
        if worker.has_programs() {
            worker.deadline += TIME_TO_REPORT;
        }
    }

    fn assign(&mut self, worker: &mut Worker, batch: Batch) {
        let order = Order {
            suite: SuiteLocator::of(self.work.suite),
            setup: self.work.setup.clone(),
            cases: batch
                .unfinished()
                .map(|case| self.work.cases[case].clone())
                .collect(),
        };
        let request = self.work.request.clone();
        worker.grant_cores(1);
        match worker.send(&Instruction::Work(Box::new(Assignment { request, order }))) {
            Ok(()) => {
                worker.batch = batch;
                self.renew_deadline(worker);
            }
            Err(error) => self.give_up(&batch, &problem!("cannot pass the case on: {error}")),
        }
    }
}

impl Pool {
    /// By default it has a worker for each core. None is started before there is work for it.
    pub(crate) fn new(jobs: Option<NonZeroUsize>) -> Self {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok());
        let (sender, heard) = mpsc::channel();
        Self {
            most_workers: jobs.map_or(1, usize::from),
            worker_arguments: Vec::new(),
            workers: Vec::new(),
            spawned: 0,
            sender,
            heard,
        }
    }

    /// Returns the adapter that drew.
    pub(super) fn run<Reply: DeserializeOwned>(
        &mut self,
        work: &Work<'_>,
        on_end: OnEnd<'_, Reply>,
    ) -> AdapterInfo {
        let mut active = ActiveWork {
            work,
            time_limit: work.suite.timeout(work.setup.timeout),
            schedule: Schedule::new(work.cases.len()),
            adapter: AdapterInfo::none(),
            on_end,
        };
        // One may have died since the last work, which is no fault of any case's.
        self.workers.retain_mut(Worker::is_running);
        loop {
            self.hand_out(&mut active);
            self.share_cores();
            let busy = self.workers.iter().filter(|worker| worker.is_busy());
            let Some(most_urgent) = busy.min_by_key(|worker| worker.deadline) else {
                return active.adapter;
            };
            let patience = most_urgent
                .deadline
                .saturating_duration_since(Instant::now());
            match self.heard.recv_timeout(patience) {
                Ok(Heard::Line(id, line)) => self.hear(id, &line, &mut active),
                Ok(Heard::End(id)) => self.lose(id, Loss::Crashed, &mut active),
                Err(_) => self.lose(most_urgent.id, Loss::Hung, &mut active),
            }
        }
    }

    /// Ends the renderers that stay alive, so that later work gets new ones. Returns a warning for each that ended badly.
    pub(crate) fn dismiss_engines(&mut self) -> BTreeSet<String> {
        let mut awaited = Vec::new();
        for worker in &mut self.workers {
            if std::mem::take(&mut worker.has_run_programs) && !worker.is_busy() {
                drop(worker.send(&Instruction::DismissEngines));
                awaited.push(worker.id);
            }
        }

        let mut warnings = BTreeSet::new();
        while !awaited.is_empty()
            && let Ok(heard) = self.heard.recv_timeout(TIME_TO_DISMISS)
        {
            let (id, message) = match heard {
                Heard::Line(id, line) => (id, serde_json::from_str::<Message<()>>(&line).ok()),
                Heard::End(id) => (id, Some(Message::Dismissed(BTreeSet::new()))),
            };
            match (
                message,
                self.workers.iter_mut().find(|worker| worker.id == id),
            ) {
                (Some(Message::Program(event)), Some(worker)) => worker.note_program(event),
                (Some(Message::Dismissed(more)), _) => {
                    warnings.extend(more);
                    awaited.retain(|other| *other != id);
                }
                _ => {}
            }
        }
        warnings
    }

    /// Kills the workers, and leaves waiting for them until the pool is dropped. Dying takes them a while.
    pub(crate) fn stop(&mut self) {
        self.dismiss_engines();
        for worker in &mut self.workers {
            worker.kill();
        }
    }

    /// Until every worker is busy, or no case is waiting.
    fn hand_out<Reply>(&mut self, active: &mut ActiveWork<'_, Reply>) {
        while active.schedule.has_more() {
            if let Some(idle) = self.workers.iter_mut().find(|worker| !worker.is_busy()) {
                let batch = active.schedule.next_batch(self.most_workers);
                active.assign(idle, batch);
            } else if self.workers.len() < self.most_workers {
                self.add_worker(active);
            } else {
                break;
            }
        }
    }

    /// The cores of idle workers go to the busy ones, whose sweeps can then run several programs at once.
    fn share_cores(&mut self) {
        let busy: Vec<&mut Worker> = self
            .workers
            .iter_mut()
            .filter(|worker| worker.is_busy())
            .collect();
        let count = busy.len();
        for (place, worker) in busy.into_iter().enumerate() {
            // The later ones get what is left over.
            worker.grant_cores(((self.most_workers + place) / count).max(1));
        }
    }

    fn add_worker<Reply>(&mut self, active: &mut ActiveWork<'_, Reply>) {
        self.spawned += 1;
        match Worker::spawn(
            WorkerId(self.spawned),
            &self.worker_arguments,
            self.sender.clone(),
        ) {
            Ok(worker) => self.workers.push(worker),
            // The system allows no more, so those that there are must do.
            Err(_) if !self.workers.is_empty() => self.most_workers = self.workers.len(),
            Err(error) => {
                let batch = active.schedule.next_batch(1);
                active.give_up(&batch, &problem!("cannot start a worker: {error}"));
            }
        }
    }

    fn hear<Reply: DeserializeOwned>(
        &mut self,
        id: WorkerId,
        line: &str,
        active: &mut ActiveWork<'_, Reply>,
    ) {
        // A worker that was given up may have had more to say.
        let Some(worker) = self.workers.iter_mut().find(|worker| worker.id == id) else {
            return;
        };
        let Ok(message) = serde_json::from_str(line) else {
            return;
        };
        if let Message::Program(event) = message {
            worker.note_program(event);
        }
        active.renew_deadline(worker);
        match message {
            Message::Adapter(adapter) => active.adapter = adapter,
            Message::Alive(place) => worker.batch.set_current(place),
            Message::Failed(place, verdict) => {
                if let Some(case) = worker.batch.case_at(place) {
                    (active.work.on_failure)(&active.work.cases[case], &verdict);
                }
            }
            Message::Program(_) | Message::Dismissed(_) => {}
            Message::Done(place, reply) => {
                if let Some(case) = worker.batch.finish(place) {
                    active.end(case, Ok(reply));
                }
            }
            Message::Panicked(problem) => self.lose(id, Loss::Panicked(problem), active),
        }
    }

    fn lose<Reply>(&mut self, id: WorkerId, loss: Loss, active: &mut ActiveWork<'_, Reply>) {
        let Some(place) = self.workers.iter().position(|worker| worker.id == id) else {
            return;
        };
        let mut worker = self.workers.swap_remove(place);
        worker.kill();
        worker.wait();
        let Some(culprit) = active.schedule.take_back(&worker.batch) else {
            return;
        };
        let problem = match loss {
            Loss::Crashed => worker.crash(),
            Loss::Hung => problem!(
                "timed out: no frame in {} s",
                active.time_limit.as_secs_f64()
            )
            .help("look for a loop that never ends in its shader, or raise --timeout"),
            Loss::Panicked(problem) => problem,
        };
        active.end(culprit, Err(problem));
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.stop();
        for worker in &mut self.workers {
            worker.wait();
        }
    }
}
