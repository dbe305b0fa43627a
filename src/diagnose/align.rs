//! Brings two pictures of different sizes onto one grid: crops, enlargements and fractional scales.

use glam::{DVec2, I64Vec2};
use rustfft::FftPlanner;
use rustfft::num_complex::Complex32;
use serde::Serialize;

use super::Hints;
use super::cause::LineAxis;
use super::filter::Filter;
use super::pair::{FramePair, Metric};
use super::warp::{self, Fit, Warp};
use crate::base::words::rounded;
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::picture::{Frame, color};

/// Scale factors that screens and screenshots commonly have.
const COMMON_SCALES: [f64; 7] = [1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0];

/// Edges must agree at least this well for two pictures to be of one thing.
const LEAST_LIKENESS: f64 = 0.35;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Alignment {
    /// The image's pixels to one of the reference's.
    pub scale: [f64; 2],
    /// Where the image's top left corner lies on the reference.
    pub origin: [f64; 2],
    /// The part of the reference that was compared.
    pub rect: Rect,
    pub cropped: bool,
    pub resampled: bool,
}

impl Alignment {
    pub(super) fn describe(&self) -> String {
        let scaled = (self.scale != [1.0; 2]).then(|| {
            format!(
                "is {} {}×",
                if self.resampled { "scaled" } else { "enlarged" },
                self.scale[0]
            )
        });
        let cropped = self.cropped.then(|| {
            format!(
                "is cropped differently, with its corner at ({}, {}) on the reference",
                self.origin[0], self.origin[1]
            )
        });
        let lost = match (self.cropped, self.resampled) {
            (true, true) => {
                "; after a crop and a rescale no offset can be known, and positions are good to a pixel"
            }
            (true, false) => "; after a crop the whole-pixel part of an offset cannot be known",
            (false, true) => {
                "; after a rescale positions are good to a pixel, and faint faults can hide"
            }
            (false, false) => "",
        };
        format!(
            "aligned first: the image {}{lost}",
            scaled
                .into_iter()
                .chain(cropped)
                .collect::<Vec<_>>()
                .join(" and ")
        )
    }
}

/// The part that both pictures show, on the reference's grid.
pub(super) struct AlignedFrames {
    pub image: Frame,
    pub reference: Frame,
    pub origin: Pixel,
    pub alignment: Alignment,
    /// From the reference to the image as given, and that image's size.
    warp: Warp,
    given: Size,
}

fn inverse(warp: Warp) -> Warp {
    Warp {
        scale: warp.scale.recip(),
        shift: -warp.shift / warp.scale,
        ..warp
    }
}

impl AlignedFrames {
    fn new(image: &Frame, reference: &Frame, warp: Warp) -> Option<Self> {
        let back = inverse(warp);
        let (from, to) = (
            back.shift,
            back.shift + image.size().as_vec2().as_dvec2() * back.scale,
        );
        let (min, max) = (
            (from - 0.01).ceil().as_i64vec2(),
            (to + 0.01).floor().as_i64vec2(),
        );
        let rect = Rect::clamped(min.x, min.y, max.x, max.y, reference.size());
        let cropped = from
            .abs()
            .max((to - reference.size().as_vec2().as_dvec2()).abs())
            .max_element()
            > 0.01;
        let [scale, origin] =
            [warp.scale, from].map(|pair| pair.to_array().map(|value| rounded(value, 3)));
        (rect.area() * 5
            >= reference
                .size()
                .area()
                .min((image.size().area() as f64 * back.scale.element_product()) as usize)
            && rect.area() > 0)
            .then_some(())?;
        let alignment = Alignment {
            scale,
            origin,
            rect,
            cropped,
            resampled: !warp.snaps(),
        };
        let mut aligned = Self {
            image: back.apply(image, reference.size()).crop(rect),
            reference: reference.crop(rect),
            origin: rect.corner(),
            alignment,
            warp,
            given: image.size(),
        };
        if !warp.snaps() {
            aligned.reference = aligned.as_seen(reference);
        }
        Some(aligned)
    }

    /// A picture on the reference's grid, put through all that the image has been through.
    pub(super) fn as_seen(&self, whole: &Frame) -> Frame {
        inverse(self.warp)
            .apply(&shrunk_smoothly(whole, self.warp, self.given), whole.size())
            .crop(self.alignment.rect)
    }

    /// The correlation of the two pictures' edges, which a change of colour leaves alone.
    fn likeness(&self) -> f64 {
        let (a, b) = (edges(&self.image), edges(&self.reference));
        let mean = |values: &[f32]| {
            values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64
        };
        let (mean_a, mean_b) = (mean(&a), mean(&b));
        let sums = a
            .iter()
            .zip(&b)
            .map(|(&a, &b)| (f64::from(a) - mean_a, f64::from(b) - mean_b))
            .fold([0.0; 3], |[ab, aa, bb], (a, b)| {
                [ab + a * b, aa + a * a, bb + b * b]
            });
        if self.image == self.reference {
            1.0
        } else {
            sums[0] / (sums[1] * sums[2]).sqrt().max(1e-9)
        }
    }
}

