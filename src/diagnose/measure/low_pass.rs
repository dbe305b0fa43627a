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

const TILE: i32 = 16;

/// A tile holds one more column and row than it stands for, so that a linear filter needs no other.
const STORED: usize = TILE as usize + 1;

/// Blurs at the same few points time after time, and reads each pixel under them only once.
pub(crate) struct SparseBlur {
    /// The pixels that are read.
    sources: Vec<Point>,
    /// For each point, the places of its sources, each with its weight.
    taps: Vec<Vec<(u32, f32)>>,
}

impl SparseBlur {
    /// Only the pixels for which `counts` holds are read. The others are 0.
    pub(crate) fn at(centers: &[Point], counts: impl Fn(Point) -> bool) -> Self {
        let mut sources = Vec::new();
        let mut places = foldhash::HashMap::default();
        let mut place_of = |point: Point| {
            *places.entry(point).or_insert_with(|| {
                counts(point).then(|| {
                    sources.push(point);
                    sources.len() as u32 - 1
                })
            })
        };

        let mut taps = Vec::new();
        for &center in centers {
            let mut own = Vec::with_capacity(KERNEL.len().pow(2));
            for (dy, down) in (-REACH..).zip(KERNEL) {
                for (dx, across) in (-REACH..).zip(KERNEL) {
                    let place = place_of(center + Point::new(dx, dy));
                    own.extend(place.map(|place| (place, across * down)));
                }
            }
            taps.push(own);
        }
        Self { sources, taps }
    }

    /// The blur of these levels, at each of the points.
    pub(crate) fn of(&self, levels_at: impl Fn(Point) -> Vec4) -> impl Iterator<Item = Vec4> {
        let levels: Vec<Vec4> = self.sources.iter().map(|&point| levels_at(point)).collect();
        self.taps.iter().map(move |taps| {
            let weighted = taps
                .iter()
                .map(|&(place, weight)| levels[place as usize] * weight);
            weighted.sum()
        })
    }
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
    #[inline(always)]
    fn levels_from(&self, point: Point) -> &[Vec4] {
        // Without a sign, these are a shift and a mask.
        let tile = (point.as_uvec2() / TILE as u32).as_ivec2();
        let inside = point.as_uvec2() % TILE as u32;
        let index = (tile.y * self.tiles_across + tile.x) as usize;
        let levels = self.tiles[index].get_or_init(|| self.blur_tile(tile * TILE));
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

    #[inline(always)]
    fn between(&self, position: Vec2) -> Vec4 {
        let position = position.max(Vec2::ZERO).min(self.last.as_vec2());
        let corner = position.as_ivec2();
        let past = position - corner.as_vec2();
        let levels = &self.levels_from(corner)[..STORED + 2];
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

    /// The blur of anything, at one point.
    fn smoothed(center: Point, levels_at: impl Fn(Point) -> Vec4) -> Vec4 {
        let mut sum = Vec4::ZERO;
        for (dy, down) in (-REACH..).zip(KERNEL) {
            for (dx, across) in (-REACH..).zip(KERNEL) {
                sum += levels_at(center + Point::new(dx, dy)) * (across * down);
            }
        }
        sum
    }

    #[test]
    fn a_sparse_blur_gives_what_the_plain_sum_gives() {
        let counts = |point: Point| point.x > point.y;
        let levels_at = |point: Point| Vec4::splat((point.x * 7 + point.y * point.y) as f32);
        let centers = [Point::new(3, 3), Point::new(5, 4), Point::new(0, 40)];

        let plain = centers
            .map(|center| smoothed(center, |near| levels_at(near) * f32::from(counts(near))));
        let blur = SparseBlur::at(&centers, counts);
        assert_eq!(Vec::from_iter(blur.of(levels_at)), plain);
    }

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
