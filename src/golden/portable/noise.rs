//! Finds the pixels at which a shader turns the last bits of a number into noise, as a hash does.
//!
//! Nudging such a shader gives every colour sooner or later, so it would be forgiven anything.

use glam::Vec2;

use super::patch::Patch;
use crate::base::problem::Result;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Rect};
use crate::render::nudged::Nudge;
use crate::render::reference::PixelSet;

/// A probe is drawn at so many steps. Each is `STEP` of what a driver may be off by.
const STEPS: [f32; 4] = [1.0, 2.0, 3.0, 4.0];
const STEP: f32 = 1.0 / 32.0;

/// Over so short a way a colour only rises or only falls. One that does both by more levels is noise.
const MOST_STEADY_LEVELS: u8 = 8;

/// Noise is looked for this many pixels around one that differs.
pub(super) const SURROUNDINGS: i64 = 3;

/// Texels that crowd together at a horizon make up to three rows of noise. More pixels around are an area.
const MOST_NOISY_AT_HORIZON: usize = 21;

/// With more differing pixels around for each noisy one, those are ties between texels that happen to jitter.
const MOST_DIFFERING_A_NOISY: usize = 2;

/// What the noise is made from.
#[derive(Clone, Copy)]
pub(super) enum NoiseSource {
    Trigonometry,
    Interpolation,
}

impl NoiseSource {
    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Trigonometry => "`sin` or its kin",
            Self::Interpolation => "an interpolated value",
        }
    }

    fn probe(self, steps: f32) -> Nudge {
        let mut nudge = Nudge::default();
        match self {
            Self::Trigonometry => nudge.trigonometry = Vec2::splat(steps * STEP),
            Self::Interpolation => nudge.stray = Vec2::splat(steps * STEP),
        }
        nudge
    }

    /// Stars in a sky are sparse, so a single noisy pixel counts where no horizon can be the cause.
    fn most_harmless_pixels(self) -> usize {
        match self {
            Self::Trigonometry => 0,
            Self::Interpolation => MOST_NOISY_AT_HORIZON,
        }
    }

    /// Those of the `differing` pixels that lie in noise of this kind.
    pub(super) fn find_among(
        self,
        differing: &PixelSet,
        draw: impl Fn(&Nudge) -> Result<Patch>,
    ) -> Result<Vec<Pixel>> {
        let probes = STEPS.iter().map(|&steps| draw(&self.probe(steps)));
        let probes: Vec<Patch> = probes.collect::<Result<_>>()?;

        let size = differing.size();
        let is_noisy = |&pixel: &Pixel| rises_and_falls(probes.iter().map(|probe| probe[pixel]));
        let all_noisy = PixelSet::of(size, probes[0].area().pixels().filter(is_noisy));
        let lies_in_noise = |pixel: &Pixel| {
            let around: Rect = pixel.rect().grown(SURROUNDINGS, size);
            let noisy = all_noisy.within(around).count();
            noisy > self.most_harmless_pixels()
                && noisy * MOST_DIFFERING_A_NOISY >= differing.within(around).count()
        };
        Ok(differing
            .within(size.rect())
            .filter(lies_in_noise)
            .collect())
    }
}

fn rises_and_falls(colors: impl Iterator<Item = Rgba> + Clone) -> bool {
    (0..4).any(|channel| {
        let levels = colors.clone().map(|color| color[channel]);
        let mut steps = levels.clone().zip(levels.skip(1));
        let rises = |(from, to): (u8, u8)| to.saturating_sub(from) > MOST_STEADY_LEVELS;
        steps.clone().any(rises) && steps.any(|(from, to)| rises((to, from)))
    })
}
