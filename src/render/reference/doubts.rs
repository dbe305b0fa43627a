//! Where drivers differ on what a draw covers, for reasons that moving its vertices cannot stand for:
//! the rules for lines and points, and the corners that clipping makes.

use std::collections::HashSet;

use glam::DVec2;

use super::brush::Brush;
use super::clip::{self, ClipCorner};
use super::driver::Driver;
use super::pixel_set::PixelSet;
use super::setup::PrimitiveSetup;
use super::target::sample_offsets;
use super::triangle::{Certainty, ScreenTriangle};
use crate::picture::geometry::{Pixel, Rect};
use crate::scene::state::Viewport;
use crate::scene::{Draw, Primitive, Surface};

/// No driver puts an edge further than this many pixels from the exact one.
const REACH: i64 = 2;

/// The pixels of which `drivers` do not all cover the same samples. With `wanted`, only those among them.
pub(crate) fn doubted_pixels(
    draw: &Draw,
    surface: Surface,
    drivers: &[Driver],
    wanted: Option<&PixelSet>,
) -> Vec<Pixel> {
    let mut doubted = Vec::new();
    for indices in draw.primitives() {
        let primitive = PlacedPrimitive {
            draw,
            surface,
            indices,
        };
        if primitive.is_whole_triangle() {
            continue;
        }
        let near = primitive.pixels_near_edges(wanted);
        if near.is_empty() {
            continue;
        }

        let coverages: Vec<_> = drivers.iter().map(|driver| primitive.by(driver)).collect();
        doubted.extend(
            near.into_iter()
                .filter(|&pixel| differ_at(&coverages, pixel)),
        );
    }
    doubted
}

fn differ_at(coverages: &[Coverage<'_>], pixel: Pixel) -> bool {
    let mut all = coverages.iter().map(|coverage| coverage.samples_at(pixel));
    let first = all.next().flatten();
    first.is_none() || all.any(|samples| samples != first)
}

#[derive(Clone, Copy)]
struct PlacedPrimitive<'a> {
    draw: &'a Draw,
    surface: Surface,
    indices: &'a [u32],
}

impl<'a> PlacedPrimitive<'a> {
    fn is_whole_triangle(self) -> bool {
        let is_in_view = |&index| ClipCorner::of(self.draw, index).is_in_view();
        self.draw.primitive == Primitive::Triangles && self.indices.iter().all(is_in_view)
    }

    fn by(self, driver: &'a Driver) -> Coverage<'a> {
        let setup = PrimitiveSetup {
            draw: self.draw,
            driver,
            is_multisampled: self.surface.samples > 1,
        };
        let mut pieces = setup.triangles(self.indices);
        pieces.retain(|piece| !piece.is_culled);
        Coverage {
            primitive: self,
            driver,
            pieces,
        }
    }

    fn pixels_near_edges(self, wanted: Option<&PixelSet>) -> HashSet<Pixel> {
        let is_wanted = |&pixel: &Pixel| wanted.is_none_or(|wanted| wanted.contains(pixel));
        let mut near = HashSet::new();
        for piece in self.by(&Driver::EXACT).pieces {
            for point in self.along_outline(&piece) {
                let at = point.floor().as_i64vec2();
                let min = at - REACH;
                let max = at + REACH + 1;
                let around = Rect::clamped(min.x, min.y, max.x, max.y, self.surface.size);
                near.extend(around.pixels().filter(is_wanted));
            }
        }
        near
    }

    /// Points no more than a pixel apart, around the part of it that is in the viewport or next to that.
    fn along_outline(self, piece: &ScreenTriangle) -> Vec<DVec2> {
        let viewport = self.draw.state.viewport;
        let widened = Viewport {
            x: viewport.x - 1.0,
            y: viewport.y - 1.0,
            width: viewport.width + 2.0,
            height: viewport.height + 2.0,
        };
        let corners = clip::to_viewport(piece.corners_in_pixels().into(), widened);

        let mut points = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let steps = from.distance(*to).ceil().max(1.0);
            points.extend((0..steps as u32).map(|step| from.lerp(*to, f64::from(step) / steps)));
        }
        points
    }
}

/// What one driver makes of a primitive.
struct Coverage<'a> {
    primitive: PlacedPrimitive<'a>,
    driver: &'a Driver,
    pieces: Vec<ScreenTriangle>,
}

impl Coverage<'_> {
    /// One bit for each sample that is covered. `None` if even this driver is not sure.
    fn samples_at(&self, pixel: Pixel) -> Option<u32> {
        let PlacedPrimitive { draw, surface, .. } = self.primitive;
        let mut bits = 0;
        for triangle in &self.pieces {
            let brush = Brush::for_coverage(draw, triangle, self.driver.latitude);
            for sample in brush.covered(pixel, sample_offsets(surface.samples)) {
                if sample.certainty == Certainty::Unsure {
                    return None;
                }
                bits |= 1 << sample.index;
            }
        }
        Some(bits)
    }
}
