//! Alpha faults that show in an opaque frame: the wrong blend mode, and fringes.

use serde_json::json;
use wgpu::BlendState;

use super::tone::Tone;
use crate::diagnose::Finding;
use crate::diagnose::pair::{LUMA, Pair, Proposal, contrast};
use crate::render::reference::{self, Driver, Only};

/// Draws the scene again with one draw's blend mode exchanged, and sees whether that gives the reference.
pub(super) fn propose_blend_mode(pair: &Pair<'_>) -> Option<Proposal> {
    let scene = pair.hints.traceable_scene()?;
    let probes = crate::diagnose::pair::spread(&pair.differing, 64);
    let only = Only::new(scene.frame.size, probes.iter().copied());
    let [drawn, _] = reference::bounds(scene, &Driver::EXACT, Some(&only));
    probes.iter().all(|&pixel| pair.metric.cost(drawn[pixel], pair.image[pixel]) == 0).then_some(())?;
    let exchanges = [
        (BlendState::ALPHA_BLENDING, BlendState::PREMULTIPLIED_ALPHA_BLENDING, Tone::Premultiplied),
        (BlendState::PREMULTIPLIED_ALPHA_BLENDING, BlendState::ALPHA_BLENDING, Tone::Unpremultiplied),
    ];
    scene.draws.iter().enumerate().rev().take(16).find_map(|(index, draw)| {
        let (_, other, tone) = exchanges.iter().find(|(mode, ..)| *mode == draw.state.blend)?;
        let mut mended = scene.clone();
        mended.draws[index].state.blend = *other;
        let [frame, _] = reference::bounds(&mended, &Driver::EXACT, Some(&only));
        probes.iter().all(|&pixel| pair.metric.cost(frame[pixel], pair.reference[pixel]) == 0).then_some(())?;
        if let Some(fringe) = propose_fringe(pair) {
            return Some(Proposal { predicted: pair.conceding(|_| true), ..fringe });
        }
        let evidence = format!(
            "draw {} ({}) gives the reference with the other blend mode",
            index + 1,
            draw.name.as_deref().unwrap_or(draw.kind)
        );
        Some(Proposal {
            finding: Finding { evidence, ..tone.finding(Some(pair.area())) },
            predicted: pair.conceding(|_| true),
        })
    })
}

/// Soft edges alone have changed, and all the same way.
pub(super) fn propose_fringe(pair: &Pair<'_>) -> Option<Proposal> {
    (pair.differing.len() >= 12 && pair.bounds.width.min(pair.bounds.height) > 3 && !pair.metric.noisy).then_some(())?;
    let darker = pair.share(|pixel| pair.change(pixel).dot(LUMA) < 0.0);
    let on_soft_edge = |pixel: crate::geometry::Pixel| {
        let own = pair.reference[pixel];
        let others: std::collections::BTreeSet<_> = pixel
            .rect()
            .grown(1, pair.image.size())
            .pixels()
            .map(|near| pair.reference[near])
            .filter(|&near| near != own)
            .collect();
        others.len() >= 2
            && f32::from(contrast(pair.reference, pixel, 3)) * 2.0 >= pair.change(pixel).abs().max_element()
            && !others.contains(&pair.image[pixel])
    };
    // A change that also fills the shapes is a change of colour.
    let flat_unchanged = pair.share(|pixel| contrast(pair.reference, pixel, 1) == 0) < 0.02;
    let has_calm_inside = pair.differing.len() * 10 < pair.bounds.area() * 7;
    (!(0.03..=0.97).contains(&darker) && flat_unchanged && has_calm_inside && pair.share(on_soft_edge) > 0.85)
        .then_some(())?;
    let advice = [
        "straight alpha filtered together with transparent texels of another colour, usually black",
        "premultiply the texture on load, or spread its edge colours into the transparent texels",
    ];
    let summary = format!("a {} fringe along soft edges", if darker > 0.5 { "dark" } else { "light" });
    let finding = Finding::new("alpha", summary, json!({ "kind": "fringe", "rect": pair.area() }), advice);
    Some(Proposal {
        finding: finding.with("only partly covered pixels changed, and all the same way".to_owned(), Some(pair.area())),
        predicted: pair.conceding(on_soft_edge),
    })
}
