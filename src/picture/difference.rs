//! How two frames of one size differ.

use serde::{Deserialize, Serialize};

use super::floats::{self, Floats};
use super::frame::DEEP_STEPS_PER_LEVEL;
use super::geometry::{Pixel, Rect, Tally};
use super::{Frame, color};
use crate::base::words::plural;

pub(crate) const ROUNDED_NOTE: &str =
    "a 16-bit or float image was rounded to 8 bits to compare it with an 8-bit one";

/// A row that differs is searched in stretches of this many pixels, and equal ones are skipped whole.
/// It is as many as a word has bits.
const STRETCH_PIXELS: usize = u64::BITS as usize;

/// No two pixels differ by more than this tolerance.
const WIDEST_TOLERANCE: usize = 255;

/// A tolerance of this many pixels lets through the seam between two small tiles.
pub(crate) const SHORT_SEAM_PIXELS: usize = 16;
/// One of this many levels lets through a line that is plain to see.
const VISIBLE_LEVELS: usize = 16;

/// The length of a histogram's bar that stands for every differing pixel.
const FULL_BAR: usize = 30;

#[derive(Clone, Debug, Default)]
pub(crate) struct Difference {
    /// `None` if no pixel differs.
    pub tally: Option<Tally>,
    /// How many pixels differ by each number of levels, in their worst channel.
    counts: Vec<usize>,
    /// Both sides have 16 bits or floats, so levels run up to 65,535.
    pub sixteen_bit: bool,
    /// Where floats differ most, and their values there.
    worst_floats: Option<(Pixel, [Floats; 2])>,
    /// One side had 16 bits and was rounded to 8.
    pub rounded: bool,
}

/// The pixels whose worst channel is `from` to `to` levels off.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Bucket {
    pub from: usize,
    pub to: usize,
    pub pixels: usize,
}

/// `pixels` may differ by more than `channel` levels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TolerancePair {
    pub channel: usize,
    pub pixels: usize,
}

impl TolerancePair {
    pub(crate) fn hides_a_seam(self) -> bool {
        self.pixels >= SHORT_SEAM_PIXELS || self.channel >= VISIBLE_LEVELS
    }

    /// Levels that can be seen count twice, since they are allowed to every pixel.
    fn looseness(self) -> usize {
        let power = if self.channel >= VISIBLE_LEVELS { 2 } else { 1 };
        (self.channel + 1).pow(power) * (self.pixels + 1)
    }
}

impl Bucket {
    fn range_text(&self) -> String {
        if self.from == self.to {
            return self.to.to_string();
        }
        format!("{}-{}", self.from, self.to)
    }
}

/// Whether the frames differ at `pixel` by more than a tolerance, as [`Difference::beyond`] counts it.
pub(crate) fn exceeds(a: &Frame, b: &Frame, pixel: Pixel, tolerance: u8) -> bool {
    if has_floats(a, b) {
        return float_steps(a, b, pixel)
            > usize::from(tolerance) * usize::from(DEEP_STEPS_PER_LEVEL);
    }
    let Some((deep_a, deep_b)) = a.deep().zip(b.deep()) else {
        return color::distance(a[pixel], b[pixel]) > tolerance;
    };

    let index = a.size().index(pixel);
    let allowed = usize::from(tolerance) * usize::from(DEEP_STEPS_PER_LEVEL);
    usize::from(worst_channel(&deep_a[index], &deep_b[index])) > allowed
}

fn has_floats(a: &Frame, b: &Frame) -> bool {
    a.floats().is_some() || b.floats().is_some()
}

fn is_shallow(frame: &Frame) -> bool {
    frame.floats().is_none() && frame.deep().is_none()
}

/// Against 8 bits, a float counts as its nearest colour, if it has one.
fn float_steps(a: &Frame, b: &Frame, pixel: Pixel) -> usize {
    let is_beyond_colors = a.is_beyond_colors(pixel) || b.is_beyond_colors(pixel);
    if (is_shallow(a) || is_shallow(b)) && !is_beyond_colors {
        return usize::from(color::distance(a[pixel], b[pixel]))
            * usize::from(DEEP_STEPS_PER_LEVEL);
    }
    floats::steps_between(a.float_pixel(pixel), b.float_pixel(pixel))
}

/// The largest difference in any channel, at either depth.
#[inline]
fn worst_channel<T: Copy + Into<u16>>(a: &[T; 4], b: &[T; 4]) -> u16 {
    (0..4).fold(0, |worst, channel| {
        worst.max(u16::abs_diff(a[channel].into(), b[channel].into()))
    })
}

impl Difference {
    pub(crate) fn between(a: &Frame, b: &Frame) -> Self {
        Self::within(a, b, a.rect(), |_| true)
    }

