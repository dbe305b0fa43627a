//! Sizes, pixels and rectangles. The origin is at the top left and y runs down.

use std::fmt;

use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::color::Rgba;
use crate::base::limits::{PIXELS, SIDE};
use crate::base::problem::{Result, problem};

/// `[width, height]`
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[u32; 2]", into = "[u32; 2]")]
pub(crate) struct Size {
    pub width: u32,
    pub height: u32,
}

impl Size {
    pub(crate) const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// Refuses a size that is empty or over the limits.
    pub(crate) fn checked(self) -> Result<Self> {
        if self.width == 0 || self.height == 0 {
            let problem = problem!("the size {self} is empty");
            return Err(problem.help("width and height must be at least 1"));
        }

        let is_too_long = self.width > SIDE || self.height > SIDE;
        if is_too_long || self.area() as u64 > PIXELS {
            return Err(problem!(
                "the size {self} is over the limit of {SIDE} a side and {PIXELS} pixels in all"
            ));
        }
        Ok(self)
    }

    pub(crate) fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::new(0, 0, self.width, self.height)
    }

    /// What two frames both have, from their top left corners.
    pub(crate) fn shared_with(self, other: Self) -> Self {
        Self::new(self.width.min(other.width), self.height.min(other.height))
    }

    /// The rows or the columns that one has more of than the other, whichever are more.
    pub(crate) fn distance(self, other: Self) -> u32 {
        let columns = self.width.abs_diff(other.width);
        columns.max(self.height.abs_diff(other.height))
    }

    pub(crate) fn as_vec2(self) -> Vec2 {
        Vec2::new(self.width as f32, self.height as f32)
    }

    /// Where a pixel lies in tightly packed rows of this width.
    #[inline]
    pub(crate) fn index(self, pixel: Pixel) -> usize {
        pixel.y as usize * self.width as usize + pixel.x as usize
    }
}

impl From<[u32; 2]> for Size {
    fn from([width, height]: [u32; 2]) -> Self {
        Self { width, height }
    }
}

impl From<Size> for [u32; 2] {
    fn from(size: Size) -> Self {
        [size.width, size.height]
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.width, self.height)
    }
}

/// Bytes from the start of one row to the start of the next. Never a width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stride(pub usize);

impl Stride {
    /// WebGPU and Direct3D 12 pad the rows that are copied out of a texture to this many bytes.
    const READ_BACK_ALIGNMENT: usize = 256;

    /// The stride of RGBA rows that are copied out of a texture.
    pub(crate) fn for_read_back(width: u32) -> Self {
        let row_bytes = width as usize * size_of::<Rgba>();
        Self(row_bytes.next_multiple_of(Self::READ_BACK_ALIGNMENT))
    }
}

/// The place of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Pixel {
    pub x: u32,
    pub y: u32,
}

impl Pixel {
    pub(crate) const fn new(x: u32, y: u32) -> Self {
        Self { x, y }
    }

    pub(crate) fn rect(self) -> Rect {
        Rect::new(self.x, self.y, 1, 1)
    }
}

impl fmt::Display for Pixel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {})", self.x, self.y)
    }
}

