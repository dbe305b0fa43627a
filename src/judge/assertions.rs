//! Checks a case's assertions on a frame, and fetches the other frames that they ask for.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::expect::{self, Other, Subject, World};
use super::{CaseFrame, FrameSource, other_case};
use crate::base::problem::{Result, problem};
use crate::base::timing;
use crate::case::adapter::AdapterChoice;
use crate::case::sweep::{self, SweepFlags};
use crate::case::{Case, FrameSpec};
use crate::input::node::Node;
use crate::picture::Frame;
use crate::picture::plane::Plane;
use crate::render::Stored;
use crate::resolve::{self, Origin};
use crate::results::Check;
use crate::scene::{Scene, View};

/// One entry for each `[[expect]]`, in order; `None` for one that has not applied to any frame.
pub(super) struct AssertionChecks(Vec<Option<Check>>);

impl AssertionChecks {
    pub(super) fn none(case: &Case) -> Self {
        Self(vec![None; case.expects().len()])
    }

    pub(super) fn failures(&self) -> impl Iterator<Item = &Check> {
        self.0.iter().flatten().filter(|check| check.failed())
    }

    pub(super) fn first_failure(&self) -> Option<&Check> {
        self.failures().next()
    }

    pub(super) fn all_hold(&self) -> bool {
        self.first_failure().is_none()
    }

    /// Keeps each assertion's first failure, or else its first pass. `place` says where a new failure was found.
    pub(super) fn absorb(&mut self, later: Self, place: impl Fn() -> String) {
        for (kept, check) in self.0.iter_mut().zip(later.0) {
            let Some(mut check) = check else { continue };
            let is_news = kept
                .as_ref()
                .is_none_or(|kept| !kept.failed() && check.failed());
            if !is_news {
                continue;
            }
            if check.failed() {
                say_where(&mut check, &place());
            }
            *kept = Some(check);
        }
    }

    /// Takes the failures of those assertions that have not failed so far.
    pub(super) fn absorb_failures(&mut self, later: &Self) {
        for (kept, check) in self.0.iter_mut().zip(&later.0) {
            if check.as_ref().is_some_and(Check::failed)
                && !kept.as_ref().is_some_and(Check::failed)
            {
                kept.clone_from(check);
            }
        }
    }

    pub(super) fn take(&mut self) -> Vec<Check> {
        self.0.drain(..).flatten().collect()
    }
}

fn say_where(check: &mut Check, place: &str) {
    place.clone_into(&mut check.moment);
    if !place.is_empty() {
        check
            .verdict
            .message
            .insert_str(0, &format!("at {place}: "));
    }
}

/// What one frame's assertions have read of its targets and buffers so far.
type ReadPlanes = BTreeMap<Stored, Arc<Plane>>;

/// A frame that stays the same over the whole case, and so is fetched once.
#[derive(PartialEq, Eq, Hash)]
enum FixedFrame {
    OfCase(String),
    Baseline { bug: bool, view: Option<View> },
}

pub(super) struct Checker<'a> {
    sweeps: &'a SweepFlags,
    fixed: HashMap<FixedFrame, Arc<Frame>>,
    /// The adapters and renderers that drew both sides of a comparison.
    compared_with_itself: BTreeSet<String>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(sweeps: &'a SweepFlags) -> Self {
        Self {
            sweeps,
            fixed: HashMap::new(),
            compared_with_itself: BTreeSet::new(),
        }
    }

    pub(super) fn check_all(
        &mut self,
        frames: &mut FrameSource<'a>,
        subject: &CaseFrame,
    ) -> Result<AssertionChecks> {
        let _scope = timing::scope("check");
        let mut checks = Vec::new();
        let mut planes = ReadPlanes::new();
        for node in frames.case.expects() {
            checks.push(self.check_with(frames, subject, node, None, &mut planes)?);
        }
        Ok(AssertionChecks(checks))
    }

    /// `None` if the assertion is for another frame. `tolerance` stands in for its own.
    pub(super) fn check_one(
        &mut self,
        frames: &mut FrameSource<'a>,
        shown: &CaseFrame,
        node: &Node,
        tolerance: Option<u8>,
    ) -> Result<Option<Check>> {
        self.check_with(frames, shown, node, tolerance, &mut ReadPlanes::new())
    }

    fn check_with(
        &mut self,
        frames: &mut FrameSource<'a>,
        shown: &CaseFrame,
        node: &Node,
        tolerance: Option<u8>,
        planes: &mut ReadPlanes,
    ) -> Result<Option<Check>> {
        let case = frames.case;
        // An assertion that followed the bug's values could never notice it.
        let sound = FrameSpec {
            bug: false,
            ..shown.spec.clone()
        };
        let params = case.params(&sound);
        let mut subject = Subject {
            case,
            params: &params,
            frame: &shown.frame,
            view: None,
            scene: &shown.plan.scene,
            drawn: shown.drawn_scene().is_some(),
            tolerance: 0,
            only_frame: None,
            world: &mut Surroundings {
                checker: self,
                frames,
                shown,
                sound,
                planes,
            },
        };
        expect::check(node, &mut subject, tolerance)
            .map_err(|problem| case.during(&shown.spec, problem))
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.compared_with_itself
            .iter()
            .map(|source| format!("{source} drew both sides of a comparison, which shows only that it draws the same twice"))
    }
}

