//! Looks for the reference in an image of another size.

use glam::DVec2;

use super::aligned::Aligned;
use super::blocks::block_grid;
use super::overview::{self, Overview};
use super::placement::{Placement, extent};
use super::resample::{self, resized};
use crate::diagnose::Hints;
use crate::diagnose::causes::motion;
use crate::diagnose::measure::{EdgeMap, FramePair, Point, around};
use crate::picture::Frame;
use crate::picture::geometry::Size;

/// Scale factors that screens and screenshots commonly have, and their inverses.
const COMMON_SCALES: [f64; 7] = [1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 4.0];

/// A picture that shows less than this share of the reference's width and height is not tried at that scale.
const LEAST_SHOWN: f64 = 0.45;

/// Edges must agree at least this well for two pictures to be of one thing.
pub(super) const LEAST_LIKENESS: f32 = 0.35;

/// With this much, nothing further-fetched is tried.
const SETTLES_IT: f32 = 0.8;

/// Of equally good fits the plainest is preferred, by these amounts of likeness: one with no crop,
/// or a true offset would be taken for a crop, and one with no filtering.
const FOR_NO_CROP: f32 = 0.15;
const FOR_NO_CROP_OR_FILTER: f32 = 0.75;
const FOR_NO_FILTER: f32 = 0.04;
const AGAINST_CROP_AND_FILTER: f32 = 0.1;

/// A picture that repeats fits itself again further on, with less overlap. So each share that is lost costs this much.
const AGAINST_LOST_OVERLAP: f32 = 0.1;

/// Pictures whose sizes are within this share of each other were cropped by hand far more often than rescaled.
const SLIGHT: f64 = 0.04;
const AGAINST_SLIGHT_SCALE: f32 = 0.05;

/// Blocks are taken for an enlargement only if the picture is at least this large beside the other.
const LEAST_FOR_ENLARGEMENT: f64 = 0.6;

/// Pictures of very unlike shapes would need a grid more than this many times the size of either.
const LARGEST_GRID: f64 = 4.0;

/// So many peaks of a correlation are looked at, without and with filtering.
const PEAKS_UNFILTERED: usize = 6;
const PEAKS_FILTERED: usize = 2;

/// A frame that fills its new size must be this like the reference, and this much more so than from its corner.
const LEAST_STRETCHED_LIKENESS: f32 = 0.65;
const STRETCHED_MARGIN: f32 = 0.15;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub placement: Placement,
    pub likeness: f32,
    /// Its likeness, and how plain it is.
    merit: f32,
}

pub(super) struct Search<'a> {
    image: &'a Frame,
    reference: &'a Frame,
    overview: Overview<'a>,
}

/// For two frames of one program: the image on the reference's grid, if it is the same picture at another scale.
pub(crate) fn stretched_to_fit(image: &Frame, reference: &Frame) -> Option<Aligned> {
    let search = Search::new(image, reference);
    let stretched = search.stretched();
    let from_corner = Placement {
        scale: DVec2::ONE,
        shift: DVec2::ZERO,
        snaps: true,
    };
    let to_beat = from_corner.likeness(image, reference).unwrap_or(0.0) + STRETCHED_MARGIN;
    if stretched.likeness(image, reference)? < to_beat.max(LEAST_STRETCHED_LIKENESS) {
        return None;
    }
    Aligned::new(image, reference, stretched)
}

fn best(candidates: impl IntoIterator<Item = Candidate>) -> Option<Candidate> {
    candidates
        .into_iter()
        .max_by(|a, b| a.merit.total_cmp(&b.merit))
}

impl<'a> Search<'a> {
    pub(super) fn new(image: &'a Frame, reference: &'a Frame) -> Self {
        Self {
            image,
            reference,
            overview: Overview::of(image, reference),
        }
    }

    pub(super) fn best(&self) -> Option<Candidate> {
        let mut placements = self.unfiltered();
        if self.has_same_shape() {
            placements.push(self.stretched());
        }
        let plain = best(
            placements
                .into_iter()
                .filter_map(|placement| self.judge(placement)),
        );
        if plain.is_some_and(|plain| plain.merit > SETTLES_IT) {
            return plain;
        }

        let cropped_and_scaled = self
            .likely_scales()
            .into_iter()
            .flat_map(|scale| self.at_scale(scale, DVec2::ZERO, false));
        let rough = best(cropped_and_scaled.filter_map(|placement| self.judge(placement)));
        let refined = rough.and_then(|rough| self.refined(rough));
        best(plain.into_iter().chain(refined)).filter(|best| best.merit > LEAST_LIKENESS)
    }

    /// The best place for another copy of one that was found.
    pub(super) fn best_like(&self, other: Placement) -> Option<Candidate> {
        let phases = if other.snaps {
            other.scale.x.max(1.0) as i32
        } else {
            1
        };
        let mut placements = Vec::new();
        for placement in self.at_scale(other.scale.x, DVec2::ZERO, other.snaps) {
            for phase in around(Point::ZERO, phases - 1) {
                let shift = placement.shift + phase.as_dvec2();
                placements.push(Placement { shift, ..placement });
            }
        }
        let found = best(
            placements
                .into_iter()
                .filter_map(|placement| self.judge(placement)),
        )?;
        if other.snaps {
            Some(found)
        } else {
            self.refined(found)
        }
    }

    fn ratio(&self) -> DVec2 {
        extent(self.image.size()) / extent(self.reference.size())
    }

    /// To within the rounding of a side.
    fn has_same_shape(&self) -> bool {
        let ratio = self.ratio();
        let off = (ratio.x - ratio.y).abs() * f64::from(self.reference.size().height);
        off <= 1.0 + ratio.max_element()
    }

