//! Paints one triangle, a pixel at a time.

use glam::{DVec2, I64Vec2, Vec4};
use wgpu::{DepthBiasState, TextureFormat};

use super::blend::blend;
use super::color_range::ColorRange;
use super::depth::{DepthFreedom, FragmentDepth, PlaneId};
use super::driver::Latitude;
use super::interpolate::ARITHMETIC_ERROR;
use super::only::Only;
use super::sample::{Footprint, SampledTexture};
use super::target::AttachedSamples;
use super::triangle::{Certainty, HALF_A_STEP, STEPS, ScreenTriangle, in_pixels};
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::results::Fate;
use crate::scene::{Draw, Primitive};

// A stray is how far, in pixels, from where we evaluate a fragment a driver may evaluate it.

/// A centroid may be anywhere among the covered samples, which lie up to this far apart on an axis.
const CENTROID_STRAY: f64 = 0.75;

/// The rules for lines differ in which place along the line gives a pixel its values.
const LINE_STRAY: f64 = 1.0;

/// Any other fragment is evaluated at the pixel's centre, but for the rounding of fixed point.
const CENTER_STRAY: f64 = HALF_A_STEP;

/// One triangle of one draw.
pub(super) struct Brush<'a> {
    pub draw: &'a Draw,
    pub triangle: &'a ScreenTriangle,
    pub texture: Option<&'a SampledTexture<'a>>,
    pub latitude: Latitude,
    pub depth_format: TextureFormat,
    /// Only where a driver has freedom in a depth test.
    pub plane_id: Option<PlaneId>,
    /// The triangle's greatest depth.
    pub deepest: f64,
}

/// A sample that the triangle covers.
#[derive(Clone, Copy)]
pub(super) struct CoveredSample {
    /// Among the samples of the whole surface.
    pub number: usize,
    /// In pixel space.
    at: DVec2,
}

#[inline]
pub(super) fn center(pixel: Pixel) -> DVec2 {
    DVec2::new(pixel.x.into(), pixel.y.into()) + 0.5
}

