//! Sizes, pixels and rectangles. The origin is at the top left and y runs down.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
            return Err(
                problem!("the size {self} is empty").help("width and height must be at least 1")
            );
        }
        if self.width > SIDE || self.height > SIDE || self.area() as u64 > PIXELS {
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

    pub(crate) fn as_vec2(self) -> glam::Vec2 {
        glam::vec2(self.width as f32, self.height as f32)
    }

    /// Where a pixel lies in tightly packed rows of this width.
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
        Self((width as usize * 4).next_multiple_of(Self::READ_BACK_ALIGNMENT))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    /// The part of `left..right` × `top..bottom` that lies inside `size`.
    pub(crate) fn clamped(left: i64, top: i64, right: i64, bottom: i64, size: Size) -> Self {
        let [left, right] = [left, right].map(|x| x.clamp(0, size.width.into()) as u32);
        let [top, bottom] = [top, bottom].map(|y| y.clamp(0, size.height.into()) as u32);
        Self::new(
            left,
            top,
            right.saturating_sub(left),
            bottom.saturating_sub(top),
        )
    }

    pub(crate) fn right(self) -> u32 {
        self.x + self.width
    }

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
        (self.x..self.right()).contains(&pixel.x) && (self.y..self.bottom()).contains(&pixel.y)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        Self::new(
            x,
            y,
            self.right().max(other.right()) - x,
            self.bottom().max(other.bottom()) - y,
        )
    }

    pub(crate) fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let (right, bottom) = (
            self.right().min(other.right()),
            self.bottom().min(other.bottom()),
        );
        Self::new(x, y, right.saturating_sub(x), bottom.saturating_sub(y))
    }

    /// Grown by `margin` on every side (shrunk, if negative), staying inside `size`.
    pub(crate) fn grown(self, margin: i64, size: Size) -> Self {
        let [left, top, right, bottom] =
            [self.x, self.y, self.right(), self.bottom()].map(i64::from);
        Self::clamped(
            left - margin,
            top - margin,
            right + margin,
            bottom + margin,
            size,
        )
    }

    pub(crate) fn moved(self, by: Pixel) -> Self {
        Self::new(self.x + by.x, self.y + by.y, self.width, self.height)
    }

    pub(crate) fn corner(self) -> Pixel {
        Pixel::new(self.x, self.y)
    }

    pub(crate) fn pixels(self) -> impl Iterator<Item = Pixel> + Clone {
        (self.y..self.bottom())
            .flat_map(move |y| (self.x..self.right()).map(move |x| Pixel::new(x, y)))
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
    pub(crate) fn of(mut pixels: impl Iterator<Item = Pixel>) -> Option<Self> {
        let first = pixels.next()?;
        let start = Self {
            count: 1,
            first,
            bounds: first.rect(),
        };
        Some(pixels.fold(start, |tally, pixel| Self {
            count: tally.count + 1,
            first,
            bounds: tally.bounds.union(pixel.rect()),
        }))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            count,
            first,
            bounds,
        } = *self;
        match (count, bounds.width, bounds.height) {
            (1, ..) => write!(f, "1 pixel, at {first}"),
            (_, 1, _) => {
                write!(
                    f,
                    "{count} pixels in column {}, rows {} to {}",
                    bounds.x,
                    bounds.y,
                    bounds.bottom() - 1
                )
            }
            (_, _, 1) => {
                write!(
                    f,
                    "{count} pixels in row {}, columns {} to {}",
                    bounds.y,
                    bounds.x,
                    bounds.right() - 1
                )
            }
            _ => write!(f, "{count} pixels in {bounds}"),
        }
    }
}
