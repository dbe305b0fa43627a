//! Signed places, and a value for each pixel of a rectangle.

use glam::IVec2;

use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect};

/// A pixel's column and row. It may lie outside the frame, so that a step needs no check.
pub(crate) type Point = IVec2;

pub(crate) fn point_of(pixel: Pixel) -> Point {
    Point::new(pixel.x as i32, pixel.y as i32)
}

/// As it is stored. Beyond the frame's border, the nearest pixel stands in.
#[inline]
pub(crate) fn pixel_at(frame: &Frame, point: Point) -> Rgba {
    frame.clamped(point.x.into(), point.y.into())
}

pub(crate) fn contains(rect: Rect, point: Point) -> bool {
    // A negative coordinate wraps round to one that no rectangle has.
    rect.contains(Pixel::new(point.x as u32, point.y as u32))
}

/// Row by row.
pub(crate) fn points_in(rect: Rect) -> impl Iterator<Item = Point> + Clone {
    rect.pixels().map(point_of)
}

/// Of points inside the frame. It is empty if there are none.
pub(crate) fn bounds_of(points: &[Point]) -> Rect {
    if points.is_empty() {
        return Rect::default();
    }
    let near = points
        .iter()
        .copied()
        .fold(Point::MAX, Point::min)
        .as_uvec2();
    let far = points
        .iter()
        .copied()
        .fold(Point::ZERO, Point::max)
        .as_uvec2();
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
