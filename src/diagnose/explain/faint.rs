//! Differences that stay within rounding everywhere. They are rounding, unless they form a line.

use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::causes::seam;
use crate::diagnose::measure::{Fidelity, FramePair};
use crate::picture::difference::Difference;

/// Among much rounding some pixels line up by chance, so a line must hold this share of them.
const LEAST_ON_LINE: f64 = 0.8;

/// With more than one pixel in so many off, no line holds that share.
const SPARSE: usize = 4;

/// `None` if nothing differs but noise that was expected.
pub(super) fn explain(pair: &FramePair<'_>) -> Option<Finding> {
    if pair.is_noisy() {
        return None;
    }
    let difference = Difference::between(pair.image, pair.reference);
    let tally = difference.tally?;

    let exact = FramePair::new(pair.image, pair.reference, Fidelity::ToTheLevel, pair.hints);
    if let Some(line) = faint_line(&exact) {
        return Some(line.certain());
    }

    let cause = Cause::Rounding {
        max_difference: difference.max(),
        pixels: difference.differing(),
    };
    let grounds = if difference.sixteen_bit && exact.changed.is_empty() {
        "only the low bits of 16 differ"
    } else if difference.max() > pair.fidelity.slack() as usize && !difference.sixteen_bit {
        "beyond rounding, only colour under little or no alpha differs, which does not show"
    } else {
        "they have no structure"
    };
    let finding = Finding::new(cause, "rounding noise")
        .because(difference.summary())
        .because(grounds);
    Some(finding.at(tally.bounds).certain())
}

fn faint_line(exact: &FramePair<'_>) -> Option<Finding> {
    let changed = &exact.changed;
    if changed.points.len() * SPARSE > exact.image.size().area() {
        return None;
    }
    let mut found = LineAxis::BOTH
        .into_iter()
        .filter_map(|axis| seam::along_axis(exact, changed, axis));
    let line = found.find(|seams| seams.region.weight >= LEAST_ON_LINE * changed.weight)?;
    Some(line.explanation.finding)
}
