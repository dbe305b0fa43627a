//! What each primitive did to one pixel of the frame.

use super::brush::{Brush, center};
use super::driver::Driver;
use super::needs::Needs;
use super::raster::{PrimitivePlace, walk};
use super::sample::{Footprint, SampledTexture, WeightedTexel};
use super::target::{AttachedSamples, sample_offsets};
use crate::picture::geometry::{Pixel, Size};
use crate::results::{Fate, Tap, Touch};
use crate::scene::Scene;

/// A primitive that misses the pixel's centre by under this many pixels is still listed.
const NEAR_MISS: i64 = 1;

/// A texel with no more weight than this is not listed: to three places, its weight is 0.
const NEGLIGIBLE_WEIGHT: f32 = 5e-4;

/// A history is the exact driver's, which evaluates a fragment just where we do.
const NO_STRAY: f64 = 0.0;

/// Each primitive that touched the pixel or nearly did, in the order of drawing.
pub(crate) fn pixel_history(scene: &Scene, pixel: Pixel) -> Vec<Touch> {
    let mut pieces = Vec::new();
    // A primitive that misses is shaded too, and may read any texel of a target.
    let needs = Needs::everything(scene);
    walk(scene, &Driver::EXACT, &needs, |place, brush, frame| {
        if comes_near(brush, pixel, frame.surface.size) {
            pieces.push(touch(place, brush, pixel, frame));
        }
    });

    let primitives = pieces.chunk_by(is_same_primitive);
    primitives.flat_map(telling_pieces).collect()
}

fn is_same_primitive(one: &Touch, other: &Touch) -> bool {
    one.draw == other.draw && one.primitive == other.primitive
}

/// A line, a point or a clipped triangle is drawn in pieces. Those that missed say nothing new,
/// but if all did, the nearest stands for them.
fn telling_pieces(pieces: &[Touch]) -> Vec<Touch> {
    let mut telling: Vec<Touch> = pieces
        .iter()
        .filter(|piece| piece.fate != Fate::Missed)
        .cloned()
        .collect();

    if telling.is_empty() {
        let nearest = pieces
            .iter()
            .max_by(|one, other| one.edge_distance.total_cmp(&other.edge_distance));
        telling.extend(nearest.cloned());
    }
    telling
}

fn comes_near(brush: &Brush<'_>, pixel: Pixel, size: Size) -> bool {
    // Beyond a sharp corner, a pixel can be near to every edge's line and far from the triangle.
    let surroundings = brush.triangle.bounds(size).grown(NEAR_MISS, size);
    if !surroundings.contains(pixel) {
        return false;
    }
    brush.triangle.edge_distance(center(pixel)) > -NEAR_MISS as f64
}

/// Paints the pixel, and tells what came of it.
fn touch(
    place: PrimitivePlace,
    brush: &Brush<'_>,
    pixel: Pixel,
    frame: &mut AttachedSamples<'_>,
) -> Touch {
    let mut covered = brush.covered(pixel, sample_offsets(frame.surface.samples));
    let samples_covered = covered.clone().count();
    let shown_sample = frame.first_sample(pixel) + covered.next().map_or(0, |first| first.index);

    let before = frame.colors[shown_sample].low;
    let fate = if samples_covered == 0 {
        Fate::Missed
    } else if brush.triangle.is_culled {
        Fate::Culled
    } else if !brush.draw.state.scissor.contains(pixel) {
        Fate::Scissored
    } else {
        brush.paint(pixel, frame)
    };
    let after = frame.colors[shown_sample].low;

    let center = center(pixel);
    let mut uv = None;
    let mut texels = Vec::new();
    if let Some(texture) = brush.texture {
        let footprint = brush.footprint(center, NO_STRAY);
        uv = Some(footprint.uv.to_array());
        texels = texels_read(texture, &footprint);
    }

    Touch {
        draw: place.draw,
        primitive: place.primitive,
        // Adding 0 turns −0 into 0.
        edge_distance: brush.triangle.edge_distance(center) + 0.0,
        fate,
        samples_covered,
        depth: brush.triangle.plane.at(center).depth,
        uv,
        texels,
        source: brush.shade(center, NO_STRAY).low.to_array(),
        before,
        after,
    }
}

/// From the two mipmaps around the level of detail, the finer first.
fn texels_read(texture: &SampledTexture<'_>, footprint: &Footprint) -> Vec<Tap> {
    let detail = texture.level_of_detail(footprint);
    let fine_level = detail as usize;
    let coarse_share = detail.fract();

    let mut taps = taps_in_level(texture, footprint, fine_level, 1.0 - coarse_share);
    if coarse_share > 0.0 {
        let coarse_level = fine_level + 1;
        taps.extend(taps_in_level(
            texture,
            footprint,
            coarse_level,
            coarse_share,
        ));
    }
    taps
}

/// `share` is how much of the colour comes from this level.
fn taps_in_level(
    texture: &SampledTexture<'_>,
    footprint: &Footprint,
    level: usize,
    share: f64,
) -> Vec<Tap> {
    let mut taps = Vec::new();
    for WeightedTexel { texel, weight } in texture.taps(level, footprint.uv) {
        let weight = weight * share as f32;
        if weight > NEGLIGIBLE_WEIGHT {
            taps.push(Tap {
                level,
                texel,
                weight,
                color: texture.levels[level].at(texel).low,
            });
        }
    }
    taps
}
