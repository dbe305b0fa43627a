//! Finds the filter that a picture was resized with.

use fast_image_resize::ResizeAlg;
use glam::DVec2;

use super::resample::{self, resized};
use crate::picture::geometry::Rect;
use crate::picture::{Frame, color};

/// Filters are told apart on about this many pixels.
const SAMPLES: usize = 50_000;

/// A pixel counts for no more than this many levels there, so that a fault does not choose the filter.
const MOST_PER_PIXEL: u8 = 24;

/// Of a larger picture, only so many bands of rows are resized in every way.
const MOST_TRIED_WHOLE: usize = 1 << 20;
const BANDS: u32 = 16;
const BAND_ROWS: u32 = 8;

/// No filter reads further than this, in pixels of the coarser picture.
const FILTER_REACH: f64 = 4.0;

/// That part of the reference, resized with whichever filter comes nearest to `seen`.
pub(super) fn resized_like(seen: &Frame, reference: &Frame, source: [DVec2; 2]) -> Frame {
    let size = seen.size();
    let mut trials = Vec::new();
    if size.area() <= MOST_TRIED_WHOLE || size.height <= BANDS * BAND_ROWS {
        trials.push(Trial::of(seen.rect(), seen, reference, source));
    } else {
        for band in 0..BANDS {
            let top = (size.height - BAND_ROWS) * (2 * band + 1) / (2 * BANDS);
            let rows = Rect::new(0, top, size.width, BAND_ROWS);
            trials.push(Trial::of(rows, seen, reference, source));
        }
    }

    let samples_each = SAMPLES / trials.len();
    let error = |way: &ResizeAlg| -> u64 {
        trials
            .iter()
            .map(|trial| trial.error(*way, samples_each))
            .sum()
    };
    let best = resample::USUAL.into_iter().min_by_key(error);
    resized(
        reference,
        source,
        size,
        best.expect("there are filters to try"),
    )
}

/// Some rows of the picture, and those of the reference that they were made from.
struct Trial {
    seen: Frame,
    reference: Frame,
    source: [DVec2; 2],
}

impl Trial {
    fn of(rows: Rect, seen: &Frame, reference: &Frame, [from, to]: [DVec2; 2]) -> Self {
        let per_row = (to.y - from.y) / f64::from(seen.size().height);
        let [top, bottom] = [rows.y, rows.bottom()].map(|row| from.y + f64::from(row) * per_row);
        let reach = FILTER_REACH * per_row.max(1.0);
        let size = reference.size();
        let read = Rect::clamped(
            0,
            (top - reach) as i64,
            size.width.into(),
            (bottom + reach) as i64,
            size,
        );

        let skipped = f64::from(read.y);
        Self {
            seen: seen.crop(rows),
            reference: reference.crop(read),
            source: [from.with_y(top - skipped), to.with_y(bottom - skipped)],
        }
    }

    fn error(&self, way: ResizeAlg, samples: usize) -> u64 {
        let size = self.seen.size();
        let predicted = resized(&self.reference, self.source, size, way);
        let both = self.seen.pixels().iter().zip(predicted.pixels());
        both.step_by((size.area() / samples) | 1)
            .map(|(&a, &b)| u64::from(color::distance(a, b).min(MOST_PER_PIXEL)))
            .sum()
    }
}
