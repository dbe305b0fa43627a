//! The colour, depth and stencil samples of a surface.

use glam::{I64Vec2, Vec4};
use serde::{Deserialize, Serialize};
use wgpu::{CompareFunction as Compare, StencilOperation as Operation, TextureFormat};

use super::blend::{self, Stored};
use super::driver::Range;
use crate::frame::Frame;
use crate::scene::state::{Depth, State};
use crate::scene::{Format, Scene, Surface};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Fate {
    Drawn,
    Missed,
    Culled,
    Scissored,
    StencilFailed,
    DepthFailed,
    /// Too close to the depth already there for every driver to agree.
    Undecided,
}

/// A depth, and how far a driver's may be from it.
#[derive(Clone, Copy)]
pub(super) struct Distance {
    pub depth: f32,
    pub play: f32,
}

pub(super) struct Target {
    pub surface: Surface,
    pub colors: Vec<Stored>,
    depths: Vec<(Distance, u8)>,
}

impl Target {
    pub(super) fn new(surface: Surface, scene: &Scene, exact: bool) -> Self {
        let count = surface.size.area() * surface.samples as usize;
        let clear = blend::store(Range::exactly(surface.clear), surface.format, (!exact).then_some(0.0));
        let tested = scene.draws.iter().any(|draw| draw.state.needs_depth_buffer());
        let far = Distance { depth: quantized(scene.depth_clear.into(), scene.depth_format), play: 0.0 };
        Self { surface, colors: vec![clear; count], depths: vec![(far, 0); if tested { count } else { 0 }] }
    }

    /// The standard sample positions, in fixed point.
    pub(super) fn sample_offsets(&self) -> &'static [I64Vec2] {
        const ONE: &[I64Vec2] = &[I64Vec2::splat(128)];
        const FOUR: &[I64Vec2] =
            &[I64Vec2::new(96, 32), I64Vec2::new(224, 96), I64Vec2::new(32, 160), I64Vec2::new(160, 224)];
        if self.surface.samples == 4 { FOUR } else { ONE }
    }

    /// Runs the stencil and depth tests on one sample, and updates both buffers.
    pub(super) fn test(&mut self, sample: usize, new: Distance, state: &State, sure: bool) -> Fate {
        let Some((old, stencil)) = self.depths.get_mut(sample) else { return Fate::Drawn };
        let stencil_passes = state
            .stencil
            .is_none_or(|test| holds(test.face.compare, test.reference & test.read_mask, *stencil & test.read_mask));
        let depth_passes = state.depth.is_none_or(|test| holds(test.compare, new.depth, old.depth));
        if let Some(test) = state.stencil {
            let operation = [[test.face.fail_op; 2], [test.face.depth_fail_op, test.face.pass_op]]
                [usize::from(stencil_passes)][usize::from(depth_passes)];
            *stencil = (*stencil & !test.write_mask) | (operate(operation, *stencil, test.reference) & test.write_mask);
        }
        let Some(test) = state.depth.filter(|_| stencil_passes) else {
            return if stencil_passes { Fate::Drawn } else { Fate::StencilFailed };
        };
        let gap = (new.depth - old.depth).abs();
        let undecided = gap < new.play + old.play && !matches!(test.compare, Compare::Always | Compare::Never);
        if test.write && (depth_passes || undecided) {
            let either = Distance { depth: (new.depth + old.depth) / 2.0, play: gap / 2.0 + new.play.max(old.play) };
            *old = if undecided || !sure { either } else { new };
        }
        match (undecided, depth_passes) {
            (true, _) => Fate::Undecided,
            (_, true) => Fate::Drawn,
            (_, false) => Fate::DepthFailed,
        }
    }

    /// The lowest and the highest frame, with samples averaged.
    pub(super) fn resolved(&self, exact: bool) -> [Frame; 2] {
        let average = |samples: &[Stored], format: Format| {
            let sum = |end: fn(Range) -> Vec4| {
                samples.iter().map(|&sample| end(blend::load(sample, format))).sum::<Vec4>() / samples.len() as f32
            };
            blend::store(
                Range { low: sum(|range| range.low), high: sum(|range| range.high) },
                format,
                (!exact).then_some(0.25),
            )
        };
        let pixels = self.colors.chunks(self.surface.samples as usize).map(|samples| match samples {
            [first, rest @ ..] if rest.iter().all(|sample| sample == first) => *first,
            _ if exact => average(samples, self.surface.format),
            // An sRGB surface may be averaged before or after it is decoded.
            _ => blend::hull(average(samples, self.surface.format), average(samples, Format::Rgba)),
        });
        let (low, high) = pixels.map(|[low, high]| (low, high)).unzip();
        [low, high].map(|pixels| Frame::new(self.surface.size, pixels))
    }
}

/// The smallest difference that the format can hold at this depth.
pub(super) fn depth_step(depth: f64, format: TextureFormat) -> f64 {
    match format {
        TextureFormat::Depth16Unorm => 1.0 / 65_535.0,
        TextureFormat::Depth24Plus | TextureFormat::Depth24PlusStencil8 => 1.0 / 16_777_215.0,
        _ => (depth.abs().max(1e-30).log2().floor() - 23.0).exp2(),
    }
}

pub(super) fn quantized(depth: f64, format: TextureFormat) -> f32 {
    let step = depth_step(depth, format);
    ((depth.clamp(0.0, 1.0) / step).round() * step) as f32
}

pub(super) fn bias(test: Depth, depth: f64, slope: f64, format: TextureFormat) -> f64 {
    let bias = f64::from(test.bias.constant) * depth_step(depth, format) + f64::from(test.bias.slope_scale) * slope;
    match f64::from(test.bias.clamp) {
        most if most > 0.0 => bias.min(most),
        least if least < 0.0 => bias.max(least),
        _ => bias,
    }
}

fn holds<T: PartialOrd>(compare: Compare, new: T, old: T) -> bool {
    match compare {
        Compare::Never => false,
        Compare::Less => new < old,
        Compare::Equal => new == old,
        Compare::LessEqual => new <= old,
        Compare::Greater => new > old,
        Compare::NotEqual => new != old,
        Compare::GreaterEqual => new >= old,
        Compare::Always => true,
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
