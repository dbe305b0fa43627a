//! Whole frames and their differences, enlarged or shrunk to fit a column.

use std::fmt;

use glam::Vec4;

use crate::picture::Frame;
use crate::picture::color;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::report::canvas::{Canvas, WELL};
use crate::report::marks::Marks;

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
    page.outline(scale.rect(frame.rect()).moved(corner), WELL);
    if scale.down == 1 {
        page.picture(corner, frame, scale.up);
    } else {
        page.picture(corner, &shrunk(frame, scale.down), 1);
    }
}

/// The mean of each block of this side.
pub(super) fn shrunk(frame: &Frame, side: u32) -> Frame {
    let Size { width, height } = frame.size();
    Frame::from_fn(
        Size::new(width.div_ceil(side), height.div_ceil(side)),
        |at| {
            let block = Rect::new(at.x * side, at.y * side, side, side).intersection(frame.rect());
            let mut sum = Vec4::ZERO;
            for y in block.y..block.bottom() {
                let row = &frame.row(y)[block.x as usize..block.right() as usize];
                sum += row.iter().map(|&pixel| color::levels(pixel)).sum::<Vec4>();
            }
            color::from_levels(sum / block.area() as f32)
        },
    )
}

pub(super) fn draw_difference(
    page: &mut Canvas,
    corner: Pixel,
    first: &Frame,
    second: &Frame,
    scale: ViewScale,
) {
    page.outline(scale.rect(first.rect()).moved(corner), WELL);
    page.picture(
        corner,
        &Marks::against(second, first).shrunk(scale.down),
        scale.up,
    );
}
