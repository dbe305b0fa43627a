//! The blend equation, and what rounding may make of its result.

use std::array;

use glam::Vec4;
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::color_range::{ColorRange, StoredColor, TOP_LEVEL, decoded};
use super::driver::Latitude;
use crate::picture::color::Rgba;
use crate::scene::Format;
use crate::scene::state::State;

/// Rounding both products of a blend may cost this many levels, besides the rounding of their sum.
const PRODUCT_PLAY: f32 = 0.25;

/// A source with more alpha than this is opaque: interpolation and filtering leave 1 a little short.
const OPAQUE_ALPHA: f32 = 0.9999;

/// What a sample holds after `source` is drawn over `behind`.
pub(super) fn blend(
    source: ColorRange,
    behind: StoredColor,
    state: &State,
    format: Format,
    latitude: Latitude,
) -> StoredColor {
    let result = if hides_what_is_behind(source, state.blend) {
        StoredColor::rounded(source, format, latitude)
    } else if latitude == Latitude::None {
        exact_blend(source.low, behind.low, state, format)
    } else if changes_nothing(source, state.blend, format) {
        behind
    } else {
        possible_blends(source, behind, state, format)
    };

    StoredColor {
        low: masked(result.low, behind.low, state),
        high: masked(result.high, behind.high, state),
    }
}

fn hides_what_is_behind(source: ColorRange, blend: BlendState) -> bool {
    if blend == BlendState::REPLACE {
        return true;
    }
    let is_over =
        blend == BlendState::ALPHA_BLENDING || blend == BlendState::PREMULTIPLIED_ALPHA_BLENDING;
    is_over && source.low.w > OPAQUE_ALPHA
}

/// Not so on an sRGB surface, where the colour behind is still decoded and encoded again.
fn changes_nothing(source: ColorRange, blend: BlendState, format: Format) -> bool {
    blend == BlendState::ALPHA_BLENDING && source.high.w == 0.0 && !format.is_srgb()
}

/// `new` in the channels that the draw writes, and `old` in the others.
fn masked(new: Rgba, old: Rgba, state: &State) -> Rgba {
    array::from_fn(|channel| {
        if state.color_write[channel] {
            new[channel]
        } else {
            old[channel]
        }
    })
}

fn exact_blend(source: Vec4, behind: Rgba, state: &State, format: Format) -> StoredColor {
    let inputs = BlendInputs {
        source,
        behind: decoded(behind, format),
        constant: state.blend_constant,
    };
    StoredColor::nearest(inputs.blended(state.blend), format)
}

/// Blending may be done at the target's own precision: on a rounded source, rounding each product.
fn possible_blends(
    source: ColorRange,
    behind: StoredColor,
    state: &State,
    format: Format,
) -> StoredColor {
    let rounded_source = StoredColor::around(source, format, 0.0);
    let sources = extremes(rounded_source.decoded(format));
    let behinds = extremes(behind.decoded(format));

    let mut results = blend_with_play(sources[0], behinds[0], state, format);
    for source in sources {
        for behind in behinds {
            results = results.hull(blend_with_play(source, behind, state, format));
        }
    }

    // Through the sRGB curve no sum is exact.
    let extra_levels = if format.is_srgb() { PRODUCT_PLAY } else { 0.0 };
    StoredColor::around(results, format, extra_levels)
}

/// Each end of the colour with each end of the alpha, since more alpha can darken as well as
/// brighten.
fn extremes(range: ColorRange) -> [Vec4; 4] {
    let ColorRange { low, high } = range;
    [low, high, low.with_w(high.w), high.with_w(low.w)]
}

/// On an sRGB surface the products' play is left to be added after the curve.
#[inline]
fn blend_with_play(source: Vec4, behind: Vec4, state: &State, format: Format) -> ColorRange {
    let inputs = BlendInputs {
        source,
        behind,
        constant: state.blend_constant,
    };
    let exact = ColorRange::exactly(inputs.blended(state.blend));
    if format.is_srgb() {
        return exact.clamped();
    }

    let color = inputs.rounded_channels(state.blend.color);
    let alpha = inputs.rounded_channels(state.blend.alpha);
    exact.widened(color.with_w(alpha.w) * PRODUCT_PLAY / TOP_LEVEL)
}

/// The three colours that the blend equation reads.
struct BlendInputs {
    source: Vec4,
    behind: Vec4,
    constant: Vec4,
}

impl BlendInputs {
    #[inline]
    fn blended(&self, blend: BlendState) -> Vec4 {
        let color = self.equation(blend.color);
        let alpha = self.equation(blend.alpha);
        color.with_w(alpha.w)
    }

    #[inline]
    fn equation(&self, part: BlendComponent) -> Vec4 {
        let source = self.source * self.factor(part.src_factor);
        let behind = self.behind * self.factor(part.dst_factor);
        match part.operation {
            BlendOperation::Add => source + behind,
            BlendOperation::Subtract => source - behind,
            BlendOperation::ReverseSubtract => behind - source,
            BlendOperation::Min => source.min(behind),
            BlendOperation::Max => source.max(behind),
        }
    }

    /// 1 in each channel where a product has to be rounded. A whole level times 0 or 1 is a whole
    /// level.
    #[inline]
    fn rounded_channels(&self, part: BlendComponent) -> Vec4 {
        let for_source = self.factor(part.src_factor);
        let for_behind = self.factor(part.dst_factor);
        let source_is_whole = for_source.cmpeq(Vec4::ZERO) | for_source.cmpeq(Vec4::ONE);
        let behind_is_whole = for_behind.cmpeq(Vec4::ZERO) | for_behind.cmpeq(Vec4::ONE);
        Vec4::select(source_is_whole & behind_is_whole, Vec4::ZERO, Vec4::ONE)
    }

    #[inline]
    fn factor(&self, factor: BlendFactor) -> Vec4 {
        let Self {
            source,
            behind,
            constant,
        } = *self;
        match factor {
            BlendFactor::Zero => Vec4::ZERO,
            BlendFactor::Src => source,
            BlendFactor::OneMinusSrc => 1.0 - source,
            BlendFactor::SrcAlpha => Vec4::splat(source.w),
            BlendFactor::OneMinusSrcAlpha => Vec4::splat(1.0 - source.w),
            BlendFactor::Dst => behind,
            BlendFactor::OneMinusDst => 1.0 - behind,
            BlendFactor::DstAlpha => Vec4::splat(behind.w),
            BlendFactor::OneMinusDstAlpha => Vec4::splat(1.0 - behind.w),
            BlendFactor::SrcAlphaSaturated => Vec4::splat(source.w.min(1.0 - behind.w)).with_w(1.0),
            BlendFactor::Constant => constant,
            BlendFactor::OneMinusConstant => 1.0 - constant,
            _ => Vec4::ONE,
        }
    }
}
