//! The blend equation, and the rounding of its result.

use glam::{BVec4A, Vec4};
use wgpu::{BlendComponent, BlendFactor as Factor, BlendOperation as Operation};

use super::driver::Range;
use crate::picture::color::{self, Rgba};
use crate::scene::ColorFormat;
use crate::scene::state::State;

/// The lowest and highest stored value that a sample may have.
pub(crate) type Stored = [Rgba; 2];

pub(super) fn hull(a: Stored, b: Stored) -> Stored {
    [
        std::array::from_fn(|c| a[0][c].min(b[0][c])),
        std::array::from_fn(|c| a[1][c].max(b[1][c])),
    ]
}

pub(super) fn load([low, high]: Stored, format: ColorFormat) -> Range {
    Range {
        low: color::levels(low),
        high: color::levels(high),
    }
    .map(|levels| format.decode(levels / 255.0))
}

/// With a `play`, either neighbouring level is allowed, and that many levels more.
pub(super) fn store(range: Range, format: ColorFormat, play: Option<f32>) -> Stored {
    let Range { low, high } =
        range.map(|value| format.encode(value.clamp(Vec4::ZERO, Vec4::ONE)) * 255.0);
    let Some(play) = play else {
        return [low.to_array().map(|level| level.round_ties_even() as u8); 2];
    };
    // Drivers approximate the sRGB curve. The hundredth keeps a whole level whole.
    let play = Vec4::splat(play - 0.01)
        + if format.is_srgb() {
            Vec4::ONE.with_w(0.0)
        } else {
            Vec4::ZERO
        };
    [(low - play).floor(), (high + play).ceil()]
        .map(|levels| levels.to_array().map(|level| level as u8))
}

/// Rounding both products of a blend may cost this many levels, besides the rounding of their sum.
const PRODUCT_PLAY: f32 = 0.25;

fn factor(factor: Factor, source: Vec4, behind: Vec4, constant: Vec4) -> Vec4 {
    match factor {
        Factor::Zero => Vec4::ZERO,
        Factor::Src => source,
        Factor::OneMinusSrc => 1.0 - source,
        Factor::SrcAlpha => Vec4::splat(source.w),
        Factor::OneMinusSrcAlpha => Vec4::splat(1.0 - source.w),
        Factor::Dst => behind,
        Factor::OneMinusDst => 1.0 - behind,
        Factor::DstAlpha => Vec4::splat(behind.w),
        Factor::OneMinusDstAlpha => Vec4::splat(1.0 - behind.w),
        Factor::SrcAlphaSaturated => Vec4::splat(source.w.min(1.0 - behind.w)).with_w(1.0),
        Factor::Constant => constant,
        Factor::OneMinusConstant => 1.0 - constant,
        _ => Vec4::ONE,
    }
}

/// 1 in each channel where a product has to be rounded. A whole level times 0 or 1 is a whole level.
fn rounded_channels(part: BlendComponent, source: Vec4, behind: Vec4, constant: Vec4) -> Vec4 {
    let is_trivial = |value: Vec4| value.cmpeq(Vec4::ZERO) | value.cmpeq(Vec4::ONE);
    let [for_source, for_behind] =
        [part.src_factor, part.dst_factor].map(|name| factor(name, source, behind, constant));
    Vec4::select(
        is_trivial(for_source) & is_trivial(for_behind),
        Vec4::ZERO,
        Vec4::ONE,
    )
}

fn equation(part: BlendComponent, source: Vec4, behind: Vec4, constant: Vec4) -> Vec4 {
    let [for_source, for_behind] =
        [part.src_factor, part.dst_factor].map(|name| factor(name, source, behind, constant));
    let source = source * for_source;
    let behind = behind * for_behind;
    match part.operation {
        Operation::Add => source + behind,
        Operation::Subtract => source - behind,
        Operation::ReverseSubtract => behind - source,
        Operation::Min => source.min(behind),
        Operation::Max => source.max(behind),
    }
}

pub(super) fn blend(
    source: Range,
    behind: Stored,
    state: &State,
    format: ColorFormat,
    exact: bool,
) -> Stored {
    let blended = |source: Vec4, behind: Vec4| {
        let [color, alpha] = [state.blend.color, state.blend.alpha]
            .map(|part| equation(part, source, behind, state.blend_constant));
        Range::exactly(color.with_w(alpha.w))
    };
    let over = [
        wgpu::BlendState::ALPHA_BLENDING,
        wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
    ]
    .contains(&state.blend);
    let result = if state.blend == wgpu::BlendState::REPLACE || (over && source.low.w > 0.9999) {
        store(source, format, (!exact).then_some(0.0))
    } else if exact {
        store(blended(source.low, load(behind, format).low), format, None)
    } else if state.blend == wgpu::BlendState::ALPHA_BLENDING
        && source.high.w == 0.0
        && !format.is_srgb()
    {
        behind
    } else {
        // Blending may be done at the target's own precision: on a rounded source, rounding each product.
        let corners = |range: Range| {
            [
                range.low,
                range.high,
                range.low.with_w(range.high.w),
                range.high.with_w(range.low.w),
            ]
        };
        let (sources, behinds) = (
            corners(load(store(source, format, Some(0.0)), format)),
            corners(load(behind, format)),
        );
        let with_play = |source: Vec4, behind: Vec4| {
            let [color, alpha] = [state.blend.color, state.blend.alpha]
                .map(|part| rounded_channels(part, source, behind, state.blend_constant));
            let rounded = if format.is_srgb() {
                Vec4::ZERO
            } else {
                color.with_w(alpha.w)
            };
            blended(source, behind).widened(rounded * PRODUCT_PLAY / 255.0)
        };
        let results = sources
            .iter()
            .flat_map(|&source| behinds.map(|behind| with_play(source, behind)));
        // Through the sRGB curve no sum is exact.
        let play = if format.is_srgb() { PRODUCT_PLAY } else { 0.0 };
        store(
            results.fold(with_play(sources[0], behinds[0]), Range::hull),
            format,
            Some(play),
        )
    };
    let written = BVec4A::from_array(state.color_write);
    [0, 1].map(|end| {
        std::array::from_fn(|c| {
            if written.test(c) {
                result[end][c]
            } else {
                behind[end][c]
            }
        })
    })
}
