//! A part that now ends at a straight cut, or that no longer does.

use std::collections::BTreeMap;

use super::border::{Border, Crossing, Edge};
use crate::diagnose::cause::{LineAxis, Side};
use crate::diagnose::measure::{FramePair, Point, Region, SIDES, Visible, length};

/// This share of the part's new outline must lie on cuts, and this share of the lost pixels beyond them.
const LEAST_ON_CUTS: f32 = 0.8;
const LEAST_BEYOND_CUTS: f32 = 0.95;

/// What is left of a path that was cut is covered a little differently. Such crossings have less than
/// this share of the strongest one's weight.
const LEAST_STRENGTH: f32 = 0.4;

/// At a cut the inside has gone at least this straight away from the colour outside.
const LEAST_APPROACH: f32 = 0.3;

/// A cut has at least this share of the new outline.
const LEAST_OF_ONE_CUT: f32 = 0.1;

/// A shorter cut, in pixels, is a stair of a slanted edge, unless it takes a whole side off.
const SHORTEST: usize = 10;

/// What a cut takes off is gone altogether: nothing of it is left on this share of the old outline.
const LEAST_GONE: f32 = 0.7;

/// The rows or columns that a part lost at one side.
pub(crate) struct Cut {
    pub side: Side,
    pub lines: std::ops::Range<i32>,
}

impl Side {
    fn towards(way: Point) -> Self {
        let sides = [Self::Left, Self::Right, Self::Top, Self::Bottom];
        sides[SIDES.iter().position(|&side| side == way).unwrap_or(0)]
    }

    pub(super) fn axis(self) -> LineAxis {
        match self {
            Self::Left | Self::Right => LineAxis::Column,
            Self::Top | Self::Bottom => LineAxis::Row,
        }
    }

    fn is_beyond(self, line: i32, cut: i32) -> bool {
        match self {
            Self::Left | Self::Top => line <= cut,
            Self::Right | Self::Bottom => line >= cut,
        }
    }
}

/// The cuts that took the region off a part, if that is all that happened. With `Edge::Gone` for
/// `cut_edge` they are the reference's, and the part has gained the region.
pub(super) fn cuts(
    pair: &FramePair<'_>,
    region: &Region,
    border: &Border,
    cut_edge: Edge,
) -> Option<Vec<Cut>> {
    let sign = if cut_edge == Edge::New { -1.0 } else { 1.0 };
    let strongest = border
        .crossings
        .iter()
        .map(|crossing| crossing.weight)
        .fold(0.0, f32::max);
    let strong = border
        .crossings
        .iter()
        .filter(|crossing| crossing.weight >= LEAST_STRENGTH * strongest);
    let (at_cut, at_old_outline): (Vec<&Crossing>, Vec<&Crossing>) = strong.partition(|crossing| {
        crossing.approach * sign > LEAST_APPROACH && crossing.edge != opposite(cut_edge)
    });
    let vanished = at_old_outline
        .iter()
        .filter(|crossing| crossing.edge == opposite(cut_edge));
    if (vanished.count() as f32) < LEAST_GONE * at_old_outline.len() as f32 {
        return None;
    }

    let mut lines: BTreeMap<(Side, i32), Vec<Point>> = BTreeMap::new();
    for crossing in &at_cut {
        let side = Side::towards(-crossing.outwards);
        let line = side.axis().line_of(crossing.point);
        lines.entry((side, line)).or_default().push(crossing.point);
    }
    lines.retain(|(side, _), points| {
        let is_long = points.len() >= SHORTEST || takes_a_whole_side(pair, *side, points);
        is_long && points.len() as f32 >= LEAST_OF_ONE_CUT * at_cut.len() as f32
    });

    let on_cuts: usize = lines.values().map(Vec::len).sum();
    let is_beyond = |point: Point| {
        let mut cuts = lines.keys();
        cuts.any(|&(side, cut)| side.is_beyond(side.axis().line_of(point), cut))
    };
    let mut sides: Vec<Side> = lines.keys().map(|(side, _)| *side).collect();
    sides.dedup();
    if lines.is_empty()
        || sides.len() < lines.len()
        || leaves_nothing(&lines)
        || (on_cuts as f32) < LEAST_ON_CUTS * at_cut.len() as f32
        || region.weight_share(pair, is_beyond) < LEAST_BEYOND_CUTS
    {
        return None;
    }

    let cuts = lines.into_keys().map(|(side, cut)| {
        let all = side.axis().lines(region.bounds);
        let lines = match side {
            Side::Left | Side::Top => all.start..cut + 1,
            Side::Right | Side::Bottom => cut..all.end,
        };
        Cut { side, lines }
    });
    Some(cuts.collect())
}

/// Whether cuts from opposite sides take the same lines. Then they are only the outline of a box around it.
fn leaves_nothing(cuts: &BTreeMap<(Side, i32), Vec<Point>>) -> bool {
    let cut_at = |wanted: Side| {
        cuts.keys()
            .find(|(side, _)| *side == wanted)
            .map(|(_, cut)| *cut)
    };
    [[Side::Left, Side::Right], [Side::Top, Side::Bottom]]
        .into_iter()
        .any(|[near, far]| {
            cut_at(near)
                .zip(cut_at(far))
                .is_some_and(|(near, far)| near >= far)
        })
}

fn opposite(edge: Edge) -> Edge {
    match edge {
        Edge::New => Edge::Gone,
        Edge::Gone => Edge::New,
        Edge::Kept => Edge::Kept,
    }
}

/// Whether the part has corners at both ends of the cut, or runs out of the frame there.
fn takes_a_whole_side(pair: &FramePair<'_>, side: Side, points: &[Point]) -> bool {
    /// A side of one pixel is the tip of something.
    const SHORTEST_SIDE: usize = 2;

    let along = side.axis().other().across();
    let inwards = match side {
        Side::Left | Side::Top => side.axis().across(),
        Side::Right | Side::Bottom => -side.axis().across(),
    };
    let ends = [(points[0], -along), (points[points.len() - 1], along)];
    points.len() >= SHORTEST_SIDE
        && ends.into_iter().all(|(end, onwards)| {
            let kept = end + inwards;
            let step = length(pair.reference.seen(kept + onwards) - pair.reference.seen(kept));
            !pair.is_compared(end + onwards) || step >= pair.distance(end) / 2.0
        })
}
