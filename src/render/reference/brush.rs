//! Paints one triangle, a pixel at a time.

use glam::{DVec2, I64Vec2, Vec4};
use wgpu::{DepthBiasState, TextureFormat};

use super::blend::blend;
use super::color_range::ColorRange;
use super::depth::{DepthFreedom, FragmentDepth, PlaneId};
use super::driver::Latitude;
use super::interpolate::ARITHMETIC_ERROR;
use super::sample::{Footprint, SampledTexture};
use super::target::{AttachedSamples, sample_offsets};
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

/// A line or a point is clipped before it is widened, so it may paint this many pixels beyond its viewport.
const SPILL: f64 = 1.0;

/// One triangle of one draw.
pub(super) struct Brush<'a> {
    pub draw: &'a Draw,
    pub triangle: &'a ScreenTriangle,
    pub texture: Option<&'a SampledTexture<'a>>,
    pub latitude: Latitude,
    pub depth_format: TextureFormat,
    pub mirrors_depth: bool,
    /// Only where a driver has freedom in a depth test.
    pub plane_id: Option<PlaneId>,
    /// The triangle's greatest depth.
    pub deepest: f64,
    /// If the primitive is clipped, the largest w of its corners, without its sign. Otherwise 0.
    pub clipped_reach: f64,
}

/// A sample that the triangle covers.
#[derive(Clone, Copy)]
pub(super) struct CoveredSample {
    /// Among the samples of its pixel.
    pub index: usize,
    /// In pixel space.
    at: DVec2,
    pub certainty: Certainty,
}

/// Where a fragment is shaded.
pub(super) struct ShadingSite {
    pub at: DVec2,
    pub stray: f64,
}

#[inline]
pub(super) fn center(pixel: Pixel) -> DVec2 {
    DVec2::new(pixel.x.into(), pixel.y.into()) + 0.5
}

impl<'a> Brush<'a> {
    /// One that is only asked what it covers.
    pub(super) fn for_coverage(
        draw: &'a Draw,
        triangle: &'a ScreenTriangle,
        latitude: Latitude,
    ) -> Self {
        Self {
            draw,
            triangle,
            texture: None,
            latitude,
            depth_format: TextureFormat::Depth32Float,
            mirrors_depth: false,
            plane_id: None,
            deepest: 0.0,
            clipped_reach: 0.0,
        }
    }
}

