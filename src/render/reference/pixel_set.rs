//! Some of a surface's pixels, so that a drawing costs only as much as is asked of it.

use std::iter;
use std::sync::OnceLock;

use crate::picture::geometry::{Pixel, Rect, Size};

const WORD_BITS: u32 = u64::BITS;

/// Its members are numbered from 0, row by row.
#[derive(Clone)]
pub(crate) struct PixelSet {
    size: Size,
    /// One bit for each pixel. Each row starts a word.
    words: Vec<u64>,
    /// How many members come before each word.
    members_before: OnceLock<Vec<u32>>,
}

impl PixelSet {
    pub(crate) fn of(size: Size, pixels: impl IntoIterator<Item = Pixel>) -> Self {
        let words_a_row = size.width.div_ceil(WORD_BITS) as usize;
        let mut set = Self {
            size,
            words: vec![0; words_a_row * size.height as usize],
            members_before: OnceLock::new(),
        };
        for pixel in pixels {
            set.insert(pixel);
        }
        set
    }

    pub(super) fn whole(size: Size) -> Self {
        let mut set = Self::of(size, []);
        for y in 0..size.height {
            for left in (0..size.width).step_by(WORD_BITS as usize) {
                let word = set.word_of(Pixel::new(left, y));
                set.words[word] = bits_below(size.width - left);
            }
        }
        set
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(super) fn len(&self) -> usize {
        let counts = self.words.iter().map(|word| word.count_ones() as usize);
        counts.sum()
    }

    #[inline]
    pub(super) fn insert(&mut self, pixel: Pixel) {
        let word = self.word_of(pixel);
        self.words[word] |= 1 << (pixel.x % WORD_BITS);
        self.members_before.take();
    }

    pub(super) fn contains(&self, pixel: Pixel) -> bool {
        self.words[self.word_of(pixel)] & 1 << (pixel.x % WORD_BITS) != 0
    }

    /// Of a member. Any other pixel gets the number of the next member.
    #[inline]
    pub(super) fn number(&self, pixel: Pixel) -> usize {
        let members_before = self.members_before.get_or_init(|| self.count_members());
        let word = self.word_of(pixel);
        let to_the_left = self.words[word] & bits_below(pixel.x % WORD_BITS);
        (members_before[word] + to_the_left.count_ones()) as usize
    }

    /// Its members in `area`, row by row.
    #[inline]
    pub(crate) fn within(&self, area: Rect) -> impl Iterator<Item = Pixel> {
        let first_left = area.x - area.x % WORD_BITS;
        (area.y..area.bottom()).flat_map(move |y| {
            let lefts = (first_left..area.right()).step_by(WORD_BITS as usize);
            lefts.flat_map(move |left| self.in_word(Pixel::new(left, y), area))
        })
    }

    /// Of the word that starts at `start`, the members between the sides of `area`.
    #[inline]
    fn in_word(&self, start: Pixel, area: Rect) -> impl Iterator<Item = Pixel> {
        let before_area = bits_below(area.x.saturating_sub(start.x));
        let to_its_end = bits_below(area.right() - start.x);
        let mut bits = self.words[self.word_of(start)] & to_its_end & !before_area;
        iter::from_fn(move || {
            if bits == 0 {
                return None;
            }
            let x = start.x + bits.trailing_zeros();
            bits &= bits - 1;
            Some(Pixel::new(x, start.y))
        })
    }

    #[inline]
    fn word_of(&self, pixel: Pixel) -> usize {
        let words_a_row = self.size.width.div_ceil(WORD_BITS) as usize;
        pixel.y as usize * words_a_row + (pixel.x / WORD_BITS) as usize
    }

    fn count_members(&self) -> Vec<u32> {
        let mut members_before = Vec::with_capacity(self.words.len());
        let mut count = 0;
        for word in &self.words {
            members_before.push(count);
            count += word.count_ones();
        }
        members_before
    }
}

/// The lowest `count` bits, or all if there are no more.
#[inline]
fn bits_below(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn members_are_found_and_numbered_row_by_row_across_words() {
        let size = Size::new(150, 3);
        let is_member = |pixel: &Pixel| (pixel.x * 7 + pixel.y).is_multiple_of(3);
        let members: Vec<Pixel> = size.rect().pixels().filter(is_member).collect();
        let set = PixelSet::of(size, members.iter().rev().copied());

        assert_eq!(set.len(), members.len());
        for (number, &pixel) in members.iter().enumerate() {
            assert_eq!(set.number(pixel), number);
        }
        let area = Rect::new(63, 1, 66, 2);
        assert!(set.within(area).eq(area.pixels().filter(is_member)));
        assert!(PixelSet::whole(size).within(area).eq(area.pixels()));
        assert_eq!(PixelSet::whole(size).len(), 150 * 3);
    }
}
