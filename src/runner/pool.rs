//! Hands cases to worker processes, and replaces a worker that crashes or hangs.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use super::protocol::{Message, Options, Order};
use super::worker;
use crate::outcome::{Outcome, Results};
use crate::problem::{Problem, Result, problem};
use crate::process::{self, Tail};
use crate::render::adapter::AdapterInfo;
use crate::suite::Suite;
use crate::suite::discover::CaseFile;

const BATCH: usize = 32;

/// The process groups that Ctrl-C must end.
static GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn set_running(group: u32, running: bool) {
    if let Ok(mut groups) = GROUPS.lock() {
        groups.retain(|other| *other != group);
        groups.extend(running.then_some(group));
    }
}

/// Ends every worker and external renderer, and then this process.
pub(crate) fn interrupt() -> ! {
    let groups = GROUPS.lock();
    groups.iter().flat_map(|groups| groups.iter()).for_each(|&group| process::kill_group(group));
    std::thread::sleep(Duration::from_millis(50));
    process::exit_now(130)
}

/// A worker's number and what it said; `None` when its pipe closed.
type Event = (u64, Option<Message>);

struct Worker {
    id: u64,
    process: Child,
    errors: Tail,
    /// The cases of its order, by their place in the run; `None` once done.
    order: Vec<Option<usize>>,
    current: Option<usize>,
    child: Option<u32>,
    deadline: Instant,
}

impl Worker {
    fn spawn(id: u64, events: Sender<Event>) -> std::io::Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command.env(worker::VARIABLE, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = process::in_own_group(&mut command).spawn()?;
        set_running(process.id(), true);
        let (output, errors) =
            process.stdout.take().zip(process.stderr.take()).ok_or(std::io::ErrorKind::BrokenPipe)?;
        std::thread::Builder::new().spawn(move || {
            let lines = BufReader::with_capacity(1 << 16, output).split(b'\n').map_while(Result::ok);
            let messages = lines.filter_map(|line| {
                serde_json::from_str(String::from_utf8_lossy(&line).rsplit_once(worker::MARK)?.1).ok()
            });
            drop(messages.map(Some).chain([None]).try_for_each(|message| events.send((id, message))));
        })?;
        Ok(Self {
            id,
            process,
            errors: Tail::follow(errors),
            order: Vec::new(),
            current: None,
            child: None,
            deadline: Instant::now(),
        })
    }

    fn is_busy(&self) -> bool {
        self.order.iter().any(Option::is_some)
    }

    fn watch_child(&mut self, child: Option<u32>) {
        std::mem::replace(&mut self.child, child).into_iter().for_each(|ended| set_running(ended, false));
        child.into_iter().for_each(|started| set_running(started, true));
    }

    fn kill(&mut self) {
        for group in self.child.take().into_iter().chain([self.process.id()]) {
            process::kill_group(group);
            set_running(group, false);
        }
    }
}

pub(crate) struct Pool {
    jobs: usize,
    workers: Vec<Worker>,
    spawned: u64,
    events: (Sender<Event>, Receiver<Event>),
}

struct Run<'a> {
    suite: &'a Suite,
    cases: &'a [CaseFile],
    options: &'a Options,
    limit: Duration,
    waiting: VecDeque<usize>,
    /// Cases from a batch that was lost, to be tried one at a time.
    suspects: Vec<usize>,
    outcomes: Vec<Option<Outcome>>,
    adapter: AdapterInfo,
    progress: &'a mut dyn FnMut(&AdapterInfo, Option<&Outcome>),
}

impl Run<'_> {
    fn finish(&mut self, case: usize, outcome: Option<Outcome>) {
        (self.progress)(&self.adapter, outcome.as_ref());
        self.outcomes[case] = outcome;
    }

    fn give_up(&mut self, case: usize, problem: Problem) {
        let mut outcome = Outcome { adapter: self.adapter.name.clone(), ..Outcome::new(&self.cases[case]) };
        outcome.set_error(problem);
        self.finish(case, Some(outcome));
    }

    /// Batches shrink towards the end, so that the workers finish together.
    fn next_batch(&mut self, jobs: usize) -> Vec<usize> {
        let size = self.waiting.len().div_ceil(jobs * 2).min(BATCH);
        self.suspects.pop().map_or_else(|| self.waiting.drain(..size).collect(), |suspect| vec![suspect])
    }

    fn has_more(&self) -> bool {
        !self.waiting.is_empty() || !self.suspects.is_empty()
    }
}

