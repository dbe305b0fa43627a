//! What compression makes of sharp colours: it keeps one colour for each 2 × 2 pixels, and brightness for each.

use glam::{Vec2, Vec4};

use super::grid::{Point, point_of};
use super::visible::{LUMA, Visible, stored};
use crate::picture::Frame;

/// Between saturated colours the result is clipped, so its brightness is off too.
pub(super) fn with_coarse_color(frame: &Frame) -> Frame {
    let blocks = Blocks::of(frame);
    Frame::from_fn(frame.size(), |pixel| {
        let point = point_of(pixel);
        let own = frame.seen(point);
        let coarse = blocks.between((point.as_vec2() - Vec2::splat(0.5)) / 2.0);
        stored((coarse + (own - coarse).dot(LUMA)).with_w(own.w))
    })
}

/// The mean of each 2 × 2 pixels.
struct Blocks {
    means: Vec<Vec4>,
    count: Point,
}

impl Blocks {
    fn of(frame: &Frame) -> Self {
        let count = (frame.size().as_vec2().as_ivec2() + 1) / 2;
        let mut means = Vec::new();
        for y in 0..count.y {
            for x in 0..count.x {
                means.push(frame.between(Point::new(x, y).as_vec2() * 2.0 + 0.5));
            }
        }
        Self { means, count }
    }
}

impl Visible for Blocks {
    fn seen(&self, point: Point) -> Vec4 {
        let block = point.clamp(Point::ZERO, self.count - 1);
        self.means[(block.y * self.count.x + block.x) as usize]
    }
}
