//! Gets any frame of one case, and checks its assertions on it.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::protocol::{Message, Options};
use super::session::Session;
use crate::case::{Case, Moment};
use crate::expect::{self, Check, Other, Subject, World};
use crate::frame::{Frame, decode};
use crate::problem::{Problem, Result, problem};
use crate::render::adapter::{AdapterChoice, AdapterInfo};
use crate::render::{Job, external};
use crate::resolve::{self, Origin, Plan};
use crate::scene::Scene;
use crate::{limits, paths, sweep, timing};

/// Scenes are drawn together until they weigh this much, in pixels.
pub(super) const BATCH_WEIGHT: usize = 1 << 19;
const BATCH_SCENES: usize = 32;

#[derive(Clone)]
pub(crate) struct Shot {
    pub moment: Moment,
    pub plan: Plan,
    pub frame: Arc<Frame>,
}

impl Shot {
    /// The scene, if it is what the frame was drawn from.
    pub(crate) fn drawn_scene(&self) -> Option<&Scene> {
        (self.plan.origin == Origin::Drawn).then_some(&self.plan.scene)
    }
}

/// Moments that are resolved, and the frames of those that an adapter draws.
#[derive(Default)]
struct Batch {
    plans: Vec<(Moment, Plan)>,
    frames: Vec<Result<Frame>>,
}

pub(crate) struct Stage<'a> {
    session: &'a mut Session,
    pub case: &'a Case,
    pub options: &'a Options,
    adapter: AdapterChoice,
    place: usize,
    used_adapter: bool,
    first: Option<Shot>,
    /// Frames that stay the same over the whole case: other cases', and baselines.
    fixed: HashMap<String, Arc<Frame>>,
    /// Adapters and renderers that drew both sides of a comparison.
    pub compared_with_itself: BTreeSet<String>,
}

impl<'a> Stage<'a> {
    pub(super) fn new(
        session: &'a mut Session,
        case: &'a Case,
        options: &'a Options,
        adapter: AdapterChoice,
        place: usize,
    ) -> Self {
        let (fixed, compared_with_itself) = Default::default();
        Self { session, case, options, adapter, place, used_adapter: false, first: None, fixed, compared_with_itself }
    }

    pub(super) fn start_with(&mut self, first: Option<Result<Shot>>) -> Result<()> {
        self.used_adapter = first.is_some();
        self.first = first.transpose()?;
        Ok(())
    }

    pub(crate) fn adapter_info(&mut self) -> Option<AdapterInfo> {
        self.used_adapter.then(|| self.session.renderers.info(self.adapter).ok()).flatten()
    }

    /// Whether one given frame stands in for everything that the case would draw.
    pub(crate) fn is_given_frame(&self) -> bool {
        self.options.image.is_some() || self.session.supplied.is_some()
    }

    /// A frame as the command line asks for it; the last by default.
    pub(crate) fn moment(&self, frame: Option<u32>) -> Result<Moment> {
        let last = self.case.frame_count() - 1;
        match frame.unwrap_or(last) {
            frame if frame > last => Err(problem!("there is no frame {frame}: they run from 0 to {last}")),
            frame => Ok(Moment { bug: self.options.bug, ..self.case.moment(frame) }),
        }
    }

    pub(crate) fn heartbeat(&self) {
        self.session.uplink.send(Message::Alive(self.place));
    }

    pub(crate) fn plan(&self, moment: &Moment) -> Result<Plan> {
        let _scope = timing::scope("resolve");
        let supplied = self.session.supplied.as_ref().map(|_| PathBuf::from("the given frame"));
        resolve::plan(self.case, moment, self.options.image.as_ref().or(supplied.as_ref()))
    }

    pub(crate) fn shot(&mut self, moment: &Moment) -> Result<Shot> {
        let plan = self.plan(moment)?;
        Ok(Shot { frame: self.frame(self.case, &plan, moment)?, plan, moment: moment.clone() })
    }

