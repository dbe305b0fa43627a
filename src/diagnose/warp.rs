//! Moving and scaling a frame, and finding the move that fits best.

use glam::{DVec2, I64Vec2, Vec2, Vec4};
use rayon::prelude::*;

use super::filter::Filter;
use super::pair::{FramePair, spread};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect, Size};

/// Content at p goes to p × scale + shift.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Warp {
    pub scale: DVec2,
    pub shift: DVec2,
    pub filter: Filter,
}

impl Warp {
    pub(super) fn moving(shift: DVec2) -> Self {
        Self {
            scale: DVec2::ONE,
            shift,
            filter: Filter::Linear,
        }
    }

    pub(super) fn snaps(self) -> bool {
        self.filter == Filter::Nearest
    }

    /// The first of the four pixels that land on `pixel`, and how far it lies between them.
    fn source(self, pixel: Pixel) -> (I64Vec2, Vec2) {
        let at = (DVec2::new(pixel.x.into(), pixel.y.into()) + 0.5 - self.shift) / self.scale - 0.5;
        // Truncation is much cheaper than `floor`, and the same once the number is positive.
        let corner = (at + 65_536.0).as_i64vec2() - 65_536;
        (corner, (at - corner.as_dvec2()).as_vec2())
    }

    pub(super) fn sample(self, frame: &Frame, pixel: Pixel) -> Vec4 {
        let (corner, fraction) = self.source(pixel);
        self.filter.sample(frame, corner, fraction)
    }

    pub(super) fn apply(self, frame: &Frame, size: Size) -> Frame {
        in_parallel(size, |pixel| color::from_levels(self.sample(frame, pixel)))
    }

    /// The reference warped inside `region`. A pixel may snap to a neighbour instead of blending,
    /// as a hard edge does; in a part, what lies behind may also stay.
    pub(super) fn predict(self, pair: &FramePair<'_>, region: Option<Rect>) -> Frame {
        in_parallel(pair.image.size(), |pixel| {
            let (seen, old) = (pair.image[pixel], pair.reference[pixel]);
            if region.is_some_and(|region| !region.contains(pixel) || seen == old) {
                return old;
            }
            let (corner, t) = self.source(pixel);
            let taps = [(0, 0), (1, 0), (0, 1), (1, 1)]
                .map(|(dx, dy)| pair.reference.clamped(corner.x + dx, corner.y + dy));
            // A sharp filter rings in flat areas too.
            if taps.iter().all(|tap| *tap == taps[0])
                && (seen == taps[0] || self.filter == Filter::Linear)
            {
                return taps[0];
            }
            let reached =
                |index: &usize| [1.0 - t.x, t.x][index % 2] * [1.0 - t.y, t.y][index / 2] > 0.05;
            let may_snap = !pair.metric.noisy && !self.snaps();
            let snapped = (0..4)
                .filter(reached)
                .map(|index| taps[index])
                .find(|&tap| may_snap && tap == seen);
            snapped.unwrap_or_else(|| {
                color::from_levels(self.filter.sample(pair.reference, corner, t))
            })
        })
    }
}

fn in_parallel(size: Size, pixel: impl Fn(Pixel) -> Rgba + Sync) -> Frame {
    let mut pixels = vec![[0; 4]; size.area()];
    let rows = pixels
        .par_chunks_mut(size.width as usize)
        .enumerate()
        .with_min_len(64);
    rows.for_each(|(y, row)| {
        (0..)
            .zip(row)
            .for_each(|(x, value)| *value = pixel(Pixel::new(x, y as u32)))
    });
    Frame::new(size, pixels)
}

/// Scaled about the top left corner and then moved, with a linear filter.
pub(crate) fn resampled(frame: &Frame, scale: DVec2, shift: DVec2) -> Frame {
    Warp {
        scale,
        shift,
        filter: Filter::Linear,
    }
    .apply(frame, frame.size())
}

/// Judges warps on a sample of the pixels that can tell them apart.
pub(super) struct Fit<'a> {
    pair: &'a FramePair<'a>,
    probes: Vec<Pixel>,
}

