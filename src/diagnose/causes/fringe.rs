//! Straight alpha was filtered together with transparent texels of another colour.
//!
//! Where a sprite of colour F covers a share t of a pixel, black texels beside it take away
//! t × (1 − t) × F. White ones add t × (1 − t) × (white − F).

use glam::{Vec2, Vec4};

use super::Explanation;
use crate::diagnose::Finding;
use crate::diagnose::cause::{AlphaFault, Cause};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, LUMA, Point, Region, Visible, length, spread};
use crate::picture::Frame;

/// Fewer pixels could fit by chance.
const LEAST_PIXELS: usize = 24;
const SAMPLES: usize = 400;

/// A magnified sprite's edge is followed for this many pixels each way.
const WIDEST_EDGE: i32 = 12;

/// An edge ends where it changes by less than this many levels a pixel.
const FLAT: f32 = 2.0;

/// The change must be between these shares of what the formula gives.
const STRENGTHS: std::ops::Range<f32> = 0.45..1.4;

const LEAST_REMOVED: f32 = 0.65;

/// Edges that only grew thinner or thicker may fit too. A fringe must leave less than this share of what they do.
const MUST_LEAVE_OF_COVERAGE: f32 = 0.7;

/// Of a fringe that the scene has proved, this share of the pixels lies on soft edges.
const LEAST_ON_EDGES: f32 = 0.85;

const WHITE: Vec4 = Vec4::splat(255.0);

/// A partly covered pixel, as it is without the fringe.
struct Blend {
    /// The colours at the two ends of its edge.
    ends: [Vec4; 2],
    /// t × (1 − t).
    softness: f32,
    /// What the fringe did to it.
    change: Vec4,
}

#[derive(Clone, Copy, PartialEq)]
enum Shade {
    Dark,
    Light,
}

pub(super) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    if region.points.len() < LEAST_PIXELS || region.narrowest() == 1 || pair.is_noisy() {
        return None;
    }
    let points = spread(&region.sample, SAMPLES);

    // It may be the reference that has the fringe.
    let ways = [
        (pair.reference, pair.image, false),
        (pair.image, pair.reference, true),
    ];
    let mut best: Option<Explanation> = None;
    for (clean, fringed, is_gone) in ways {
        let blends: Vec<Blend> = points
            .iter()
            .map(|&point| Blend::at(clean, fringed, point))
            .collect();
        for shade in [Shade::Dark, Shade::Light] {
            let removed = removed_by(&blends, shade, pair);
            if removed > best.as_ref().map_or(LEAST_REMOVED, |best| best.removed) {
                let finding = finding(shade, is_gone, region);
                best = Some(Explanation::new(removed, finding));
            }
        }
    }
    best
}

/// For an alpha fault that is proved otherwise: the fringe, if only soft edges changed.
pub(super) fn by_its_looks(pair: &FramePair<'_>, region: &Region) -> Option<Finding> {
    let is_soft = |point| Blend::at(pair.reference, pair.image, point).softness > 0.0;
    if region.share(is_soft) < LEAST_ON_EDGES {
        return None;
    }
    let is_darker = region.net_change(pair).dot(LUMA) < 0.0;
    let shade = if is_darker { Shade::Dark } else { Shade::Light };
    Some(finding(shade, false, region))
}

impl Blend {
    fn at(clean: &Frame, fringed: &Frame, point: Point) -> Self {
        let own = clean.seen(point);
        let way = steepest_way(clean, point);
        let ends = [way, -way].map(|way| end_of_edge(clean, point, way));
        let span = ends[1] - ends[0];
        let covered = ((own - ends[0]).dot(span) / span.length_squared().max(1.0)).clamp(0.0, 1.0);
        Self {
            ends,
            softness: covered * (1.0 - covered),
            change: fringed.seen(point) - own,
        }
    }

    /// The sprite is the end that is less like the ground.
    fn predicted(&self, shade: Shade, pair: &FramePair<'_>) -> Vec4 {
        let [first, second] = self.ends.map(|end| pair.palette_before().groundedness(end));
        let sprite = self.ends[usize::from(first > second)];
        let taken = match shade {
            Shade::Dark => -sprite,
            Shade::Light => WHITE - sprite,
        };
        taken.with_w(0.0) * self.softness
    }
}

fn steepest_way(frame: &Frame, point: Point) -> Vec2 {
    let ways = [Point::X, Point::Y, Point::ONE, Point::new(1, -1)];
    let steepness = |way: &Point| {
        length(frame.seen(point + *way) - frame.seen(point - *way)) / way.as_vec2().length()
    };
    let steepest = ways
        .into_iter()
        .max_by(|a, b| steepness(a).total_cmp(&steepness(b)));
    steepest.unwrap_or(Point::X).as_vec2()
}

/// The colour at which the edge levels off, or turns back.
fn end_of_edge(frame: &Frame, point: Point, way: Vec2) -> Vec4 {
    let at = |steps: i32| frame.seen(point + way.as_ivec2() * steps);
    let slope = (at(1) - at(-1)).normalize_or_zero();
    let mut steps = 0;
    while steps < WIDEST_EDGE && (at(steps + 1) - at(steps)).dot(slope) > FLAT {
        steps += 1;
    }
    at(steps)
}

fn removed_by(blends: &[Blend], shade: Shade, pair: &FramePair<'_>) -> f32 {
    let predictions: Vec<Vec4> = blends
        .iter()
        .map(|blend| blend.predicted(shade, pair))
        .collect();
    let mut agreement = 0.0;
    let mut power = f32::MIN_POSITIVE;
    for (blend, predicted) in blends.iter().zip(&predictions) {
        agreement += blend.change.dot(*predicted);
        power += predicted.length_squared();
    }
    let strength = agreement / power;
    if !STRENGTHS.contains(&strength) {
        return 0.0;
    }

    // Only the part of a change that is across the edge's own colours tells a fringe from coverage.
    let mut at_first = 0.0;
    let mut left = 0.0;
    let mut left_by_coverage = 0.0;
    let mut left_by_both = 0.0;
    for (blend, predicted) in blends.iter().zip(predictions) {
        let along_edge = (blend.ends[1] - blend.ends[0]).normalize_or_zero();
        let error = blend.change - predicted * strength;
        at_first += length(blend.change);
        left += length(error);
        left_by_coverage += length(blend.change.reject_from_normalized(along_edge));
        left_by_both += length(error.reject_from_normalized(along_edge)) + 1.0;
    }
    if left_by_both > MUST_LEAVE_OF_COVERAGE * left_by_coverage {
        return 0.0;
    }
    1.0 - left / at_first
}

fn finding(shade: Shade, is_gone: bool, region: &Region) -> Finding {
    let shade = match shade {
        Shade::Dark => "dark",
        Shade::Light => "light",
    };
    let summary = if is_gone {
        format!("the reference's {shade} fringe along soft edges is gone")
    } else {
        format!("a {shade} fringe along soft edges")
    };
    let kind = AlphaFault::Fringe;
    Finding::new(Cause::Alpha { kind }, summary)
        .advising(Advice {
            usually: "straight alpha filtered together with transparent texels of another colour, usually black",
            experiment: "premultiply the texture on load, or spread its edge colours into the transparent texels",
        })
        .because("only partly covered pixels changed, and the half-covered ones most")
        .at(region.bounds)
}
