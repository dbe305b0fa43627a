//! Finds the move that fits best near a guess, by least squares on the picture's gradient.

use glam::{Affine2, Mat4, Vec2, Vec4};
use rayon::prelude::*;

use super::transform::{Model, Motion};
use crate::diagnose::measure::{FramePair, LowPass, Point, Visible, median, spread};
use crate::picture::Frame;

/// Guesses are ranked on this many points.
const ROUGH_PROBES: usize = 160;

/// Of more guesses than this, only as many are ranked: those that do best at a glance, on so many points.
const MOST_RANKED: usize = 64;
const GLANCED_PROBES: usize = 40;

/// So many of the best guesses are refined.
const REFINED_GUESSES: usize = 3;

/// A gradient is measured over so many pixels to either side. Between unblurred pixels it must stay in one cell.
const SOFT_REACH: f32 = 0.5;
const SHARP_REACH: f32 = 0.05;

const MOST_STEPS: usize = 24;

/// A fit finds its way on so many probes, and then takes only so many steps on all.
const LEADING_PROBES: usize = 300;
const FINAL_STEPS: usize = 6;

/// A fit has settled when a step moves nothing by this many pixels.
const SETTLED: f32 = 0.002;

/// A gradient says nothing of what lies further off than this many pixels.
const LONGEST_STEP: f32 = 1.5;

/// Keeps a number that the picture says nothing about, such as a move along its only edge, where it is.
const DAMPING: f32 = 0.002;

/// An error of this many levels costs half as much as any can, so another fault cannot drown this one.
const LARGE_ERROR: f32 = 10.0;

/// A point is trusted less once it errs by more than the median does, but always up to this many levels.
const LEAST_DOUBTED_ERROR: f32 = 0.5;

/// A scale beyond these is a fit that has run away.
const POSSIBLE_AREAS: std::ops::Range<f32> = 0.03..32.0;

struct Probe {
    point: Point,
    /// What the image shows there.
    levels: Vec4,
}

pub(super) struct Fit<'a, Picture> {
    reference: &'a Picture,
    probes: Vec<Probe>,
    /// Of the probes.
    center: Vec2,
    radius: f32,
    /// The gradient is measured over this distance to either side.
    reach: f32,
}

impl<'a> Fit<'a, LowPass<'a>> {
    /// After the low-pass filter, which suits edges that were drawn again.
    pub(super) fn soft(pair: &'a FramePair<'a>, points: &[Point]) -> Self {
        Self::new(&pair.soft_image, &pair.soft_reference, points, SOFT_REACH)
    }
}

impl<'a> Fit<'a, Frame> {
    /// Pixel by pixel, which suits detail too fine to survive the low-pass filter.
    pub(super) fn sharp(pair: &FramePair<'a>, points: &[Point]) -> Self {
        Self::new(pair.image, pair.reference, points, SHARP_REACH)
    }
}

impl<'a, Picture: Visible + Sync> Fit<'a, Picture> {
    fn new(image: &Picture, reference: &'a Picture, points: &[Point], reach: f32) -> Self {
        let count = points.len().max(1) as f32;
        let center = points.iter().map(|point| point.as_vec2()).sum::<Vec2>() / count;
        let distances = points.iter().map(|point| point.as_vec2().distance(center));
        let probes = points.iter().map(|&point| Probe {
            point,
            levels: image.seen(point),
        });
        Self {
            reference,
            probes: probes.collect(),
            center,
            radius: distances.fold(1.0, f32::max),
            reach,
        }
    }

    /// The best that can be reached from any of the guesses. Of equals, the first wins.
    pub(super) fn best_from(&self, mut guesses: Vec<Motion>) -> Motion {
        let all: Vec<&Probe> = self.probes.iter().collect();
        if guesses.len() > MOST_RANKED {
            guesses = self.most_promising(guesses, &spread(&all, GLANCED_PROBES), MOST_RANKED);
        }
        guesses = self.most_promising(guesses, &spread(&all, ROUGH_PROBES), REFINED_GUESSES);

        let leading = spread(&all, LEADING_PROBES);
        let refined = guesses
            .into_par_iter()
            .map(|guess| self.settle(&leading, guess, MOST_STEPS));
        match self.most_promising(refined.collect(), &all, 1)[..] {
            [best] => self.settle(&all, best, FINAL_STEPS),
            _ => Motion::STILL,
        }
    }

    /// So many of them, the best first.
    fn most_promising(&self, guesses: Vec<Motion>, probes: &[&Probe], count: usize) -> Vec<Motion> {
        let mut ranked: Vec<(f32, Motion)> = Vec::new();
        for guess in guesses {
            let to_beat = ranked.get(count - 1).map_or(f32::INFINITY, |last| last.0);
            let loss = self.loss(probes, guess, to_beat);
            let place = ranked.partition_point(|earlier| earlier.0.total_cmp(&loss).is_le());
            ranked.insert(place, (loss, guess));
            ranked.truncate(count);
        }
        ranked.into_iter().map(|(_, guess)| guess).collect()
    }

