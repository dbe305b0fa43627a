//! Whether two things changed places, front to back.
//!
//! The region is then where they overlap. It has turned from the colour of one neighbour to that of
//! the other, and where their outlines cross, the ground behind both shows.

use glam::Vec4;

use super::border::{Border, Crossing};
use crate::diagnose::measure::{FramePair, Region, around, length};

/// Each of the two borders on this share of the outline, and together they do on this.
const LEAST_OUTLINE_EACH: f32 = 0.2;
const LEAST_OUTLINE_OF_BOTH: f32 = 0.75;

/// The inside has come this straight towards a neighbour's colour, or gone away from it.
const TOWARDS: f32 = 0.5;

/// One colour gave way to another, so the changes are at least this one-sided.
const LEAST_ONE_SIDED: f32 = 0.55;

/// The ground shows within this distance of the outline, this far in colour from both things.
const JUNCTION_REACH: i32 = 2;
const THIRD_COLOR: f32 = 0.25;

/// A thing fills less of the frame than this share of what the ground does.
const MOST_OF_GROUND: f32 = 0.6;

pub(super) fn is_exchange(pair: &FramePair<'_>, region: &Region, border: &Border) -> bool {
    let is_everywhere = region.bounds == pair.image.rect();
    if is_everywhere || region.is_thin() || region.one_sidedness(pair) < LEAST_ONE_SIDED {
        return false;
    }
    let Some(ground) = ground_at_junctions(pair, border) else {
        return false;
    };

    let is_thing = |crossing: &Crossing| {
        pair.palette_before().groundedness(crossing.outside) < MOST_OF_GROUND * ground
    };
    let [ahead, behind] = [1.0, -1.0].map(|sign| {
        border.share(|crossing| crossing.approach * sign > TOWARDS && is_thing(crossing))
    });
    ahead.min(behind) >= LEAST_OUTLINE_EACH && ahead + behind >= LEAST_OUTLINE_OF_BOTH
}

/// How much of the frame the commonest third colour beside the outline fills.
fn ground_at_junctions(pair: &FramePair<'_>, border: &Border) -> Option<f32> {
    let from = mean_outside(border, -1.0)?;
    let to = mean_outside(border, 1.0)?;
    let is_third = |levels: &Vec4| {
        let along = (*levels - from).dot(to - from) / from.distance_squared(to);
        let nearest = from.lerp(to, along.clamp(0.0, 1.0));
        length(*levels - nearest) > THIRD_COLOR * length(to - from)
    };

    let beside = border
        .crossings
        .iter()
        .flat_map(|crossing| around(crossing.point, JUNCTION_REACH));
    let unchanged = beside.filter(|&point| !pair.differs(point));
    let thirds = unchanged.map(|point| pair.before(point)).filter(is_third);
    thirds
        .map(|levels| pair.palette_before().groundedness(levels))
        .reduce(f32::max)
}

/// The colour that the inside came towards, or for a `sign` of −1 went away from.
fn mean_outside(border: &Border, sign: f32) -> Option<Vec4> {
    let side = border
        .crossings
        .iter()
        .filter(|crossing| crossing.approach * sign > TOWARDS);
    let colors: Vec<Vec4> = side.map(|crossing| crossing.outside).collect();
    if colors.is_empty() {
        return None;
    }
    Some(colors.iter().sum::<Vec4>() / colors.len() as f32)
}
