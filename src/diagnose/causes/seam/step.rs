//! A jump in shading where two tiles meet, with no line.
//!
//! Tiles that are filtered each by itself hold their last texel's colour up to their border,
//! where one picture would blend on into the next.

use glam::Vec4;

use super::Seams;
use super::line::{Parallels, SeamLine};
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis, Seam, StepKind};
use crate::diagnose::causes::Explanation;
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Point, Region, Vote, length};

/// A smaller jump, in levels, is banding.
const LEAST_JUMP: f32 = 6.0;

/// A step shows on at least so many pixels, and on this share of its length.
const SHORTEST: usize = 8;
const LEAST_DENSITY: f32 = 0.4;

/// Half a magnified texel is between so many pixels wide.
const HALF_TEXELS: std::ops::RangeInclusive<i32> = 2..=32;

/// With steps nearer than this many half texels, every texel has one: that is nearest filtering.
const LEAST_SPACING: i32 = 3;

/// A soft edge that became hard is flat beyond its ends. A tile's shading goes on, on this share of the step.
const LEAST_SHADED_BEYOND: f32 = 0.4;

/// More lines than this are not looked at: so many steps are something else.
const MOST_STEPS: usize = 256;

const LEAST_REMOVED: f32 = 0.65;

struct Step {
    line: SeamLine,
    half_texel: i32,
    removed: f32,
}

pub(super) fn along_axis(pair: &FramePair<'_>, region: &Region, axis: LineAxis) -> Option<Seams> {
    if pair.is_noisy() {
        return None;
    }
    let lines = jumps(pair, region, axis);
    if lines.len() > MOST_STEPS {
        return None;
    }
    let places: Vec<i32> = lines.iter().map(|line| line.at).collect();
    let mut steps: Vec<Step> = lines
        .into_iter()
        .filter_map(|line| Step::fit(pair, axis, line))
        .collect();
    steps.retain(|step| {
        let is_near =
            |at: &i32| (1..LEAST_SPACING * step.half_texel).contains(&(at - step.line.at).abs());
        !places.iter().any(is_near)
    });

    let lines: Vec<SeamLine> = steps.iter().map(|step| step.line.clone()).collect();
    let parallels = Parallels::of(axis, &lines)?;
    let strength: f32 = lines.iter().map(|line| line.strength).sum();
    let removed: f32 = steps
        .iter()
        .map(|step| step.removed * step.line.strength / strength)
        .sum();
    let region = region.only(pair, |point| {
        steps.iter().any(|step| step.reaches(axis, point))
    });
    let mut finding = finding(pair, &parallels);
    finding.rect = Some(region.bounds);
    Some(Seams {
        explanation: Explanation::new(removed, finding),
        region,
    })
}

/// The lines at whose near side the change flips its sign, where the reference is smooth.
fn jumps(pair: &FramePair<'_>, region: &Region, axis: LineAxis) -> Vec<SeamLine> {
    let across = axis.across();
    let mut places = vec![Vec::new(); axis.lines(pair.image.rect()).len()];
    for &point in &region.points {
        let before = point - across;
        let fades_both_ways = pair.distance(point) > pair.distance(point + across)
            && pair.distance(before) > pair.distance(before - across);
        if !fades_both_ways || pair.change(point).dot(pair.change(before)) >= 0.0 {
            continue;
        }
        let jump = length(pair.change(point) - pair.change(before));
        if jump >= LEAST_JUMP && length(pair.before(point) - pair.before(before)) < jump / 2.0 {
            places[axis.line_of(point) as usize].push((axis.place_of(point), jump));
        }
    }

    let mut lines = Vec::new();
    for (at, places) in (0..).zip(places) {
        if places.len() < SHORTEST {
            continue;
        }
        let along = places[0].0..places[places.len() - 1].0 + 1;
        if places.len() as f32 >= LEAST_DENSITY * along.len() as f32 {
            lines.push(SeamLine {
                at,
                width: 1,
                along,
                strength: places.iter().map(|(_, jump)| jump).sum(),
            });
        }
    }
    lines
}

