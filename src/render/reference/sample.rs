//! Texture sampling: wrapping, both filters and mipmaps.

use glam::{DVec2, IVec2, Vec2, Vec4};
use wgpu::{AddressMode, FilterMode};

use super::color_range::{ColorRange, StoredColor, TOP_LEVEL, curve_play};
use super::pixel_set::PixelSet;
use super::target::ResolvedTarget;
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Size};
use crate::scene::Format;
use crate::scene::state::Sampler;

/// Every real implementation keeps 8 bits of a texel's fraction; two such steps may be lost.
const TEXEL_PLAY: f64 = 2.0 / 256.0;

/// Filtering in 8-bit fixed point may lose a level on each axis.
const FILTER_LEVELS: f32 = 2.0;

/// Mixing two mipmaps may lose this many levels more.
const MIPMAP_MIX_LEVELS: f32 = 1.0;

/// A push of this many texels keeps a tie from falling either way with the rounding of clip space.
const TIE_PUSH: f64 = 1e-5;

/// A channel that varies by no more than this is flat, and a filter has nothing in it to round.
const FLAT_SPREAD: f32 = 1e-6;

/// A range of coordinates is probed this often in each texel, so that none is skipped.
const PROBES_A_TEXEL: f64 = 2.0;

/// The most probes on each side of the middle, which bounds the work for one fragment.
const MOST_PROBES_A_SIDE: f64 = 8.0;

/// Four pixels share their derivatives, so a footprint's size may be off by this factor.
const DERIVATIVE_PLAY: f64 = 1.2;

/// The four texels that a linear filter reads, from the top left one.
const NEIGHBOURS: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE];

/// A texture with the sampler that a draw reads it through.
pub(super) struct SampledTexture<'a> {
    /// The full image, then its mipmaps if it has any.
    pub levels: Vec<MipLevel<'a>>,
    pub format: Format,
    pub sampler: Sampler,
}

#[derive(Clone, Copy)]
pub(super) enum MipLevel<'a> {
    Texels(&'a Frame),
    Target(&'a ResolvedTarget),
    /// A target of which it is only asked where it is read.
    Unpainted(Size),
}

impl MipLevel<'_> {
    #[inline]
    fn size(self) -> Size {
        match self {
            Self::Texels(texels) => texels.size(),
            Self::Target(target) => target.size(),
            Self::Unpainted(size) => size,
        }
    }

    #[inline]
    pub(super) fn at(self, texel: Pixel) -> StoredColor {
        match self {
            Self::Texels(texels) => StoredColor::exactly(texels[texel]),
            Self::Target(target) => target.at(texel),
            Self::Unpainted(_) => StoredColor::default(),
        }
    }
}

/// Where a fragment reads, and how that changes from pixel to pixel.
pub(super) struct Footprint {
    pub uv: DVec2,
    pub across: DVec2,
    pub down: DVec2,
    /// How far `uv` may be off; `None` when sampling is exact.
    pub play: Option<DVec2>,
}

/// A texel, and its share of a filtered colour.
pub(super) struct WeightedTexel {
    pub texel: Pixel,
    pub weight: f32,
}

