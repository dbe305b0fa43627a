//! A window with round corners cuts them off the frame inside it.

use super::Alignment;
use crate::diagnose::Finding;
use crate::picture::geometry::Rect;

/// No window is rounded further than this many pixels.
const LARGEST_RADIUS: u32 = 16;

/// One corner alone could be anything.
const LEAST_CORNERS: usize = 2;

/// The regions of the findings that are such corners.
pub(crate) fn round_corners(findings: &[Finding], alignment: &Alignment) -> Vec<Rect> {
    let mut corners: Vec<Rect> = findings
        .iter()
        .flat_map(Finding::regions)
        .copied()
        .collect();
    corners.retain(|&region| is_corner_of(alignment.rect, region));
    let is_in_a_window = alignment.image_left_out > 0.0;
    if !is_in_a_window || corners.len() < LEAST_CORNERS {
        return Vec::new();
    }
    corners
}

fn is_corner_of(frame: Rect, region: Rect) -> bool {
    let is_at_a_side = region.x == frame.x || region.right() == frame.right();
    let is_at_an_end = region.y == frame.y || region.bottom() == frame.bottom();
    is_at_a_side && is_at_an_end && region.width.max(region.height) <= LARGEST_RADIUS
}
