//! Texture sampling: wrapping, both filters and mipmaps.

use glam::{DVec2, Vec4};
use wgpu::{AddressMode, FilterMode};

use super::driver::Range;
use crate::picture::geometry::Pixel;
use crate::picture::{Frame, color};
use crate::scene::ColorFormat;
use crate::scene::state::Sampler;

/// Every real implementation keeps 8 bits of a texel's fraction; two such steps may be lost.
const TEXEL_PLAY: f64 = 2.0 / 256.0;

/// Filtering in 8-bit fixed point may lose a level on each axis.
const FILTER_LEVELS: f32 = 2.0;

pub(super) struct Sampled<'a> {
    /// The lowest and highest values of each mipmap; they differ only for a render target.
    pub levels: Vec<[&'a Frame; 2]>,
    pub format: ColorFormat,
    pub sampler: Sampler,
}

/// Where a fragment reads, and how that changes from pixel to pixel.
pub(super) struct Footprint {
    pub uv: DVec2,
    pub across: DVec2,
    pub down: DVec2,
    /// How far `uv` may be off; `None` when sampling is exact.
    pub play: Option<DVec2>,
}

fn wrapped(texel: f64, size: u32, mode: AddressMode) -> u32 {
    let (texel, size) = (texel as i64, i64::from(size));
    (match mode {
        AddressMode::Repeat => texel.rem_euclid(size),
        AddressMode::MirrorRepeat => texel
            .rem_euclid(2 * size)
            .min(2 * size - 1 - texel.rem_euclid(2 * size)),
        _ => texel.clamp(0, size - 1),
    }) as u32
}

impl Sampled<'_> {
    fn size(&self, level: usize) -> DVec2 {
        self.levels[level][0].size().as_vec2().as_dvec2()
    }

    /// The texels that are read at `uv`, with their weights.
    pub(super) fn taps(&self, level: usize, uv: DVec2) -> impl Iterator<Item = (Pixel, f32)> {
        let (size, [across, down]) = (self.levels[level][0].size(), self.sampler.wrap);
        // The small push keeps a tie from falling either way with the rounding of clip space.
        let at = uv * self.size(level) + 1e-5;
        let at = if self.sampler.filter == FilterMode::Linear {
            at - 0.5 - 1e-5
        } else {
            at.floor()
        };
        let (corner, fraction) = (at.floor(), (at - at.floor()).as_vec2());
        [(0.0, 0.0), (1.0, 0.0), (0.0, 1.0), (1.0, 1.0)]
            .into_iter()
            .filter_map(move |(dx, dy): (f32, f32)| {
                let weight = (1.0 - (dx - fraction.x).abs()) * (1.0 - (dy - fraction.y).abs());
                let texel = || {
                    Pixel::new(
                        wrapped(corner.x + f64::from(dx), size.width, across),
                        wrapped(corner.y + f64::from(dy), size.height, down),
                    )
                };
                (weight > 0.0).then(|| (texel(), weight))
            })
    }

    fn filtered(&self, level: usize, uv: DVec2) -> Range {
        self.taps(level, uv)
            .fold(Range::exactly(Vec4::ZERO), |sum, (texel, weight)| {
                let [low, high] = self.levels[level]
                    .map(|frame| self.format.decode(color::levels(frame[texel]) / 255.0) * weight);
                Range {
                    low: sum.low + low,
                    high: sum.high + high,
                }
            })
    }

    fn in_level(&self, level: usize, footprint: &Footprint) -> Range {
        let middle = self.filtered(level, footprint.uv);
        let Some(play) = footprint.play else {
            return middle;
        };
        let play = play + TEXEL_PLAY / self.size(level);
        // Wide enough to skip texels only under centroid sampling and along lines.
        let steps = ((play * self.size(level)).max_element() * 2.0)
            .ceil()
            .min(8.0) as i32;
        let offsets = (-steps..=steps).flat_map(|y| {
            (-steps..=steps).map(move |x| DVec2::new(x.into(), y.into()) / f64::from(steps))
        });
        let range = offsets
            .map(|offset| self.filtered(level, footprint.uv + offset * play))
            .fold(middle, Range::hull);
        let varies = Vec4::select(
            (range.high - range.low).cmpgt(Vec4::splat(1e-6)),
            Vec4::ONE,
            Vec4::ZERO,
        );
        let rounding = if self.sampler.filter == FilterMode::Linear {
            varies * FILTER_LEVELS
        } else {
            Vec4::ZERO
        };
        let decoding = if self.format.is_srgb() {
            Vec4::ONE.with_w(0.0)
        } else {
            Vec4::ZERO
        };
        range
            .map(|value| self.format.encode(value))
            .widened((rounding + decoding) / 255.0)
            .map(|value| self.format.decode(value))
    }

    /// The mipmap level, with its fraction.
    pub(super) fn level_of_detail(&self, footprint: &Footprint) -> f64 {
        self.level_for(
            (footprint.across * self.size(0))
                .length()
                .max((footprint.down * self.size(0)).length()),
        )
    }

    fn level_for(&self, texels_a_pixel: f64) -> f64 {
        let level = texels_a_pixel
            .log2()
            .max(0.0)
            .min((self.levels.len() - 1) as f64);
        if self.sampler.mip_filter == FilterMode::Linear {
            level
        } else {
            (level + 0.5).ceil() - 1.0
        }
    }

    fn at_level(&self, level: f64, footprint: &Footprint) -> Range {
        let fine = self.in_level(level as usize, footprint);
        if level.fract() == 0.0 {
            return fine;
        }
        let (coarse, t) = (
            self.in_level(level as usize + 1, footprint),
            level.fract() as f32,
        );
        let mixed = Range {
            low: fine.low.lerp(coarse.low, t),
            high: fine.high.lerp(coarse.high, t),
        };
        mixed.widened(Vec4::splat(if footprint.play.is_some() {
            1.0 / 255.0
        } else {
            0.0
        }))
    }

    pub(super) fn sample(&self, footprint: &Footprint) -> Range {
        if self.levels.len() == 1 {
            return self.in_level(0, footprint);
        }
        if footprint.play.is_none() {
            return self.at_level(self.level_of_detail(footprint), footprint);
        }
        // Vulkan allows any scale from the longest side of the footprint to the sum of two, and
        // derivatives are shared by four pixels.
        let sides = [footprint.across, footprint.down].map(|side| (side * self.size(0)).abs());
        let finest = self.level_for(sides[0].max(sides[1]).max_element() / 1.2);
        let coarsest = self.level_for(sides[0].element_sum().max(sides[1].element_sum()) * 1.2);
        let between = (finest.ceil() as u32..=coarsest as u32).map(f64::from);
        between
            .chain([coarsest])
            .map(|level| self.at_level(level, footprint))
            .fold(self.at_level(finest, footprint), Range::hull)
    }
}
