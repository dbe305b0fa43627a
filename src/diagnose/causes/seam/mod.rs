//! Lines where two pieces meet. They are found before the difference is split into regions, since
//! one may cross anything.

mod line;
mod ridge;
mod slanted;
mod step;
mod straight;
mod veil;

pub(crate) use line::{SeamLine, enlarge, finding};
pub(crate) use straight::along_axis;

use super::Explanation;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::measure::{FramePair, Region};

/// No line stands out enough from a change of this many levels all around it.
const DROWNS_A_SEAM: f64 = 50.0;

/// Seams of one direction, and the differing pixels that they take up.
pub(crate) struct Seams {
    pub explanation: Explanation,
    pub region: Region,
}

/// No pixel belongs to two of them.
pub(crate) fn find(pair: &FramePair<'_>, region: &Region) -> Vec<Seams> {
    if region.fills_frame(pair) && region.weight > DROWNS_A_SEAM * region.points.len() as f64 {
        return Vec::new();
    }

    let mut found: Vec<Seams> = Vec::new();
    let mut rest = None;
    let mut look = |finder: &dyn Fn(&Region) -> Option<Seams>| {
        let open = rest.as_ref().unwrap_or(region);
        if let Some(seams) = finder(open) {
            rest = Some(open.without(pair, &seams.region));
            found.push(seams);
        }
    };

    for axis in LineAxis::BOTH {
        look(&|open| along_axis(pair, open, axis));
        look(&|open| step::along_axis(pair, open, axis));
    }
    look(&|open| slanted::find(pair, open));
    found
}