impl Brush<'_> {
    pub(super) fn fill(&self, target: &mut AttachedSamples<'_>) {
        let pixels = target.pixels;
        for pixel in pixels.within(self.area(pixels.size())) {
            self.paint(pixel, target);
        }
    }

    /// The pixels that it may paint.
    pub(super) fn area(&self, surface: Size) -> Rect {
        if self.triangle.is_culled {
            return Rect::default();
        }
        let bounds = self.triangle.bounds(surface);
        bounds.intersection(self.draw.state.scissor)
    }

    /// Gives the fate of the last sample that is covered. Culling and the scissor are the caller's.
    #[inline]
    pub(super) fn paint(&self, pixel: Pixel, target: &mut AttachedSamples<'_>) -> Fate {
        let offsets = sample_offsets(target.surface.samples);
        let covered = self.covered(pixel, offsets);
        let Some(site) = self.site_among(pixel, covered.clone(), offsets.len()) else {
            return Fate::Missed;
        };

        // A fragment is shaded once, and then tested and blended at each of its samples.
        let fragment = ShadedFragment {
            color: self.shade(site.at, site.stray),
            stray: site.stray,
            first_sample: target.first_sample(pixel),
        };
        let mut fate = Fate::Missed;
        for sample in covered {
            fate = self.paint_sample(&fragment, sample, target);
        }
        fate
    }

    /// `None` if it covers none of the samples at these offsets.
    pub(super) fn shading_site(
        &self,
        pixel: Pixel,
        offsets: &'static [I64Vec2],
    ) -> Option<ShadingSite> {
        self.site_among(pixel, self.covered(pixel, offsets), offsets.len())
    }

    #[inline]
    fn site_among(
        &self,
        pixel: Pixel,
        mut covered: impl Iterator<Item = CoveredSample>,
        samples: usize,
    ) -> Option<ShadingSite> {
        let first = covered.next()?;
        if self.draw.state.centroid && 1 + covered.count() < samples {
            return Some(ShadingSite {
                at: first.at,
                stray: CENTROID_STRAY,
            });
        }

        let stray = match self.draw.primitive {
            Primitive::Lines => LINE_STRAY,
            Primitive::Points | Primitive::Triangles => CENTER_STRAY,
        };
        Some(ShadingSite {
            at: center(pixel),
            stray,
        })
    }

    #[inline]
    fn paint_sample(
        &self,
        fragment: &ShadedFragment,
        sample: CoveredSample,
        target: &mut AttachedSamples<'_>,
    ) -> Fate {
        let state = &self.draw.state;
        let number = fragment.first_sample + sample.index;
        let mut fate = Fate::Drawn;
        if state.needs_depth_buffer() {
            let depth = self.depth(self.depth_site(sample), fragment.stray);
            fate = target.test(number, &depth, state, sample.certainty);
        }
        if !matches!(fate, Fate::Drawn | Fate::Undecided) {
            return fate;
        }

        let format = target.surface.format;
        let stored = &mut target.colors[number];
        let blended = blend(fragment.color, *stored, state, format, self.latitude);
        *stored = if fate == Fate::Drawn && sample.certainty == Certainty::Sure {
            blended
        } else {
            blended.hull(*stored)
        };
        fate
    }

    /// Of the pixel's samples at these offsets, those that lie in both the triangle and the viewport.
    #[inline]
    pub(super) fn covered(
        &self,
        pixel: Pixel,
        offsets: &'static [I64Vec2],
    ) -> impl Iterator<Item = CoveredSample> + Clone + use<'_> {
        let corner = I64Vec2::new(pixel.x.into(), pixel.y.into()) * STEPS as i64;
        let offsets = offsets.iter().enumerate();
        offsets.filter_map(move |(index, &offset)| self.cover(pixel, index, corner + offset))
    }

    /// The pixel's sample with this index and fixed-point position, if it is covered.
    #[inline]
    fn cover(&self, pixel: Pixel, index: usize, position: I64Vec2) -> Option<CoveredSample> {
        if !self.triangle.covers(position) {
            return None;
        }

        // A guard band lets triangles reach beyond the viewport.
        let at = in_pixels(position);
        let certainty = if self.is_in_viewport(at, 0.0) {
            self.triangle.certainty(center(pixel))
        } else if self.may_spill() && self.is_in_viewport(at, SPILL) {
            Certainty::Unsure
        } else {
            return None;
        };
        Some(CoveredSample {
            index,
            at,
            certainty,
        })
    }

    fn may_spill(&self) -> bool {
        self.latitude == Latitude::Filtering && self.draw.primitive != Primitive::Triangles
    }

    /// Or within `margin` pixels of it.
    #[inline]
    fn is_in_viewport(&self, at: DVec2, margin: f64) -> bool {
        let viewport = self.draw.state.viewport;
        let right = f64::from(viewport.x + viewport.width);
        let bottom = f64::from(viewport.y + viewport.height);
        let columns = f64::from(viewport.x) - margin..right + margin;
        let rows = f64::from(viewport.y) - margin..bottom + margin;
        columns.contains(&at.x) && rows.contains(&at.y)
    }

    fn depth_site(&self, sample: CoveredSample) -> DVec2 {
        if !self.mirrors_depth {
            return sample.at;
        }
        let column = sample.at.x.floor();
        sample.at.with_x(2.0 * column + 1.0 - sample.at.x)
    }

    fn depth(&self, at: DVec2, stray: f64) -> FragmentDepth {
        let plane = &self.triangle.plane;
        let bias = match self.draw.state.depth {
            Some(test) => test.bias,
            None => DepthBiasState::default(),
        };
        let here = plane.at(at);
        let freedom = self.plane_id.map(|plane| DepthFreedom {
            plane,
            deepest: self.deepest,
            stray,
            magnification: (self.clipped_reach * here.one_over_w).max(1.0),
        });
        FragmentDepth {
            depth: here.depth,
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
    /// Its number among those that the target holds.
    first_sample: usize,
}
