//! A picture after a Gaussian blur of σ = 1.5.
//!
//! A rasteriser draws a moved shape again, and pixel by pixel that is not what a filter would make
//! of it. After this blur the two agree.

use std::sync::OnceLock;

use glam::{Vec2, Vec4};

use super::grid::Point;
use super::visible::Visible;
use crate::picture::Frame;

const REACH: i32 = 4;
const KERNEL: [f32; 9] = [
    0.0076, 0.0361, 0.1096, 0.2134, 0.2666, 0.2134, 0.1096, 0.0361, 0.0076,
];

/// The share of its contrast that is left of a line one pixel wide.
pub(crate) const EDGE_SHARE: f32 = KERNEL[REACH as usize];

const TILE: i32 = 32;

/// A tile holds one more column and row than it stands for, so that a linear filter needs no other.
const STORED: usize = TILE as usize + 1;

/// The blur of anything, at one point.
pub(crate) fn smoothed(center: Point, levels_at: impl Fn(Point) -> Vec4) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for (dy, down) in (-REACH..).zip(KERNEL) {
        for (dx, across) in (-REACH..).zip(KERNEL) {
            sum += levels_at(center + Point::new(dx, dy)) * (across * down);
        }
    }
    sum
}

/// Blurs each tile when it is first read, so that a small change in a large frame costs little.
pub(crate) struct LowPass<'a> {
    frame: &'a Frame,
    /// The bottom right pixel.
    last: Point,
    tiles_across: i32,
    tiles: Vec<OnceLock<Vec<Vec4>>>,
}

impl<'a> LowPass<'a> {
    pub(crate) fn of(frame: &'a Frame) -> Self {
        let last = frame.size().as_vec2().as_ivec2() - 1;
        let tiles = last / TILE + 1;
        Self {
            frame,
            last,
            tiles_across: tiles.x,
            tiles: vec![OnceLock::new(); tiles.element_product() as usize],
        }
    }

    /// The tile of a point inside the frame, from that point on.
    #[inline]
    fn levels_from(&self, point: Point) -> &[Vec4] {
        let tile = point / TILE;
        let index = (tile.y * self.tiles_across + tile.x) as usize;
        let levels = self.tiles[index].get_or_init(|| self.blur_tile(tile * TILE));
        let inside = point % TILE;
        &levels[inside.y as usize * STORED + inside.x as usize..]
    }

    fn blur_tile(&self, corner: Point) -> Vec<Vec4> {
        const READ: usize = STORED + 2 * REACH as usize;

        let mut across = Vec::with_capacity(READ * STORED);
        for y in 0..READ as i32 {
            let start = corner + Point::new(0, y) - REACH;
            let row: [Vec4; READ] =
                std::array::from_fn(|x| self.frame.seen(start + Point::new(x as i32, 0)));
            let windows = row.windows(KERNEL.len());
            across.extend(windows.map(|window| weighted_sum(window, 1)));
        }

        let starts = 0..STORED * STORED;
        starts
            .map(|start| weighted_sum(&across[start..], STORED))
            .collect()
    }
}

#[inline]
fn weighted_sum(levels: &[Vec4], stride: usize) -> Vec4 {
    let mut sum = Vec4::ZERO;
    for (tap, weight) in KERNEL.into_iter().enumerate() {
        sum += levels[tap * stride] * weight;
    }
    sum
}

impl Visible for LowPass<'_> {
    #[inline]
    fn seen(&self, point: Point) -> Vec4 {
        self.levels_from(point.clamp(Point::ZERO, self.last))[0]
    }

    #[inline]
    fn between(&self, position: Vec2) -> Vec4 {
        let position = position.max(Vec2::ZERO).min(self.last.as_vec2());
        let corner = position.as_ivec2();
        let past = position - corner.as_vec2();
        let levels = self.levels_from(corner);
        let top = levels[0].lerp(levels[1], past.x);
        let bottom = levels[STORED].lerp(levels[STORED + 1], past.x);
        top.lerp(bottom, past.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnose::measure::{length, points_in};
    use crate::picture::geometry::Size;

    #[test]
    fn tiles_give_what_the_plain_sum_gives() {
        let mut random = fastrand::Rng::with_seed(1);
        let frame = Frame::from_fn(Size::new(70, 40), |_| [random.u8(..), 0, 9, random.u8(..)]);
        let low_pass = LowPass::of(&frame);
        for point in points_in(frame.rect()) {
            let plain = smoothed(point, |near| frame.seen(near));
            assert!(length(low_pass.seen(point) - plain) < 0.01, "{point}");
        }
    }
}
