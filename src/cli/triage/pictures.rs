//! Diagnoses the pictures that are given for the triage of an image.

use std::collections::HashSet;
use std::sync::Arc;

use super::TriageArgs;
use super::given::GivenPicture;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::base::words::some_of;
use crate::diagnose::{self, Diagnosis, Hints};
use crate::judge::panels::{Panel, Panels, Ranking};
use crate::picture::{Frame, decode};

/// Only pictures with nothing at all to explain match the reference.
const SEVERITY_OF_A_MATCH: f64 = 0.0;

/// A GIF holds so many colours, and only comes near a picture that has more.
const COLORS_OF_A_GIF: usize = 256;

/// The faulty frames beyond these are counted, and not named.
const MOST_FRAMES_NAMED: usize = 12;

pub(super) struct GivenPictures {
    before: Option<GivenPicture>,
    after: GivenPicture,
    reference: Option<GivenPicture>,
    /// By name.
    atlases: Vec<(String, Arc<Frame>)>,
}

/// All that is found out about an image.
pub(super) struct ImageTriage {
    pub panels: Panels,
    pub diagnosis: Diagnosis,
    /// That of Before, if there is a Reference to hold it against.
    pub earlier: Option<Diagnosis>,
    pub verdict: Ranking,
    /// Only for an animation.
    pub frames: Option<FrameSummary>,
}

/// Frames are numbered from 0.
#[derive(serde::Serialize)]
pub(super) struct FrameSummary {
    count: usize,
    faulty: Vec<usize>,
    /// The one that the findings are about.
    shown: usize,
}

/// The frame of a picture that is most wrong, or else its first.
struct WorstFrame {
    frame: Arc<Frame>,
    diagnosis: Diagnosis,
    summary: FrameSummary,
}

impl GivenPictures {
    pub(super) fn read(args: &TriageArgs) -> Result<Self> {
        let after = GivenPicture::read(&args.subject)?;
        let reference = args
            .reference
            .as_deref()
            .map(GivenPicture::read)
            .transpose()?;
        let before = match &args.before {
            Some(given) => Some(GivenPicture::read_before(given, &args.subject)?),
            None => None,
        };

        let mut atlases = Vec::new();
        for path in &args.atlas {
            let atlas = decode::read(path)?;
            atlases.push((paths::shown(path), Arc::new(atlas)));
        }

        Ok(Self {
            before,
            after,
            reference,
            atlases,
        })
    }

    pub(super) fn triage(self) -> Result<ImageTriage> {
        let right = self.reference.as_ref().or(self.before.as_ref());
        let (worst, right_frame) = self.worst_frame(&self.after, right)?;
        let after = worst.panel(&self.after);
        let right = right
            .zip(right_frame)
            .map(|(picture, frame)| picture.panel(frame));

        let mut earlier = None;
        let (before, reference) = match (&self.before, &self.reference) {
            (Some(before), Some(reference)) => {
                let (worst, _) = self.worst_frame(before, Some(reference))?;
                let panel = worst.panel(before);
                earlier = Some(worst.diagnosis);
                (Some(panel), right)
            }
            (Some(_), None) => (right, None),
            (None, _) => (None, right),
        };

        let WorstFrame {
            mut diagnosis,
            summary,
            ..
        } = worst;
        let all = [
            Some(&self.after),
            self.before.as_ref(),
            self.reference.as_ref(),
        ];
        diagnosis.notes.extend(
            all.into_iter()
                .flatten()
                .filter_map(GivenPicture::turning_note),
        );
        let frames = Some(summary).filter(|summary| summary.count > 1);
        if let Some(frames) = &frames {
            frames.add_to(&mut diagnosis);
        }

        let panels = Panels {
            before,
            after,
            reference,
            focus: diagnosis.focus(),
            regions: diagnosis.regions(),
        };
        let verdict = match &earlier {
            Some(earlier) => rank(earlier, &diagnosis),
            None => panels.ranking(),
        };
        Ok(ImageTriage {
            panels,
            diagnosis,
            earlier,
            verdict,
            frames,
        })
    }