impl Step {
    fn fit(pair: &FramePair<'_>, axis: LineAxis, line: SeamLine) -> Option<Self> {
        /// A step is judged at this many places.
        const PLACES: usize = 24;

        let stride = line.along.len().div_ceil(PLACES);
        let places: Vec<Point> = line.points(axis).step_by(stride).collect();
        let fits =
            HALF_TEXELS.map(|half_texel| (half_texel, held(pair, axis, &places, half_texel)));
        let (half_texel, gain) = fits.max_by(|a, b| a.1.gain.total_cmp(&b.1.gain))?;

        let mut is_shaded = Vote::default();
        for &point in &places {
            let at = |by: i32| pair.before(point + axis.across() * by);
            let slopes = [
                at(half_texel * 2) - at(half_texel),
                at(-half_texel * 2 - 1) - at(-half_texel - 1),
            ];
            is_shaded.add(
                slopes
                    .into_iter()
                    .all(|slope| length(slope) > pair.fidelity.slack()),
                1.0,
            );
        }
        if gain.removed < LEAST_REMOVED || is_shaded.share() < LEAST_SHADED_BEYOND {
            return None;
        }
        Some(Self {
            line,
            half_texel,
            removed: gain.removed,
        })
    }

    /// Where the shading is level across the step it does not show, so it may be longer than it is seen to be.
    fn reaches(&self, axis: LineAxis, point: Point) -> bool {
        let from_border = axis.line_of(point) - self.line.at;
        let along = self.line.along.start - self.half_texel..self.line.along.end + self.half_texel;
        (-self.half_texel..self.half_texel).contains(&from_border)
            && along.contains(&axis.place_of(point))
    }
}

struct Gain {
    /// In levels.
    gain: f32,
    removed: f32,
}

/// What is gained if each side holds the colour that the reference has half a texel from the border.
fn held(pair: &FramePair<'_>, axis: LineAxis, places: &[Point], half_texel: i32) -> Gain {
    let mut at_first = f32::MIN_POSITIVE;
    let mut left = 0.0;
    for &border in places {
        let at = |by: i32| border + axis.across() * by;
        let texel = |by: i32| -> Vec4 { pair.before(at(by)).midpoint(pair.before(at(by - 1))) };
        for by in -half_texel..half_texel {
            let predicted = texel(if by < 0 { -half_texel } else { half_texel });
            at_first += length(pair.change(at(by)));
            left += length(pair.after(at(by)) - predicted);
        }
    }
    Gain {
        gain: at_first - left,
        removed: 1.0 - left / at_first,
    }
}

fn finding(pair: &FramePair<'_>, parallels: &Parallels) -> Finding {
    let axis = parallels.axis;
    let at = parallels.leader.at;
    let [from, to] = parallels.ends();
    let seam = Seam::Step {
        kind: StepKind::Step,
        axis,
        at: at as u32,
        from,
        to,
        all: parallels.all.clone(),
        period: parallels.period(),
    };

    let jump_at = |point: Point| length(pair.after(point) - pair.after(point - axis.across()));
    let largest = parallels
        .leader
        .points(axis)
        .map(jump_at)
        .fold(0.0, f32::max);
    let name = axis.name();
    let finding = Finding::new(Cause::Seam(seam), parallels.summary("a step in shading"))
        .advising(Advice {
            usually: "tiles that are filtered each by itself, and clamp to their own edge where they should blend into the next",
            experiment: "give each tile a border of its neighbours' texels, or draw them from one texture",
        })
        .because(format!(
            "between {name}s {} and {at}, from {from} to {to}, it jumps by up to {largest:.0} levels where the reference is smooth",
            at - 1
        ));
    parallels.place(finding)
}
