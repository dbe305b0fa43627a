//! Works through an order: loads its cases, draws their first frames together, and finishes each.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::protocol::{Message, Options, Order, Task};
use super::stage::{BATCH_WEIGHT, Shot, Stage};
use super::tasks;
use crate::case::{Case, Moment};
use crate::expect::{Check, Verdict};
use crate::frame::Frame;
use crate::outcome::{Outcome, Status};
use crate::problem::Result;
use crate::render::adapter::AdapterChoice;
use crate::render::{Job, Renderers};
use crate::resolve::{self, Origin, Plan};
use crate::suite::Suite;
use crate::suite::discover::CaseFile;
use crate::{logging, timing};

/// The way back to whoever gave the order.
pub(crate) trait Uplink {
    fn send(&self, message: Message);
}

pub(crate) struct Session {
    pub renderers: Renderers,
    pub uplink: Rc<dyn Uplink>,
    /// A frame from the Rust API, judged in place of whatever the case would draw.
    pub supplied: Option<Arc<Frame>>,
}

/// A case that is loaded and waits for its batch.
struct Ready {
    place: usize,
    case: Case,
    outcome: Outcome,
    /// Its first frame, if that may be drawn along with other cases'.
    first: Option<(Moment, Plan)>,
}

impl Session {
    pub(crate) fn new(uplink: Rc<dyn Uplink>, owns_process: bool) -> Self {
        Self { renderers: Renderers::new(owns_process), uplink, supplied: None }
    }

    pub(crate) fn fulfil(&mut self, Order { root, options, cases }: &Order) {
        timing::turn(options.timings);
        let suite =
            options.unpacked.as_ref().map_or_else(|| Suite::open(root), |unpacked| unpacked.suite()).map(Rc::new);
        let adapter =
            options.adapter.or(suite.as_ref().ok().and_then(|suite| suite.config.adapter)).unwrap_or_default();
        let (mut batch, mut weight) = (Vec::new(), 0);
        for (place, file) in cases.iter().enumerate() {
            let (mut outcome, started) = (Outcome::new(file), Instant::now());
            let loaded = match options.task {
                Task::Probe => {
                    self.renderers.info(adapter).map(|info| self.uplink.send(Message::Adapter(info))).map(|()| None)
                }
                _ => suite.clone().and_then(|suite| load(suite, file, options, &mut outcome)),
            };
            match loaded {
                Ok(Some(case)) if !options.selects(&outcome.tags) => {
                    drop(case);
                    self.uplink.send(Message::Done(place, None));
                }
                Ok(Some(case)) if outcome.status != Status::Skip => {
                    let first = self.first_frame(&case, options, adapter);
                    weight += first.as_ref().map_or(0, |(_, plan)| plan.scene.weight());
                    (outcome.seconds, outcome.timings) = (started.elapsed().as_secs_f64(), timing::take());
                    // One that cannot join a batch may hold much memory, so it is finished at once.
                    let alone = first.is_none();
                    batch.push(Ready { place, case, outcome, first });
                    if alone || weight >= BATCH_WEIGHT {
                        self.finish_batch(std::mem::take(&mut batch), options, adapter);
                        weight = 0;
                    }
                }
                other => {
                    other.err().into_iter().for_each(|problem| outcome.set_error(problem));
                    self.uplink.send(Message::Done(place, Some(Box::new(outcome))));
                }
            }
        }
        self.finish_batch(batch, options, adapter);
    }

    /// A user's shader may hang, so it is never batched. An error here comes up again later.
    fn first_frame(&mut self, case: &Case, options: &Options, adapter: AdapterChoice) -> Option<(Moment, Plan)> {
        let foreign = options.image.is_some()
            || self.supplied.is_some()
            || ["image", "renderer"].iter().any(|key| case.root.get(key).is_some());
        if foreign {
            return None;
        }
        self.renderers.warm_up(adapter);
        let own_shader = case.root.tables("draw").ok()?.iter().any(|draw| draw.get("shader").is_some());
        if own_shader || !matches!(options.task, Task::Run | Task::Bless(_)) {
            return None;
        }
        let _scope = timing::scope("resolve");
        let moment = Moment { bug: options.bug, ..case.moment(0) };
        resolve::plan(case, &moment, None).ok().filter(|plan| plan.origin == Origin::Drawn).map(|plan| (moment, plan))
    }

