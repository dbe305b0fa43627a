//! A triangle in fixed point, and which points it covers.

use glam::{DVec2, I64Vec2};

use super::interpolate::ValuePlane;
use crate::picture::geometry::{Rect, Size};

/// The bits of a fixed-point coordinate that lie below a pixel.
const FRACTION_BITS: u32 = 8;

/// Fixed-point steps in a pixel.
pub(super) const STEPS: f64 = (1 << FRACTION_BITS) as f64;

/// A length of fewer pixels than this rounds to nothing in fixed point.
pub(super) const HALF_A_STEP: f64 = 0.5 / STEPS;

/// How far from the ideal line a diamond-exit implementation's arithmetic may stray, in pixels.
const LINE_PLAY: f64 = 1.0 / 32.0;

/// Within this many pixels of a line's end, along its major axis, drivers differ on what is drawn.
pub(super) const LINE_END_PLAY: f64 = 1.0;

/// Whether a covered pixel is drawn by every driver of the kind modelled, or only by some.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Certainty {
    Sure,
    Unsure,
}

/// What everything is drawn as: a line or a point is two of them.
pub(super) struct ScreenTriangle {
    /// Never painted, but part of a pixel's history.
    pub is_culled: bool,
    /// Clockwise on screen.
    corners: [I64Vec2; 3],
    pub plane: ValuePlane,
    /// The line that this is half of, if that is drawn by the diamond-exit rule.
    diamond_line: Option<DiamondLine>,
}

impl ScreenTriangle {
    /// From snapped corners in pixels, wound either way. `None` if it has no area.
    pub(super) fn new(
        snapped: [DVec2; 3],
        plane: ValuePlane,
        diamond_line: Option<DiamondLine>,
    ) -> Option<Self> {
        let [a, b, c] = snapped.map(|at| (at * STEPS).as_i64vec2());
        let doubled_area = (b - a).perp_dot(c - a);
        if doubled_area == 0 {
            return None;
        }

        let is_clockwise = doubled_area > 0;
        Some(Self {
            is_culled: false,
            corners: if is_clockwise { [a, b, c] } else { [a, c, b] },
            plane,
            diamond_line,
        })
    }

    #[inline]
    fn edges(&self) -> [TriangleEdge; 3] {
        let [a, b, c] = self.corners;
        [
            TriangleEdge::new(a, b),
            TriangleEdge::new(b, c),
            TriangleEdge::new(c, a),
        ]
    }

    /// `point` is in fixed point.
    #[inline]
    pub(super) fn covers(&self, point: I64Vec2) -> bool {
        let [first, second, third] = self.edges();
        first.admits(point) && second.admits(point) && third.admits(point)
    }

    /// Pixels from the nearest edge; negative outside.
    pub(super) fn edge_distance(&self, point: DVec2) -> f64 {
        let mut nearest = f64::INFINITY;
        for edge in self.edges() {
            nearest = nearest.min(edge.distance(point));
        }
        nearest
    }

    pub(super) fn corners_in_pixels(&self) -> [DVec2; 3] {
        self.corners.map(in_pixels)
    }

    /// The greatest depth of its corners.
    pub(super) fn deepest(&self) -> f64 {
        let mut deepest: f64 = 0.0;
        for corner in self.corners {
            deepest = deepest.max(self.plane.at(in_pixels(corner)).depth);
        }
        deepest
    }

    /// The pixels that it may touch, on a surface of this size.
    pub(super) fn bounds(&self, size: Size) -> Rect {
        let [a, b, c] = self.corners;
        let first: I64Vec2 = a.min(b).min(c) >> FRACTION_BITS;
        let last: I64Vec2 = a.max(b).max(c) >> FRACTION_BITS;
        Rect::clamped(first.x, first.y, last.x + 1, last.y + 1, size)
    }

    /// Of a pixel that it covers.
    #[inline]
    pub(super) fn certainty(&self, center: DVec2) -> Certainty {
        match &self.diamond_line {
            Some(line) if !line.is_sure_of(center) => Certainty::Unsure,
            _ => Certainty::Sure,
        }
    }
}

#[inline]
pub(super) fn in_pixels(fixed: I64Vec2) -> DVec2 {
    fixed.as_dvec2() / STEPS
}

/// One side of a clockwise triangle, in fixed point.
#[derive(Clone, Copy)]
struct TriangleEdge {
    from: I64Vec2,
    along: I64Vec2,
}

impl TriangleEdge {
    #[inline]
    fn new(from: I64Vec2, to: I64Vec2) -> Self {
        Self {
            from,
            along: to - from,
        }
    }

    /// The top-left rule: a point on an edge is inside only if that is a top or a left edge.
    #[inline]
    fn admits(self, point: I64Vec2) -> bool {
        let is_left = self.along.y < 0;
        let is_top = self.along.y == 0 && self.along.x > 0;
        let least_inside = i64::from(!(is_left || is_top));
        self.along.perp_dot(point - self.from) >= least_inside
    }

    /// In pixels; negative outside.
    fn distance(self, point: DVec2) -> f64 {
        let direction = self.along.as_dvec2().normalize();
        direction.perp_dot(point - in_pixels(self.from))
    }
}

/// A line that is drawn by the diamond-exit rule: one pixel for each step along its major axis.
#[derive(Clone, Copy)]
pub(super) struct DiamondLine {
    pub from: DVec2,
    pub to: DVec2,
}

impl DiamondLine {
    pub(super) fn along(&self) -> DVec2 {
        self.to - self.from
    }

    /// The axis that it runs further along.
    pub(super) fn major_axis(&self) -> DVec2 {
        let extent = self.along().abs();
        if extent.x >= extent.y {
            DVec2::X
        } else {
            DVec2::Y
        }
    }

    pub(super) fn minor_axis(&self) -> DVec2 {
        DVec2::ONE - self.major_axis()
    }

    /// In pixels. Level and upright lines have none: the fill rule decides them.
    pub(super) fn play(&self) -> f64 {
        if self.along().abs().min_element() < HALF_A_STEP {
            0.0
        } else {
            LINE_PLAY
        }
    }

    /// Whether every diamond-exit implementation draws the pixel with this centre.
    fn is_sure_of(&self, center: DVec2) -> bool {
        let major = self.major_axis();
        let major_length = self.along().dot(major);
        let share = (center - self.from).dot(major) / major_length;
        let from_ends = share.min(1.0 - share) * major_length.abs();

        let on_line = self.from.lerp(self.to, share);
        let from_line = (center - on_line).dot(self.minor_axis()).abs();
        from_ends > LINE_END_PLAY && from_line <= 0.5 - self.play()
    }
}
