//! The pictures that a frame could be shown beside, and which of them takes each role.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::{Case, FrameSpec, GoldenMode};
use crate::diagnose::SceneChange;
use crate::golden::blessed_case;
use crate::golden::store::Golden;
use crate::judge::panels::Panel;
use crate::judge::{CaseFrame, FrameSource, goldens, scene_changes};
use crate::picture::decode;
use crate::picture::geometry::Rect;
use crate::render::reference;
use crate::resolve::{Origin, Plan};
use crate::results::CaseResult;
use crate::scene::Scene;

/// Panels that the command line names.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct NamedPanels {
    /// A file, or a git revision of the golden.
    pub before: Option<String>,
    pub reference: Option<PathBuf>,
}

pub(super) struct Chosen {
    pub before: Option<Panel>,
    pub reference: Option<Panel>,
    /// What the frame is diagnosed against.
    pub against: Option<Against>,
}

pub(super) struct Against {
    pub panel: Panel,
    /// How the frame's scene differs from the one that this shows, if both are known.
    pub changes: Option<Vec<SceneChange>>,
    /// Areas in which the two are not compared.
    pub ignored: Vec<Rect>,
    /// The rows and columns by which their sizes may differ.
    pub size_tolerance: u32,
    /// Where it is stored, if it is a golden.
    pub file: Option<PathBuf>,
    /// The scene that it shows, and what to call that, if it was drawn just now.
    pub drawn_from: Option<(Scene, &'static str)>,
}

impl From<Panel> for Against {
    fn from(panel: Panel) -> Self {
        Self {
            panel,
            changes: None,
            ignored: Vec::new(),
            size_tolerance: 0,
            file: None,
            drawn_from: None,
        }
    }
}

/// `result` is that of the judgement, if there was one.
pub(super) fn choose(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    result: Option<&CaseResult>,
    named: &NamedPanels,
) -> Result<Chosen> {
    let mut candidates = Candidates::gather(frames, shown, result, Effort::Drawn);
    let before = match &named.before {
        Some(given) => Some(Panel::from_file_or_revision(
            given,
            &candidates.stored.path(),
        )?),
        None => candidates.before(),
    };
    if let Some(path) = &named.reference {
        let panel = Panel::new(paths::shown(path), Arc::new(decode::read(path)?));
        return Ok(Chosen {
            before,
            reference: Some(panel.clone()),
            against: Some(panel.into()),
        });
    }
    let image = candidates.reference_image()?;
    let reference = image.clone().or_else(|| candidates.rasterised());
    let against = candidates.against(image, reference.as_ref());
    Ok(Chosen {
        before,
        reference,
        against,
    })
}

/// What may be done to get pictures for a frame to be shown beside. Each allows what those before it do.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Effort {
    /// Goldens and the case's `reference` are read.
    Stored,
    Rasterised,
    /// The frame is drawn again on the other side of its bug.
    Drawn,
}

/// Before and the Reference, for a frame that is not diagnosed.
pub(super) fn beside(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    effort: Effort,
) -> Result<[Option<Panel>; 2]> {
    let mut candidates = Candidates::gather(frames, shown, None, effort);
    let reference = candidates
        .reference_image()?
        .or_else(|| candidates.rasterised());
    Ok([candidates.before(), reference])
}

struct Candidates<'s, 'a> {
    frames: &'s mut FrameSource<'a>,
    case: &'a Case,
    shown: &'s CaseFrame,
    result: Option<&'s CaseResult>,
    effort: Effort,
    stored: Golden<'a>,
    golden: Option<Panel>,
    /// The same frame without the bug, if that was put back.
    sound: Option<CaseFrame>,
}

impl<'s, 'a> Candidates<'s, 'a> {
    fn gather(
        frames: &'s mut FrameSource<'a>,
        shown: &'s CaseFrame,
        result: Option<&'s CaseResult>,
        effort: Effort,
    ) -> Self {
        let stored = goldens::golden_of(frames, shown);
        let mut candidates = Self {
            case: frames.case,
            frames,
            shown,
            result,
            effort,
            stored,
            golden: None,
            sound: None,
        };
        candidates.golden = candidates.read_golden();
        if shown.spec.bug {
            candidates.sound = candidates.redrawn(FrameSpec {
                bug: false,
                ..shown.spec.clone()
            });
        }
        candidates
    }

    /// The golden and the reference image are of the case as written, not of a sweep point.
    fn is_sweep_point(&self) -> bool {
        self.shown.is_sweep_point(self.case)
    }

    fn read_golden(&self) -> Option<Panel> {
        if self.is_sweep_point() || !self.case.has_golden(self.shown.spec.frame) {
            return None;
        }
        let picture = self.stored.read().ok()??;
        Some(Panel::of_golden(&self.stored, Arc::new(picture)))
    }

    fn redrawn(&mut self, spec: FrameSpec) -> Option<CaseFrame> {
        if self.frames.is_given() || self.effort < Effort::Drawn {
            return None;
        }
        self.frames.get(&spec).ok()
    }

    fn if_different(&self, panel: Option<Panel>) -> Option<Panel> {
        panel.filter(|panel| panel.frame != self.shown.frame)
    }

    /// The golden that a person would most like to see, or else the other side of the bug.
    fn before(&mut self) -> Option<Panel> {
        self.failing_golden()
            .or_else(|| self.with_bug())
            .or_else(|| self.golden.clone())
            .or_else(|| self.without_bug())
    }

