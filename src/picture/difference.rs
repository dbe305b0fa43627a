//! How two frames of one size differ.

use serde::{Deserialize, Serialize};

use super::Frame;
use super::geometry::{Pixel, Rect, Tally};
use crate::base::words::plural;

#[derive(Clone, Debug, Default)]
pub(crate) struct Difference {
    pub tally: Option<Tally>,
    /// How many pixels differ by each number of levels, in their worst channel.
    counts: Vec<usize>,
    pub sixteen_bit: bool,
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

pub(crate) const ROUNDED_NOTE: &str =
    "a 16-bit image was rounded to 8 bits to compare it with an 8-bit one";

/// 65,535 is 255 times this.
const DEEP_STEPS_A_LEVEL: usize = 257;

/// Whether the frames differ at `pixel` by more than a tolerance, as [`Difference::beyond`] counts it.
pub(crate) fn exceeds(a: &Frame, b: &Frame, pixel: Pixel, tolerance: u8) -> bool {
    let Some((deep_a, deep_b)) = a.deep().zip(b.deep()) else {
        return crate::picture::color::distance(a[pixel], b[pixel]) > tolerance;
    };
    let index = a.size().index(pixel);
    let most = usize::from(tolerance) * DEEP_STEPS_A_LEVEL;
    (0..4).any(|c| usize::from(deep_a[index][c].abs_diff(deep_b[index][c])) > most)
}

impl Difference {
    pub(crate) fn between(a: &Frame, b: &Frame) -> Self {
        Self::within(a, b, a.rect(), |_| true)
    }

    /// Over the pixels of `rect` for which `counts` holds; it is asked only of those that differ.
    pub(crate) fn within(
        a: &Frame,
        b: &Frame,
        rect: Rect,
        mut counts: impl FnMut(Pixel) -> bool,
    ) -> Self {
        assert_eq!(
            a.size(),
            b.size(),
            "only frames of one size have a difference"
        );
        let deep = a.deep().zip(b.deep());
        let mut difference = Self {
            sixteen_bit: deep.is_some(),
            rounded: a.deep().is_some() != b.deep().is_some(),
            ..Self::default()
        };
        for y in rect.y..rect.bottom() {
            let start = Pixel::new(rect.x, y);
            let row = a.size().index(start)..a.size().index(start) + rect.width as usize;
            match deep {
                Some((a, b)) => difference.add_row(start, &a[row.clone()], &b[row], &mut counts),
                None => difference.add_row(
                    start,
                    &a.pixels()[row.clone()],
                    &b.pixels()[row],
                    &mut counts,
                ),
            }
        }
        difference
    }

    /// Equal stretches are skipped with `memcmp`, which is vectorised on every platform.
    pub(crate) fn add_row<T>(
        &mut self,
        start: Pixel,
        a: &[[T; 4]],
        b: &[[T; 4]],
        counts: &mut impl FnMut(Pixel) -> bool,
    ) where
        T: Copy + Eq + Into<usize>,
    {
        const STRETCH: usize = 64;
        if a == b {
            return;
        }
        for (stretch, (a, b)) in a
            .chunks(STRETCH)
            .zip(b.chunks(STRETCH))
            .enumerate()
            .filter(|(_, (a, b))| a != b)
        {
            for (x, (a, b)) in a.iter().zip(b).enumerate().filter(|(_, (a, b))| a != b) {
                let pixel = Pixel::new(start.x + (stretch * STRETCH + x) as u32, start.y);
                if counts(pixel) {
                    self.add(
                        pixel,
                        (0..4)
                            .map(|c| a[c].into().abs_diff(b[c].into()))
                            .max()
                            .unwrap_or(0),
                    );
                }
            }
        }
    }

    fn add(&mut self, pixel: Pixel, levels: usize) {
        if self.counts.len() <= levels {
            self.counts.resize(levels + 1, 0);
        }
        self.counts[levels] += 1;
        let tally = self.tally.get_or_insert(Tally {
            count: 0,
            first: pixel,
            bounds: pixel.rect(),
        });
        tally.count += 1;
        tally.bounds = tally.bounds.union(pixel.rect());
    }

