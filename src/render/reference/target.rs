//! The colour, depth and stencil samples of a surface.

use std::collections::BTreeMap;

use glam::{I64Vec2, Vec4};

use super::color_range::{ColorRange, StoredColor};
use super::depth::{DepthOutcome, FragmentDepth, StoredDepth};
use super::driver::Latitude;
use super::stencil;
use super::triangle::Certainty;
use crate::picture::Frame;
use crate::picture::geometry::Pixel;
use crate::results::Fate;
use crate::scene::state::State;
use crate::scene::{Attachments, ColorFormat, DepthId, Scene, Surface, TargetId};

/// The one sample of a pixel without MSAA, in fixed point from the pixel's top left corner.
const CENTER_SAMPLE: &[I64Vec2] = &[I64Vec2::splat(128)];

/// The standard positions of four samples, likewise.
const FOUR_SAMPLES: &[I64Vec2] = &[
    I64Vec2::new(96, 32),
    I64Vec2::new(224, 96),
    I64Vec2::new(32, 160),
    I64Vec2::new(160, 224),
];

/// Averaging a pixel's samples may cost this many levels, besides the rounding of their mean.
const RESOLVE_PLAY: f32 = 0.25;

#[derive(Clone, Copy)]
struct DepthStencilSample {
    depth: StoredDepth,
    stencil: u8,
}

/// The samples of every attachment that has been touched so far.
pub(super) struct SampleStore<'a> {
    scene: &'a Scene,
    latitude: Latitude,
    colors: BTreeMap<TargetId, Vec<StoredColor>>,
    /// Empty for a buffer that no draw tests.
    depths: BTreeMap<DepthId, Vec<DepthStencilSample>>,
}

impl<'a> SampleStore<'a> {
    pub(super) fn new(scene: &'a Scene, latitude: Latitude) -> Self {
        Self {
            scene,
            latitude,
            colors: BTreeMap::new(),
            depths: BTreeMap::new(),
        }
    }

    /// Each is cleared when it is first attached.
    pub(super) fn attach(&mut self, attachments: Attachments) -> AttachedSamples<'_> {
        let surface = self.scene.resources.surface(attachments.color);
        let colors = self.colors.entry(attachments.color);
        let depths = self.depths.entry(attachments.depth);
        AttachedSamples {
            surface,
            colors: colors.or_insert_with(|| cleared_colors(surface, self.latitude)),
            depths: depths.or_insert_with(|| cleared_depths(self.scene, attachments.depth)),
        }
    }

    /// The lowest and the highest frame that a target holds, with each pixel's samples averaged.
    pub(super) fn resolved(&mut self, target: TargetId) -> [Frame; 2] {
        let latitude = self.latitude;
        let attachments = self.scene.resources.attachments(target);
        let attached = self.attach(attachments);
        let surface = attached.surface;

        let (low, high) = attached
            .colors
            .chunks(surface.samples as usize)
            .map(|samples| resolved_pixel(samples, surface.format, latitude))
            .map(|pixel| (pixel.low, pixel.high))
            .unzip();
        [
            Frame::new(surface.size, low),
            Frame::new(surface.size, high),
        ]
    }
}

fn cleared_colors(surface: Surface, latitude: Latitude) -> Vec<StoredColor> {
    let clear = ColorRange::exactly(surface.clear);
    let sample = StoredColor::rounded(clear, surface.format, latitude);
    vec![sample; surface.size.area() * surface.samples as usize]
}

fn cleared_depths(scene: &Scene, id: DepthId) -> Vec<DepthStencilSample> {
    if !scene.tests(id) {
        return Vec::new();
    }

    let buffer = scene.resources.depth(id);
    let sample = DepthStencilSample {
        depth: StoredDepth::cleared(buffer.clear, buffer.format),
        stencil: 0,
    };
    vec![sample; buffer.size.area() * buffer.samples as usize]
}

#[inline]
fn resolved_pixel(samples: &[StoredColor], format: ColorFormat, latitude: Latitude) -> StoredColor {
    if let [first, rest @ ..] = samples
        && rest.iter().all(|sample| sample == first)
    {
        return *first;
    }
    averaged(samples, format, latitude)
}

fn averaged(samples: &[StoredColor], format: ColorFormat, latitude: Latitude) -> StoredColor {
    let decoded_mean = mean(samples, format);
    if latitude == Latitude::None {
        return StoredColor::nearest(decoded_mean.low, format);
    }

    // An sRGB surface may be averaged before or after it is decoded.
    let stored_mean = mean(samples, ColorFormat::Rgba);
    let before_decoding = StoredColor::around(stored_mean, ColorFormat::Rgba, RESOLVE_PLAY);
    let after_decoding = StoredColor::around(decoded_mean, format, RESOLVE_PLAY);
    after_decoding.hull(before_decoding)
}

fn mean(samples: &[StoredColor], format: ColorFormat) -> ColorRange {
    let mut sum = ColorRange::exactly(Vec4::ZERO);
    for sample in samples {
        let decoded = sample.decoded(format);
        sum.low += decoded.low;
        sum.high += decoded.high;
    }
    sum.map(|total| total / samples.len() as f32)
}

/// The samples of one pass's attachments. Those of a pixel have consecutive numbers.
pub(super) struct AttachedSamples<'a> {
    pub surface: Surface,
    pub colors: &'a mut [StoredColor],
    depths: &'a mut [DepthStencilSample],
}

impl AttachedSamples<'_> {
    /// Where a pixel's samples lie, in fixed point from its top left corner.
    pub(super) fn sample_offsets(&self) -> &'static [I64Vec2] {
        if self.surface.samples == 4 {
            FOUR_SAMPLES
        } else {
            CENTER_SAMPLE
        }
    }

    /// The number of the pixel's first sample.
    pub(super) fn first_sample(&self, pixel: Pixel) -> usize {
        self.surface.size.index(pixel) * self.sample_offsets().len()
    }

    /// Runs the stencil and depth tests on one sample, and updates both buffers.
    pub(super) fn test(
        &mut self,
        sample: usize,
        new: &FragmentDepth,
        state: &State,
        coverage: Certainty,
    ) -> Fate {
        let Some(old) = self.depths.get_mut(sample) else {
            return Fate::Drawn;
        };
        let outcome = match state.depth {
            Some(test) => new.test(test.compare, old.depth),
            None => DepthOutcome::Passes,
        };

        if let Some(test) = state.stencil {
            if !stencil::passes(test, old.stencil) {
                old.stencil = stencil::updated(test, test.face.fail_op, old.stencil);
                return Fate::StencilFailed;
            }
            let operation = match outcome {
                DepthOutcome::Fails => test.face.depth_fail_op,
                DepthOutcome::Passes | DepthOutcome::Either => test.face.pass_op,
            };
            old.stencil = stencil::updated(test, operation, old.stencil);
        }

        let fate = match outcome {
            DepthOutcome::Fails => return Fate::DepthFailed,
            DepthOutcome::Either => Fate::Undecided,
            DepthOutcome::Passes => Fate::Drawn,
        };
        if state.depth.is_some_and(|test| test.write) {
            old.depth = if fate == Fate::Drawn && coverage == Certainty::Sure {
                new.stored()
            } else {
                new.stored().hull(old.depth)
            };
        }
        fate
    }
}