impl Pool {
    pub(crate) fn new(jobs: Option<std::num::NonZeroUsize>) -> Self {
        let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from);
        Self { jobs, workers: Vec::new(), spawned: 0, events: mpsc::channel() }
    }

    /// `progress` hears of each case as it ends; of a filtered one with `None`.
    pub(crate) fn run(
        &mut self,
        suite: &Suite,
        cases: &[CaseFile],
        options: &Options,
        progress: &mut dyn FnMut(&AdapterInfo, Option<&Outcome>),
    ) -> Results {
        let started = Instant::now();
        let mut run = Run {
            suite,
            cases,
            options,
            limit: suite.timeout(options.timeout),
            waiting: (0..cases.len()).collect(),
            suspects: Vec::new(),
            outcomes: cases.iter().map(|_| None).collect(),
            adapter: AdapterInfo::none(),
            progress,
        };
        self.workers.retain_mut(|worker| matches!(worker.process.try_wait(), Ok(None)));
        while self.dispatch(&mut run) {
            let busy = self.workers.iter().filter(|worker| worker.is_busy());
            let Some((deadline, late)) = busy.map(|worker| (worker.deadline, worker.id)).min() else { continue };
            match self.events.1.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok((id, Some(message))) => self.hear(id, message, &mut run),
                Ok((id, None)) => self.lose(id, false, &mut run),
                Err(_) => self.lose(late, true, &mut run),
            }
        }
        let mut results =
            Results { adapter: run.adapter, cases: run.outcomes.into_iter().flatten().collect(), ..Results::default() };
        results.filtered_out = cases.len() - results.cases.len();
        for case in &mut results.cases {
            results.timings.absorb(case.timings.clone());
            case.timings.events = Vec::new();
        }
        results.seconds = started.elapsed().as_secs_f64();
        results
    }

    /// Runs a task on one case. A problem with it becomes the error.
    pub(crate) fn run_one(suite: &Suite, case: &CaseFile, options: &Options) -> Result<(Outcome, AdapterInfo)> {
        let mut results = Self::new(None).run(suite, std::slice::from_ref(case), options, &mut |_, _| {});
        let outcome = results.cases.pop().ok_or_else(|| problem!("no case matched"))?;
        outcome.error.clone().map_or(Ok((outcome, results.adapter)), Err)
    }

    /// Gives work to every idle worker. Returns whether any work is left.
    fn dispatch(&mut self, run: &mut Run<'_>) -> bool {
        while run.has_more() {
            let Some(worker) = self.workers.iter_mut().find(|worker| !worker.is_busy()) else {
                if self.workers.len() >= self.jobs {
                    break;
                }
                self.spawned += 1;
                match Worker::spawn(self.spawned, self.events.0.clone()) {
                    Ok(worker) => self.workers.push(worker),
                    Err(_) if !self.workers.is_empty() => self.jobs = self.workers.len(),
                    Err(error) => run
                        .next_batch(1)
                        .into_iter()
                        .for_each(|case| run.give_up(case, problem!("cannot start a worker: {error}"))),
                }
                continue;
            };
            let batch = run.next_batch(self.jobs);
            let order = Order {
                root: run.suite.root.clone(),
                options: run.options.clone(),
                cases: batch.iter().map(|&case| run.cases[case].clone()).collect(),
            };
            match serde_json::to_string(&order) {
                Ok(line) => {
                    // If the worker is gone, its closed pipe says so next.
                    worker
                        .process
                        .stdin
                        .iter_mut()
                        .for_each(|input| drop(input.write_all(format!("{line}\n").as_bytes())));
                    (worker.order, worker.current, worker.deadline) =
                        (batch.into_iter().map(Some).collect(), None, Instant::now() + run.limit);
                }
                Err(error) => {
                    batch.into_iter().for_each(|case| run.give_up(case, problem!("cannot pass the case on: {error}")))
                }
            }
        }
        run.has_more() || self.workers.iter().any(Worker::is_busy)
    }

    fn hear(&mut self, id: u64, message: Message, run: &mut Run<'_>) {
        let Some(worker) = self.workers.iter_mut().find(|worker| worker.id == id) else { return };
        worker.deadline = Instant::now() + run.limit;
        match message {
            Message::Adapter(adapter) => run.adapter = adapter,
            Message::Alive(place) => worker.current = Some(place),
            Message::Child(child) => {
                worker.watch_child(child.map(|(process, _)| process));
                // The worker keeps its program's time limit itself, and says more about a time-out.
                worker.deadline += Duration::from_secs_f64(child.map_or(0.0, |(_, seconds)| seconds + 2.0));
            }
            Message::Done(place, outcome) => {
                worker.current = None;
                worker
                    .order
                    .get_mut(place)
                    .and_then(Option::take)
                    .into_iter()
                    .zip([outcome])
                    .for_each(|(case, outcome)| run.finish(case, outcome.map(|boxed| *boxed)));
            }
        }
    }

    fn lose(&mut self, id: u64, timed_out: bool, run: &mut Run<'_>) {
        let Some(place) = self.workers.iter().position(|worker| worker.id == id) else { return };
        let mut worker = self.workers.swap_remove(place);
        worker.kill();
        let status = worker.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut unfinished: Vec<usize> = worker.order.iter().flatten().copied().collect();
        let alone = unfinished.first().copied().filter(|_| unfinished.len() == 1);
        let Some(culprit) = worker.current.and_then(|place| *worker.order.get(place)?).or(alone) else {
            return run.suspects.extend(unfinished.into_iter().rev());
        };
        unfinished.retain(|&case| case != culprit);
        run.waiting.extend(unfinished);
        let problem = match timed_out {
            true => problem!("timed out: no frame in {} s", run.limit.as_secs_f64())
                .help("look for a loop that never ends in its shader, or raise --timeout"),
            false => problem!("the worker that drew this case crashed ({status}){}", worker.errors.quoted())
                .help("try another --adapter to see whether the driver is at fault"),
        };
        run.give_up(culprit, problem);
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.workers.iter_mut().for_each(Worker::kill);
        self.workers.iter_mut().for_each(|worker| drop(worker.process.wait()));
    }
}
