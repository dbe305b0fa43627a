//! Whether a move that fits says more than a description does.
//!
//! A plain shape that lost a row fits a shift or a scale too, and so do edges that were only smoothed.

use glam::Vec2;

use super::filter::FilterFit;
use super::transform::{Model, Motion};
use super::wording::EXACT;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::describe::Survey;
use crate::diagnose::measure::{
    FramePair, LUMA, Point, Region, Visible, Vote, anywhere, around, point_of,
};

/// What moves gives back on one side what it takes on the other. Beyond this one-sidedness it has
/// only grown or shrunk, unless its inside shows the move as well.
const MOST_ONE_SIDED: f32 = 0.7;
const MOST_ONE_SIDED_OVER_TWO: f32 = 0.9;

/// The inside shows it if this share of the changed pixels lies on edges that are neither level nor upright.
const LEAST_SLANTED_DETAIL: f32 = 0.15;

/// The corners of a small box come to that share too. This much takes an edge that is really slanted.
const MORE_THAN_CORNERS: f32 = 0.4;

/// A gradient is slanted if its lesser part is more than this share of its greater.
const SLANTED: f32 = 0.2;

/// A filter shows it if this share of the changed pixels is read between two others, this far from either.
const LEAST_BLENDED: f32 = 0.5;
const BETWEEN_PIXELS: f32 = 0.05;

/// Two edges fit some scale, however each has moved. It takes changes on this many separate lines.
const LEAST_LINES_FOR_SCALE: usize = 3;

/// An edge is followed this many pixels. It is the same edge there if the cosine of its turn is this.
const TEAR_REACH: f32 = 7.0;
const SAME_EDGE: f32 = 0.9;

/// After the blur, an edge changes by this many levels in two pixels.
const LEAST_EDGE: f32 = 4.0;

/// An edge that moves by this many pixels must change. This share of a part's pixels may lead to one that has not.
const VISIBLE_MOVE: f32 = 0.8;
const MOST_TORN: f32 = 0.05;

/// Smoothing leaves the inside of a shape alone, so a change with this share in solid blocks is none.
const LEAST_SOLID: f32 = 0.35;

/// A part's contents stayed if this share of what a move would change within its bounds has not, on so many points.
const LEAST_STILL: f32 = 0.4;
const SAMPLES_INSIDE: usize = 2000;

/// A filter that removes this share gives the image to the level.
const TO_THE_LEVEL: f32 = 0.98;

/// A point that moves by no more pixels than this stays.
const STAYS: f32 = 0.15;

/// A line shows an edge's move if it has this share of the changes of the busiest one.
const BUSY_LINE: f32 = 0.1;

/// Edges that are spread over more lines than this are slanted or curved, and tell a scale.
const WIDEST_STRAIGHT_EDGE: usize = 3;

pub(super) struct Fitted<'a> {
    pub pair: &'a FramePair<'a>,
    pub region: &'a Region,
    pub motion: Motion,
    pub filter: FilterFit,
}

