//! Signed places, and a value for each pixel of a rectangle.

use glam::{IVec2, Vec2};

use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect};

/// A pixel's column and row. It may lie outside the frame, so that a step needs no check.
pub(crate) type Point = IVec2;

#[inline]
pub(crate) fn point_of(pixel: Pixel) -> Point {
    Point::new(pixel.x as i32, pixel.y as i32)
}

/// Without SSE4, `floor` and `round` call into the C library. These two do not.
#[inline]
pub(crate) fn floored(position: Vec2) -> Point {
    let towards_zero = position.as_ivec2();
    towards_zero.saturating_sub(Point::from(towards_zero.as_vec2().cmpgt(position)))
}

#[inline]
pub(crate) fn nearest(position: Vec2) -> Point {
    (position + Vec2::splat(0.5).copysign(position)).as_ivec2()
}

/// As it is stored. Beyond the frame's border, the nearest pixel stands in.
#[inline]
pub(crate) fn pixel_at(frame: &Frame, point: Point) -> Rgba {
    frame.clamped(point.x.into(), point.y.into())
}

#[inline]
pub(crate) fn contains(rect: Rect, point: Point) -> bool {
    // A negative coordinate wraps round to one that no rectangle has.
    rect.contains(Pixel::new(point.x as u32, point.y as u32))
}

/// Row by row.
pub(crate) fn points_in(rect: Rect) -> impl Iterator<Item = Point> + Clone {
    rect.pixels().map(point_of)
}

/// The one at this place among [`points_in`].
pub(super) fn nth_point(rect: Rect, place: usize) -> Point {
    let width = rect.width as usize;
    point_of(rect.corner()) + Point::new((place % width) as i32, (place / width) as i32)
}

/// About `count` of them, at even steps.
pub(crate) fn points_across(rect: Rect, count: usize) -> impl Iterator<Item = Point> {
    // An odd step does not keep to the same columns.
    let places = (0..rect.area()).step_by((rect.area() / count) | 1);
    places.map(move |place| nth_point(rect, place))
}

/// Of points inside the frame. It is empty if there are none.
pub(crate) fn bounds_of(points: &[Point]) -> Rect {
    if points.is_empty() {
        return Rect::default();
    }
    let mut near = Point::MAX;
    let mut far = Point::ZERO;
    for &point in points {
        near = near.min(point);
        far = far.max(point);
    }
    let [near, far] = [near, far].map(|corner| corner.as_uvec2());
    Rect::new(near.x, near.y, far.x - near.x + 1, far.y - near.y + 1)
}

/// Outside its rectangle it holds the default.
#[derive(Clone)]
pub(crate) struct Grid<T> {
    rect: Rect,
    cells: Vec<T>,
}

impl<T: Copy + Default> Grid<T> {
    pub(crate) fn new(rect: Rect) -> Self {
        Self {
            rect,
            cells: vec![T::default(); rect.area()],
        }
    }

    #[inline]
    pub(crate) fn get(&self, point: Point) -> T {
        match self.index(point) {
            Some(index) => self.cells[index],
            None => T::default(),
        }
    }

    /// Does nothing outside the rectangle.
    #[inline]
    pub(crate) fn set(&mut self, point: Point, value: T) {
        if let Some(index) = self.index(point) {
            self.cells[index] = value;
        }
    }

    /// Row by row.
    pub(crate) fn cells_mut(&mut self) -> &mut [T] {
        &mut self.cells
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.cells.chunks(self.rect.width.max(1) as usize)
    }

    #[inline]
    fn index(&self, point: Point) -> Option<usize> {
        let x = (point.x as u32).wrapping_sub(self.rect.x);
        let y = (point.y as u32).wrapping_sub(self.rect.y);
        if x >= self.rect.width || y >= self.rect.height {
            return None;
        }
        Some(y as usize * self.rect.width as usize + x as usize)
    }
}
