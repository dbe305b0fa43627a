//! Works through an order: loads its cases, draws their first frames together, and finishes each.

use std::rc::Rc;
use std::sync::Arc;
use std::time::Instant;

use super::blank::{fail_as_vanished, unjudged};
use super::session::{self, CaseProgress};
use super::{Checked, ListedInputs, Order, Session, Setup, SuiteTask};
use crate::base::problem::Result;
use crate::base::{logging, timing, words};
use crate::case::adapter::AdapterChoice;
use crate::case::suite::Suite;
use crate::case::suite::discover::{CaseFile, CaseForm};
use crate::case::{Case, FrameSpec};
use crate::judge::{CaseFrame, FrameSource, Judge, JudgeOptions, Sources};
use crate::render::{Capture, Job};
use crate::resolve::{self, Origin, Plan};
use crate::results::{CaseResult, Check, CheckKind, Memory, Status, Verdict};
use crate::scene::BatchWeight;

/// Results give their seconds to the microsecond.
const SECONDS_PLACES: i32 = 6;

/// Told of each case as it ends, by its place in the order; with `None` if the tags leave it out.
type OnDone<'a, Detail> = &'a mut dyn FnMut(usize, Option<Checked<Detail>>);

pub(crate) fn check_cases<T: SuiteTask>(
    session: &mut Session<'_>,
    task: &T,
    order: &Order,
    on_done: OnDone<'_, T::Detail>,
) {
    timing::turn(order.setup.timings);
    let suite = match order.suite.open() {
        Ok(suite) => Rc::new(suite),
        Err(problem) => {
            for (place, file) in order.cases.iter().enumerate() {
                let result = CaseResult::errored(&file.name, &file.path, problem.clone());
                on_done(place, Some(result.into()));
            }
            return;
        }
    };
    let mut pass = SuitePass {
        session,
        task,
        setup: &order.setup,
        options: task.judge_options(&order.setup),
        adapter: order.setup.adapter_for(&suite),
        suite,
        on_done,
        batch: Vec::new(),
        batch_weight: BatchWeight::default(),
        has_named_adapter: false,
    };
    for (place, file) in order.cases.iter().enumerate() {
        pass.take_up(place, file);
    }
    pass.finish_batch();
}

struct SuitePass<'a, 's, T: SuiteTask> {
    session: &'a mut Session<'s>,
    task: &'a T,
    setup: &'a Setup,
    options: JudgeOptions,
    suite: Rc<Suite>,
    adapter: AdapterChoice,
    on_done: OnDone<'a, T::Detail>,
    batch: Vec<Loaded>,
    batch_weight: BatchWeight,
    /// Whether the listener has heard of the adapter during this batch.
    has_named_adapter: bool,
}

/// A case that waits for its batch.
struct Loaded {
    place: usize,
    case: Case,
    result: CaseResult,
    /// If that may be drawn along with other cases'.
    first: Option<FirstFrame>,
}

struct FirstFrame {
    spec: FrameSpec,
    plan: Plan,
}

impl FirstFrame {
    fn drawn(self, capture: Capture) -> CaseFrame {
        CaseFrame {
            spec: self.spec,
            plan: self.plan,
            frame: Arc::new(capture.frame),
        }
    }
}

impl<T: SuiteTask> SuitePass<'_, '_, T> {
    /// Adds a case to the batch, unless it needs no drawing.
    fn take_up(&mut self, place: usize, file: &CaseFile) {
        let started = Instant::now();
        let case = match self.load(file) {
            Ok(case) => case,
            Err(problem) => {
                let mut result = unjudged(&self.suite, file);
                result.set_error(problem);
                return (self.on_done)(place, Some(result.into()));
            }
        };
        let mut result = self.blank_result(&case, file);
        if self
            .task
            .tags()
            .is_some_and(|tags| !tags.select(&result.tags))
        {
            return (self.on_done)(place, None);
        }
        if T::HONOURS_SKIP
            && let Some(reason) = &case.about.skip
        {
            result.status = Status::Skip;
            result.reason = Some(reason.0.clone());
            return (self.on_done)(place, Some(result.into()));
        }

        let first = self.plan_first_frame(&case);
        if let Some(first) = &first {
            self.batch_weight.add(&first.plan.scene);
        }
        // One that cannot join a batch may hold much memory, so it is finished at once.
        let ends_batch = first.is_none() || self.batch_weight.is_full();
        result.seconds = started.elapsed().as_secs_f64();
        result.timings = timing::take();
        self.batch.push(Loaded {
            place,
            case,
            result,
            first,
        });
        if ends_batch {
            self.finish_batch();
        }
    }

    fn load(&self, file: &CaseFile) -> Result<Case> {
        let _scope = timing::scope("parse");
        let case = Case::load(self.suite.clone(), file, &self.setup.settings)?;
        case.refuse_if_it_checks_nothing()?;
        Ok(case)
    }

    /// All that a result says of a case before anything is drawn.
    fn blank_result(&self, case: &Case, file: &CaseFile) -> CaseResult {
        let mut result = unjudged(&self.suite, file);
        if let Some(description) = &case.about.description {
            result.description.clone_from(&description.0);
        }
        result.tags = case.about.tags.iter().map(|tag| tag.0.clone()).collect();
        if !self.setup.settings.is_empty() || !self.options.sweeps.sweeps.is_empty() {
            result.parameters = case.parameter_names().map(str::to_owned).collect();
        }
        result.overridden = self.setup.bug || !case.settings.is_empty();
        result
    }

