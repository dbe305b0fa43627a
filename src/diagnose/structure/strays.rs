//! Single pixels on edges that the diagnosis names for their odd colour.
//!
//! A sliver of a triangle, or a value that is worked out beyond its edge, gives one on any driver.

use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{FramePair, Gap, Region, contains};

/// More touching pixels than this are not stray ones.
const MOST_TOUCHING: usize = 2;

/// Both pictures have an edge of so many levels at a stray pixel, or of as many as it has changed by.
const LEAST_EDGE: f32 = 32.0;

/// Makes each finding that is only of such pixels into one of coverage.
pub(super) fn take_for_coverage(findings: &mut [Finding], pair: &FramePair<'_>) {
    for finding in findings {
        if let Some(region) = pixels_described(finding, pair)
            && are_strays(pair, &region)
        {
            *finding = Finding {
                explained: finding.explained,
                ..Description::AntiAliasing.finding(pair, &region)
            };
        }
    }
}

/// `None` for noise, and for a finding that has a shape or a mechanism to go by.
fn pixels_described(finding: &Finding, pair: &FramePair<'_>) -> Option<Region> {
    let is_of_color_alone = matches!(
        finding.cause,
        Cause::Added {} | Cause::Removed {} | Cause::Recolored { .. }
    );
    if !is_of_color_alone {
        return None;
    }
    let area = finding.rect?;
    Some(pair.changed.only(pair, |point| contains(area, point)))
}

fn are_strays(pair: &FramePair<'_>, region: &Region) -> bool {
    let is_on_edge = |&point| pair.least_contrast(point, 1) >= LEAST_EDGE.min(pair.distance(point));
    let is_small = |part: &Region| part.points.len() <= MOST_TOUCHING;
    !region.is_empty()
        && region.points.iter().all(is_on_edge)
        && region.split(pair, Gap::None).iter().all(is_small)
}
