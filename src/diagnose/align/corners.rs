//! A window with round corners cuts them off the frame inside it.

use super::Alignment;
use crate::diagnose::Finding;
use crate::picture::geometry::Rect;

/// No window is rounded further than this many pixels.
const LARGEST_RADIUS: u32 = 16;

/// One corner alone could be anything.
const LEAST_CORNERS: usize = 2;

/// Takes the findings that lie in such corners away, and gives the note that says so.
pub(crate) fn set_aside_round_corners(
    findings: &mut Vec<Finding>,
    alignment: &Alignment,
) -> Option<String> {
    let is_in_corners = |finding: &Finding| {
        let regions = finding.regions();
        !regions.is_empty()
            && regions
                .iter()
                .all(|&region| is_corner_of(alignment.rect, region))
    };
    let in_corners = findings.iter().filter(|finding| is_in_corners(finding));
    let corners: usize = in_corners.map(|finding| finding.regions().len()).sum();
    if alignment.image_left_out == 0.0 || corners < LEAST_CORNERS {
        return None;
    }

    findings.retain(|finding| !is_in_corners(finding));
    Some(format!(
        "not compared: {corners} corners of the frame, which its window rounds off"
    ))
}

fn is_corner_of(frame: Rect, region: Rect) -> bool {
    let is_at_a_side = region.x == frame.x || region.right() == frame.right();
    let is_at_an_end = region.y == frame.y || region.bottom() == frame.bottom();
    is_at_a_side && is_at_an_end && region.width.max(region.height) <= LARGEST_RADIUS
}