    fn plan_first_frame(&mut self, case: &Case) -> Option<FirstFrame> {
        if self.task.given_frame().is_some() || case.is_drawn_elsewhere() {
            return None;
        }
        self.session.adapters.warm_up(self.adapter);
        // A user's shader may hang, and would take the whole batch with it.
        let has_own_shader = case
            .root
            .tables("draw")
            .ok()?
            .iter()
            .any(|draw| draw.get("shader").or(draw.get("vertex_shader")).is_some());
        if has_own_shader || !T::BATCHES_CASES {
            return None;
        }
        let _scope = timing::scope("resolve");
        let spec = FrameSpec {
            bug: self.setup.bug,
            ..case.spec(0)
        };
        // An error comes up again when the case is judged.
        let plan = resolve::plan(case, &spec, None).ok()?;
        if plan.origin == Origin::Drawn {
            Some(FirstFrame { spec, plan })
        } else {
            None
        }
    }

    fn finish_batch(&mut self) {
        let batch = std::mem::take(&mut self.batch);
        self.batch_weight = BatchWeight::default();
        self.has_named_adapter = false;

        let started = Instant::now();
        let captures = self.draw_first_frames(&batch);
        let seconds_each = started.elapsed().as_secs_f64() / captures.len().max(1) as f64;

        let mut captures = captures.into_iter();
        for Loaded {
            place,
            case,
            mut result,
            first,
        } in batch
        {
            let mut drawn = None;
            if let Some(first) = first
                && let Some(capture) = captures.next()
            {
                drawn = Some(capture.map(|capture| first.drawn(capture)));
                result.seconds += seconds_each;
            }
            self.finish_case(place, &case, drawn, result);
        }
    }

    fn draw_first_frames(&mut self, batch: &[Loaded]) -> Vec<Result<Capture>> {
        let mut jobs = Vec::new();
        for loaded in batch {
            if let Some(first) = &loaded.first {
                jobs.push(Job::new(&loaded.case.name, &first.plan.scene));
            }
        }
        self.session.adapters.start(self.adapter, &jobs);
        self.session.adapters.finish(self.adapter, &jobs)
    }

    fn finish_case(
        &mut self,
        place: usize,
        case: &Case,
        first: Option<Result<CaseFrame>>,
        mut result: CaseResult,
    ) {
        let started = Instant::now();
        let detail = self
            .perform(place, case, first, &mut result)
            .unwrap_or_else(|problem| {
                result.set_error(case.locate(problem));
                T::Detail::default()
            });
        if let Some(memory) = self.session.adapters.close_account(&case.name) {
            fail_if_leaky(&memory, &mut result);
            if self.setup.timings || result.status.is_red() {
                result.memory = Some(Box::new(memory));
            }
        }
        result.timings.absorb(timing::take());
        result.log = logging::take();
        let listed = self.task.listed_inputs();
        if listed != ListedInputs::None {
            result.inputs.extend(case.files.inputs().into_keys());
        }
        if listed == ListedInputs::Watched {
            result.inputs.extend(case.files.watched());
        }
        result.seconds = words::rounded(
            result.seconds + started.elapsed().as_secs_f64(),
            SECONDS_PLACES,
        );
        (self.on_done)(place, Some(Checked { result, detail }));
    }

    fn perform(
        &mut self,
        place: usize,
        case: &Case,
        first: Option<Result<CaseFrame>>,
        result: &mut CaseResult,
    ) -> Result<T::Detail> {
        if let CaseForm::Vanished(vanished) = &case.form {
            fail_as_vanished(vanished, result);
            self.task.on_vanished(case, vanished, result)?;
            return Ok(T::Detail::default());
        }

        let listener = self.session.listener;
        let sources = Sources {
            adapters: &mut self.session.adapters,
            engines: &mut self.session.engines,
            adapter: self.adapter,
            given: self.task.given_frame(),
            timeout: self.setup.timeout,
            progress: &CaseProgress { listener, place },
        };
        let mut judge = Judge::new(FrameSource::new(case, sources), &self.options);
        let adopted = match first {
            Some(first) => judge.frames.adopt(first),
            None => Ok(()),
        };
        let detail = adopted.and_then(|()| {
            result
                .warnings
                .extend(session::missing_bug(case, self.setup));
            self.task.perform(&mut judge, self.setup, result)
        });
        // An error names its adapter too.
        if let Some(info) = judge.frames.adapter_info() {
            result.adapter.clone_from(&info.name);
            if !self.has_named_adapter {
                self.has_named_adapter = true;
                listener.adapter(info);
            }
        }
        detail
    }
}

fn fail_if_leaky(memory: &Memory, result: &mut CaseResult) {
    if memory.leaks.is_empty() {
        return;
    }
    let message = format!(
        "{} outlived the case: {}",
        words::bytes(memory.current_bytes),
        memory.leaks.join(", ")
    );
    result
        .checks
        .push(Check::new(CheckKind::Leak, Verdict::fail_overall(message)));
    result.status = result.status.max(Status::Fail);
}