impl<'a> Fit<'a> {
    /// The probes are differing pixels, and edges that a wrong warp would disturb.
    pub(super) fn new(pair: &'a FramePair<'a>, region: Rect, count: usize) -> Self {
        let differing: Vec<Pixel> = spread(&pair.differing, 50_000)
            .into_iter()
            .filter(|&pixel| region.contains(pixel))
            .collect();
        let mut random = fastrand::Rng::with_seed(2);
        let candidates: Vec<Pixel> = match region.area() {
            ..=40_000 => region.pixels().collect(),
            _ => (0..40_000)
                .map(|_| {
                    Pixel::new(
                        region.x + random.u32(..region.width),
                        region.y + random.u32(..region.height),
                    )
                })
                .collect(),
        };
        let edges: Vec<Pixel> = candidates
            .into_iter()
            .filter(|&pixel| super::pair::contrast(pair.reference, pixel, 1) > 8)
            .collect();
        Self {
            pair,
            probes: [spread(&differing, count / 2), spread(&edges, count / 2)].concat(),
        }
    }

    /// Grows like the square of a small error and flattens for a large one, which another fault may cause.
    pub(super) fn loss(&self, warp: Warp) -> f64 {
        let knee = if self.pair.metric.noisy { 400.0 } else { 100.0 };
        let loss = |pixel: &Pixel| {
            let error = self.pair.metric.length(
                warp.sample(self.pair.reference, *pixel) - color::levels(self.pair.image[*pixel]),
            );
            error * error / (error * error + knee) + error / 1024.0
        };
        f64::from(self.probes.iter().map(loss).sum::<f32>()) / self.probes.len().max(1) as f64
    }

    /// The best few, best first. Of equals, the first given wins.
    pub(super) fn best(&self, warps: impl Iterator<Item = Warp>, count: usize) -> Vec<Warp> {
        let mut ranked: Vec<(f64, Warp)> = warps
            .enumerate()
            .map(|(place, warp)| (self.loss(warp) + place as f64 * 1e-9, warp))
            .collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked
            .into_iter()
            .take(count)
            .map(|(_, warp)| warp)
            .collect()
    }

    /// `rare` if it leaves under half the loss, since it has had more chances to fit.
    pub(super) fn clearly_better(&self, rare: Warp, usual: Warp) -> Warp {
        if self.loss(rare) < 0.5 * self.loss(usual) {
            rare
        } else {
            usual
        }
    }

    /// Walks downhill in ever smaller steps, from `step` pixels to 1/128.
    pub(super) fn refine(
        &self,
        mut best: Warp,
        mut step: f64,
        neighbours: impl Fn(Warp, f64) -> Vec<Warp>,
    ) -> Warp {
        let (mut loss, mut moves) = (self.loss(best), 0);
        while step > 0.005 {
            let next = neighbours(best, step)
                .into_iter()
                .map(|warp| (self.loss(warp), warp))
                .min_by(|a, b| a.0.total_cmp(&b.0));
            match next.filter(|(next, _)| *next < loss - 1e-7 && moves < 6) {
                Some(next) => ((loss, best), moves) = (next, moves + 1),
                None => (step, moves) = (step / 2.0, 0),
            }
        }
        best
    }
}

/// The neighbours of a warp for [`Fit::refine`] that only move.
pub(super) fn nudged(warp: Warp, step: f64) -> Vec<Warp> {
    let ways = [
        (1, 0),
        (-1, 0),
        (0, 1),
        (0, -1),
        (1, 1),
        (-1, -1),
        (1, -1),
        (-1, 1),
    ];
    ways.map(|(x, y)| Warp {
        shift: warp.shift + DVec2::new(x.into(), y.into()) * step,
        ..warp
    })
    .into()
}

/// The neighbours that also stretch a frame of this size, from either side.
pub(super) fn stretched(size: Size) -> impl Fn(Warp, f64) -> Vec<Warp> {
    move |warp, step| {
        let ways = [DVec2::X, DVec2::Y, DVec2::ONE]
            .into_iter()
            .flat_map(|way| [way * step, way * -step]);
        let stretch = |by: DVec2| {
            [0.0, 0.5, 1.0].map(|anchor| Warp {
                scale: warp.scale + by / size.as_vec2().as_dvec2(),
                shift: warp.shift - by * anchor,
                ..warp
            })
        };
        ways.flat_map(stretch)
            .chain(nudged(warp, step).into_iter().take(4))
            .collect()
    }
}
