//! The ways in which a picture is read between its pixels.

use std::f32::consts::PI;

use glam::{Vec2, Vec4};

use super::transform::Motion;
use crate::diagnose::measure::{FramePair, Point, Visible, floored};
use crate::picture::{Frame, color};

/// A rarer filter has had more chances to fit, so it must leave less than this share of what a linear one does.
const RARER_MUST_LEAVE: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Filter {
    Linear,
    Nearest,
    /// An sRGB texture is decoded before it is filtered.
    LinearLight,
    /// Keys' cubic with this sharpness; 0.5 is Catmull-Rom.
    Cubic(f32),
    Lanczos,
}

/// A filter, and the share of the difference that it removes pixel by pixel.
#[derive(Clone, Copy)]
pub(super) struct FilterFit {
    pub filter: Filter,
    pub removed: f32,
}

impl Filter {
    const RARER: [Self; 5] = [
        Self::Nearest,
        Self::LinearLight,
        Self::Cubic(0.5),
        Self::Cubic(1.0),
        Self::Lanczos,
    ];

    /// The one that best gives the image at these points, from the moved reference.
    pub(super) fn best(pair: &FramePair<'_>, motion: Motion, points: &[Point]) -> FilterFit {
        let linear = Self::Linear.fit(pair, motion, points);
        let mut best = linear;
        for filter in Self::RARER {
            let rarer = filter.fit(pair, motion, points);
            let is_clearly_better = 1.0 - rarer.removed < RARER_MUST_LEAVE * (1.0 - linear.removed);
            if is_clearly_better && rarer.removed > best.removed {
                best = rarer;
            }
        }
        best
    }

    pub(super) fn fit(self, pair: &FramePair<'_>, motion: Motion, points: &[Point]) -> FilterFit {
        let predict = |point| self.read(pair.reference, motion.source(point));
        FilterFit {
            filter: self,
            removed: pair.removed(points, predict),
        }
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Nearest => "a nearest filter",
            Self::Linear => "a linear filter",
            Self::LinearLight => "a linear filter on an sRGB texture",
            Self::Cubic(_) | Self::Lanczos => "a bicubic or Lanczos filter",
        }
    }

    #[inline]
    pub(super) fn read(self, frame: &Frame, position: Vec2) -> Vec4 {
        match self {
            Self::Linear => frame.between(position),
            Self::Nearest => frame.seen(floored(position + 0.5)),
            Self::LinearLight => {
                let light = InLight(frame).between(position);
                color::map_rgb(light, |light| color::linear_to_srgb(light) * 255.0)
            }
            Self::Cubic(sharpness) => convolved::<4>(frame, position, |x| cubic(x, sharpness)),
            Self::Lanczos => convolved::<6>(frame, position, lanczos),
        }
    }
}

struct InLight<'a>(&'a Frame);

impl Visible for InLight<'_> {
    fn seen(&self, point: Point) -> Vec4 {
        color::map_rgb(self.0.seen(point), |level| {
            color::srgb_to_linear(level / 255.0)
        })
    }
}

fn cubic(distance: f32, sharpness: f32) -> f32 {
    if distance < 1.0 {
        1.0 + distance * distance * ((2.0 - sharpness) * distance + sharpness - 3.0)
    } else {
        sharpness * (1.0 - distance) * (distance - 2.0) * (distance - 2.0)
    }
}

fn lanczos(distance: f32) -> f32 {
    let angle = (distance * PI).max(f32::EPSILON);
    3.0 * angle.sin() * (angle / 3.0).sin() / (angle * angle)
}

/// With so many taps each way. `kernel` gives a tap's weight from its distance.
fn convolved<const TAPS: usize>(
    frame: &Frame,
    position: Vec2,
    kernel: impl Fn(f32) -> f32,
) -> Vec4 {
    let first = floored(position).saturating_sub(Point::splat(TAPS as i32 / 2 - 1));
    let each_way: [Vec2; TAPS] = std::array::from_fn(|tap| {
        let distances = (first.as_vec2() + tap as f32 - position).abs();
        distances.map(&kernel)
    });

    let mut sum = Vec4::ZERO;
    let mut weights = 0.0;
    for (dy, down) in (0..).zip(each_way) {
        for (dx, across) in (0..).zip(each_way) {
            let weight = down.y * across.x;
            sum += frame.seen(first.saturating_add(Point::new(dx, dy))) * weight;
            weights += weight;
        }
    }
    (sum / weights).clamp(Vec4::ZERO, Vec4::splat(255.0))
}