/// `[x, y, width, height]` in whole pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u32; 4]", into = "[u32; 4]")]
pub(crate) struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub(crate) const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// Empty if the edges cross.
    fn from_edges(left: u32, top: u32, right: u32, bottom: u32) -> Self {
        let width = right.saturating_sub(left);
        let height = bottom.saturating_sub(top);
        Self::new(left, top, width, height)
    }

    /// The part of `left..right` × `top..bottom` that lies inside `size`.
    pub(crate) fn clamped(left: i64, top: i64, right: i64, bottom: i64, size: Size) -> Self {
        let width = i64::from(size.width);
        let height = i64::from(size.height);
        Self::from_edges(
            left.clamp(0, width) as u32,
            top.clamp(0, height) as u32,
            right.clamp(0, width) as u32,
            bottom.clamp(0, height) as u32,
        )
    }

    /// The first column that lies outside it.
    pub(crate) fn right(self) -> u32 {
        self.x + self.width
    }

    /// The first row that lies outside it.
    pub(crate) fn bottom(self) -> u32 {
        self.y + self.height
    }

    pub(crate) fn size(self) -> Size {
        Size::new(self.width, self.height)
    }

    pub(crate) fn area(self) -> usize {
        self.size().area()
    }

    pub(crate) fn contains(self, pixel: Pixel) -> bool {
        let columns = self.x..self.right();
        let rows = self.y..self.bottom();
        columns.contains(&pixel.x) && rows.contains(&pixel.y)
    }

    /// The smallest rectangle that holds both.
    pub(crate) fn union(self, other: Self) -> Self {
        let left = self.x.min(other.x);
        let top = self.y.min(other.y);
        let right = self.right().max(other.right());
        let bottom = self.bottom().max(other.bottom());
        Self::new(left, top, right - left, bottom - top)
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let left = self.x.max(other.x);
        let top = self.y.max(other.y);
        let right = self.right().min(other.right());
        let bottom = self.bottom().min(other.bottom());
        Self::from_edges(left, top, right, bottom)
    }

    /// Grown by `margin` on every side (shrunk, if negative), staying inside `size`.
    pub(crate) fn grown(self, margin: i64, size: Size) -> Self {
        let left = i64::from(self.x) - margin;
        let top = i64::from(self.y) - margin;
        let right = i64::from(self.right()) + margin;
        let bottom = i64::from(self.bottom()) + margin;
        Self::clamped(left, top, right, bottom, size)
    }

    pub(crate) fn moved(self, by: Pixel) -> Self {
        Self::new(self.x + by.x, self.y + by.y, self.width, self.height)
    }

    /// The top left pixel.
    pub(crate) fn corner(self) -> Pixel {
        Pixel::new(self.x, self.y)
    }

    /// Row by row, from the top left.
    pub(crate) fn pixels(self) -> impl Iterator<Item = Pixel> + Clone {
        (self.y..self.bottom()).flat_map(move |y| self.pixels_in_row(y))
    }

    fn pixels_in_row(self, y: u32) -> impl Iterator<Item = Pixel> + Clone {
        (self.x..self.right()).map(move |x| Pixel::new(x, y))
    }
}

impl From<[u32; 4]> for Rect {
    fn from([x, y, width, height]: [u32; 4]) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }
}

impl From<Rect> for [u32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.x, rect.y, rect.width, rect.height]
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "[{}, {}, {}, {}]",
            self.x, self.y, self.width, self.height
        )
    }
}

/// How many pixels were picked out, and where they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub count: usize,
    pub first: Pixel,
    pub bounds: Rect,
}

impl Tally {
    /// `None` if there are no pixels.
    pub(crate) fn of(mut pixels: impl Iterator<Item = Pixel>) -> Option<Self> {
        let first = pixels.next()?;

        // `fold` walks the rows of a rectangle as nested loops, which `for` cannot.
        Some(pixels.fold(Self::only(first), Self::with))
    }

    pub(super) fn only(pixel: Pixel) -> Self {
        Self {
            count: 1,
            first: pixel,
            bounds: pixel.rect(),
        }
    }

    /// With one pixel more.
    #[inline]
    pub(super) fn with(self, pixel: Pixel) -> Self {
        self.joined(Self::only(pixel))
    }

    /// With pixels that come later.
    #[inline]
    pub(super) fn joined(self, later: Self) -> Self {
        Self {
            count: self.count + later.count,
            first: self.first,
            bounds: self.bounds.union(later.bounds),
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = self.count;
        if count == 1 {
            return write!(f, "1 pixel, at {}", self.first);
        }

        let Rect { x, y, .. } = self.bounds;
        if self.bounds.width == 1 {
            let last_row = self.bounds.bottom() - 1;
            return write!(f, "{count} pixels in column {x}, rows {y} to {last_row}");
        }
        if self.bounds.height == 1 {
            let last_column = self.bounds.right() - 1;
            return write!(f, "{count} pixels in row {y}, columns {x} to {last_column}");
        }
        write!(f, "{count} pixels in {}", self.bounds)
    }
}
