//! The colour, depth and stencil samples of a surface.

use std::collections::BTreeMap;

use glam::{I64Vec2, Vec4};

use super::color_range::{ColorRange, StoredColor};
use super::depth::{FragmentDepth, StoredDepth, TestOutcome};
use super::driver::Latitude;
use super::needs::Needs;
use super::pixel_set::PixelSet;
use super::stencil::StoredStencil;
use super::triangle::Certainty;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Size};
use crate::results::Fate;
use crate::scene::state::State;
use crate::scene::{Attachments, DepthId, Format, Scene, Surface, TargetId};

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

/// Where a pixel's samples lie, in fixed point from its top left corner.
pub(super) fn sample_offsets(samples: u32) -> &'static [I64Vec2] {
    if samples == 4 {
        FOUR_SAMPLES
    } else {
        CENTER_SAMPLE
    }
}

#[derive(Clone, Copy)]
struct DepthStencilSample {
    depth: StoredDepth,
    stencil: StoredStencil,
}

/// The samples of the pixels that are needed, in every attachment that has been touched so far.
pub(super) struct SampleStore<'a> {
    scene: &'a Scene,
    latitude: Latitude,
    needs: &'a Needs,
    colors: BTreeMap<TargetId, Vec<StoredColor>>,
    /// Empty for a buffer that no draw tests.
    depths: BTreeMap<DepthId, Vec<DepthStencilSample>>,
}

impl<'a> SampleStore<'a> {
    pub(super) fn new(scene: &'a Scene, latitude: Latitude, needs: &'a Needs) -> Self {
        Self {
            scene,
            latitude,
            needs,
            colors: BTreeMap::new(),
            depths: BTreeMap::new(),
        }
    }

    /// Each is cleared when it is first attached.
    pub(super) fn attach(&mut self, attachments: Attachments) -> AttachedSamples<'_> {
        let surface = self.scene.resources.surface(attachments.color);
        let pixels = self.needs.of(attachments.color);
        let colors = self.colors.entry(attachments.color);
        let depths = self.depths.entry(attachments.depth);
        AttachedSamples {
            surface,
            pixels,
            colors: colors.or_insert_with(|| cleared_colors(surface, pixels, self.latitude)),
            depths: depths.or_insert_with(|| cleared_depths(self.scene, attachments.depth, pixels)),
        }
    }

    pub(super) fn resolved(&mut self, target: TargetId) -> ResolvedTarget {
        let latitude = self.latitude;
        let attachments = self.scene.resources.attachments(target);
        let attached = self.attach(attachments);
        let surface = attached.surface;

        let samples = attached.colors.chunks(surface.samples as usize);
        let colors = samples.map(|samples| resolved_pixel(samples, surface.format, latitude));
        ResolvedTarget {
            pixels: attached.pixels.clone(),
            colors: colors.collect(),
        }
    }
}

/// What the pixels of a target that were needed may hold, with their samples averaged.
pub(crate) struct ResolvedTarget {
    pixels: PixelSet,
    colors: Vec<StoredColor>,
}

impl ResolvedTarget {
    pub(super) fn size(&self) -> Size {
        self.pixels.size()
    }

    /// For a pixel that was not needed it is any colour.
    #[inline]
    pub(crate) fn at(&self, pixel: Pixel) -> StoredColor {
        let color = self.colors.get(self.pixels.number(pixel));
        color.copied().unwrap_or_default()
    }

    /// The lowest and the highest frame. Every pixel must have been needed.
    pub(super) fn into_frames(self) -> [Frame; 2] {
        let ends = self.colors.iter().map(|color| (color.low, color.high));
        let (low, high) = ends.unzip();
        [Frame::new(self.size(), low), Frame::new(self.size(), high)]
    }
}

fn cleared_colors(surface: Surface, pixels: &PixelSet, latitude: Latitude) -> Vec<StoredColor> {
    let clear = ColorRange::exactly(surface.clear);
    let sample = StoredColor::rounded(clear, surface.format, latitude);
    vec![sample; pixels.len() * surface.samples as usize]
}

fn cleared_depths(scene: &Scene, id: DepthId, pixels: &PixelSet) -> Vec<DepthStencilSample> {
    if !scene.tests(id) {
        return Vec::new();
    }

    let buffer = scene.resources.depth(id);
    let sample = DepthStencilSample {
        depth: StoredDepth::cleared(buffer.clear, buffer.format),
        stencil: StoredStencil::default(),
    };
    vec![sample; pixels.len() * buffer.samples as usize]
}

#[inline]
fn resolved_pixel(samples: &[StoredColor], format: Format, latitude: Latitude) -> StoredColor {
    if let [first, rest @ ..] = samples
        && rest.iter().all(|sample| sample == first)
    {
        return *first;
    }
    averaged(samples, format, latitude)
}

fn averaged(samples: &[StoredColor], format: Format, latitude: Latitude) -> StoredColor {
    let decoded_mean = mean(samples, format);
    if latitude == Latitude::None {
        return StoredColor::nearest(decoded_mean.low, format);
    }

    // An sRGB surface may be averaged before or after it is decoded.
    let stored_mean = mean(samples, Format::RGBA);
    let before_decoding = StoredColor::around(stored_mean, Format::RGBA, RESOLVE_PLAY);
    let after_decoding = StoredColor::around(decoded_mean, format, RESOLVE_PLAY);
    after_decoding.hull(before_decoding)
}

fn mean(samples: &[StoredColor], format: Format) -> ColorRange {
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
    pub pixels: &'a PixelSet,
    pub colors: &'a mut [StoredColor],
    depths: &'a mut [DepthStencilSample],
}

impl AttachedSamples<'_> {
    /// The number of the pixel's first sample.
    pub(super) fn first_sample(&self, pixel: Pixel) -> usize {
        self.pixels.number(pixel) * self.surface.samples as usize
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
        let by_depth = match state.depth {
            Some(test) => new.test(test.compare, old.depth),
            None => TestOutcome::Passes,
        };

        let mut by_stencil = TestOutcome::Passes;
        if let Some(test) = state.stencil {
            by_stencil = old.stencil.test(test);
            let updated = old.stencil.updated(test, by_depth);
            old.stencil = match coverage {
                Certainty::Sure => updated,
                Certainty::Unsure => updated.hull(old.stencil),
            };
        }

        let fate = match (by_stencil, by_depth) {
            (TestOutcome::Fails, _) => return Fate::StencilFailed,
            (_, TestOutcome::Fails) => return Fate::DepthFailed,
            (TestOutcome::Passes, TestOutcome::Passes) => Fate::Drawn,
            _ => Fate::Undecided,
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