impl Brush<'_> {
    pub(super) fn fill(&self, target: &mut AttachedSamples<'_>) {
        let area = self.area(target.surface.size);
        for y in area.y..area.bottom() {
            for x in area.x..area.right() {
                self.paint(Pixel::new(x, y), target);
            }
        }
    }

    pub(super) fn fill_only(&self, only: &Only, target: &mut AttachedSamples<'_>) {
        let area = self.area(target.surface.size);
        for y in area.y..area.bottom() {
            for x in only.columns(y, area) {
                self.paint(Pixel::new(x, y), target);
            }
        }
    }

    /// The pixels that it may paint.
    fn area(&self, surface: Size) -> Rect {
        if self.triangle.is_culled {
            return Rect::default();
        }
        let bounds = self.triangle.bounds(surface);
        bounds.intersection(self.draw.state.scissor)
    }

    /// Gives the fate of the last sample that is covered. Culling and the scissor are the caller's.
    #[inline]
    pub(super) fn paint(&self, pixel: Pixel, target: &mut AttachedSamples<'_>) -> Fate {
        let mut covered = self.covered(pixel, target);
        match covered.next() {
            Some(first) => self.paint_samples(pixel, first, covered, target),
            None => Fate::Missed,
        }
    }

    /// A fragment is shaded once, and then tested and blended at each of its samples.
    fn paint_samples(
        &self,
        pixel: Pixel,
        first: CoveredSample,
        others: impl Iterator<Item = CoveredSample> + Clone,
        target: &mut AttachedSamples<'_>,
    ) -> Fate {
        let samples = target.sample_offsets().len();
        let is_at_centroid = self.draw.state.centroid && 1 + others.clone().count() < samples;
        let shaded_at = if is_at_centroid {
            first.at
        } else {
            center(pixel)
        };
        let stray = if is_at_centroid {
            CENTROID_STRAY
        } else if self.draw.primitive == Primitive::Lines {
            LINE_STRAY
        } else {
            CENTER_STRAY
        };

        let fragment = ShadedFragment {
            color: self.shade(shaded_at, stray),
            stray,
            coverage: self.triangle.certainty(center(pixel)),
        };
        let mut fate = self.paint_sample(&fragment, first, target);
        for sample in others {
            fate = self.paint_sample(&fragment, sample, target);
        }
        fate
    }

    #[inline]
    fn paint_sample(
        &self,
        fragment: &ShadedFragment,
        sample: CoveredSample,
        target: &mut AttachedSamples<'_>,
    ) -> Fate {
        let state = &self.draw.state;
        let mut fate = Fate::Drawn;
        if state.needs_depth_buffer() {
            let depth = self.depth(sample.at, fragment.stray);
            fate = target.test(sample.number, &depth, state, fragment.coverage);
        }
        if !matches!(fate, Fate::Drawn | Fate::Undecided) {
            return fate;
        }

        let format = target.surface.format;
        let stored = &mut target.colors[sample.number];
        let blended = blend(fragment.color, *stored, state, format, self.latitude);
        *stored = if fate == Fate::Drawn && fragment.coverage == Certainty::Sure {
            blended
        } else {
            blended.hull(*stored)
        };
        fate
    }

    /// The pixel's samples that lie in both the triangle and the viewport.
    #[inline]
    pub(super) fn covered(
        &self,
        pixel: Pixel,
        target: &AttachedSamples<'_>,
    ) -> impl Iterator<Item = CoveredSample> + Clone + use<'_> {
        let first = target.first_sample(pixel);
        let corner = I64Vec2::new(pixel.x.into(), pixel.y.into()) * STEPS as i64;
        let offsets = target.sample_offsets().iter().enumerate();
        offsets.filter_map(move |(index, &offset)| self.cover(first + index, corner + offset))
    }

    /// The sample with this number and fixed-point position, if it is covered.
    #[inline]
    fn cover(&self, number: usize, position: I64Vec2) -> Option<CoveredSample> {
        if !self.triangle.covers(position) {
            return None;
        }

        // A guard band lets triangles reach beyond the viewport.
        let at = in_pixels(position);
        if !self.is_in_viewport(at) {
            return None;
        }
        Some(CoveredSample { number, at })
    }

    #[inline]
    fn is_in_viewport(&self, at: DVec2) -> bool {
        let viewport = self.draw.state.viewport;
        let columns = f64::from(viewport.x)..f64::from(viewport.x + viewport.width);
        let rows = f64::from(viewport.y)..f64::from(viewport.y + viewport.height);
        columns.contains(&at.x) && rows.contains(&at.y)
    }

    fn depth(&self, at: DVec2, stray: f64) -> FragmentDepth {
        let plane = &self.triangle.plane;
        let bias = match self.draw.state.depth {
            Some(test) => test.bias,
            None => DepthBiasState::default(),
        };
        let freedom = self.plane_id.map(|plane| DepthFreedom {
            plane,
            deepest: self.deepest,
            stray,
        });
        FragmentDepth {
            depth: plane.at(at).depth,
            slope: plane.across.depth.abs().max(plane.down.depth.abs()),
            bias,
            format: self.depth_format,
            freedom,
        }
    }

    /// The built-in shader: the vertices' colour times the texture's.
    pub(super) fn shade(&self, at: DVec2, stray: f64) -> ColorRange {
        let color = self.vertex_color(at, stray);
        let Some(texture) = self.texture else {
            return color.clamped();
        };

        let texels = texture.sample(&self.footprint(at, stray));
        let product = ColorRange {
            low: color.low * texels.low,
            high: color.high * texels.high,
        };
        product.clamped()
    }

    fn vertex_color(&self, at: DVec2, stray: f64) -> ColorRange {
        let plane = &self.triangle.plane;
        let here = plane.at(at);
        let color = here.color().as_vec4();

        let mut play = Vec4::ZERO;
        if self.latitude != Latitude::None {
            let across = here.color_change(&plane.across);
            let down = here.color_change(&plane.down);
            play = ((across.abs() + down.abs()) * stray).as_vec4();
        }
        ColorRange {
            low: color - play,
            high: color + play,
        }
    }

    pub(super) fn footprint(&self, at: DVec2, stray: f64) -> Footprint {
        let plane = &self.triangle.plane;
        let here = plane.at(at);
        let uv = here.uv();
        let across = here.uv_change(&plane.across);
        let down = here.uv_change(&plane.down);

        let mut play = None;
        if self.latitude == Latitude::Filtering {
            let from_straying = (across.abs() + down.abs()) * stray;
            let from_arithmetic = (uv.abs() + 1.0) * ARITHMETIC_ERROR;
            play = Some(from_straying + from_arithmetic);
        }
        Footprint {
            uv,
            across,
            down,
            play,
        }
    }
}

/// What all the samples of one pixel share.
struct ShadedFragment {
    color: ColorRange,
    stray: f64,
    coverage: Certainty,
}
