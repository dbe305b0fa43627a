//! The colour, depth and stencil samples of a surface.

use std::collections::BTreeMap;

use glam::{I64Vec2, Vec4};
use wgpu::StencilOperation as Operation;

use super::blend::{self, Stored};
use super::depth::{FragmentDepth, StoredDepth, holds};
use super::driver::Range;
use crate::picture::Frame;
use crate::results::Fate;
use crate::scene::state::State;
use crate::scene::{Attachments, ColorFormat, DepthId, Scene, Surface, TargetId};

/// The samples of every attachment that has been touched so far.
pub(super) struct SampleStore<'a> {
    scene: &'a Scene,
    exact: bool,
    colors: BTreeMap<TargetId, Vec<Stored>>,
    /// Empty for a buffer that no draw tests.
    depths: BTreeMap<DepthId, Vec<(StoredDepth, u8)>>,
}

impl<'a> SampleStore<'a> {
    pub(super) fn new(scene: &'a Scene, exact: bool) -> Self {
        Self {
            scene,
            exact,
            colors: BTreeMap::new(),
            depths: BTreeMap::new(),
        }
    }

    /// Each is cleared when it is first attached.
    pub(super) fn attach(&mut self, attachments: Attachments) -> Target<'_> {
        let surface = self.scene.resources.surface(attachments.color);
        let colors = self.colors.entry(attachments.color);
        let depths = self.depths.entry(attachments.depth);
        Target {
            surface,
            colors: colors.or_insert_with(|| cleared_colors(surface, self.exact)),
            depths: depths.or_insert_with(|| cleared_depths(self.scene, attachments.depth)),
        }
    }

    /// The lowest and the highest frame that a target holds.
    pub(super) fn resolved(&mut self, target: TargetId) -> [Frame; 2] {
        let exact = self.exact;
        self.attach(self.scene.resources.attachments(target))
            .resolved(exact)
    }
}

fn cleared_colors(surface: Surface, exact: bool) -> Vec<Stored> {
    let clear = blend::store(
        Range::exactly(surface.clear),
        surface.format,
        (!exact).then_some(0.0),
    );
    vec![clear; surface.size.area() * surface.samples as usize]
}

fn cleared_depths(scene: &Scene, id: DepthId) -> Vec<(StoredDepth, u8)> {
    if !scene.tests(id) {
        return Vec::new();
    }
    let buffer = scene.resources.depth(id);
    let far = StoredDepth::cleared(buffer.clear, buffer.format);
    vec![(far, 0); buffer.size.area() * buffer.samples as usize]
}

/// The samples of one pass's attachments.
pub(super) struct Target<'a> {
    pub surface: Surface,
    pub colors: &'a mut [Stored],
    depths: &'a mut [(StoredDepth, u8)],
}

impl Target<'_> {
    /// The standard sample positions, in fixed point.
    pub(super) fn sample_offsets(&self) -> &'static [I64Vec2] {
        const ONE: &[I64Vec2] = &[I64Vec2::splat(128)];
        const FOUR: &[I64Vec2] = &[
            I64Vec2::new(96, 32),
            I64Vec2::new(224, 96),
            I64Vec2::new(32, 160),
            I64Vec2::new(160, 224),
        ];
        if self.surface.samples == 4 { FOUR } else { ONE }
    }

    /// Runs the stencil and depth tests on one sample, and updates both buffers.
    pub(super) fn test(
        &mut self,
        sample: usize,
        new: &FragmentDepth,
        state: &State,
        sure: bool,
    ) -> Fate {
        let Some((old, stencil)) = self.depths.get_mut(sample) else {
            return Fate::Drawn;
        };
        let stencil_passes = state.stencil.is_none_or(|test| {
            holds(
                test.face.compare,
                (test.reference & test.read_mask).cmp(&(*stencil & test.read_mask)),
            )
        });
        let (may_pass, may_fail) = state
            .depth
            .map_or((true, false), |test| new.test(test.compare, *old));
        if let Some(test) = state.stencil {
            let operation = match (stencil_passes, may_pass) {
                (false, _) => test.face.fail_op,
                (true, false) => test.face.depth_fail_op,
                (true, true) => test.face.pass_op,
            };
            *stencil = (*stencil & !test.write_mask)
                | (operate(operation, *stencil, test.reference) & test.write_mask);
        }
        if !stencil_passes {
            return Fate::StencilFailed;
        }
        if !may_pass {
            return Fate::DepthFailed;
        }
        if state.depth.is_some_and(|test| test.write) {
            *old = if may_fail || !sure {
                new.stored().hull(*old)
            } else {
                new.stored()
            };
        }
        if may_fail {
            Fate::Undecided
        } else {
            Fate::Drawn
        }
    }

    /// The lowest and the highest frame, with samples averaged.
    pub(super) fn resolved(&self, exact: bool) -> [Frame; 2] {
        let average = |samples: &[Stored], format: ColorFormat| {
            let sum = |end: fn(Range) -> Vec4| {
                samples
                    .iter()
                    .map(|&sample| end(blend::load(sample, format)))
                    .sum::<Vec4>()
                    / samples.len() as f32
            };
            blend::store(
                Range {
                    low: sum(|range| range.low),
                    high: sum(|range| range.high),
                },
                format,
                (!exact).then_some(0.25),
            )
        };
        let pixels =
            self.colors
                .chunks(self.surface.samples as usize)
                .map(|samples| match samples {
                    [first, rest @ ..] if rest.iter().all(|sample| sample == first) => *first,
                    _ if exact => average(samples, self.surface.format),
                    // An sRGB surface may be averaged before or after it is decoded.
                    _ => blend::hull(
                        average(samples, self.surface.format),
                        average(samples, ColorFormat::Rgba),
                    ),
                });
        let (low, high) = pixels.map(|[low, high]| (low, high)).unzip();
        [low, high].map(|pixels| Frame::new(self.surface.size, pixels))
    }
}

fn operate(operation: Operation, value: u8, reference: u8) -> u8 {
    match operation {
        Operation::Keep => value,
        Operation::Zero => 0,
        Operation::Replace => reference,
        Operation::Invert => !value,
        Operation::IncrementClamp => value.saturating_add(1),
        Operation::DecrementClamp => value.saturating_sub(1),
        Operation::IncrementWrap => value.wrapping_add(1),
        Operation::DecrementWrap => value.wrapping_sub(1),
    }
}
