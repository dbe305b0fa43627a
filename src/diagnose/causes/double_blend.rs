//! Where two translucent pieces overlap, their colour is blended in twice.

use std::ops::Range;

use glam::Vec4;

use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::pair::{FramePair, Proposal, contrast, spread};
use crate::picture::color;
use crate::picture::geometry::Pixel;

/// Fewer differing pixels could fit some alpha by chance.
const LEAST_PIXELS: usize = 4;

/// The alpha is measured on about this many of the differing pixels.
const SAMPLES: usize = 500;

/// Outside it, a layer is so nearly opaque or clear that it is no sign of blending.
const TRANSLUCENT: Range<f32> = 0.05..0.95;

/// A pixel within this many levels of the prediction fits it.
const MOST_ERROR: f32 = 3.0;

/// More than this share of the differing pixels must fit.
const FITTING_SHARE: f64 = 0.9;

/// A layer's own colour lies this near to the middle level: from 0 to 255, and a little for rounding.
const MOST_FROM_MIDDLE: f32 = 135.0;
const MIDDLE_LEVEL: f32 = 127.5;

/// With more lines than this, a difference is too wide to be a seam.
const WIDEST_SEAM: usize = 2;

/// A pixel that differs from a neighbour by more levels than this is on an edge.
const EDGE_CONTRAST: u8 = 4;

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    if !pair.is_thin() || pair.metric.noisy || pair.differing.len() < LEAST_PIXELS {
        return None;
    }

    let blend = SecondBlend::measure(pair);
    let is_blended_twice = TRANSLUCENT.contains(&blend.again)
        && pair.share(|pixel| blend.fits(pair, pixel)) > FITTING_SHARE
        && LineAxis::BOTH
            .into_iter()
            .all(|axis| spans_shape(pair, axis));
    if !is_blended_twice {
        return None;
    }

    let alpha = blend.alpha();
    let area = pair.area();
    let cause = Cause::DoubleBlend {
        alpha: rounded(alpha.into(), 2),
        rect: area,
    };
    let advice = [
        "translucent quads or triangles that overlap, often grown by a pixel to hide a gap",
        "make the pieces share their edges exactly, or draw them opaque into a layer and blend that once",
    ];
    let finding = Finding::new(cause, format!("an edge is blended twice in {area}"), advice);
    let evidence = format!("the pixels are what two layers at alpha {alpha:.2} give");
    Some(Proposal {
        finding: finding.with(evidence, Some(area)),
        predicted: pair.conceding(|pixel| blend.fits(pair, pixel)),
    })
}

/// One blend moved a pixel away from `behind`; a second moves it by a share of that again.
struct SecondBlend {
    behind: Vec4,
    again: f32,
}

impl SecondBlend {
    fn measure(pair: &FramePair<'_>) -> Self {
        let clear = pair.hints.clear().unwrap_or(pair.reference.pixels()[0]);
        let behind = color::levels(clear);

        let mut shares = Vec::new();
        for pixel in spread(&pair.differing, SAMPLES) {
            let once = color::levels(pair.reference[pixel]) - behind;
            shares.push(pair.change(pixel).dot(once) / once.length_squared().max(1.0));
        }
        shares.sort_by(f32::total_cmp);
        let again = shares[shares.len() / 2];
        Self { behind, again }
    }

    fn alpha(&self) -> f32 {
        1.0 - self.again
    }

    fn fits(&self, pair: &FramePair<'_>, pixel: Pixel) -> bool {
        let once = color::levels(pair.reference[pixel]) - self.behind;
        let error = (pair.change(pixel) - once * self.again).abs();
        let layer = self.behind + once / self.alpha();
        let is_possible = (layer - MIDDLE_LEVEL).abs().max_element() <= MOST_FROM_MIDDLE;
        error.max_element() <= MOST_ERROR && is_possible
    }
}

/// A straight line could be any seam, unless it ends just where the shape does.
fn spans_shape(pair: &FramePair<'_>, axis: LineAxis) -> bool {
    let (lines, along) = axis.ranges(pair.bounds);
    if lines.len() > WIDEST_SEAM {
        return true;
    }
    let ends = [along.start, along.end - 1].map(|end| axis.pixel(lines.start, end));
    ends.into_iter()
        .all(|end| contrast(pair.reference, end, 1) > EDGE_CONTRAST)
}