    /// It is counted no further once it passes `enough`.
    fn loss(&self, probes: &[&Probe], motion: Motion, enough: f32) -> f32 {
        let mut loss = 0.0;
        for probe in probes {
            let error = self.error(probe, motion).length();
            loss += error / (error + LARGE_ERROR);
            if loss > enough {
                break;
            }
        }
        loss
    }

    #[inline(always)]
    fn error(&self, probe: &Probe, motion: Motion) -> Vec4 {
        probe.levels - self.reference.between(motion.source(probe.point))
    }

    pub(super) fn refine(&self, motion: Motion) -> Motion {
        let all: Vec<&Probe> = self.probes.iter().collect();
        self.settle(&all, motion, MOST_STEPS)
    }

    fn settle(&self, probes: &[&Probe], mut motion: Motion, most_steps: usize) -> Motion {
        for _ in 0..most_steps {
            let step = self.step(probes, motion).clamp_length_max(LONGEST_STEP);
            let next = self.stepped(motion, step);
            if !POSSIBLE_AREAS.contains(&next.back.matrix2.determinant()) {
                break;
            }
            motion = next;
            if step.length() < SETTLED {
                break;
            }
        }
        motion
    }

    /// A Gauss-Newton step: a shift, and then what the model adds to it, in pixels at the rim.
    fn step(&self, probes: &[&Probe], motion: Motion) -> Vec4 {
        let errors: Vec<Vec4> = probes
            .iter()
            .map(|probe| self.error(probe, motion))
            .collect();
        let usual = median(errors.iter().map(|error| error.length()));
        let doubted = (2.0 * usual).max(LEAST_DOUBTED_ERROR);

        let mut normal = Mat4::ZERO;
        let mut pull = Vec4::ZERO;
        for (probe, error) in probes.iter().zip(errors) {
            let trust = 1.0 / (1.0 + error.length_squared() / (doubted * doubted));
            let slopes = self.slopes(motion, probe.point);
            // Where the picture is flat, as most is, a point pulls nowhere.
            if slopes.x_axis == Vec4::ZERO && slopes.y_axis == Vec4::ZERO {
                continue;
            }
            let transposed = slopes.transpose();
            normal += transposed * slopes * trust;
            pull += transposed * error * trust;
        }

        let stiffness = DAMPING * (normal.x_axis.x + normal.y_axis.y) + f32::EPSILON;
        let step = ((normal * stiffness.recip()) + Mat4::IDENTITY).inverse() * (pull / stiffness);
        if step.is_finite() { step } else { Vec4::ZERO }
    }

    /// How the predicted levels change with each number of a step.
    #[inline(always)]
    fn slopes(&self, motion: Motion, point: Point) -> Mat4 {
        let source = motion.source(point);
        let across = self.gradient(source, Vec2::X);
        let down = self.gradient(source, Vec2::Y);
        let arm = (source - self.source_center(motion)) / self.radius;
        match motion.model {
            Model::Shift => Mat4::from_cols(across, down, Vec4::ZERO, Vec4::ZERO),
            Model::Scale => Mat4::from_cols(across, down, across * arm.x, down * arm.y),
            Model::Turn => Mat4::from_cols(across, down, down * arm.x - across * arm.y, Vec4::ZERO),
        }
    }

    #[inline(always)]
    fn gradient(&self, position: Vec2, way: Vec2) -> Vec4 {
        let ahead = self.reference.between(position + way * self.reach);
        let behind = self.reference.between(position - way * self.reach);
        (ahead - behind) * (0.5 / self.reach)
    }

    fn source_center(&self, motion: Motion) -> Vec2 {
        motion.back.transform_point2(self.center)
    }

    fn stepped(&self, motion: Motion, step: Vec4) -> Motion {
        let shift = Vec2::new(step.x, step.y);
        let more = Vec2::new(step.z, step.w) / self.radius;
        let change = match motion.model {
            Model::Shift => {
                let back = Affine2::from_translation(shift) * motion.back;
                return Motion { back, ..motion };
            }
            Model::Scale => Affine2::from_scale(1.0 + more),
            Model::Turn => Affine2::from_angle(more.x),
        };
        let pivot = self.source_center(motion);
        let about_pivot =
            Affine2::from_translation(pivot + shift) * change * Affine2::from_translation(-pivot);
        Motion {
            back: about_pivot * motion.back,
            ..motion
        }
    }
}
