//! Which pixels differ by more than rounding, or than the noise that a picture has been through.

use glam::Vec4;
use rayon::prelude::*;

use super::coarse_color::CoarseColor;
use super::grid::{Grid, Point};
use super::pair::Fidelity;
use super::sample::{Weighted, spread_over};
use super::visible::{SIDES, Visible, around, length, visible};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};

/// A lone pixel may be off by this many levels from rounding alone: once in the shader, once in the blend.
const ROUNDING: u8 = 2;

/// A fill that is off by this many levels throughout has another colour.
const LEAST_RECOLORING: u8 = 2;

/// A pixel is part of such a fill if those this far away have changed just as it has.
const FILL_REACH: i32 = 2;

/// Noise is measured on about this many pixels.
const SAMPLES: usize = 20_000;

/// A difference is beyond noise if it is this many times what three in four pixels stay under.
const NOISE_MARGIN: f32 = 3.0;
const NOISE_QUANTILE: f32 = 0.75;

/// Noise grows with the contrast around it. For each class: the contrast that it reaches, and the
/// least and the most that is tolerated. The most keeps a fault of the whole frame from passing for noise.
const NOISE_CLASSES: [NoiseClass; 4] = [
    NoiseClass::new(12.0, 2.5, 5.0),
    NoiseClass::new(40.0, 4.0, 8.0),
    NoiseClass::new(100.0, 6.0, 12.0),
    NoiseClass::new(f32::MAX, 9.0, 20.0),
];

/// Compression and resampling spread an edge's error this many pixels.
const RINGING_REACH: i32 = 3;

/// Noise has a long tail. Pixels that pass its limit are still ripples if they have fewer fellows within
/// so many pixels than a line has, and pass it by less than this factor.
const RIPPLE_REACH: i32 = 4;
const FELLOWS_IN_A_LINE: usize = 8;
const MOST_RIPPLE: f32 = 2.0;

/// An edge at the far side of a JPEG block leaves ripples of up to so many levels where all is flat.
const RIPPLE_ACROSS_A_BLOCK: f32 = 14.0;

struct NoiseClass {
    up_to_contrast: f32,
    least: f32,
    most: f32,
}

impl NoiseClass {
    const fn new(up_to_contrast: f32, least: f32, most: f32) -> Self {
        Self {
            up_to_contrast,
            least,
            most,
        }
    }
}

/// How many levels each pixel is visibly off by, and 0 for those that are within the tolerance.
pub(super) fn distances(image: &Frame, reference: &Frame, fidelity: Fidelity) -> Grid<u8> {
    let all = raw_distances(image, reference);
    let tolerance = match fidelity {
        Fidelity::ToTheLevel => return all,
        Fidelity::Exact => None,
        Fidelity::Noisy => Some(NoiseTolerance::measure(image, reference)),
    };

    let mut kept = all.clone();
    for_each_row(&mut kept, image, |y, row| {
        for (x, distance) in (0..).zip(row).filter(|(_, distance)| **distance > 0) {
            let point = Point::new(x, y);
            let counts = match &tolerance {
                Some(tolerance) => tolerance.is_exceeded(point),
                None => *distance > ROUNDING || is_in_recolored_fill(image, reference, &all, point),
            };
            if !counts {
                *distance = 0;
            }
        }
    });
    match tolerance {
        Some(tolerance) => {
            let without_most = tolerance.without_ripples(&kept, FELLOWS_IN_A_LINE);
            // The middle of a cluster of ripples is alone only now.
            tolerance.without_ripples(&without_most, FELLOWS_IN_A_LINE / 2)
        }
        None => kept,
    }
}

fn for_each_row(grid: &mut Grid<u8>, frame: &Frame, work: impl Fn(i32, &mut [u8]) + Sync) {
    /// Fewer rows are not worth handing to another thread.
    const LEAST_ROWS: usize = 64;

    let rows = grid.cells_mut().par_chunks_mut(frame.size().width as usize);
    rows.enumerate()
        .with_min_len(LEAST_ROWS)
        .for_each(|(y, row)| work(y as i32, row));
}

fn raw_distances(image: &Frame, reference: &Frame) -> Grid<u8> {
    let mut distances = Grid::new(image.rect());
    for_each_row(&mut distances, image, |y, row| {
        let after = image.row(y as u32);
        let before = reference.row(y as u32);
        if after == before {
            return;
        }
        for ((distance, &after), &before) in row.iter_mut().zip(after).zip(before) {
            if after != before {
                *distance = visible_distance(after, before);
            }
        }
    });
    distances
}