impl Fitted<'_> {
    /// Whether a filter gives the image pixel by pixel.
    pub(super) fn is_exact(&self) -> bool {
        self.filter.removed >= EXACT
    }

    /// The longest move within the region, in pixels.
    pub(super) fn furthest(&self) -> f32 {
        let moves = self.motion.at_corners(self.region.bounds);
        moves.map(Vec2::length).into_iter().fold(0.0, f32::max)
    }

    pub(super) fn tells_of_a_part(&self) -> bool {
        let is_balanced = self.is_two_sided() || self.is_over_two_grounds() || self.is_filtered();
        is_balanced && !self.is_only_coverage() && self.has_edges_enough()
    }

    /// All the frame's detail has been checked, so an exact fit counts even if it is one-sided.
    pub(super) fn tells_of_the_frame(&self) -> bool {
        if self.is_exact() {
            let is_shown = self.is_two_sided() || self.shows_inside() || self.is_blended();
            return is_shown && (self.has_edges_enough() || self.keeps_the_origin());
        }
        self.is_two_sided() && !self.is_only_coverage() && self.has_edges_enough()
    }

    /// Whether edges that it should have moved run on, unchanged, from those that did change. That is
    /// a corner with another shape, and no part that moved.
    pub(super) fn is_torn(&self) -> bool {
        let runs_on = |point: Point| {
            let normal = self.normal_at(point);
            let along = (normal.perp() * TEAR_REACH).round().as_ivec2();
            [point + along, point - along].into_iter().any(|further| {
                self.normal_at(further).dot(normal).abs() >= SAME_EDGE
                    && self.motion.displacement(further).dot(normal).abs() >= VISIBLE_MOVE
                    && self.pair.reference.contrast(further, 1) >= self.pair.distance(point)
                    && around(further, 1).all(|near| !self.pair.differs(near))
            })
        };
        !self.is_exact() && !self.pair.is_noisy() && self.region.share(runs_on) > MOST_TORN
    }

    /// Across the reference's edge, or zero where it has none.
    fn normal_at(&self, point: Point) -> Vec2 {
        let soft = &self.pair.soft_reference;
        let [across, down] = [Point::X, Point::Y]
            .map(|way| (soft.seen(point + way) - soft.seen(point - way)).dot(LUMA));
        let slope = Vec2::new(across, down);
        if slope.length() < LEAST_EDGE {
            Vec2::ZERO
        } else {
            slope.normalize()
        }
    }

    fn is_two_sided(&self) -> bool {
        self.region.one_sidedness(self.pair) <= MOST_ONE_SIDED
    }

    /// A shape that grew is not blended anew just as a filter would.
    fn is_filtered(&self) -> bool {
        self.motion.model == Model::Shift
            && self.filter.removed >= TO_THE_LEVEL
            && self.slanted_share() >= MORE_THAN_CORNERS
            && self.is_blended()
    }

    /// What it takes from one ground need not equal what it gives to another.
    fn is_over_two_grounds(&self) -> bool {
        self.is_exact()
            && self.shows_inside()
            && self.region.one_sidedness(self.pair) <= MOST_ONE_SIDED_OVER_TWO
    }

    /// A hard edge lies up to half a pixel from its smooth twin.
    fn is_only_coverage(&self) -> bool {
        if self.pair.is_noisy() {
            return false;
        }
        let survey = Survey::of(self.pair, self.region);
        if self.is_exact() {
            return survey.is_smoothing() && self.region.is_thin() && self.encloses_still_detail();
        }
        let shows_in_texture = self.region.solid_share() >= LEAST_SOLID;
        !shows_in_texture && (survey.is_smoothing() || survey.is_stray())
    }

    /// Smoothing explains an outline as well as a move does, and also why its contents stayed.
    fn encloses_still_detail(&self) -> bool {
        let bounds = self.region.bounds;
        let corner = point_of(bounds.corner());
        let mut still = Vote::default();
        for inside in anywhere(bounds.size(), SAMPLES_INSIDE) {
            let point = corner + inside;
            let predicted = self.pair.reference.between(self.motion.source(point));
            still.add(
                !self.pair.differs(point),
                self.pair.size(predicted - self.pair.before(point)),
            );
        }
        still.share() >= LEAST_STILL
    }

    fn shows_inside(&self) -> bool {
        self.motion.model == Model::Shift && self.slanted_share() >= LEAST_SLANTED_DETAIL
    }

    fn slanted_share(&self) -> f32 {
        let is_slanted = |point: Point| {
            let [across, down] = [Point::X, Point::Y].map(|way| {
                let soft = &self.pair.soft_reference;
                self.pair
                    .size(soft.seen(point + way) - soft.seen(point - way))
            });
            across.min(down) > SLANTED * across.max(down)
        };
        self.region.share(is_slanted)
    }

    fn is_blended(&self) -> bool {
        let is_new_blend = |point: Point| {
            let source = self.motion.source(point);
            let nearest = self.pair.before(source.round().as_ivec2());
            !source.abs_diff_eq(source.round(), BETWEEN_PIXELS)
                && !self.pair.matches(self.pair.after(point), nearest)
        };
        self.region.share(is_new_blend) >= LEAST_BLENDED
    }

    /// Two edges fit some scale, but hardly by chance one about the frame's corner.
    fn keeps_the_origin(&self) -> bool {
        self.motion.forward_from_corner().translation.length() <= STAYS
    }

    fn has_edges_enough(&self) -> bool {
        self.motion.model != Model::Scale
            || LineAxis::BOTH
                .into_iter()
                .any(|axis| self.tells_a_scale(axis))
    }

    fn tells_a_scale(&self, axis: LineAxis) -> bool {
        let lines = axis.lines(self.region.bounds);
        let mut changes = vec![0.0; lines.len()];
        for &point in &self.region.sample {
            let across =
                self.pair.before(point + axis.across()) - self.pair.before(point - axis.across());
            let line = (axis.line_of(point) - lines.start) as usize;
            changes[line] += self.pair.size(across).min(self.pair.distance(point));
        }

        let busiest = changes.iter().copied().fold(0.0, f32::max);
        let edges: Vec<usize> = changes
            .split(|&change| change <= BUSY_LINE * busiest)
            .map(<[f32]>::len)
            .filter(|&width| width > 0)
            .collect();
        edges.len() >= LEAST_LINES_FOR_SCALE
            || edges.iter().any(|&width| width > WIDEST_STRAIGHT_EDGE)
    }
}
