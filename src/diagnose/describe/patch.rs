//! A shape of one colour that lies over whatever is there, in one picture only.

use super::border::{Border, Edge};
use super::wording::Description;
use crate::diagnose::measure::{FramePair, Region, Visible, most_common, pixel_at, visible};
use crate::picture::Frame;

/// It has its colour on this share of the region. The rest may be its soft rim.
const LEAST_FLAT: f32 = 0.9;

/// If the colour goes on beyond more than this share of the outline, something has only spread.
const MOST_CONTINUED: f32 = 0.02;

/// This share of the outline is in that picture alone. A shape that only lost its texture has none such.
const LEAST_OWN_OUTLINE: f32 = 0.25;

pub(super) fn come_or_gone(
    pair: &FramePair<'_>,
    region: &Region,
    border: &Border,
) -> Option<Description> {
    if !region.is_area() || border.crossings.is_empty() {
        return None;
    }
    let is_in = |frame, own_edge| is_patch(region, border, frame, own_edge);
    match (
        is_in(pair.image, Edge::New),
        is_in(pair.reference, Edge::Gone),
    ) {
        (true, false) => Some(Description::Added),
        (false, true) => Some(Description::Removed),
        _ => None,
    }
}

fn is_patch(region: &Region, border: &Border, frame: &Frame, own_edge: Edge) -> bool {
    let colors = region.sample.iter().map(|&point| pixel_at(frame, point));
    let Some((color, count)) = most_common(colors) else {
        return false;
    };

    let crossings = border.crossings.iter();
    let own = crossings.filter(|crossing| crossing.edge == own_edge);
    let continued =
        border.share(|crossing| frame.seen(crossing.point + crossing.outwards) == visible(color));
    count as f32 >= LEAST_FLAT * region.sample.len() as f32
        && continued <= MOST_CONTINUED
        && own.count() as f32 >= LEAST_OWN_OUTLINE * border.crossings.len() as f32
}
