//! Texels from outside a sprite's own rectangle show at its edge.

use crate::diagnose::cause::{BleedKind, Cause, HexColor};
use crate::diagnose::pair::{FramePair, Proposal, most_common, spread};
use crate::diagnose::{Finding, StrayTexel};
use crate::picture::color::{self, Hex, Rgba};
use crate::picture::geometry::Pixel;

/// With only the atlas to go by: a colour of it that the reference lacks nearby, and that the change leads to.
fn by_color(pair: &FramePair<'_>, pixel: Pixel) -> Option<StrayTexel> {
    let (own, change) = (color::levels(pair.reference[pixel]), pair.change(pixel));
    let leads_to = |texel: &Rgba| {
        let way = color::levels(*texel) - own;
        let amount = change.dot(way) / way.length_squared().max(1.0);
        texel[3] == 255
            && (0.05..=1.01).contains(&amount)
            && (change - way * amount).abs().max_element() <= 2.0
    };
    let foreign = |texel: &Rgba| {
        *texel != pair.reference.pixels()[0]
            && pixel
                .rect()
                .grown(2, pair.image.size())
                .pixels()
                .all(|near| pair.reference[near] != *texel)
    };
    pair.hints.atlases.iter().find_map(|(name, atlas)| {
        let color = atlas
            .pixels()
            .chunk_by(|a, b| a == b)
            .map(|run| run[0])
            .find(|texel| leads_to(texel) && foreign(texel))?;
        Some(StrayTexel {
            texture: name.clone(),
            texel: None,
            color,
            wrapped: false,
        })
    })
}

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let probes = spread(&pair.differing, 16);
    let scene = pair.hints.scene.as_ref();
    let mut strays: Vec<StrayTexel> = probes
        .iter()
        .filter_map(|&pixel| scene?.stray_texel(pixel))
        .collect();
    // On an exact tie the adapter may have read another texel than the trace does.
    if strays.is_empty() && pair.is_thin() {
        let not_a_gap = |stray: &StrayTexel| Some(stray.color) != pair.hints.clear();
        strays = probes
            .iter()
            .filter_map(|&pixel| by_color(pair, pixel))
            .filter(not_a_gap)
            .collect();
    }
    let (color, _) = most_common(strays.iter().map(|stray| stray.color))
        .filter(|_| strays.len() * 4 >= probes.len() * 3)?;
    let StrayTexel {
        texture,
        texel,
        wrapped,
        ..
    } = strays.iter().find(|stray| stray.color == color)?;
    let (kind, summary, advice) = if *wrapped {
        (
            BleedKind::Wrap,
            "the far side of its texture wraps round onto a sprite's edge",
            [
                "a repeating sampler on a sprite that does not tile",
                "clamp to the edge for this draw",
            ],
        )
    } else {
        (
            BleedKind::Atlas,
            "neighbouring texels of the atlas bleed into a sprite's edge",
            [
                "an atlas without padding under linear filtering or MSAA, or an edge on a pixel centre under nearest filtering",
                "extrude each tile by a texel or inset its UVs by half of one; under MSAA, use centroid sampling",
            ],
        )
    };
    let cause = Cause::Bleed {
        kind,
        texture: texture.clone(),
        texel: texel.map(|texel| [texel.x, texel.y]),
        color: HexColor(color),
        rect: pair.area(),
    };
    let evidence = format!(
        "the wrong pixels mix in {} from {}`{texture}`",
        Hex(color),
        texel
            .map(|texel| format!("texel {texel} of "))
            .unwrap_or_default()
    );
    Some(Proposal {
        finding: Finding::new(cause, summary.to_owned(), advice).with(evidence, Some(pair.area())),
        predicted: pair.conceding(|_| true),
    })
}
