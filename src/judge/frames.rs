//! Gets any frame of one case: from an adapter, a command or a file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::problem::{Result, problem};
use crate::base::{limits, paths, timing};
use crate::case::adapter::AdapterChoice;
use crate::case::{Case, FrameSpec};
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::plane::Plane;
use crate::picture::{Frame, decode};
use crate::render::external::{Call, DeclaredRenderer, Engines};
use crate::render::{Adapters, Capture, Invocation, Job, Stored};
use crate::resolve::{self, Origin, Plan};
use crate::results::AdapterInfo;
use crate::scene::Scene;

/// One of a case's pictures, with which one it is and what it was made from.
#[derive(Clone)]
pub(crate) struct CaseFrame {
    pub spec: FrameSpec,
    pub plan: Plan,
    pub frame: Arc<Frame>,
}

impl CaseFrame {
    pub(super) fn is_sweep_point(&self, case: &Case) -> bool {
        self.spec.settings.len() != case.settings.len()
    }

    /// The scene, if it is what the frame was drawn from.
    pub(crate) fn drawn_scene(&self) -> Option<&Scene> {
        if self.plan.origin == Origin::Drawn {
            Some(&self.plan.scene)
        } else {
            None
        }
    }
}

/// A frame that is judged in place of whatever the case would draw.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum GivenFrame {
    /// From `--image`.
    File(PathBuf),
    /// From the library, which judges it in its own process.
    #[serde(skip)]
    Pixels(Arc<Frame>),
}

impl GivenFrame {
    /// What messages call it.
    fn path(&self) -> PathBuf {
        match self {
            Self::File(path) => path.clone(),
            Self::Pixels(_) => PathBuf::from("the given frame"),
        }
    }

    /// Unlike a case's own files, it may come from anywhere.
    fn read(&self, plan: &Plan) -> Result<Arc<Frame>> {
        let path = match self {
            Self::Pixels(frame) => return Ok(frame.clone()),
            Self::File(path) => path,
        };
        let frame = match &plan.raw {
            Some(raw) => raw.decode(&paths::read(path, limits::FILE_BYTES)?, plan.size)?,
            None => decode::read(path)?,
        };
        Ok(Arc::new(frame))
    }
}

/// Hears that work goes on, so that a long case is not taken for one that hangs.
pub(crate) trait Progress {
    fn alive(&self);
    /// How many cores the case has to itself, for now.
    fn cores(&self) -> usize;
    /// The verdict is known, and the diagnosis will take a while.
    fn failed(&self, _verdict: &str) {}
}

/// Where frames can come from, whichever the case.
pub(crate) struct Sources<'a> {
    pub adapters: &'a mut Adapters,
    pub engines: &'a mut Engines,
    /// The one that draws, unless an assertion names another.
    pub adapter: AdapterChoice,
    pub given: Option<&'a GivenFrame>,
    /// Seconds, from the command line.
    pub timeout: Option<f64>,
    pub progress: &'a dyn Progress,
}

pub(crate) struct FrameSource<'a> {
    pub case: &'a Case,
    sources: Sources<'a>,
    used_adapter: bool,
    /// A frame that was drawn along with other cases' frames.
    drawn_ahead: Option<CaseFrame>,
}

impl<'a> FrameSource<'a> {
    pub(crate) fn new(case: &'a Case, sources: Sources<'a>) -> Self {
        Self {
            case,
            sources,
            used_adapter: false,
            drawn_ahead: None,
        }
    }

    /// Takes over what the adapter made of the case's first frame.
    pub(crate) fn adopt(&mut self, first: Result<CaseFrame>) -> Result<()> {
        self.used_adapter = true;
        self.drawn_ahead = Some(first?);
        Ok(())
    }

    pub(super) fn take_drawn_ahead(&mut self) -> Option<CaseFrame> {
        self.drawn_ahead.take()
    }

    pub(super) fn adapter(&self) -> AdapterChoice {
        self.sources.adapter
    }

    /// The case's adapter, if it has drawn anything.
    pub(crate) fn adapter_info(&mut self) -> Option<AdapterInfo> {
        if self.used_adapter {
            self.info_of(self.adapter())
        } else {
            None
        }
    }

    pub(super) fn info_of(&mut self, adapter: AdapterChoice) -> Option<AdapterInfo> {
        self.sources.adapters.info(adapter).ok()
    }

    /// Whether one given frame stands in for everything that the case would draw.
    pub(super) fn is_given(&self) -> bool {
        self.sources.given.is_some()
    }

    pub(super) fn report_alive(&self) {
        self.sources.progress.alive();
    }

    pub(crate) fn report_failure(&self, verdict: &str) {
        self.sources.progress.failed(verdict);
    }

    pub(super) fn cores(&self) -> usize {
        self.sources.progress.cores()
    }

    pub(super) fn plan(&self, spec: &FrameSpec) -> Result<Plan> {
        let _scope = timing::scope("resolve");
        let given = self.sources.given.map(GivenFrame::path);
        resolve::plan(self.case, spec, given.as_ref())
    }

    pub(crate) fn get(&mut self, spec: &FrameSpec) -> Result<CaseFrame> {
        let plan = self.plan(spec)?;
        let frame = self.frame_for(&plan, spec)?;
        Ok(CaseFrame {
            spec: spec.clone(),
            plan,
            frame,
        })
    }

