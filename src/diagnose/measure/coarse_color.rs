//! What compression makes of sharp colours: it keeps one colour for each 2 × 2 pixels, and brightness for each.

use std::sync::OnceLock;

use glam::{Vec2, Vec4};

use super::grid::Point;
use super::visible::{LUMA, Visible, stored, visible};
use crate::picture::Frame;
use crate::picture::color::Rgba;

const TILE: i32 = 16;

/// A tile's colours come from the blocks under it, and from one more all round.
const BLOCKS_ACROSS: i32 = TILE / 2 + 2;

/// Works each tile out when it is first read, since few are unless the picture is noisy all over.
pub(super) struct CoarseColor<'a> {
    frame: &'a Frame,
    /// The bottom right pixel.
    last: Point,
    tiles: Vec<OnceLock<Vec<Rgba>>>,
}

impl<'a> CoarseColor<'a> {
    pub(super) fn of(frame: &'a Frame) -> Self {
        let last = frame.size().as_vec2().as_ivec2() - 1;
        let tiles = vec![OnceLock::new(); (last / TILE + 1).element_product() as usize];
        Self { frame, last, tiles }
    }

    /// Between saturated colours the result is clipped, so its brightness is off too.
    fn tile_at(&self, corner: Point) -> Vec<Rgba> {
        let blocks = Blocks::starting_at(corner / 2 - 1, self);
        let pixel = |place: i32| {
            let point = (corner + Point::new(place % TILE, place / TILE)).min(self.last);
            let own = self.frame.seen(point);
            let coarse = blocks.between((point.as_vec2() - Vec2::splat(0.5)) / 2.0);
            stored((coarse + (own - coarse).dot(LUMA)).with_w(own.w))
        };
        (0..TILE * TILE).map(pixel).collect()
    }
}

impl Visible for CoarseColor<'_> {
    #[inline]
    fn seen(&self, point: Point) -> Vec4 {
        let point = point.clamp(Point::ZERO, self.last);
        let tile = point / TILE;
        let index = tile.y * (self.last.x / TILE + 1) + tile.x;
        let pixels = self.tiles[index as usize].get_or_init(|| self.tile_at(tile * TILE));
        let inside = point % TILE;
        visible(pixels[(inside.y * TILE + inside.x) as usize])
    }
}

/// The mean of each 2 × 2 pixels, for one tile.
struct Blocks {
    first: Point,
    means: Vec<Vec4>,
}

impl Blocks {
    fn starting_at(first: Point, picture: &CoarseColor<'_>) -> Self {
        let mean = |place: i32| {
            let block = first + Point::new(place % BLOCKS_ACROSS, place / BLOCKS_ACROSS);
            let block = block.clamp(Point::ZERO, picture.last / 2);
            picture.frame.between(block.as_vec2() * 2.0 + 0.5)
        };
        let means = (0..BLOCKS_ACROSS * BLOCKS_ACROSS).map(mean).collect();
        Self { first, means }
    }
}

impl Visible for Blocks {
    #[inline]
    fn seen(&self, block: Point) -> Vec4 {
        let inside = block - self.first;
        self.means[(inside.y * BLOCKS_ACROSS + inside.x) as usize]
    }
}
