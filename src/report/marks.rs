//! The picture of a difference.

use std::borrow::Cow;

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Rect, Size};

/// A difference of up to this many levels may be rounding, and has a colour of its own.
pub(super) const MOST_FAINT_LEVELS: u8 = 2;
/// A difference of this many levels is as red as any.
const REDDEST_LEVELS: u8 = 96;

const BLUE: Rgba = [70, 130, 255, 255];
/// The grey of a pixel that is equal in both pictures, and black or transparent.
const DARKEST_GREY: u8 = 8;

/// The room that `.row img` has in the report's styles.
const THUMBNAIL: Size = Size::new(72, 44);

/// Blue for a level or two, then yellow turning to red; equal pixels are a dim grey.
#[inline]
pub(super) fn mark(pixel: Rgba, levels: u8) -> Rgba {
    match levels {
        0 => dimmed(pixel),
        1..=MOST_FAINT_LEVELS => BLUE,
        _ => {
            let green = 230 - 2 * levels.min(REDDEST_LEVELS);
            [255, green, 40, 255]
        }
    }
}

/// A quarter as bright as the pixel is over black, so that the marks stand out.
fn dimmed(pixel: Rgba) -> Rgba {
    let [red, green, blue, alpha] = pixel.map(u32::from);
    let four_times_brightness = red + 2 * green + blue;
    let quarter = four_times_brightness * alpha / (4 * 4 * 255);
    let grey = quarter as u8 + DARKEST_GREY;
    [grey, grey, grey, 255]
}

/// A frame, and how far off each of its pixels is.
pub(crate) struct Marks<'a> {
    frame: Cow<'a, Frame>,
    /// Row by row.
    levels: Vec<u8>,
}

impl<'a> Marks<'a> {
    /// With nothing to hold the frame against, the area that failed is marked instead.
    pub(crate) fn of(frame: &'a Frame, other: Option<&Frame>, failed: Option<Rect>) -> Self {
        match other {
            Some(other) if frame.has_high_range() || other.has_high_range() => {
                let mapped = frame.tone_mapped();
                Self {
                    levels: Marks::of(&mapped, Some(&other.tone_mapped()), failed).levels,
                    frame: Cow::Owned(mapped),
                }
            }
            // An equal picture would mark nothing, which says less than the area does.
            Some(other) if failed.is_none() || other != frame => Self::against(frame, other),
            _ => Self::of_area(frame, failed.unwrap_or_default()),
        }
    }

    pub(super) fn against(frame: &'a Frame, other: &Frame) -> Self {
        // A pixel that the other lacks is as far off as any can be.
        let mut levels = vec![u8::MAX; frame.size().area()];
        let rows = levels.chunks_mut(frame.size().width as usize);
        for (y, row) in (0..other.size().height).zip(rows) {
            for (off, (&own, &others)) in row.iter_mut().zip(frame.row(y).iter().zip(other.row(y)))
            {
                *off = color::distance(own, others);
            }
        }
        Self {
            frame: Cow::Borrowed(frame),
            levels,
        }
    }

    fn of_area(frame: &'a Frame, area: Rect) -> Self {
        let mut levels = vec![0; frame.size().area()];
        for pixel in area.intersection(frame.rect()).pixels() {
            levels[frame.size().index(pixel)] = u8::MAX;
        }
        Self {
            frame: Cow::Borrowed(frame),
            levels,
        }
    }

    pub(crate) fn picture(&self) -> Frame {
        let both = self.frame.pixels().iter().zip(&self.levels);
        let marked = both.map(|(&pixel, &levels)| mark(pixel, levels));
        Frame::new(self.frame.size(), marked.collect())
    }

    /// One pixel for each block of this side. It shows the block's worst, so that a thin seam stays in sight.
    pub(crate) fn shrunk(&self, side: u32) -> Frame {
        if side == 1 {
            return self.picture();
        }
        let Size { width, height } = self.frame.size();
        let mut pixels = Vec::new();
        for (band, levels) in (0..).zip(self.levels.chunks((width * side) as usize)) {
            let mut worst_in_column = vec![0; width as usize];
            for row in levels.chunks(width as usize) {
                for (worst, &off) in worst_in_column.iter_mut().zip(row) {
                    *worst = off.max(*worst);
                }
            }
            let corners = self.frame.row(band * side).iter().step_by(side as usize);
            for (&corner, block) in corners.zip(worst_in_column.chunks(side as usize)) {
                pixels.push(mark(corner, block.iter().copied().fold(0, u8::max)));
            }
        }
        Frame::new(
            Size::new(width.div_ceil(side), height.div_ceil(side)),
            pixels,
        )
    }

    /// For the report's list. It is never shrunk further there.
    pub(super) fn thumbnail(&self) -> Frame {
        let Size { width, height } = self.frame.size();
        self.shrunk(
            width
                .div_ceil(THUMBNAIL.width)
                .max(height.div_ceil(THUMBNAIL.height)),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::geometry::Pixel;

    #[test]
    fn one_faint_pixel_shows_in_the_thumbnail_wherever_it_is() {
        let plain = Frame::filled(Size::new(1001, 333), [9, 9, 9, 255]);
        for [x, y] in [[0, 0], [501, 167], [1000, 332]] {
            let mut changed = plain.clone();
            changed[Pixel::new(x, y)][0] += 1;

            // 1001 / 72 rounds up to 14.
            let thumbnail = Marks::against(&changed, &plain).thumbnail();
            let marked = thumbnail
                .rect()
                .pixels()
                .filter(|&at| thumbnail[at] == BLUE);
            assert_eq!(Vec::from_iter(marked), [Pixel::new(x / 14, y / 14)]);
        }
    }
}