    fn stretched(&self) -> Placement {
        Placement {
            scale: self.ratio(),
            shift: DVec2::ZERO,
            snaps: false,
        }
    }

    /// As it is, and with either picture enlarged by a whole factor.
    fn unfiltered(&self) -> Vec<Placement> {
        let mut placements = self.at_scale(1.0, DVec2::ZERO, true);
        if let Some((factor, phase)) = enlargement(self.image, self.ratio().min_element()) {
            placements.extend(self.at_scale(factor, phase, true));
        }
        // A small part, enlarged to show the fault, says nothing by its size.
        if self.ratio().min_element() < LEAST_FOR_ENLARGEMENT
            && let Some(grid) = block_grid(self.image)
        {
            placements.extend(self.at_scale(grid.block.into(), grid.phase.as_dvec2(), true));
        }
        if let Some((factor, _)) = enlargement(self.reference, self.ratio().max_element().recip()) {
            placements.extend(self.at_scale(factor.recip(), DVec2::ZERO, true));
        }
        placements
    }

    fn likely_scales(&self) -> Vec<f64> {
        let ratio = self.ratio();
        let mut scales = vec![ratio.x, ratio.y];
        for common in COMMON_SCALES {
            scales.extend([common, common.recip()]);
        }
        // A frame in a window or on a desktop is rarely shrunk much.
        scales.retain(|scale| {
            ratio.min_element() / scale >= LEAST_SHOWN
                && *scale >= ratio.min_element().min(1.0) / 2.0
        });
        scales
    }

    /// The likeliest shifts at one scale. `phase` is where the image's first whole block starts.
    fn at_scale(&self, scale: f64, phase: DVec2, snaps: bool) -> Vec<Placement> {
        let unmoved = Placement {
            scale: DVec2::splat(scale),
            shift: phase,
            snaps,
        };
        let mut placements = Vec::new();
        if snaps {
            placements.push(unmoved);
        }

        let cells = ((extent(self.image.size()) - phase) / scale)
            .floor()
            .max(DVec2::ONE);
        let grid = cells.max(extent(self.reference.size())).element_product();
        let larger = self.image.size().area().max(self.reference.size().area());
        if grid > LARGEST_GRID * larger as f64 {
            return placements;
        }

        for shift in self.likeliest_shifts(unmoved, cells) {
            placements.push(Placement {
                shift: phase + shift.as_dvec2() * scale,
                ..unmoved
            });
        }
        placements
    }

    /// In the reference's pixels, of which the image covers `cells`.
    fn likeliest_shifts(&self, unmoved: Placement, cells: DVec2) -> Vec<Point> {
        let (way, peaks) = if unmoved.snaps {
            (resample::UNFILTERED, PEAKS_UNFILTERED)
        } else {
            (resample::SMOOTH, PEAKS_FILTERED)
        };
        if let Some(side) = overview::cell_side(cells, extent(self.reference.size())) {
            return self.overview.shifts(unmoved, side, peaks);
        }

        let size = Size::new(cells.x as u32, cells.y as u32);
        let on_grid = resized(
            self.image,
            [unmoved.shift, unmoved.in_image(cells)],
            size,
            way,
        );
        EdgeMap::of(&on_grid).shifts_from(&EdgeMap::of(self.reference), peaks)
    }

    fn judge(&self, placement: Placement) -> Option<Candidate> {
        let likeness = placement.likeness(self.image, self.reference)?;
        let is_cropped = placement.is_cropped(self.image.size(), self.reference.size());
        let is_whole = !is_cropped && likeness >= LEAST_LIKENESS / 2.0;
        let is_slight = (placement.scale - 1.0).abs().max_element() < SLIGHT;
        let plainness = match (placement.snaps, is_whole) {
            (true, true) => FOR_NO_CROP_OR_FILTER,
            (true, false) => FOR_NO_FILTER,
            (false, true) if is_slight => -AGAINST_SLIGHT_SCALE,
            (false, true) => FOR_NO_CROP,
            (false, false) => -AGAINST_CROP_AND_FILTER,
        };
        let lost = 1.0 - placement.overlap(self.image.size(), self.reference.size());
        Some(Candidate {
            placement,
            likeness,
            merit: likeness + plainness - AGAINST_LOST_OVERLAP * lost as f32,
        })
    }

    /// To a fraction of a pixel.
    fn refined(&self, rough: Candidate) -> Option<Candidate> {
        let aligned = Aligned::new(self.image, self.reference, rough.placement)?;
        let hints = Hints {
            ignored: aligned.outside(),
            ..Hints::default()
        };
        let pair = FramePair::unmeasured(&aligned.image, &aligned.reference, &hints);
        let fix = motion::adjustment(&pair);
        let factor = DVec2::new(fix.matrix2.x_axis.x.into(), fix.matrix2.y_axis.y.into());
        self.judge(Placement {
            scale: rough.placement.scale * factor,
            shift: rough.placement.in_image(fix.translation.as_dvec2()),
            snaps: false,
        })
    }
}

/// The whole factor nearest to `roughly` that the picture may be enlarged by, and where its first block starts.
fn enlargement(frame: &Frame, roughly: f64) -> Option<(f64, DVec2)> {
    if roughly < LEAST_FOR_ENLARGEMENT {
        return None;
    }
    let grid = block_grid(frame)?;
    let factors = (2..=grid.block).filter(|factor| grid.block.is_multiple_of(*factor));
    let off = |factor: &u32| (f64::from(*factor) - roughly).abs();
    let factor = factors.min_by(|a, b| off(a).total_cmp(&off(b)))?;
    Some((factor.into(), (grid.phase % factor as i32).as_dvec2()))
}