    fn finish_batch(&mut self, batch: Vec<Ready>, options: &Options, adapter: AdapterChoice) {
        let started = Instant::now();
        let jobs: Vec<Job<'_>> = batch
            .iter()
            .filter_map(|ready| Some(Job { case: &ready.case.name, scene: &ready.first.as_ref()?.1.scene }))
            .collect();
        let mut frames = self.renderers.render(adapter, &jobs).into_iter();
        let share = started.elapsed().as_secs_f64() / jobs.len().max(1) as f64;
        let mut announced = false;
        for Ready { place, case, mut outcome, first } in batch {
            let (started, drawn) = (Instant::now(), first.and_then(|first| Some((first, frames.next()?))));
            outcome.seconds += if drawn.is_some() { share } else { 0.0 };
            let mut stage = Stage::new(self, &case, options, adapter, place);
            let first =
                drawn.map(|((moment, plan), frame)| frame.map(|frame| Shot { moment, plan, frame: Arc::new(frame) }));
            let done = stage.start_with(first).and_then(|()| tasks::perform(&mut stage, &mut outcome));
            if let Some(info) = stage.adapter_info() {
                outcome.adapter.clone_from(&info.name);
                if !std::mem::replace(&mut announced, true) {
                    self.uplink.send(Message::Adapter(info));
                }
            }
            done.err().into_iter().for_each(|problem| outcome.set_error(case.locate(problem)));
            self.close_books(&case, options, &mut outcome);
            outcome.seconds = crate::words::rounded(outcome.seconds + started.elapsed().as_secs_f64(), 6);
            self.uplink.send(Message::Done(place, Some(Box::new(outcome))));
        }
    }

    fn close_books(&mut self, case: &Case, options: &Options, outcome: &mut Outcome) {
        let memory = self.renderers.settle(&case.name);
        if let Some(leaky) = memory.as_ref().filter(|memory| !memory.leaks.is_empty()) {
            let message =
                format!("{} outlived the case: {}", crate::words::bytes(leaky.current_bytes), leaky.leaks.join(", "));
            outcome.checks.push(Check::new("leak", Verdict { message, ..Verdict::default() }));
            outcome.status = outcome.status.max(Status::Fail);
        }
        outcome.memory = memory.filter(|_| options.timings || outcome.status.is_red()).map(Box::new);
        outcome.timings.absorb(timing::take());
        outcome.log = logging::take();
        if options.list_inputs {
            outcome.inputs.extend(case.files.inputs().into_keys());
        }
    }
}

fn load(suite: Rc<Suite>, file: &CaseFile, options: &Options, outcome: &mut Outcome) -> Result<Option<Case>> {
    let _scope = timing::scope("parse");
    let case = Case::load(suite, &file.path, &options.settings)?;
    outcome.description = case.about.description.as_ref().map(|text| text.0.clone()).unwrap_or_default();
    outcome.tags = case.about.tags.iter().map(|tag| tag.0.clone()).collect();
    if !options.settings.is_empty() || !options.sweeps.is_empty() {
        outcome.parameters = case.parameter_names().map(str::to_owned).collect();
    }
    // A bless takes no settings at all, not even a misspelt one.
    let settings = if matches!(options.task, Task::Bless(_)) { &options.settings } else { &case.settings };
    outcome.overridden = options.bug || !settings.is_empty();
    // Naming one case to render or inspect overrides its `skip`.
    if let Some(reason) =
        case.about.skip.as_ref().filter(|_| matches!(options.task, Task::Run | Task::Bless(_) | Task::Audit))
    {
        (outcome.status, outcome.reason) = (Status::Skip, Some(reason.0.clone()));
    }
    Ok(Some(case))
}
