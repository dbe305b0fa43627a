//! Whether a golden's tolerance is larger than its frames need, and what would catch a fault that it hides.

use serde::{Deserialize, Serialize};

use super::auditor::StoredGolden;
use crate::base::problem::{Location, Result};
use crate::base::words::plural;
use crate::case::{Case, Tolerance, ToleranceOrigin};
use crate::golden::compare::Comparison;
use crate::judge::{CaseFrame, FrameSource, goldens};
use crate::picture::difference::Difference;
use crate::picture::geometry::Rect;
use crate::results::{CaseResult, Status, Weakness, WeaknessKind};

/// How much of its tolerance one frame uses.
#[derive(Serialize, Deserialize)]
pub(crate) struct ToleranceNeed {
    given: Tolerance,
    /// Where that is written.
    location: Option<Location>,
    channel: usize,
    pixels: usize,
    has_pixels_to_spare: bool,
    size: u32,
    /// The ignored areas in which nothing differs.
    idle_areas: Vec<[u32; 4]>,
    could_be_portable: bool,
}

pub(super) fn location_of(case: &Case) -> Option<Location> {
    match &case.strictness.origin {
        ToleranceOrigin::Case => case.location_of("tolerance"),
        ToleranceOrigin::Override(location) => location.clone(),
        ToleranceOrigin::CommandLine => None,
    }
}

impl ToleranceNeed {
    pub(super) fn measure(
        frames: &mut FrameSource<'_>,
        shown: &CaseFrame,
        stored: &StoredGolden<'_>,
    ) -> Result<Self> {
        let case = frames.case;
        let given = case.strictness.tolerance.clone();
        let comparison = goldens::hold_against(frames, shown, &stored.golden, &stored.picture)?;
        let pixels = comparison.difference.beyond(given.channel as usize);

        let shared = shown.frame.size().shared_with(stored.picture.size());
        let frame = shown.frame.corner(shared);
        let golden = stored.picture.corner(shared);
        let mut idle_areas = given.ignore.clone();
        idle_areas.retain(|&area| {
            let rect = Rect::from(area).intersection(shared.rect());
            Difference::within(&frame, &golden, rect, |_| true)
                .tally
                .is_none()
        });

        Ok(Self {
            given,
            location: location_of(case),
            channel: comparison.difference.least_tolerance(pixels),
            pixels,
            has_pixels_to_spare: comparison.allowed_pixels > pixels,
            size: shown.frame.size().distance(stored.picture.size()),
            idle_areas,
            could_be_portable: shown.drawn_scene().is_some(),
        })
    }

    fn is_of_same_tolerance(&self, other: &Self) -> bool {
        self.given == other.given && self.location == other.location
    }
}

/// `needs` are of the frames that have one tolerance between them. It is too large only if it is so for all.
pub(super) fn slack_of(needs: &[&ToleranceNeed]) -> Option<Weakness> {
    let first = needs.first()?;
    let given = &first.given;
    let channel = needs.iter().map(|need| need.channel).max()?;
    let pixels = needs.iter().map(|need| need.pixels).max()?;
    let size = needs.iter().map(|need| need.size).max()?;

    let mut parts = Vec::new();
    if given.channel as usize > channel {
        parts.push(format!(
            "channel = {} where {channel} would do",
            given.channel
        ));
    }
    if needs.iter().all(|need| need.has_pixels_to_spare) {
        parts.push(format!("pixels = {} where {pixels} would do", given.pixels));
    }
    if given.size > size {
        parts.push(format!("size = {} where {size} would do", given.size));
    }
    for area in &given.ignore {
        if needs.iter().all(|need| need.idle_areas.contains(area)) {
            parts.push(format!(
                "nothing differs in the ignored {}",
                Rect::from(*area)
            ));
        }
    }
    if parts.is_empty() {
        return None;
    }

    let whose = match needs.len() {
        1 => "the golden's tolerance".to_owned(),
        count => format!("the tolerance that {count} audited cases share"),
    };
    let mut remedy = "lower it".to_owned();
    if needs.iter().all(|need| need.could_be_portable) {
        remedy += "; `golden = \"portable\"` forgives other drivers without hiding faults";
    }
    Some(Weakness {
        kind: WeaknessKind::Tolerance,
        message: format!("{whose} is larger than needed: {}", parts.join("; ")),
        remedy,
        location: first.location.clone(),
    })
}

/// Gives the weakness of each shared tolerance to the first case that has it. `needs` has one entry for each case.
pub(crate) fn add_shared_slack(cases: &mut [CaseResult], needs: &[Option<ToleranceNeed>]) {
    let mut groups: Vec<(&mut CaseResult, Vec<&ToleranceNeed>)> = Vec::new();
    for (case, need) in cases.iter_mut().zip(needs) {
        let Some(need) = need else { continue };
        match groups
            .iter_mut()
            .find(|(_, group)| group[0].is_of_same_tolerance(need))
        {
            Some((_, group)) => group.push(need),
            None => groups.push((case, vec![need])),
        }
    }

    for (case, group) in groups {
        if let Some(weakness) = slack_of(&group) {
            case.weaknesses.push(weakness);
            case.status = Status::Fail;
        }
    }
}

/// `comparison` is of a faulty frame that passed.
pub(super) fn catching_tolerance(given: &Tolerance, comparison: &Comparison) -> String {
    let difference = &comparison.difference;
    let beyond = difference.beyond(given.channel as usize);
    if beyond > 0 {
        let allowed = comparison.allowed_pixels;
        let beyond = plural(beyond, "pixel");
        return format!(
            "with this fault the frame is off its golden in {beyond}, and the tolerance allows {allowed}; lower `pixels`"
        );
    }
    if difference.tally.is_some() {
        let enough = difference.least_tolerance(0);
        return format!(
            "the tolerance has channel = {}, and it takes less than {enough} to catch it",
            given.channel
        );
    }
    "it lies in what `ignore` or the golden's mode forgives; ignore less, or compare exactly"
        .to_owned()
}