    /// Visits the moments in order, a few batches in memory at a time, for as long as `visit` returns true.
    pub(crate) fn shoot(
        &mut self,
        moments: impl Iterator<Item = Moment>,
        visit: &mut dyn FnMut(&mut Self, Shot) -> Result<bool>,
    ) -> Result<()> {
        let mut moments = moments.peekable();
        if let Some(first) = self.first.take().filter(|first| moments.next_if_eq(&first.moment).is_some())
            && !visit(self, first)?
        {
            return Ok(());
        }
        // While the driver draws one batch, the last is visited and the next is resolved.
        let (mut plans, mut drawn) = (self.next_batch(&mut moments)?, Batch::default());
        while !(plans.is_empty() && drawn.plans.is_empty()) {
            let case = self.case;
            let jobs: Vec<Job<'_>> = plans
                .iter()
                .filter(|(_, plan)| plan.origin == Origin::Drawn)
                .map(|(_, plan)| Job { case: &case.name, scene: &plan.scene })
                .collect();
            self.heartbeat();
            self.used_adapter |= !jobs.is_empty();
            let started = self.session.renderers.start(self.adapter, &jobs);
            let next = self
                .visit_batch(drawn, visit)
                .and_then(|go_on| go_on.then(|| self.next_batch(&mut moments)).transpose());
            let frames = self.session.renderers.finish(started, &jobs);
            let Some(next) = next? else { break };
            drawn = Batch { plans: std::mem::replace(&mut plans, next), frames };
        }
        Ok(())
    }

    fn next_batch(&self, moments: &mut impl Iterator<Item = Moment>) -> Result<Vec<(Moment, Plan)>> {
        let (mut plans, mut weight) = (Vec::new(), 0);
        while weight < BATCH_WEIGHT
            && plans.len() < BATCH_SCENES
            && let Some(moment) = moments.next()
        {
            let plan = self.plan(&moment).map_err(|problem| self.during(&moment, problem))?;
            weight += if plan.origin == Origin::Drawn { plan.scene.weight() } else { BATCH_WEIGHT };
            plans.push((moment, plan));
        }
        Ok(plans)
    }