#[inline]
fn visible_distance(a: Rgba, b: Rgba) -> u8 {
    if a[3] & b[3] == u8::MAX {
        return color::distance(a, b);
    }
    (length(visible(a) - visible(b)) + 0.5) as u8
}

fn is_in_recolored_fill(image: &Frame, reference: &Frame, all: &Grid<u8>, point: Point) -> bool {
    if all.get(point) < LEAST_RECOLORING {
        return false;
    }
    let is_alike = |near: Point| {
        image.seen(near) == image.seen(point) && reference.seen(near) == reference.seen(point)
    };
    // A block to any one side will do, so that the fill counts right up to its corners.
    let diagonals = SIDES.map(|side| side + side.perp());
    diagonals.into_iter().any(|way| {
        let far = way * (2 * FILL_REACH);
        let block = [way, far / 2, far, far.with_x(0), far.with_y(0)];
        block.into_iter().all(|step| is_alike(point + step))
    })
}

/// Both kinds of noise keep the mean of a small area, and a real difference moves it.
struct NoiseTolerance<'a> {
    image: &'a Frame,
    reference: &'a Frame,
    /// The reference as compression would leave it. The image may be like either.
    coarse: CoarseColor<'a>,
    /// For each of [`NOISE_CLASSES`].
    limits: [f32; 4],
}

impl<'a> NoiseTolerance<'a> {
    fn measure(image: &'a Frame, reference: &'a Frame) -> Self {
        let mut tolerance = Self {
            image,
            reference,
            coarse: CoarseColor::of(reference),
            limits: [0.0; 4],
        };

        let mut errors: [Weighted; 4] = Default::default();
        for point in spread_over(image.rect(), SAMPLES) {
            errors[tolerance.class_at(point)].add(tolerance.local_error(point), 1.0);
        }
        for (index, class) in NOISE_CLASSES.iter().enumerate() {
            let usual = errors[index].quantile(NOISE_QUANTILE);
            tolerance.limits[index] = (NOISE_MARGIN * usual).clamp(class.least, class.most);
        }
        tolerance
    }

    fn class_at(&self, point: Point) -> usize {
        let contrast = self.reference.contrast(point, RINGING_REACH);
        let is_below = |class: &&NoiseClass| class.up_to_contrast < contrast;
        NOISE_CLASSES.iter().take_while(is_below).count()
    }

    fn local_error(&self, point: Point) -> f32 {
        let plain = self.local_change(self.reference, point);
        if plain == 0.0 {
            return plain;
        }
        plain.min(self.local_change(&self.coarse, point))
    }

    /// The change of the pixel and its neighbours, weighted 1, 2, 1 each way.
    fn local_change(&self, from: &impl Visible, point: Point) -> f32 {
        const WEIGHTS: [f32; 3] = [0.25, 0.5, 0.25];

        let mut sum = Vec4::ZERO;
        for (dy, down) in (-1..).zip(WEIGHTS) {
            for (dx, across) in (-1..).zip(WEIGHTS) {
                let near = point + Point::new(dx, dy);
                sum += (self.image.seen(near) - from.seen(near)) * (across * down);
            }
        }
        Fidelity::Noisy.size(sum)
    }

    fn without_ripples(&self, distances: &Grid<u8>, least_fellows: usize) -> Grid<u8> {
        let mut kept = distances.clone();
        for_each_row(&mut kept, self.image, |y, row| {
            for (x, distance) in (0..).zip(row).filter(|(_, distance)| **distance > 0) {
                let point = Point::new(x, y);
                let mut fellows =
                    around(point, RIPPLE_REACH).filter(|&near| distances.get(near) > 0);
                let is_alone = fellows.nth(least_fellows - 1).is_none();
                if is_alone && self.local_error(point) <= self.most_ripple(point) {
                    *distance = 0;
                }
            }
        });
        kept
    }

    fn most_ripple(&self, point: Point) -> f32 {
        (MOST_RIPPLE * self.limits[self.class_at(point)]).max(RIPPLE_ACROSS_A_BLOCK)
    }

    fn is_exceeded(&self, point: Point) -> bool {
        let own = self.image.seen(point) - self.reference.seen(point);
        if Fidelity::Noisy.size(own) <= self.limits[0] {
            return false;
        }
        let error = self.local_error(point);
        // The class is costly to find, and matters only between the extremes.
        error > self.limits[3]
            || (error > self.limits[0] && error > self.limits[self.class_at(point)])
    }
}