/// What one assertion can reach from one frame.
struct Surroundings<'s, 'a> {
    checker: &'s mut Checker<'a>,
    frames: &'s mut FrameSource<'a>,
    shown: &'s CaseFrame,
    /// The same frame without the bug, which is what another renderer or adapter is asked for.
    sound: FrameSpec,
    planes: &'s mut ReadPlanes,
}

impl Surroundings<'_, '_> {
    /// The name of what drew this very frame, if `other` asks it for the same again.
    fn own_source(&mut self, other: &Other) -> Option<String> {
        if self.shown.spec.bug {
            return None;
        }
        match (other, &self.shown.plan.origin) {
            (Other::Renderer(name), Origin::Renderer(own)) if name == own => {
                Some(format!("the renderer {name}"))
            }
            (Other::Adapter(adapter), Origin::Drawn) => {
                let own = self.frames.info_of(self.frames.adapter())?.name;
                let asked = self.frames.info_of(*adapter)?.name;
                if asked == own {
                    Some(format!("the {own} adapter"))
                } else {
                    None
                }
            }
            _ => None,
        }
    }

    fn by_command(&mut self, name: &str) -> Result<Arc<Frame>> {
        let case = self.frames.case;
        let plan = resolve::plan(case, &self.sound, None)?;
        self.frames.run_command(name, case, &plan, &self.sound)
    }

    fn by_adapter(&mut self, asked: AdapterChoice, view: Option<View>) -> Result<Arc<Frame>> {
        let plan = resolve::plan(self.frames.case, &self.sound, None)?;
        if plan.size.is_none() && view.is_none() {
            return Err(problem!(
                "an adapter can draw this case only if it has a `size`"
            ));
        }
        let adapter = if asked == AdapterChoice::Auto {
            self.frames.adapter()
        } else {
            asked
        };
        let picture = match view {
            Some(view) => self
                .frames
                .read_on(adapter, &plan.scene, &[Stored::Plane(view)])?[0]
                .to_frame(),
            None => self.frames.draw_on(adapter, &plan.scene)?,
        };
        Ok(Arc::new(picture))
    }

    fn fixed(&mut self, which: FixedFrame) -> Result<Arc<Frame>> {
        if let Some(frame) = self.checker.fixed.get(&which) {
            return Ok(frame.clone());
        }
        let frame = match &which {
            FixedFrame::OfCase(name) => other_case::last_frame(self.frames, name)?,
            FixedFrame::Baseline { bug, view } => self.baseline(*bug, *view)?,
        };
        self.checker.fixed.insert(which, frame.clone());
        Ok(frame)
    }

    fn baseline(&mut self, bug: bool, view: Option<View>) -> Result<Arc<Frame>> {
        let case = self.frames.case;
        // Pinning a swept value with `--set` must reproduce a failure, not move the baseline.
        let mut settings = case.settings.clone();
        for swept in sweep::swept_names(case, self.checker.sweeps) {
            settings.retain(|setting| setting.name != swept);
        }
        let first = self.frames.get(&FrameSpec {
            settings,
            frame: 0,
            bug,
        })?;
        match view {
            Some(view) => {
                let plane = self
                    .frames
                    .read_one(&first.plan.scene, Stored::Plane(view))?;
                Ok(Arc::new(plane.to_frame()))
            }
            None => Ok(first.frame),
        }
    }
}

impl World for Surroundings<'_, '_> {
    fn draw(&mut self, scene: &Scene) -> Result<Frame> {
        self.frames.draw(scene)
    }

    fn read(&mut self, scene: &Scene, stored: Stored) -> Result<Plane> {
        self.frames.read_one(scene, stored)
    }

    fn stored(&mut self, stored: Stored) -> Result<Arc<Plane>> {
        if let Some(plane) = self.planes.get(&stored) {
            return Ok(plane.clone());
        }
        let plane = Arc::new(self.frames.read_one(&self.shown.plan.scene, stored)?);
        self.planes.insert(stored, plane.clone());
        Ok(plane)
    }

    fn varies(&self, only_frame: Option<u32>) -> bool {
        if self.frames.is_given() {
            return false;
        }
        let case = self.frames.case;
        let is_swept = sweep::swept_names(case, self.checker.sweeps)
            .next()
            .is_some();
        let sees_later_frames = case.frame_count() > 1 && only_frame != Some(0);
        is_swept || sees_later_frames
    }

    fn other(&mut self, other: &Other, view: Option<View>) -> Result<Arc<Frame>> {
        if let Some(source) = self.own_source(other) {
            self.checker.compared_with_itself.insert(source);
        }
        match other {
            Other::Renderer(name) => self.by_command(name),
            Other::Adapter(adapter) => self.by_adapter(*adapter, view),
            Other::Case(name) => self.fixed(FixedFrame::OfCase(name.clone())),
            Other::Baseline => self.fixed(FixedFrame::Baseline {
                bug: self.shown.spec.bug,
                view,
            }),
        }
    }
}
