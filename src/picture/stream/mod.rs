//! Compares two PNGs as they are decoded, without holding either whole.
//!
//! Most of a PNG's decoding is its Paeth filter, in which each pixel waits for the one before. Two pictures
//! go through that side by side in the time of one. Whatever is unusual is left to the ordinary decoder.

mod filtered;
#[cfg(test)]
mod tests;
mod unfilter;

use std::path::Path;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;

use self::filtered::{Band, FilteredRows};
use self::unfilter::Row;
use super::color::OPAQUE;
use super::difference::Difference;
use super::geometry::{Pixel, Size};

/// Rows handed over at a time.
const BAND_ROWS: u32 = 8;

/// How many bands a thread may inflate before they are compared.
const MOST_BANDS_AHEAD: usize = 8;

/// Smaller images are as quick to decode whole.
const LEAST_PIXELS: usize = 1 << 20;

pub(crate) struct Streamed {
    pub size: Size,
    pub difference: Difference,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum OnDifference {
    Count,
    /// For a caller that then needs both pictures whole.
    GiveUp,
}

/// `None` if the files must be decoded whole: they are small, of another layout, or damaged.
pub(crate) fn compare(
    reference: &Path,
    image: &Path,
    on_difference: OnDifference,
) -> Option<Streamed> {
    let pictures = [FilteredRows::open(reference)?, FilteredRows::open(image)?];
    if pictures[0].size.area() < LEAST_PIXELS {
        return None;
    }
    compare_rows(pictures, on_difference)
}

fn compare_rows(pictures: [FilteredRows; 2], on_difference: OnDifference) -> Option<Streamed> {
    let size = pictures[0].size;
    if pictures[1].size != size {
        return None;
    }

    std::thread::scope(|scope| {
        // They are dropped before the scope waits, which stops their threads if this gives up.
        let inflaters = pictures.map(|picture| Inflater::start(picture, scope));
        let mut comparer = Comparer::new(
            size,
            inflaters.each_ref().map(|inflater| inflater.has_alpha),
        );
        while comparer.rows_done < size.height {
            let mut bands = [inflaters[0].next_band()?, inflaters[1].next_band()?];
            comparer.add(&mut bands);
            if comparer.difference.tally.is_some() && on_difference == OnDifference::GiveUp {
                return None;
            }
            for (inflater, band) in inflaters.iter().zip(bands) {
                inflater.give_back(band);
            }
        }
        let difference = comparer.difference;
        Some(Streamed { size, difference })
    })
}

struct Comparer {
    difference: Difference,
    rows_done: u32,
    /// The last row of each picture.
    above: [Vec<[u8; 4]>; 2],
    has_alpha: [bool; 2],
}

impl Comparer {
    fn new(size: Size, has_alpha: [bool; 2]) -> Self {
        let nothing = vec![[0; 4]; size.width as usize];
        Self {
            difference: Difference::default(),
            rows_done: 0,
            above: [nothing.clone(), nothing],
            has_alpha,
        }
    }

    fn add(&mut self, [reference, image]: &mut [Band; 2]) {
        let width = self.above[0].len();
        let rows = reference.rows(width).zip(image.rows(width));
        for ((filter, pixels), (other_filter, other_pixels)) in rows {
            unfilter::both(
                Row {
                    filter,
                    pixels,
                    above: &self.above[0],
                },
                Row {
                    filter: other_filter,
                    pixels: other_pixels,
                    above: &self.above[1],
                },
            );
            self.keep(0, pixels);
            self.keep(1, other_pixels);

            let start = Pixel::new(0, self.rows_done);
            self.difference
                .add_row(start, &self.above[0], &self.above[1], &mut |_| true);
            self.rows_done += 1;
        }
    }

    /// No filter mixes channels, so a picture without alpha can be given one in its row above.
    fn keep(&mut self, picture: usize, row: &[[u8; 4]]) {
        let least_alpha = if self.has_alpha[picture] { 0 } else { OPAQUE };
        let alpha_bits = u32::from_ne_bytes([0, 0, 0, least_alpha]);
        for (kept, &pixel) in self.above[picture].iter_mut().zip(row) {
            *kept = (u32::from_ne_bytes(pixel) | alpha_bits).to_ne_bytes();
        }
    }
}

/// A thread that inflates one picture. It stops at an error, or when its bands are no longer wanted.
struct Inflater {
    inflated: Receiver<Band>,
    spent: Sender<Band>,
    has_alpha: bool,
}

impl Inflater {
    fn start<'scope>(mut picture: FilteredRows, scope: &'scope Scope<'scope, '_>) -> Self {
        let (sender, inflated) = mpsc::sync_channel(MOST_BANDS_AHEAD);
        let (spent, reusable) = mpsc::channel();
        let has_alpha = picture.has_alpha;
        scope.spawn(move || {
            for _ in 0..picture.size.height.div_ceil(BAND_ROWS) {
                let mut band = reusable.try_recv().unwrap_or_default();
                picture.read(BAND_ROWS, &mut band)?;
                sender.send(band).ok()?;
            }
            Some(())
        });
        Self {
            inflated,
            spent,
            has_alpha,
        }
    }

    fn next_band(&self) -> Option<Band> {
        self.inflated.recv().ok()
    }

    fn give_back(&self, band: Band) {
        // The thread may have ended, and then needs no buffer.
        drop(self.spent.send(band));
    }
}