    pub(crate) fn differing(&self) -> usize {
        self.over(0)
    }

    pub(crate) fn max(&self) -> usize {
        self.counts.len().saturating_sub(1)
    }

    /// How many pixels differ by more than `levels`.
    pub(crate) fn over(&self, levels: usize) -> usize {
        self.counts.iter().skip(levels + 1).sum()
    }

    /// How many pixels exceed a tolerance, which counts levels of 255 at any depth.
    pub(crate) fn beyond(&self, tolerance: usize) -> usize {
        self.over(if self.sixteen_bit {
            tolerance * DEEP_STEPS_A_LEVEL
        } else {
            tolerance
        })
    }

    /// The least tolerance that at most `pixels` exceed.
    pub(crate) fn least_tolerance(&self, pixels: usize) -> usize {
        (0..255)
            .find(|&tolerance| self.beyond(tolerance) <= pixels)
            .unwrap_or(255)
    }

    /// The sum over all pixels of the worst channel's difference.
    pub(crate) fn total(&self) -> usize {
        self.counts
            .iter()
            .enumerate()
            .map(|(levels, pixels)| levels * pixels)
            .sum()
    }

    /// In doubling ranges: 1, 2, 3 to 4, 5 to 8 and so on. Empty ones are left out.
    pub(crate) fn histogram(&self) -> Vec<Bucket> {
        let bucket = |power: u32| {
            let (from, to) = (
                (1 << power) / 2 + 1,
                (1 << power).min(if self.sixteen_bit { 65_535 } else { 255 }),
            );
            Bucket {
                from,
                to,
                pixels: self.over(from - 1) - self.over(to),
            }
        };
        (0..=16)
            .map(bucket)
            .filter(|bucket| bucket.from <= bucket.to && bucket.pixels > 0)
            .collect()
    }

    pub(crate) fn summary(&self) -> String {
        let depth = if self.sixteen_bit { " of 65535" } else { "" };
        match self.tally {
            Some(tally) => format!("{tally}, by up to {}{depth}", plural(self.max(), "level")),
            None => "no pixel".to_owned(),
        }
    }

    pub(crate) fn histogram_text(&self) -> String {
        let line = |bucket: &Bucket| {
            let range = if bucket.from == bucket.to {
                bucket.to.to_string()
            } else {
                format!("{}-{}", bucket.from, bucket.to)
            };
            format!(
                "{range:>9} {:>8} {}",
                bucket.pixels,
                "#".repeat((bucket.pixels * 30).div_ceil(self.differing()))
            )
        };
        let lines: Vec<String> = self.histogram().iter().map(line).collect();
        format!("   levels   pixels\n{}", lines.join("\n"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::picture::geometry::Size;

    #[test]
    fn two_deep_frames_are_compared_at_16_bits() {
        let deep = |red| Frame::from_deep(Size::new(1, 1), vec![[red, 0, 0, 65_535]]);
        assert_eq!(Difference::between(&deep(2570), &deep(2573)).max(), 3);
        let mixed = Difference::between(
            &deep(2573),
            &Frame::filled(Size::new(1, 1), [10, 0, 0, 255]),
        );
        assert!(mixed.rounded && mixed.differing() == 0);
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(256))]

        #[test]
        fn agrees_with_a_plain_loop(width in 1u32..200, edits in prop::collection::vec((0u32..200, 0u32..3, 0usize..4, any::<u8>()), 0..12)) {
            let a = Frame::filled(Size::new(width, 3), [9, 99, 199, 0]);
            let mut b = a.clone();
            for (x, y, channel, value) in edits {
                b[Pixel::new(x % width, y)][channel] = value;
            }
            let levels: Vec<usize> = a.rect().pixels().map(|p| crate::picture::color::distance(a[p], b[p]).into()).filter(|&d| d > 0).collect();
            let found = Difference::between(&a, &b);
            prop_assert_eq!(found.differing(), levels.len());
            prop_assert_eq!(found.max(), levels.iter().copied().max().unwrap_or(0));
            prop_assert_eq!(found.histogram().iter().map(|bucket| bucket.pixels).sum::<usize>(), levels.len());
        }
    }
}
