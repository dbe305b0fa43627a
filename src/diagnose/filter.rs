//! The ways in which a picture is read between its pixels.

use std::f32::consts::PI;
use std::sync::LazyLock;

use glam::{I64Vec2, Vec2, Vec4};

use crate::picture::{Frame, color};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Filter {
    /// Hard edges and nearest filtering jump by whole pixels instead of blending.
    Nearest,
    Linear,
    /// An sRGB texture is decoded before it is filtered.
    LinearLight,
    /// Keys' cubic with this sharpness; 0.5 is Catmull-Rom.
    Cubic(f32),
    Lanczos,
}

static LIGHT: LazyLock<[f32; 256]> =
    LazyLock::new(|| std::array::from_fn(|level| color::srgb_to_linear(level as f32 / 255.0)));

impl Filter {
    /// Tried when a linear filter fits only roughly.
    pub(super) const RARER: [Self; 4] = [
        Self::LinearLight,
        Self::Cubic(0.5),
        Self::Cubic(1.0),
        Self::Lanczos,
    ];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Nearest => "a nearest filter",
            Self::Linear => "a linear filter",
            Self::LinearLight => "a linear filter on an sRGB texture",
            Self::Cubic(_) | Self::Lanczos => "a bicubic or Lanczos filter",
        }
    }

    /// The frame's levels at `fraction` of a pixel past the pixel `corner`.
    pub(super) fn sample(self, frame: &Frame, corner: I64Vec2, fraction: Vec2) -> Vec4 {
        let tap = |dx: i64, dy: i64| color::levels(frame.clamped(corner.x + dx, corner.y + dy));
        match self {
            Self::Nearest => tap((fraction.x + 0.5001) as i64, (fraction.y + 0.5001) as i64),
            Self::Linear => bilinear(tap, fraction),
            Self::LinearLight => {
                let light = bilinear(
                    |dx, dy| color::map_rgb(tap(dx, dy), |level| LIGHT[level as usize]),
                    fraction,
                );
                color::map_rgb(light, |light| color::linear_to_srgb(light) * 255.0)
            }
            Self::Cubic(sharpness) => convolved::<4>(tap, fraction, |x| match x {
                ..1.0 => 1.0 + x * x * ((2.0 - sharpness) * x + sharpness - 3.0),
                _ => sharpness * (1.0 - x) * (x - 2.0) * (x - 2.0),
            }),
            Self::Lanczos => convolved::<6>(tap, fraction, |x| match x * PI {
                ..1e-4 => 1.0,
                angle => 3.0 * angle.sin() * (angle / 3.0).sin() / (angle * angle),
            }),
        }
    }
}

fn bilinear(tap: impl Fn(i64, i64) -> Vec4, t: Vec2) -> Vec4 {
    tap(0, 0)
        .lerp(tap(1, 0), t.x)
        .lerp(tap(0, 1).lerp(tap(1, 1), t.x), t.y)
}

/// `kernel` gives a tap's weight from its distance.
fn convolved<const TAPS: usize>(
    tap: impl Fn(i64, i64) -> Vec4,
    t: Vec2,
    kernel: impl Fn(f32) -> f32,
) -> Vec4 {
    let places: [i64; TAPS] = std::array::from_fn(|index| index as i64 + 1 - TAPS as i64 / 2);
    let [across, down] = [t.x, t.y].map(|t| places.map(|place| kernel((place as f32 - t).abs())));
    let row = |dy: i64| {
        places
            .iter()
            .zip(across)
            .map(|(&dx, weight)| tap(dx, dy) * weight)
            .sum::<Vec4>()
    };
    let sum: Vec4 = places
        .iter()
        .zip(down)
        .map(|(&dy, weight)| row(dy) * weight)
        .sum();
    (sum / (across.iter().sum::<f32>() * down.iter().sum::<f32>()))
        .clamp(Vec4::ZERO, Vec4::splat(255.0))
}