    /// With the frame of `right` that it was held against. The last frame of that stands in for
    /// those that it lacks, so a still picture serves for every frame.
    fn worst_frame(
        &self,
        picture: &GivenPicture,
        right: Option<&GivenPicture>,
    ) -> Result<(WorstFrame, Option<Arc<Frame>>)> {
        let mut right_frames = right.map(GivenPicture::frames).transpose()?;
        let mut right_frame = None;
        let mut worst: Option<(WorstFrame, Option<Arc<Frame>>)> = None;
        let mut faulty = Vec::new();
        let mut count = 0;
        for frame in picture.frames()? {
            let frame = frame?;
            if let Some(next) = right_frames.as_mut().and_then(Iterator::next) {
                right_frame = Some(next?);
            }
            let diagnosis = self.diagnose(picture, &frame, right.zip(right_frame.as_deref()));
            if !diagnosis.findings.is_empty() {
                faulty.push(count);
            }
            if worst
                .as_ref()
                .is_none_or(|(worst, _)| badness(&diagnosis) > badness(&worst.diagnosis))
            {
                let summary = FrameSummary {
                    count: 0,
                    faulty: Vec::new(),
                    shown: count,
                };
                worst = Some((
                    WorstFrame {
                        frame,
                        diagnosis,
                        summary,
                    },
                    right_frame.clone(),
                ));
            }
            count += 1;
        }

        let (mut worst, right_frame) = worst.ok_or_else(|| problem!("the picture has no frame"))?;
        worst.summary.count = count;
        worst.summary.faulty = faulty;
        Ok((worst, right_frame))
    }

    fn diagnose(
        &self,
        picture: &GivenPicture,
        frame: &Frame,
        right: Option<(&GivenPicture, &Frame)>,
    ) -> Diagnosis {
        let mut hints = Hints {
            lossy: picture.metadata.is_lossy,
            atlases: self.atlases.clone(),
            ..Hints::default()
        };
        let Some((right, right_frame)) = right else {
            return diagnose::lone(frame, &hints);
        };

        let is_quantised = (picture.metadata.is_gif && has_too_many_colors_for_gif(right_frame))
            || (right.metadata.is_gif && has_too_many_colors_for_gif(frame));
        hints.lossy |= right.metadata.is_lossy || is_quantised;
        hints.color_tags = [right.metadata.color.clone(), picture.metadata.color.clone()];
        diagnose::evidence(frame, right_frame, &hints)
    }
}

/// Any fault is worse than noise, and noise than nothing.
fn badness(diagnosis: &Diagnosis) -> (Option<bool>, f64) {
    let is_fault = diagnosis
        .findings
        .first()
        .map(|finding| !finding.cause.is_noise());
    (is_fault, diagnosis.severity)
}

fn has_too_many_colors_for_gif(frame: &Frame) -> bool {
    let mut colors = HashSet::new();
    let mut new_colors = frame.pixels().iter().filter(|&&pixel| colors.insert(pixel));
    new_colors.nth(COLORS_OF_A_GIF).is_some()
}

impl WorstFrame {
    /// A picture of another size is shown on the reference's grid, so that the zoom means one place.
    fn panel(&self, picture: &GivenPicture) -> Panel {
        let mut panel = picture.panel(self.frame.clone());
        if self.summary.count > 1 {
            panel.origin += &format!(", frame {}", self.summary.shown);
        }
        if let Some(aligned) = &self.diagnosis.aligned {
            panel = Panel::new(format!("{}, aligned", panel.origin), aligned.clone());
        }
        panel
    }
}

impl FrameSummary {
    fn add_to(&self, diagnosis: &mut Diagnosis) {
        for finding in &mut diagnosis.findings {
            finding.summary += &format!(", in frame {}", self.shown);
        }
        let faulty = if self.faulty.is_empty() {
            "none".to_owned()
        } else {
            some_of(&self.faulty, MOST_FRAMES_NAMED)
        };
        let count = self.count;
        diagnosis.notes.push(format!(
            "all {count} frames were looked at, numbered from 0; those with a finding: {faulty}"
        ));
    }
}

fn rank(before: &Diagnosis, after: &Diagnosis) -> Ranking {
    let caveat = if after.noise.is_some() {
        " (a faint fault could hide in After's noise)"
    } else {
        ""
    };
    Ranking::weigh(before.severity, after.severity, SEVERITY_OF_A_MATCH, caveat)
}