    /// Over the pixels of `rect` for which `is_counted` holds; it is asked only of those that differ.
    pub(crate) fn within(
        a: &Frame,
        b: &Frame,
        rect: Rect,
        mut is_counted: impl FnMut(Pixel) -> bool,
    ) -> Self {
        let size = a.size();
        assert_eq!(size, b.size(), "only frames of one size have a difference");

        if has_floats(a, b) {
            return Self::of_floats(a, b, rect, is_counted);
        }

        let deep = a.deep().zip(b.deep());
        let mut difference = Self {
            sixteen_bit: deep.is_some(),
            rounded: a.deep().is_some() != b.deep().is_some(),
            ..Self::default()
        };

        for y in rect.y..rect.bottom() {
            let start = Pixel::new(rect.x, y);
            let first = size.index(start);
            let end = first + rect.width as usize;

            if let Some((deep_a, deep_b)) = deep {
                let row_a = &deep_a[first..end];
                let row_b = &deep_b[first..end];
                difference.add_row(start, row_a, row_b, &mut is_counted);
            } else {
                let row_a = &a.pixels()[first..end];
                let row_b = &b.pixels()[first..end];
                difference.add_row(start, row_a, row_b, &mut is_counted);
            }
        }
        difference
    }

    fn of_floats(
        a: &Frame,
        b: &Frame,
        rect: Rect,
        mut is_counted: impl FnMut(Pixel) -> bool,
    ) -> Self {
        let mut difference = Self {
            sixteen_bit: true,
            rounded: is_shallow(a) || is_shallow(b),
            ..Self::default()
        };
        for pixel in rect.pixels() {
            let steps = float_steps(a, b, pixel);
            if steps == 0 || !is_counted(pixel) {
                continue;
            }
            if steps > difference.max() {
                difference.worst_floats =
                    Some((pixel, [a, b].map(|frame| frame.float_pixel(pixel))));
            }
            difference.count(steps);
            difference.add_to_tally(Tally::only(pixel));
        }
        difference
    }

    /// Equal stretches are skipped with `memcmp`, which is vectorised on every platform.
    pub(crate) fn add_row<T>(
        &mut self,
        start: Pixel,
        a: &[[T; 4]],
        b: &[[T; 4]],
        is_counted: &mut impl FnMut(Pixel) -> bool,
    ) where
        T: Copy + Eq + Into<u16>,
    {
        if a == b {
            return;
        }

        let stretches = a.chunks(STRETCH_PIXELS).zip(b.chunks(STRETCH_PIXELS));
        for (place, (stretch_a, stretch_b)) in stretches.enumerate() {
            if stretch_a == stretch_b {
                continue;
            }

            // In passes of their own, which the compiler can vectorise.
            let mut levels = [0; STRETCH_PIXELS];
            for (off, (color_a, color_b)) in levels.iter_mut().zip(stretch_a.iter().zip(stretch_b))
            {
                *off = worst_channel(color_a, color_b);
            }
            let left = start.x + (place * STRETCH_PIXELS) as u32;
            for (offset, off) in (0..STRETCH_PIXELS as u32).zip(&mut levels) {
                if *off > 0 && !is_counted(Pixel::new(left + offset, start.y)) {
                    *off = 0;
                }
            }
            self.add_stretch(Pixel::new(left, start.y), &levels);
        }
    }

    /// `levels` are those by which the pixels from `start` on differ.
    fn add_stretch(&mut self, start: Pixel, levels: &[u16; STRETCH_PIXELS]) {
        let mut differing: u64 = 0;
        for (offset, &off) in levels.iter().enumerate() {
            differing |= u64::from(off > 0) << offset;
        }
        if differing == 0 {
            return;
        }

        let first = Pixel::new(start.x + differing.trailing_zeros(), start.y);
        let width = differing.ilog2() + 1 - differing.trailing_zeros();
        self.add_to_tally(Tally {
            count: differing.count_ones() as usize,
            first,
            bounds: Rect::new(first.x, first.y, width, 1),
        });
        while differing != 0 {
            self.count(levels[differing.trailing_zeros() as usize].into());
            // This clears the lowest bit.
            differing &= differing - 1;
        }
    }

    #[inline]
    fn count(&mut self, levels: usize) {
        if self.counts.len() <= levels {
            self.counts.resize(levels + 1, 0);
        }
        self.counts[levels] += 1;
    }

    fn add_to_tally(&mut self, more: Tally) {
        self.tally = Some(self.tally.map_or(more, |tally| tally.joined(more)));
    }

    /// How many pixels differ at all.
    pub(crate) fn differing(&self) -> usize {
        self.over(0)
    }

    /// The most levels by which any pixel differs.
    pub(crate) fn max(&self) -> usize {
        self.counts.len().saturating_sub(1)
    }

    /// How many pixels differ by more than `levels`.
    pub(crate) fn over(&self, levels: usize) -> usize {
        self.counts.iter().skip(levels + 1).sum()
    }

    /// How many pixels exceed a tolerance, which counts levels of 255 at any depth.
    pub(crate) fn beyond(&self, tolerance: usize) -> usize {
        if self.sixteen_bit {
            return self.over(tolerance * usize::from(DEEP_STEPS_PER_LEVEL));
        }
        self.over(tolerance)
    }