    fn visit_batch(&mut self, batch: Batch, visit: &mut dyn FnMut(&mut Self, Shot) -> Result<bool>) -> Result<bool> {
        let mut drawn = batch.frames.into_iter();
        for (moment, plan) in batch.plans {
            let frame = drawn.next().map_or_else(|| self.frame(self.case, &plan, &moment), |frame| frame.map(Arc::new));
            let frame = frame.map_err(|problem| self.during(&moment, problem))?;
            if !visit(self, Shot { moment, plan, frame })? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The sweep point and frame, where the case has several.
    pub(crate) fn describe(&self, moment: &Moment) -> String {
        let point = moment.settings.iter().skip(self.case.settings.len()).map(ToString::to_string);
        let frame = (self.case.frame_count() > 1).then(|| format!("frame {}", moment.frame));
        point.chain(frame).collect::<Vec<_>>().join(", ")
    }

    fn during(&self, moment: &Moment, problem: Problem) -> Problem {
        let problem = match self.describe(moment) {
            place if place.is_empty() => problem,
            place => problem.context(format!("at {place}")),
        };
        if moment.bug { problem.context("with [bug] put back") } else { problem }
    }

    pub(crate) fn draw(&mut self, scene: &Scene) -> Result<Frame> {
        self.draw_on(self.adapter, scene)
    }

    fn draw_on(&mut self, adapter: AdapterChoice, scene: &Scene) -> Result<Frame> {
        self.heartbeat();
        self.used_adapter |= adapter == self.adapter;
        self.session.renderers.render_one(adapter, Job { case: &self.case.name, scene })
    }

    fn frame(&mut self, case: &Case, plan: &Plan, moment: &Moment) -> Result<Arc<Frame>> {
        let own = std::ptr::eq(case, self.case);
        let (path, frame) = match &plan.origin {
            Origin::Drawn => return self.draw(&plan.scene).map(Arc::new),
            Origin::Renderer(name) => {
                return self.run_renderer(name, case, plan, moment).map_err(|problem| problem.key("renderer"));
            }
            Origin::Image(path) => match self.session.supplied.clone().filter(|_| own) {
                Some(frame) => (path, frame),
                None if own && self.options.image.is_some() => (path, Arc::new(read_given(path, plan)?)),
                None => (
                    path,
                    case.files.image(path, plan.raw.as_ref(), plan.size).map_err(|problem| problem.key("image"))?,
                ),
            },
        };
        match plan.size.filter(|size| *size != frame.size()) {
            Some(size) => {
                Err(problem!("{} is {}, but the case's size is {size}", paths::shown(path), frame.size()).key("size"))
            }
            None => Ok(frame),
        }
    }

    fn run_renderer(&mut self, name: &str, case: &Case, plan: &Plan, moment: &Moment) -> Result<Arc<Frame>> {
        self.heartbeat();
        let watcher = |child: Option<(u32, std::time::Duration)>| {
            self.session.uplink.send(Message::Child(child.map(|(id, limit)| (id, limit.as_secs_f64()))))
        };
        external::render(name, case, plan, &case.params(moment), case.suite().timeout(self.options.timeout), &watcher)
            .map(Arc::new)
    }

    /// One entry for each `[[expect]]`; `None` for those meant for other frames.
    pub(crate) fn check(&mut self, shot: &Shot) -> Result<Vec<Option<Check>>> {
        let _scope = timing::scope("check");
        self.case.expects().iter().map(|node| self.check_one(shot, node, None)).collect()
    }

    /// `tolerance` stands in for the assertion's own.
    pub(crate) fn check_one(
        &mut self,
        shot: &Shot,
        node: &crate::input::node::Node,
        tolerance: Option<u8>,
    ) -> Result<Option<Check>> {
        let case = self.case;
        let normal = Moment { bug: false, ..shot.moment.clone() };
        let (params, drawn) = (case.params(&normal), shot.drawn_scene().is_some());
        let mut world = View { stage: self, normal, bug: shot.moment.bug, origin: &shot.plan.origin };
        let mut subject = Subject {
            case,
            params: &params,
            frame: &shot.frame,
            scene: &shot.plan.scene,
            drawn,
            tolerance: 0,
            only_frame: None,
            world: &mut world,
        };
        expect::check(node, &mut subject, tolerance).map_err(|problem| self.during(&shot.moment, problem))
    }

    fn other_case(&mut self, name: &str) -> Result<Arc<Frame>> {
        let other = load_other(self.case, name)?;
        refuse_cycles(self.case, &mut vec![self.case.name.clone()], &mut 0)?;
        let moment = other.last_moment();
        let frame = resolve::plan(&other, &moment, None).and_then(|plan| self.frame(&other, &plan, &moment));
        self.case.files.adopt_inputs(&other.files, &other.source);
        frame.map_err(|problem| other.locate(problem).context(format!("the case {name}")))
    }
}

/// A file from the command line, which the user may take from anywhere.
fn read_given(path: &Path, plan: &Plan) -> Result<Frame> {
    match &plan.raw {
        Some(raw) => raw.decode(&paths::read(path, limits::FILE_BYTES)?, plan.size),
        None => decode::read(path),
    }
}

fn load_other(case: &Case, name: &str) -> Result<Case> {
    let file = if paths::has_extension(Path::new(name), "toml") { name.to_owned() } else { format!("{name}.toml") };
    let by_name = paths::below(&case.suite().cases, &file).filter(|path| path.is_file());
    let path = by_name
        .map_or_else(|| case.files.find(&file, &case.source.path, std::slice::from_ref(&case.suite().cases)), Ok)?;
    case.files.check_readable(&path)?;
    Case::load(case.files.suite.clone(), &path, &[])
}

/// Cases that only vouch for each other prove nothing.
fn refuse_cycles(case: &Case, trail: &mut Vec<String>, visits: &mut u64) -> Result<()> {
    let same_as =
        case.expects().iter().filter(|expect| expect.get("kind").and_then(|kind| kind.text()) == Some("same-as"));
    for other in same_as.filter_map(|expect| load_other(case, expect.get("case")?.text()?).ok()) {
        let repeats = trail.contains(&other.name);
        trail.push(other.name.clone());
        if repeats {
            return Err(problem!("these cases form a cycle of `same-as`: {}", trail.join(" → "))
                .help("let one of them stand on its own golden or assertions"));
        }
        *visits += 1;
        limits::check("cases in a chain of `same-as`", *visits, 256)?;
        refuse_cycles(&other, trail, visits)?;
        trail.pop();
    }
    Ok(())
}

/// A stage as one assertion sees it. What it asks for is drawn without the bug.
struct View<'s, 'a> {
    stage: &'s mut Stage<'a>,
    normal: Moment,
    bug: bool,
    origin: &'s Origin,
}

impl View<'_, '_> {
    /// The name of what drew this very frame, if `other` asks it for the same again.
    fn own_source(&mut self, other: &Other) -> Option<String> {
        match (other, self.origin) {
            _ if self.bug => None,
            (Other::Renderer(name), Origin::Renderer(own)) => (name == own).then(|| format!("the renderer {name}")),
            (Other::Adapter(adapter), Origin::Drawn) => {
                let renderers = &mut self.stage.session.renderers;
                let own = renderers.info(self.stage.adapter).ok()?.name;
                (renderers.info(*adapter).ok()?.name == own).then(|| format!("the {own} adapter"))
            }
            _ => None,
        }
    }
}

impl World for View<'_, '_> {
    fn draw(&mut self, scene: &Scene) -> Result<Frame> {
        self.stage.draw(scene)
    }

    fn varies(&self, only_frame: Option<u32>) -> bool {
        let swept = sweep::swept_names(self.stage.case, self.stage.options).next().is_some();
        let later_frames = self.stage.case.frame_count() > 1 && only_frame != Some(0);
        (swept || later_frames) && !self.stage.is_given_frame()
    }

    fn other(&mut self, other: &Other) -> Result<Arc<Frame>> {
        let own_source = self.own_source(other);
        let (case, stage) = (self.stage.case, &mut *self.stage);
        stage.compared_with_itself.extend(own_source);
        let key = match other {
            Other::Renderer(name) => {
                return stage.run_renderer(name, case, &resolve::plan(case, &self.normal, None)?, &self.normal);
            }
            Other::Adapter(adapter) => {
                let plan = resolve::plan(case, &self.normal, None)?;
                plan.size.ok_or_else(|| problem!("an adapter can draw this case only if it has a `size`"))?;
                return stage
                    .draw_on(if *adapter == AdapterChoice::Auto { stage.adapter } else { *adapter }, &plan.scene)
                    .map(Arc::new);
            }
            Other::Case(name) => format!("case {name}"),
            Other::Baseline => format!("baseline {}", self.bug),
        };
        if let Some(frame) = stage.fixed.get(&key) {
            return Ok(frame.clone());
        }
        let frame = if let Other::Case(name) = other {
            stage.other_case(name)?
        } else {
            // Pinning a swept value with `--set` must reproduce a failure, not move the baseline.
            let unswept = case
                .settings
                .iter()
                .filter(|setting| !sweep::swept_names(case, stage.options).any(|name| name == setting.name));
            let baseline = Moment { settings: unswept.cloned().collect(), frame: 0, bug: self.bug };
            stage.shot(&baseline)?.frame
        };
        stage.fixed.insert(key, frame.clone());
        Ok(frame)
    }
}
