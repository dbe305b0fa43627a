//! Where two translucent pieces overlap, their colour is blended in twice.

use std::ops::Range;

use glam::Vec4;

use super::Explanation;
use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Point, Region, Visible, Weighted, length, visible};

/// Fewer differing pixels could fit some alpha by chance.
const LEAST_PIXELS: usize = 4;

/// Outside it, a layer is so nearly opaque or clear that it is no sign of blending.
const TRANSLUCENT: Range<f32> = 0.05..0.95;

const LEAST_REMOVED: f32 = 0.9;

/// Pieces overlap inside a shape, so this share of the pixels must be away from its edge.
const LEAST_INSIDE: f32 = 0.6;

/// A layer's own colour lies this near to the middle level: from 0 to 255, and a little for rounding.
const MOST_FROM_MIDDLE: f32 = 135.0;
const MIDDLE_LEVEL: f32 = 127.5;

/// With more lines than this, a difference is too wide to be a seam.
const WIDEST_SEAM: usize = 2;

/// A pixel that differs from a neighbour by more levels than this is on an edge.
const EDGE_CONTRAST: f32 = 4.0;

const ADVICE: Advice<'_> = Advice {
    usually: "translucent quads or triangles that overlap, often grown by a pixel to hide a gap",
    experiment: "make the pieces share their edges exactly, or draw them opaque into a layer and blend that once",
};

pub(super) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    if pair.is_noisy() || region.points.len() < LEAST_PIXELS || !region.is_thin() {
        return None;
    }

    let blend = SecondBlend::measure(pair, region)?;
    let is_plausible = TRANSLUCENT.contains(&blend.again)
        && region.share(|point| !is_on_edge(pair, point)) >= LEAST_INSIDE
        && LineAxis::BOTH
            .into_iter()
            .all(|axis| spans_shape(pair, region, axis));
    if !is_plausible {
        return None;
    }

    let alpha = rounded(blend.alpha().into(), 2);
    let summary = format!("an edge is blended twice in {}", region.bounds);
    let finding = Finding::new(Cause::DoubleBlend { alpha }, summary)
        .advising(ADVICE)
        .because(format!(
            "the pixels are what two layers at alpha {alpha:.2} give"
        ))
        .at(region.bounds);
    let removed = pair.removed(&region.sample, |point| blend.predict(pair.before(point)));
    Explanation::if_at_least(LEAST_REMOVED, removed, finding)
}

/// One blend moved a pixel away from `behind`; a second moves it by a share of that again.
struct SecondBlend {
    behind: Vec4,
    again: f32,
}

impl SecondBlend {
    fn measure(pair: &FramePair<'_>, region: &Region) -> Option<Self> {
        let behind = visible(pair.behind()?);
        let shares = region.sample.iter().map(|&point| {
            let once = pair.before(point) - behind;
            pair.change(point).dot(once) / once.length_squared().max(1.0)
        });
        let again = Weighted::evenly(shares).median();
        Some(Self { behind, again })
    }

    fn alpha(&self) -> f32 {
        1.0 - self.again
    }

    /// A pixel that no layer of this alpha can give stays as it is.
    fn predict(&self, before: Vec4) -> Vec4 {
        let once = before - self.behind;
        let layer = self.behind + once / self.alpha();
        if length(layer - MIDDLE_LEVEL) > MOST_FROM_MIDDLE {
            return before;
        }
        before + once * self.again
    }
}

fn is_on_edge(pair: &FramePair<'_>, point: Point) -> bool {
    pair.reference.contrast(point, 1) > EDGE_CONTRAST
}

/// A straight line could be any seam, unless it ends just where the shape does.
fn spans_shape(pair: &FramePair<'_>, region: &Region, axis: LineAxis) -> bool {
    let lines = axis.lines(region.bounds);
    if lines.len() > WIDEST_SEAM {
        return true;
    }
    let places = axis.places(region.bounds);
    let ends = [places.start, places.end - 1];
    ends.into_iter()
        .all(|end| is_on_edge(pair, axis.point(lines.start, end)))
}