/// Shrinking averages several samples, as image editors do.
fn shrunk_smoothly(frame: &Frame, warp: Warp, size: Size) -> Frame {
    if warp.scale.max_element() >= 1.0 {
        return warp.apply(frame, size);
    }
    let reach = (1.0 - warp.scale.max_element().powi(2)).sqrt() * 0.4;
    let warps = [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)].map(|way| Warp {
        shift: warp.shift + DVec2::from(way) * reach,
        ..warp
    });
    Frame::from_fn(size, |pixel| {
        color::from_levels(
            warps
                .iter()
                .map(|warp| warp.sample(frame, pixel))
                .sum::<glam::Vec4>()
                / 4.0,
        )
    })
}

fn edges(frame: &Frame) -> Vec<f32> {
    let strength = |pixel: Pixel| {
        let (x, y) = (i64::from(pixel.x), i64::from(pixel.y));
        (f32::from(color::distance(frame[pixel], frame.clamped(x + 1, y)))
            + f32::from(color::distance(frame[pixel], frame.clamped(x, y + 1))))
        .sqrt()
    };
    frame.rect().pixels().map(strength).collect()
}

/// The likeliest whole-pixel moves from `reference` to `image`, by correlating their edges.
pub(super) fn likely_shifts(image: &Frame, reference: &Frame, count: usize) -> Vec<DVec2> {
    let extent = image.rect().union(reference.rect()).size();
    let [width, height] =
        [extent.width, extent.height].map(|side| (side as usize * 9 / 8).next_multiple_of(64));
    let mut planner = FftPlanner::new();
    let mut transform = |mut grid: Vec<Complex32>, inverse: bool| {
        let direction = if inverse {
            rustfft::FftDirection::Inverse
        } else {
            rustfft::FftDirection::Forward
        };
        for (length, lines) in [(width, height), (height, width)] {
            planner.plan_fft(length, direction).process(&mut grid);
            grid = (0..length)
                .flat_map(|x| (0..lines).map(move |y| y * length + x))
                .map(|index| grid[index])
                .collect();
        }
        grid
    };
    let mut spectrum = |frame: &Frame| {
        let mut grid = vec![Complex32::ZERO; width * height];
        frame
            .rect()
            .pixels()
            .zip(edges(frame))
            .for_each(|(pixel, value)| {
                grid[pixel.y as usize * width + pixel.x as usize].re = value
            });
        transform(grid, false)
    };
    let (a, b) = (spectrum(image), spectrum(reference));
    let whitened = a
        .iter()
        .zip(&b)
        .map(|(a, b)| a * b.conj())
        .map(|product| product / (product.norm_sqr().sqrt().sqrt() + 1e-3))
        .collect();
    let mut peaks: Vec<(usize, f32)> = transform(whitened, true)
        .iter()
        .map(|value| value.re)
        .enumerate()
        .collect();
    peaks.select_nth_unstable_by(count, |a, b| b.1.total_cmp(&a.1));
    // A peak means a move either way round the grid; take the one that leaves more overlap.
    let unwrapped = |at: usize, period: usize, ours: u32, theirs: u32| {
        let overlap = |shift: i64| (i64::from(theirs) + shift).min(ours.into()) - shift.max(0);
        [at as i64, at as i64 - period as i64]
            .into_iter()
            .max_by_key(|&shift| overlap(shift))
            .unwrap_or(0)
    };
    let (ours, theirs) = (image.size(), reference.size());
    let shift = |&(index, _): &(usize, f32)| {
        I64Vec2::new(
            unwrapped(index % width, width, ours.width, theirs.width),
            unwrapped(index / width, height, ours.height, theirs.height),
        )
    };
    peaks[..count]
        .iter()
        .map(|peak| shift(peak).as_dvec2())
        .collect()
}

/// If every pixel is a block of one size, that size and where the first whole block starts.
pub(super) fn block_grid(frame: &Frame) -> Option<(u32, Pixel)> {
    let changes = LineAxis::BOTH.map(|axis| {
        let (lines, along) = axis.ranges(frame.rect());
        lines
            .skip(1)
            .filter(|&at| {
                along
                    .clone()
                    .any(|along| frame[axis.pixel(at, along)] != frame[axis.pixel(at - 1, along)])
            })
            .collect::<Vec<u32>>()
    });
    let fits = |size: &u32| {
        changes
            .iter()
            .all(|changes| changes.iter().all(|at| at % size == changes[0] % size))
    };
    let size = (2..=16)
        .rev()
        .find(fits)
        .filter(|_| changes.iter().all(|changes| changes.len() > 1))?;
    Some((size, Pixel::new(changes[0][0] % size, changes[1][0] % size)))
}

