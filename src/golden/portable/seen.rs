//! The values that the pixels of an area have had, over all the nudges so far.

use super::patch::Patch;
use crate::picture::geometry::{Pixel, Rect};
use crate::render::reference::StoredColor;

/// A few nudges seldom hit the very ends of a pixel's range, so it is widened by half, up to this many levels.
const MOST_UNSEEN_LEVELS: u8 = 8;

pub(super) struct SeenValues {
    area: Rect,
    /// Row by row.
    ranges: Vec<StoredColor>,
    /// In levels: what is rounded after the shader, out of a nudge's reach.
    rounding: u8,
}

impl SeenValues {
    pub(super) fn of(drawn: &Patch, rounding: u8) -> Self {
        Self {
            area: drawn.area(),
            ranges: drawn.colors().map(StoredColor::exactly).collect(),
            rounding,
        }
    }

    pub(super) fn area(&self) -> Rect {
        self.area
    }

    /// `drawn` is of the same area.
    pub(super) fn add(&mut self, drawn: &Patch) {
        for (range, color) in self.ranges.iter_mut().zip(drawn.colors()) {
            *range = range.hull(StoredColor::exactly(color));
        }
    }

    fn range(&self, pixel: Pixel) -> StoredColor {
        let within = Pixel::new(pixel.x - self.area.x, pixel.y - self.area.y);
        self.ranges[self.area.size().index(within)]
    }

    /// What a driver may give the pixel.
    pub(super) fn likely(&self, pixel: Pixel) -> StoredColor {
        let range = self.range(pixel);
        let unseen = widths(range).map(|width| (width / 2).min(MOST_UNSEEN_LEVELS));
        widened(range, unseen.map(|levels| levels + self.rounding))
    }

    /// A pixel that is made of many doubtful texels needs a rare mix of nudges to reach its ends.
    /// It may go as much further as any of `neighbours` has moved.
    pub(super) fn by_neighbours(&self, pixel: Pixel, neighbours: Rect) -> StoredColor {
        let mut widest = [0; 4];
        for near in neighbours.intersection(self.area).pixels() {
            for (most, width) in widest.iter_mut().zip(widths(self.range(near))) {
                *most = width.max(*most);
            }
        }
        widened(self.likely(pixel), widest)
    }
}

fn widths(range: StoredColor) -> [u8; 4] {
    std::array::from_fn(|channel| range.high[channel] - range.low[channel])
}

pub(super) fn widened(mut range: StoredColor, levels: [u8; 4]) -> StoredColor {
    for (channel, by) in levels.into_iter().enumerate() {
        range.low[channel] = range.low[channel].saturating_sub(by);
        range.high[channel] = range.high[channel].saturating_add(by);
    }
    range
}