impl SampledTexture<'_> {
    /// The colours that a fragment may read.
    pub(super) fn sample(&self, footprint: &Footprint) -> ColorRange {
        if self.levels.len() == 1 {
            return self.in_level(0, footprint);
        }
        if footprint.play.is_none() {
            return self.at_detail(self.level_of_detail(footprint), footprint);
        }
        self.at_any_allowed_detail(footprint)
    }

    /// Adds what [`Self::sample`] reads of a texture without mipmaps.
    pub(super) fn mark_texels_read(&self, footprint: &Footprint, read: &mut PixelSet) {
        for uv in self.probes(0, footprint) {
            for tap in self.taps(0, uv) {
                read.insert(tap.texel);
            }
        }
    }

    /// The mipmap level, with its fraction.
    pub(super) fn level_of_detail(&self, footprint: &Footprint) -> f64 {
        let across = footprint.across * self.size(0);
        let down = footprint.down * self.size(0);
        self.detail_for(across.length().max(down.length()))
    }

    /// The texels that are read at `uv`.
    #[inline]
    pub(super) fn taps(&self, level: usize, uv: DVec2) -> impl Iterator<Item = WeightedTexel> {
        let size = self.levels[level].size();
        let [wrap_across, wrap_down] = self.sampler.wrap;

        let at = self.texel_position(level, uv);
        let corner = at.floor();
        let fraction = (at - corner).as_vec2();

        NEIGHBOURS.into_iter().filter_map(move |offset| {
            let nearness = 1.0 - (offset - fraction).abs();
            let weight = nearness.x * nearness.y;
            if weight > 0.0 {
                let x = wrapped(corner.x + f64::from(offset.x), size.width, wrap_across);
                let y = wrapped(corner.y + f64::from(offset.y), size.height, wrap_down);
                let texel = Pixel::new(x, y);
                Some(WeightedTexel { texel, weight })
            } else {
                None
            }
        })
    }

    /// In texels from the centre of the first. It is whole unless the filter is linear.
    fn texel_position(&self, level: usize, uv: DVec2) -> DVec2 {
        let pushed = uv * self.size(level) + TIE_PUSH;
        match self.sampler.filter {
            FilterMode::Linear => pushed - 0.5 - TIE_PUSH,
            FilterMode::Nearest => pushed.floor(),
        }
    }

    fn size(&self, level: usize) -> DVec2 {
        self.levels[level].size().as_vec2().as_dvec2()
    }

    fn detail_for(&self, texels_a_pixel: f64) -> f64 {
        let last_level = (self.levels.len() - 1) as f64;
        let detail = texels_a_pixel.log2().max(0.0).min(last_level);
        match self.sampler.mip_filter {
            FilterMode::Linear => detail,
            // The nearest level, and the finer one at a tie.
            FilterMode::Nearest => (detail + 0.5).ceil() - 1.0,
        }
    }

    /// Vulkan allows any scale from the longest side of the footprint to the sum of two.
    fn at_any_allowed_detail(&self, footprint: &Footprint) -> ColorRange {
        let across = (footprint.across * self.size(0)).abs();
        let down = (footprint.down * self.size(0)).abs();
        let least_scale = across.max(down).max_element();
        let greatest_scale = across.element_sum().max(down.element_sum());
        let finest = self.detail_for(least_scale / DERIVATIVE_PLAY);
        let coarsest = self.detail_for(greatest_scale * DERIVATIVE_PLAY);

        // The colour is linear between two levels, so its extremes lie at the ends or on a level.
        let mut range = self.at_detail(finest, footprint);
        for level in finest.ceil() as u32..=coarsest as u32 {
            range = range.hull(self.at_detail(f64::from(level), footprint));
        }
        range.hull(self.at_detail(coarsest, footprint))
    }

    /// Mixes the two levels around `detail`.
    fn at_detail(&self, detail: f64, footprint: &Footprint) -> ColorRange {
        let level = detail as usize;
        let fine = self.in_level(level, footprint);
        if detail.fract() == 0.0 {
            return fine;
        }

        let coarse = self.in_level(level + 1, footprint);
        let share = detail.fract() as f32;
        let mixed = ColorRange {
            low: fine.low.lerp(coarse.low, share),
            high: fine.high.lerp(coarse.high, share),
        };
        match footprint.play {
            Some(_) => mixed.widened(Vec4::splat(MIPMAP_MIX_LEVELS / TOP_LEVEL)),
            None => mixed.clamped(),
        }
    }

    fn in_level(&self, level: usize, footprint: &Footprint) -> ColorRange {
        if footprint.play.is_none() {
            return self.filtered(level, footprint.uv);
        }
        let mut range = ColorRange::NONE;
        for uv in self.probes(level, footprint) {
            range = range.hull(self.filtered(level, uv));
        }
        self.with_rounding(range)
    }

    /// Places all over the footprint's play, and the filter's precision around that.
    fn probes(&self, level: usize, footprint: &Footprint) -> impl Iterator<Item = DVec2> {
        let size = self.size(level);
        let play = match footprint.play {
            Some(play) => play + TEXEL_PLAY / size,
            None => DVec2::ZERO,
        };

        // Wide enough to skip texels only near a horizon, under centroid sampling and along lines.
        let wanted = (play * size * PROBES_A_TEXEL).ceil();
        let a_side = wanted.min(DVec2::splat(MOST_PROBES_A_SIDE));
        let step = play / a_side.max(DVec2::ONE);
        let IVec2 { x: across, y: down } = a_side.as_ivec2();

        let uv = footprint.uv;
        let row = move |y| (-across..=across).map(move |x| uv + step * IVec2::new(x, y).as_dvec2());
        (-down..=down).flat_map(row)
    }

    /// Adds what a filter's arithmetic and the sRGB curve may lose, both in stored levels.
    fn with_rounding(&self, range: ColorRange) -> ColorRange {
        let mut levels = curve_play(self.format);
        if self.sampler.filter == FilterMode::Linear {
            let varies = (range.high - range.low).cmpgt(Vec4::splat(FLAT_SPREAD));
            levels += Vec4::select(varies, Vec4::splat(FILTER_LEVELS), Vec4::ZERO);
        }

        let encoded = range.map(|value| self.format.encode(value));
        let widened = encoded.widened(levels / TOP_LEVEL);
        widened.map(|value| self.format.decode(value))
    }

    fn filtered(&self, level: usize, uv: DVec2) -> ColorRange {
        let mut sum = ColorRange::exactly(Vec4::ZERO);
        for WeightedTexel { texel, weight } in self.taps(level, uv) {
            let color = self.levels[level].at(texel).decoded(self.format);
            sum.low += color.low * weight;
            sum.high += color.high * weight;
        }
        sum
    }
}

/// The texel that stands for one which may lie outside a row or column of `size` texels.
fn wrapped(texel: f64, size: u32, mode: AddressMode) -> u32 {
    let texel = texel as i64;
    let size = i64::from(size);
    let inside = match mode {
        AddressMode::Repeat => texel.rem_euclid(size),
        AddressMode::MirrorRepeat => {
            let period = 2 * size;
            let forwards = texel.rem_euclid(period);
            let backwards = period - 1 - forwards;
            forwards.min(backwards)
        }
        _ => texel.clamp(0, size - 1),
    };
    inside as u32
}