pub(super) fn align(image: &Frame, reference: &Frame) -> Option<AlignedFrames> {
    let ratio = image.size().as_vec2().as_dvec2() / reference.size().as_vec2().as_dvec2();
    let candidates = |scale: f64, phase: DVec2, snaps: bool| {
        let base = Warp {
            scale: DVec2::splat(scale),
            shift: phase,
            filter: if snaps {
                Filter::Nearest
            } else {
                Filter::Linear
            },
        };
        let size = ((image.size().as_vec2().as_dvec2() - phase) / scale)
            .as_uvec2()
            .max(glam::UVec2::ONE);
        // Pictures of very unlike shapes would need a grid many times the size of either.
        let grid = size
            .as_vec2()
            .max(reference.size().as_vec2())
            .element_product();
        let shifts = if grid > 4.0 * image.size().area().max(reference.size().area()) as f32 {
            Vec::new()
        } else {
            likely_shifts(
                &inverse(base).apply(image, Size::new(size.x, size.y)),
                reference,
                if snaps { 4 } else { 1 },
            )
        };
        shifts
            .into_iter()
            .chain(snaps.then_some(DVec2::ZERO))
            .map(move |shift| Warp {
                shift: phase + shift * scale,
                ..base
            })
    };
    let judged = |warp: Warp| {
        AlignedFrames::new(image, reference, warp).map(|aligned| (aligned.likeness(), aligned))
    };
    let best =
        |found: Vec<(f64, AlignedFrames)>| found.into_iter().max_by(|a, b| a.0.total_cmp(&b.0));

    let mut warps: Vec<Warp> = Vec::new();
    if (ratio.x * f64::from(reference.size().height) - f64::from(image.size().height)).abs()
        <= 1.0 + ratio.max_element()
    {
        warps.push(Warp {
            scale: ratio,
            shift: DVec2::ZERO,
            filter: Filter::Linear,
        });
    }
    for (enlarged, is_image) in [(image, true), (reference, false)] {
        let Some((block, phase)) = block_grid(enlarged) else {
            continue;
        };
        let rough = if is_image {
            ratio.min_element()
        } else {
            ratio.max_element().recip()
        };
        let factor = (2..=block)
            .filter(|factor| block % factor == 0)
            .min_by_key(|&factor| ((f64::from(factor) - rough).abs() * 100.0) as u64)
            .unwrap_or(block);
        let phase = DVec2::new((phase.x % factor).into(), (phase.y % factor).into());
        warps.extend(
            if is_image {
                candidates(factor.into(), phase, true)
            } else {
                candidates(f64::from(factor).recip(), DVec2::ZERO, true)
            }
            .filter(|_| rough > 1.2),
        );
    }
    if ratio.min_element() < 1.9 {
        warps.extend(candidates(1.0, DVec2::ZERO, true));
    }
    // Resampling blurs both pictures, which flatters their likeness; an exact fit is preferred.
    // So is one with no crop, or a true offset would be taken for a crop.
    let exact_first = |(likeness, aligned): (f64, AlignedFrames)| {
        let whole = if aligned.alignment.cropped || likeness < LEAST_LIKENESS / 2.0 {
            0.0
        } else {
            0.15
        };
        // Pictures a few pixels apart in size were cropped by hand far more often than rescaled.
        let is_slight = (aligned.warp.scale - 1.0).abs().max_element() < 0.04;
        let bonus = match aligned.warp.snaps() {
            true => 0.04 + 5.0 * whole,
            false if is_slight => -0.05,
            false => whole,
        };
        (likeness + bonus, aligned)
    };
    let simple = best(
        warps
            .into_iter()
            .filter_map(judged)
            .map(exact_first)
            .collect(),
    );
    if simple.as_ref().is_some_and(|(likeness, _)| *likeness > 0.8) {
        return simple.map(|(_, aligned)| aligned);
    }
    let common = COMMON_SCALES
        .into_iter()
        .flat_map(|scale| [scale, scale.recip()])
        .filter(|scale| (0.75..1.34).contains(&(scale / ratio.max_element())));
    let rough = best(
        common
            .chain([ratio.x, ratio.y])
            .flat_map(|scale| candidates(scale, DVec2::ZERO, false))
            .filter_map(judged)
            .collect(),
    );
    let refined = rough.and_then(|(_, rough)| {
        let hints = Hints::default();
        let pair = FramePair::new(
            &rough.image,
            &rough.reference,
            Metric::NOISY,
            &hints,
            rough.origin,
        );
        let fix = Fit::new(&pair, rough.image.rect(), 1500).refine(
            Warp::moving(DVec2::ZERO),
            1.0,
            warp::stretched(rough.image.size()),
        );
        let origin = DVec2::new(rough.origin.x.into(), rough.origin.y.into());
        judged(Warp {
            scale: rough.warp.scale * fix.scale,
            shift: rough.warp.shift + rough.warp.scale * (fix.shift + origin * (1.0 - fix.scale)),
            filter: Filter::Linear,
        })
    });
    let handicapped = refined.map(|(likeness, aligned)| (likeness - 0.1, aligned));
    best(simple.into_iter().chain(handicapped).collect())
        .filter(|(likeness, _)| *likeness > LEAST_LIKENESS)
        .map(|(_, aligned)| aligned)
}