    /// The least tolerance that at most `pixels` exceed.
    pub(crate) fn least_tolerance(&self, pixels: usize) -> usize {
        (0..WIDEST_TOLERANCE)
            .find(|&tolerance| self.beyond(tolerance) <= pixels)
            .unwrap_or(WIDEST_TOLERANCE)
    }

    /// The tolerance that lets this pass, and least besides. `None` if only one that lets all
    /// `compared` pixels differ would.
    pub(crate) fn tightest_tolerance(&self, compared: usize) -> Option<TolerancePair> {
        let pairs = (0..WIDEST_TOLERANCE).map(|channel| TolerancePair {
            channel,
            pixels: self.beyond(channel),
        });
        pairs
            .filter(|pair| pair.pixels < compared)
            .min_by_key(|pair| (pair.hides_a_seam(), pair.looseness()))
    }

    /// The sum over all pixels of the worst channel's difference.
    pub(crate) fn total(&self) -> usize {
        self.counts
            .iter()
            .enumerate()
            .map(|(levels, pixels)| levels * pixels)
            .sum()
    }

    fn top_level(&self) -> usize {
        if self.sixteen_bit {
            u16::MAX.into()
        } else {
            u8::MAX.into()
        }
    }

    /// In doubling ranges: 1, 2, 3 to 4, 5 to 8 and so on. Empty ones are left out.
    pub(crate) fn histogram(&self) -> Vec<Bucket> {
        let mut buckets = Vec::new();
        for power in 0..=u16::BITS {
            let limit: usize = 1 << power;
            let from = limit / 2 + 1;
            let to = limit.min(self.top_level());
            if from > to {
                break;
            }

            let pixels = self.over(from - 1) - self.over(to);
            if pixels > 0 {
                buckets.push(Bucket { from, to, pixels });
            }
        }
        buckets
    }

    pub(crate) fn summary(&self) -> String {
        let Some(tally) = self.tally else {
            return "no pixel".to_owned();
        };

        if let Some((pixel, [one, other])) = self.worst_floats {
            return format!("{tally}, and most at {pixel}: {one:?} against {other:?}");
        }

        let levels = plural(self.max(), "level");
        let depth = if self.sixteen_bit { " of 65535" } else { "" };
        format!("{tally}, by up to {levels}{depth}")
    }

    pub(crate) fn histogram_text(&self) -> String {
        let differing = self.differing();

        let mut lines = Vec::new();
        for bucket in self.histogram() {
            let range = bucket.range_text();
            // Rounded up, so that the smallest bucket shows too.
            let bar = "#".repeat((bucket.pixels * FULL_BAR).div_ceil(differing));
            lines.push(format!("{range:>9} {:>8} {bar}", bucket.pixels));
        }
        format!("   levels   pixels\n{}", lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::testing::seeded;
    use crate::picture::geometry::Size;

    const ROWS: u32 = 3;
    const WIDEST: u32 = 200;

    fn deep_pixel(red: u16) -> Frame {
        Frame::from_deep(Size::new(1, 1), vec![[red, 0, 0, 65_535]])
    }

    #[test]
    fn two_deep_frames_are_compared_at_16_bits() {
        let difference = Difference::between(&deep_pixel(2570), &deep_pixel(2573));
        assert_eq!(difference.max(), 3);
    }

    #[test]
    fn a_deep_frame_is_rounded_to_compare_it_with_a_shallow_one() {
        let shallow = Frame::filled(Size::new(1, 1), [10, 0, 0, 255]);
        let difference = Difference::between(&deep_pixel(2573), &shallow);
        assert!(difference.rounded);
        assert_eq!(difference.differing(), 0);
    }

    /// Changes to make to a frame: x, y, the channel and its new value.
    fn edits() -> impl Strategy<Value = Vec<(u32, u32, usize, u8)>> {
        let edit = (0..WIDEST, 0..ROWS, 0usize..4, any::<u8>());
        prop::collection::vec(edit, 0..12)
    }

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn agrees_with_a_plain_loop(width in 1..WIDEST, edits in edits()) {
            let a = Frame::filled(Size::new(width, ROWS), [9, 99, 199, 0]);
            let mut b = a.clone();
            for (x, y, channel, value) in edits {
                b[Pixel::new(x % width, y)][channel] = value;
            }

            let mut differing = 0;
            let mut largest = 0;
            for pixel in a.rect().pixels() {
                let levels = color::distance(a[pixel], b[pixel]);
                if levels > 0 {
                    differing += 1;
                }
                largest = largest.max(levels);
            }

            let found = Difference::between(&a, &b);
            let in_buckets: usize = found.histogram().iter().map(|bucket| bucket.pixels).sum();
            prop_assert_eq!(found.differing(), differing);
            prop_assert_eq!(found.max(), usize::from(largest));
            prop_assert_eq!(in_buckets, differing);

            let tally = Tally::of(a.rect().pixels().filter(|&pixel| a[pixel] != b[pixel]));
            let fields = |tally: Tally| (tally.count, tally.first, tally.bounds);
            prop_assert_eq!(found.tally.map(fields), tally.map(fields));
        }
    }
}
