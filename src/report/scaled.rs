//! Whole frames and their differences, enlarged or shrunk to fit a column.

use std::fmt;

use glam::Vec4;

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::report::canvas::{self, Canvas, WELL};
use crate::report::marks;

/// Whole multiples up, or whole fractions down. At least one of the two is 1.
#[derive(Clone, Copy)]
pub(super) struct ViewScale {
    up: u32,
    down: u32,
}

impl ViewScale {
    pub(super) fn fitting(size: Size, room: Size) -> Self {
        let up_across = room.width / size.width;
        let up_along = room.height / size.height;
        let down_across = size.width.div_ceil(room.width);
        let down_along = size.height.div_ceil(room.height);
        Self {
            up: up_across.min(up_along).max(1),
            down: down_across.max(down_along),
        }
    }

    /// From the frame's pixels to the page's, both counted from the frame's corner.
    pub(super) fn rect(self, rect: Rect) -> Rect {
        Rect::new(
            rect.x * self.up / self.down,
            rect.y * self.up / self.down,
            (rect.width * self.up).div_ceil(self.down),
            (rect.height * self.up).div_ceil(self.down),
        )
    }

    /// The frame's pixels behind one pixel of the page, where the frame is shown from `corner`.
    fn source(self, at: Pixel, corner: Pixel, frame: &Frame) -> Rect {
        let x = (at.x - corner.x) / self.up * self.down;
        let y = (at.y - corner.y) / self.up * self.down;
        Rect::new(x, y, self.down, self.down).intersection(frame.rect())
    }
}

impl fmt::Display for ViewScale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.down > 1 {
            write!(f, "1/{}", self.down)
        } else {
            write!(f, "{}×", self.up)
        }
    }
}

pub(super) fn draw_frame(page: &mut Canvas, corner: Pixel, frame: &Frame, scale: ViewScale) {
    let rect = scale.rect(frame.rect()).moved(corner);
    page.outline(rect, WELL);
    page.paint(rect, |at| {
        let source = scale.source(at, corner, frame);
        let color = if scale.down == 1 {
            frame[source.corner()]
        } else {
            mean_color(frame, source)
        };
        canvas::over_checkerboard(color, at)
    });
}

fn mean_color(frame: &Frame, block: Rect) -> Rgba {
    let levels = block.pixels().map(|pixel| color::levels(frame[pixel]));
    let sum: Vec4 = levels.sum();
    color::from_levels(sum / block.area() as f32)
}

/// Shrinking keeps the worst pixel of each block, so a thin seam stays in sight.
pub(super) fn draw_difference(
    page: &mut Canvas,
    corner: Pixel,
    first: &Frame,
    second: &Frame,
    scale: ViewScale,
) {
    let rect = scale.rect(first.rect()).moved(corner);
    page.outline(rect, WELL);
    page.paint(rect, |at| {
        let source = scale.source(at, corner, first);
        let levels = worst_distance(first, second, source);
        marks::mark(second[source.corner()], levels)
    });
}

fn worst_distance(first: &Frame, second: &Frame, block: Rect) -> u8 {
    block
        .pixels()
        .map(|pixel| color::distance(first[pixel], second[pixel]))
        .max()
        .unwrap_or(0)
}