    pub(super) fn frame_for(&mut self, plan: &Plan, spec: &FrameSpec) -> Result<Arc<Frame>> {
        match self.sources.given {
            Some(given) => of_stated_size(given.read(plan)?, &given.path(), plan),
            None => self.frame_of_case(self.case, plan, spec),
        }
    }

    /// From where the plan says. `case` may be one that this case refers to.
    pub(super) fn frame_of_case(
        &mut self,
        case: &Case,
        plan: &Plan,
        spec: &FrameSpec,
    ) -> Result<Arc<Frame>> {
        match &plan.origin {
            Origin::Drawn => self.draw(&plan.scene).map(Arc::new),
            Origin::Renderer(name) => self
                .run_command(name, case, plan, spec)
                .map_err(|problem| problem.key("renderer")),
            Origin::Image(path) => {
                let read = case.files.image(path, plan.raw.as_ref(), plan.size);
                let frame = read.map_err(|problem| problem.key("image"))?;
                of_stated_size(frame, path, plan)
            }
        }
    }

    pub(super) fn draw(&mut self, scene: &Scene) -> Result<Frame> {
        self.draw_on(self.adapter(), scene)
    }

    pub(super) fn draw_on(&mut self, adapter: AdapterChoice, scene: &Scene) -> Result<Frame> {
        Ok(self
            .draw_job(adapter, Job::new(&self.case.name, scene))?
            .frame)
    }

    /// Gives only this area of the frame.
    pub(super) fn draw_area(&mut self, scene: &Scene, area: Rect) -> Result<Frame> {
        let job = Job {
            area,
            ..Job::new(&self.case.name, scene)
        };
        Ok(self.draw_job(self.adapter(), job)?.frame)
    }

    /// Draws the scene, and gives one plane for each of `reads`.
    pub(crate) fn read(&mut self, scene: &Scene, reads: &[Stored]) -> Result<Vec<Plane>> {
        self.read_on(self.adapter(), scene, reads)
    }

    pub(super) fn read_one(&mut self, scene: &Scene, stored: Stored) -> Result<Plane> {
        Ok(self.read(scene, &[stored])?.remove(0))
    }

    pub(super) fn read_on(
        &mut self,
        adapter: AdapterChoice,
        scene: &Scene,
        reads: &[Stored],
    ) -> Result<Vec<Plane>> {
        let job = Job {
            area: Pixel::new(0, 0).rect(),
            reads,
            ..Job::new(&self.case.name, scene)
        };
        Ok(self.draw_job(adapter, job)?.stored)
    }

    fn draw_job(&mut self, adapter: AdapterChoice, job: Job<'_>) -> Result<Capture> {
        self.report_alive();
        self.used_adapter |= adapter == self.adapter();
        self.sources.adapters.render(adapter, job)
    }

    /// As [`Adapters::start`], on the case's adapter.
    pub(super) fn start(&mut self, jobs: &[Job<'_>]) {
        self.report_alive();
        self.used_adapter |= !jobs.is_empty();
        self.sources.adapters.start(self.sources.adapter, jobs);
    }

    pub(super) fn finish(&mut self, jobs: &[Job<'_>]) -> Vec<Result<Capture>> {
        self.sources.adapters.finish(self.sources.adapter, jobs)
    }

    pub(super) fn run_command(
        &mut self,
        name: &str,
        case: &Case,
        plan: &Plan,
        spec: &FrameSpec,
    ) -> Result<Arc<Frame>> {
        let call = self.begin_call(name, case, plan, spec)?;
        self.finish_call(call)
    }

    /// Asks the renderer of this name for a frame, without waiting for it.
    pub(super) fn begin_call<'c>(
        &mut self,
        name: &str,
        case: &'c Case,
        plan: &Plan,
        spec: &FrameSpec,
    ) -> Result<Call<'c>> {
        self.report_alive();
        let params = case.params(spec);
        let job = Job {
            invocation: Invocation {
                params: Some(&params),
                size: plan.size,
            },
            ..Job::new(&case.name, &plan.scene)
        };
        let renderer = DeclaredRenderer::find(case.suite(), name, self.sources.timeout)?;
        let progress = self.sources.progress;
        Call::begin(renderer, job, &case.files, self.sources.engines, &|| {
            progress.alive()
        })
    }

    /// Whether another call may begin after `last`, with so many under way.
    pub(super) fn has_room_after(&self, last: &Call<'_>, under_way: usize) -> bool {
        let _scope = timing::scope("external");
        last.leaves_room(under_way, self.cores(), &|| self.report_alive())
    }

    pub(super) fn finish_call(&self, call: Call<'_>) -> Result<Arc<Frame>> {
        call.finish(&|| self.report_alive()).map(Arc::new)
    }
}

fn of_stated_size(frame: Arc<Frame>, path: &Path, plan: &Plan) -> Result<Arc<Frame>> {
    if let Some(size) = plan.size
        && size != frame.size()
    {
        let shown = paths::shown(path);
        return Err(
            problem!("{shown} is {}, but the case's size is {size}", frame.size()).key("size"),
        );
    }
    Ok(frame)
}
