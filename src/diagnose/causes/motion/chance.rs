//! How well a move of a part must fit, so that it is no chance.

use super::telling::Fitted;
use super::transform::Model;

/// A shift must remove this share of the blurred difference, and a scale or a turn this.
pub(super) const LEAST_FOR_SHIFT: f32 = 0.78;
pub(super) const LEAST_FOR_RICHER: f32 = 0.85;

/// Edges that another rasteriser covers differently can fit a move of fewer pixels, so that must remove more.
const SLIGHT_MOVE: f32 = 0.99;
pub(super) const LEAST_FOR_SLIGHT_SHIFT: f32 = 0.88;
const LEAST_FOR_SLIGHT_RICHER: f32 = 0.92;

/// So must one of a part with fewer changed pixels, which has fewer to contradict it.
const SMALL_PART: usize = 200;

/// Lettering is drawn afresh for each place, so less will do if it has moved by this many pixels.
const CLEAR_MOVE: f32 = 0.3;
const LEAST_FOR_LETTERING: f32 = 0.68;

/// A corner that was rounded off fits a shift too. A change that is more one-sided than this must remove more.
const BALANCED: f32 = 0.45;
const LEAST_FOR_UNBALANCED: f32 = 0.94;

/// Nor is such a move told from coverage in a smaller part.
const NARROWEST_SLIGHTLY_MOVED: u32 = 6;
const LEAST_PIXELS_SLIGHTLY_MOVED: usize = 40;

/// A narrower part fits some scale or turn by chance.
const NARROWEST_SCALED_OR_TURNED: u32 = 12;

/// A part that moves by fewer pixels has only had its edges covered differently.
pub(super) const LEAST_MOVE: f32 = 0.14;

/// `removed` is the share of the part's blurred difference.
pub(super) fn is_beyond_chance(fitted: &Fitted<'_>, removed: f32) -> bool {
    removed >= least_removed(fitted) && is_large_enough(fitted)
}

fn is_large_enough(fitted: &Fitted<'_>) -> bool {
    let narrowest = fitted.region.narrowest();
    if fitted.furthest() < LEAST_MOVE {
        return false;
    }
    if fitted.motion.model != Model::Shift {
        // Edges that are all covered a little more fit a slight scale, but no turn.
        let is_coverage =
            fitted.motion.model == Model::Scale && is_slight(fitted) && !fitted.is_exact();
        return narrowest >= NARROWEST_SCALED_OR_TURNED && !is_coverage;
    }
    !is_slight(fitted)
        || (narrowest >= NARROWEST_SLIGHTLY_MOVED
            && fitted.region.points.len() >= LEAST_PIXELS_SLIGHTLY_MOVED)
}

fn is_slight(fitted: &Fitted<'_>) -> bool {
    fitted.furthest() < SLIGHT_MOVE
}

fn least_removed(fitted: &Fitted<'_>) -> f32 {
    if fitted.motion.model != Model::Shift && is_slight(fitted) {
        LEAST_FOR_SLIGHT_RICHER
    } else if fitted.motion.model != Model::Shift {
        LEAST_FOR_RICHER
    } else if fitted.region.one_sidedness(fitted.pair) > BALANCED {
        LEAST_FOR_UNBALANCED
    } else if fitted.region.points.len() < SMALL_PART {
        LEAST_FOR_SLIGHT_SHIFT
    } else if !is_slight(fitted) {
        LEAST_FOR_SHIFT
    } else if fitted.furthest() >= CLEAR_MOVE && !fitted.region.is_thin() {
        LEAST_FOR_LETTERING
    } else {
        LEAST_FOR_SLIGHT_SHIFT
    }
}
