//! Texels from outside a sprite's own rectangle show at its edge.

use std::collections::BTreeSet;

use glam::Vec4;

use super::Explanation;
use crate::diagnose::cause::{BleedKind, Cause, HexColor};
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{
    FramePair, Point, Region, around, length, most_common, spread, visible,
};
use crate::diagnose::{Finding, StrayTexel};
use crate::picture::color::{Hex, Rgba};
use crate::picture::geometry::Pixel;

/// Tracing a pixel draws the scene again, so only this many are traced.
const PROBES: usize = 24;

/// This share of the probes' difference must be a stray texel's doing.
const LEAST_REMOVED: f32 = 0.7;

/// A texel shows by at least this share, or it is no sign of anything.
const LEAST_AMOUNT: f32 = 0.05;

/// A colour that the reference has within this many pixels needs no atlas to come from.
const NEARBY: i32 = 2;

/// Among more colours than this, some one always lies in the direction of a change.
const MOST_ATLAS_COLORS: usize = 256;

pub(super) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    let probes = spread(&region.points, PROBES);
    let mut strays = traced(pair, &probes);
    // On an exact tie the adapter may have read another texel than the trace does.
    if strays.is_empty() && region.is_thin() {
        strays = by_color(pair, region, &probes);
    }

    let all: f32 = probes.iter().map(|&point| pair.distance(point)).sum();
    let accounted: f32 = strays.iter().map(|(point, _)| pair.distance(*point)).sum();
    let (color, _) = most_common(strays.iter().map(|(_, stray)| stray.color))?;
    let (_, stray) = strays.iter().find(|(_, stray)| stray.color == color)?;
    Explanation::if_at_least(
        LEAST_REMOVED,
        accounted / all,
        finding(stray).at(region.bounds),
    )
}

/// The probes that read a stray texel, and changed towards it.
fn traced(pair: &FramePair<'_>, probes: &[Point]) -> Vec<(Point, StrayTexel)> {
    let Some(scene) = &pair.hints.scene else {
        return Vec::new();
    };
    let mut strays = Vec::new();
    for &point in probes {
        if let Some(stray) = scene.stray_texel(Pixel::new(point.x as u32, point.y as u32))
            && (visible(stray.color) - pair.before(point)).dot(pair.change(point)) > 0.0
        {
            strays.push((point, stray));
        }
    }
    strays
}

/// With only the atlas to go by: a colour of it that the reference lacks nearby, and that the change leads to.
fn by_color(pair: &FramePair<'_>, region: &Region, probes: &[Point]) -> Vec<(Point, StrayTexel)> {
    let mut strays = Vec::new();
    for (name, atlas) in pair.hints.atlases_in(region.bounds) {
        let mut colors = BTreeSet::new();
        for run in atlas.pixels().chunk_by(|a, b| a == b) {
            // What a gap shows is no sign of bleeding.
            if run[0][3] == u8::MAX && Some(run[0]) != pair.behind() {
                colors.insert(run[0]);
            }
            if colors.len() > MOST_ATLAS_COLORS {
                colors.clear();
                break;
            }
        }

        for &point in probes {
            let is_known = strays.iter().any(|(known, _)| *known == point);
            let color = colors
                .iter()
                .find(|&&color| is_mixed_in(pair, point, color));
            if let Some(&color) =
                color.filter(|&&color| !is_known && !is_nearby(pair, point, color))
            {
                let stray = StrayTexel {
                    texture: name.clone(),
                    texel: None,
                    color,
                    wrapped: false,
                };
                strays.push((point, stray));
            }
        }
    }
    strays
}

fn is_mixed_in(pair: &FramePair<'_>, point: Point, color: Rgba) -> bool {
    let way: Vec4 = visible(color) - pair.before(point);
    let amount = (pair.change(point).dot(way) / way.length_squared().max(1.0)).min(1.0);
    amount >= LEAST_AMOUNT && length(pair.change(point) - way * amount) <= pair.fidelity.slack()
}

fn is_nearby(pair: &FramePair<'_>, point: Point, color: Rgba) -> bool {
    around(point, NEARBY).any(|near| pair.stored_before(near) == color)
}

fn finding(stray: &StrayTexel) -> Finding {
    let kind = if stray.wrapped {
        BleedKind::Wrap
    } else {
        BleedKind::Atlas
    };
    let cause = Cause::Bleed {
        kind,
        texture: stray.texture.clone(),
        texel: stray.texel.map(|texel| [texel.x, texel.y]),
        color: HexColor(stray.color),
    };
    let finding = match kind {
        BleedKind::Wrap => Finding::new(cause, "the far side of its texture wraps round onto a sprite's edge")
            .advising(Advice {
                usually: "a repeating sampler on a sprite that does not tile",
                experiment: "clamp to the edge for this draw",
            }),
        BleedKind::Atlas => Finding::new(cause, "neighbouring texels of the atlas bleed into a sprite's edge")
            .advising(Advice {
                usually: "an atlas without padding under linear filtering or MSAA, or an edge on a pixel centre under nearest filtering",
                experiment: "extrude each tile by a texel or inset its UVs by half of one; under MSAA, use centroid sampling",
            }),
    };

    let source = match stray.texel {
        Some(texel) => format!("texel {texel} of `{}`", stray.texture),
        None => format!("`{}`", stray.texture),
    };
    finding.because(format!(
        "the wrong pixels mix in {} from {source}",
        Hex(stray.color)
    ))
}
