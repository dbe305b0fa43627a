//! What a region's outline is: an edge that is new, one that is gone, or one that both pictures have.
//!
//! Something added has a new outline, something recoloured keeps its own, and where an edge has
//! moved, the region lies between the one that is gone and the new one.

use glam::Vec4;

use crate::diagnose::measure::{FramePair, Point, Region, SIDES, Vote, Weighted, length, spread};

const SAMPLES: usize = 2000;

/// A soft edge is followed this many pixels inwards, to the colour behind it.
const DEPTH: i32 = 3;

/// A picture has no edge where its step is less than this share of the other's...
const NO_EDGE: f32 = 0.12;
/// ...beyond this many times the steps of the texture outside.
const TEXTURE_MARGIN: f32 = 2.0;
/// That is measured on so many steps, each of two pixels.
const TEXTURE_REACH: i32 = 5;

/// A change that is this many times larger further in has faded out, and has no outline.
const FADING: f32 = 1.6;

/// A colour that fills less than this share of the frame is not known to be ground.
const LEAST_GROUND: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Edge {
    New,
    Gone,
    Kept,
}

/// A place where the outline is crossed.
#[derive(Clone, Copy)]
pub(super) struct Crossing {
    /// The region's last pixel.
    pub point: Point,
    pub outwards: Point,
    pub edge: Edge,
    /// The colour outside, which is the same in both pictures.
    pub outside: Vec4,
    /// 1 if the inside changed straight towards that colour, and −1 if straight away from it.
    pub approach: f32,
    pub weight: f32,
    pub fades_out: bool,
}

pub(super) struct Border {
    pub crossings: Vec<Crossing>,
}

impl Border {
    pub(super) fn of(pair: &FramePair<'_>, region: &Region) -> Self {
        let mut places = Vec::new();
        for &point in &region.points {
            for outwards in SIDES {
                let outside = point + outwards;
                if !pair.differs(outside) && pair.is_compared(outside) {
                    places.push((point, outwards));
                }
            }
        }
        let crossings = spread(&places, SAMPLES)
            .into_iter()
            .map(|(point, outwards)| Crossing::at(pair, point, outwards));
        Self {
            crossings: crossings.collect(),
        }
    }

    pub(super) fn share(&self, holds: impl Fn(&Crossing) -> bool) -> f32 {
        let mut vote = Vote::default();
        for crossing in &self.crossings {
            vote.add(holds(crossing), crossing.weight);
        }
        vote.share()
    }

    pub(super) fn share_of(&self, edge: Edge) -> f32 {
        self.share(|crossing| crossing.edge == edge)
    }

    /// Whether the colour that spread lies behind the one that gave way, so that a thing has shrunk.
    pub(super) fn has_ground_spread(&self, pair: &FramePair<'_>) -> bool {
        let groundedness = |levels| pair.palette_before().groundedness(levels);
        let [spread, gave_way] = [1.0, -1.0].map(|sign| self.mean_outside(sign, groundedness));
        if spread.max(gave_way) >= LEAST_GROUND {
            return spread > gave_way;
        }

        // Of two rare colours, such as a bar's and its track's, the duller lies behind.
        let vividness =
            |levels: Vec4| levels.truncate().max_element() - levels.truncate().min_element();
        self.mean_outside(1.0, vividness) < self.mean_outside(-1.0, vividness)
    }

    /// Of the colours that the inside came towards, or for a `sign` of −1 went away from.
    fn mean_outside(&self, sign: f32, measure: impl Fn(Vec4) -> f32) -> f32 {
        let mut sum = 0.0;
        let mut weights = f32::MIN_POSITIVE;
        for crossing in &self.crossings {
            let weight = (crossing.approach * sign).max(0.0) * crossing.weight;
            sum += measure(crossing.outside) * weight;
            weights += weight;
        }
        sum / weights
    }
}

impl Crossing {
    fn at(pair: &FramePair<'_>, point: Point, outwards: Point) -> Self {
        let mut inside = point;
        for _ in 0..DEPTH {
            let next = inside - outwards;
            let goes_on = pair.distance(next) > pair.distance(inside)
                && pair.change(next).dot(pair.change(inside)) > 0.0;
            if !goes_on {
                break;
            }
            inside = next;
        }

        let next_door = point + outwards;
        let outside = pair.before(next_door).midpoint(pair.after(next_door));
        let step_before = length(pair.before(inside) - pair.before(next_door));
        let step_after = length(pair.after(inside) - pair.after(next_door));
        let texture = texture_at(pair, next_door, outwards);
        let is_absent = |step: f32, other: f32| {
            step <= NO_EDGE * other + (TEXTURE_MARGIN * texture).min(other / 2.0)
        };

        let edge = if is_absent(step_before, step_after) {
            Edge::New
        } else if is_absent(step_after, step_before) {
            Edge::Gone
        } else {
            Edge::Kept
        };
        let distance_before = pair.before(inside).distance(outside);
        let distance_after = pair.after(inside).distance(outside);
        let further_in = pair.distance(inside - outwards * DEPTH * 2);
        Self {
            point,
            outwards,
            edge,
            outside,
            approach: (distance_before - distance_after) / pair.change(inside).length().max(1.0),
            weight: pair.distance(inside).sqrt(),
            fades_out: further_in > FADING * pair.distance(inside),
        }
    }
}

/// The typical step between the colours just outside. One edge there does not count.
fn texture_at(pair: &FramePair<'_>, point: Point, outwards: Point) -> f32 {
    let step = |by: i32| {
        length(pair.before(point + outwards * by) - pair.before(point + outwards * (by - 2)))
    };
    Weighted::evenly((2..2 + TEXTURE_REACH).map(step)).median()
}
