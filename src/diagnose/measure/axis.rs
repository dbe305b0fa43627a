//! Lets one piece of code look along columns or along rows.

use std::ops::Range;

use super::grid::Point;
use crate::diagnose::cause::LineAxis;
use crate::picture::geometry::Rect;

impl LineAxis {
    pub(crate) const BOTH: [Self; 2] = [Self::Column, Self::Row];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Column => "column",
            Self::Row => "row",
        }
    }

    /// The point that lies `along` the line numbered `at`.
    #[inline]
    pub(crate) fn point(self, at: i32, along: i32) -> Point {
        match self {
            Self::Column => Point::new(at, along),
            Self::Row => Point::new(along, at),
        }
    }

    /// The step to the next line.
    #[inline]
    pub(crate) fn across(self) -> Point {
        self.point(1, 0)
    }

    /// The number of the line that a point is on.
    pub(crate) fn line_of(self, point: Point) -> i32 {
        point.dot(self.across())
    }

    /// How far along its line a point is.
    pub(crate) fn place_of(self, point: Point) -> i32 {
        point.dot(self.point(0, 1))
    }

    /// The numbers of a rectangle's lines.
    pub(crate) fn lines(self, rect: Rect) -> Range<i32> {
        match self {
            Self::Column => rect.x as i32..rect.right() as i32,
            Self::Row => rect.y as i32..rect.bottom() as i32,
        }
    }

    /// The places along a rectangle's lines.
    pub(crate) fn places(self, rect: Rect) -> Range<i32> {
        self.other().lines(rect)
    }

    pub(crate) fn other(self) -> Self {
        match self {
            Self::Column => Self::Row,
            Self::Row => Self::Column,
        }
    }

    /// The rectangle of these lines and places, none of which is negative.
    pub(crate) fn rect(self, lines: Range<i32>, places: Range<i32>) -> Rect {
        let corner = self.point(lines.start, places.start).as_uvec2();
        let size = self.point(lines.len() as i32, places.len() as i32);
        Rect::new(corner.x, corner.y, size.x as u32, size.y as u32)
    }
}