    /// The nearest thing to a right frame that differs from this one.
    fn against(
        &mut self,
        reference_image: Option<Panel>,
        reference: Option<&Panel>,
    ) -> Option<Against> {
        if let Some(panel) = self.if_different(self.without_bug()) {
            return Some(self.drawn_from(panel, self.sound.as_ref()?, "without [bug]"));
        }
        if let Some(golden) = self.failing_golden() {
            return Some(self.blessed(golden));
        }
        let given = self.expected_by_assertion();
        if let Some(panel) = given.or_else(|| self.if_different(reference_image)) {
            return Some(panel.into());
        }
        if let Some(unset) = self.without_settings()
            && unset.frame != self.shown.frame
        {
            let panel = Panel::new("the case without --set".to_owned(), unset.frame.clone());
            return Some(self.drawn_from(panel, &unset, "without --set"));
        }
        // Where the rasteriser draws the same scene as an adapter, it differs only as drivers do.
        if self.shown.drawn_scene().is_some() {
            return None;
        }
        self.if_different(reference.cloned()).map(Against::from)
    }

    fn drawn_from(&self, panel: Panel, other: &CaseFrame, called: &'static str) -> Against {
        let scenes = other.drawn_scene().zip(self.shown.drawn_scene());
        Against {
            changes: scenes.map(|(before, after)| scene_changes::between(before, after, &[])),
            drawn_from: other.drawn_scene().map(|scene| (scene.clone(), called)),
            ..panel.into()
        }
    }

    fn blessed(&self, golden: Panel) -> Against {
        let tolerance = &self.case.strictness.tolerance;
        let ignored = tolerance.ignore.iter();
        Against {
            size_tolerance: tolerance.size,
            file: Some(self.stored.path()),
            changes: self.changes_since_bless(&golden),
            ignored: ignored.map(|&area| Rect::from(area)).collect(),
            drawn_from: None,
            panel: golden,
        }
    }

    fn changes_since_bless(&self, golden: &Panel) -> Option<Vec<SceneChange>> {
        let present = self.shown.drawn_scene()?;
        let sidecar = self.stored.sidecar_of(&golden.frame).ok()?;
        let blessed =
            blessed_case::resolve_blessed(&sidecar, self.case, self.shown.spec.frame).ok()?;
        Some(scene_changes::between(
            &blessed.scene,
            present,
            &blessed.changed_files,
        ))
    }

    fn failing_golden(&self) -> Option<Panel> {
        let may_fail = match self.result {
            Some(result) => result.fails_golden(),
            None => self.case.golden_mode() != GoldenMode::Off,
        };
        if may_fail {
            self.if_different(self.golden.clone())
        } else {
            None
        }
    }

    fn with_bug(&mut self) -> Option<Panel> {
        if !self.case.has_bug() || self.shown.spec.bug {
            return None;
        }
        let broken = self.redrawn(FrameSpec {
            bug: true,
            ..self.shown.spec.clone()
        })?;
        Some(Panel::new(
            format!("with [bug] put back: {}", self.case.bug_text()),
            broken.frame,
        ))
    }

    fn without_bug(&self) -> Option<Panel> {
        let frame = self.sound.as_ref()?.frame.clone();
        Some(Panel::new("the case without its [bug]".to_owned(), frame))
    }

    fn without_settings(&mut self) -> Option<CaseFrame> {
        // In a sweep the frame is meant to change with the values.
        if self.case.settings.is_empty() || self.case.has_sweep() || self.is_sweep_point() {
            return None;
        }
        self.redrawn(FrameSpec {
            settings: Vec::new(),
            ..self.shown.spec.clone()
        })
    }

    fn expected_by_assertion(&self) -> Option<Panel> {
        let mut failed = self.result?.failed_on_frame();
        let (name, frame) = failed.find_map(|check| check.verdict.expected.clone())?;
        Some(Panel::new(name, frame))
    }

    /// The case's `reference`, which is of its last frame.
    fn reference_image(&self) -> Result<Option<Panel>> {
        let Some(written) = &self.case.about.reference else {
            return Ok(None);
        };
        if self.is_sweep_point() || self.shown.spec.frame != self.case.last_frame() {
            return Ok(None);
        }
        let image = self
            .case
            .reference_image()?
            .ok_or_else(|| problem!("the reference is missing"))?;
        Ok(Some(Panel::new(written.clone(), image)))
    }

    fn plan_without_bug(&self) -> Option<Plan> {
        if !self.shown.spec.bug {
            return None;
        }
        let sound = FrameSpec {
            bug: false,
            ..self.shown.spec.clone()
        };
        self.frames.plan(&sound).ok()
    }

    /// The reference rasteriser's frame. A fault that was put back on purpose is left out of it.
    fn rasterised(&self) -> Option<Panel> {
        if self.effort < Effort::Rasterised {
            return None;
        }
        let without_bug = self.plan_without_bug();
        let plan = without_bug.as_ref().unwrap_or(&self.shown.plan);
        let is_drawn = plan.origin == Origin::Drawn;
        if plan.size.is_none() || !(is_drawn || plan.scene.has_draws()) {
            return None;
        }
        let frame = Arc::new(reference::render(&plan.scene).ok()?);
        if without_bug.is_some() {
            return Some(Panel::new(
                "reference rasteriser, without [bug]".to_owned(),
                frame,
            ));
        }
        Some(Panel {
            same_scene: is_drawn,
            ..Panel::new("reference rasteriser, same scene".to_owned(), frame)
        })
    }
}
