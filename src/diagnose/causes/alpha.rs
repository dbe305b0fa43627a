//! Alpha faults that show in an opaque frame: the wrong blend mode, and fringes.

use super::tone::Tone;
use crate::diagnose::cause::{AlphaFault, Cause};
use crate::diagnose::pair::{FramePair, LUMA, Proposal, contrast, spread};
use crate::diagnose::{Alpha, Finding};
use crate::picture::Frame;
use crate::picture::color::Rgba;

/// Draws the scene again with one draw's blend mode exchanged, and sees whether that gives the reference.
pub(super) fn propose_blend_mode(pair: &FramePair<'_>) -> Option<Proposal> {
    let scene = pair.hints.scene.as_ref()?;
    let probes = spread(&pair.differing, 64);
    let are_those_of = |frame: &Frame, colors: &[Rgba]| {
        let mut probed = probes.iter().zip(colors);
        probed.all(|(&pixel, &color)| pair.metric.cost(color, frame[pixel]) == 0)
    };
    if !are_those_of(pair.image, &scene.colors_at(&probes)?) {
        return None;
    }
    let exchange = scene.blend_exchange(&probes, &|colors| are_those_of(pair.reference, colors))?;
    let predicted = pair.conceding(|_| true);
    if let Some(fringe) = propose_fringe(pair) {
        return Some(Proposal {
            predicted,
            ..fringe
        });
    }
    let tone = match exchange.blends {
        Alpha::Straight => Tone::Premultiplied,
        Alpha::Premultiplied => Tone::Unpremultiplied,
    };
    let evidence = format!(
        "{} gives the reference with the other blend mode",
        exchange.draw
    );
    let finding = Finding {
        evidence,
        ..tone.finding(Some(pair.area()))
    };
    Some(Proposal { finding, predicted })
}

/// Soft edges alone have changed, and all the same way.
pub(super) fn propose_fringe(pair: &FramePair<'_>) -> Option<Proposal> {
    (pair.differing.len() >= 12
        && pair.bounds.width.min(pair.bounds.height) > 3
        && !pair.metric.noisy)
        .then_some(())?;
    let darker = pair.share(|pixel| pair.change(pixel).dot(LUMA) < 0.0);
    let on_soft_edge = |pixel: crate::picture::geometry::Pixel| {
        let own = pair.reference[pixel];
        let others: std::collections::BTreeSet<_> = pixel
            .rect()
            .grown(1, pair.image.size())
            .pixels()
            .map(|near| pair.reference[near])
            .filter(|&near| near != own)
            .collect();
        others.len() >= 2
            && f32::from(contrast(pair.reference, pixel, 3)) * 2.0
                >= pair.change(pixel).abs().max_element()
            && !others.contains(&pair.image[pixel])
    };
    // A change that also fills the shapes is a change of colour.
    let flat_unchanged = pair.share(|pixel| contrast(pair.reference, pixel, 1) == 0) < 0.02;
    let has_calm_inside = pair.differing.len() * 10 < pair.bounds.area() * 7;
    (!(0.03..=0.97).contains(&darker)
        && flat_unchanged
        && has_calm_inside
        && pair.share(on_soft_edge) > 0.85)
        .then_some(())?;
    let advice = [
        "straight alpha filtered together with transparent texels of another colour, usually black",
        "premultiply the texture on load, or spread its edge colours into the transparent texels",
    ];
    let summary = format!(
        "a {} fringe along soft edges",
        if darker > 0.5 { "dark" } else { "light" }
    );
    let cause = Cause::Alpha {
        kind: AlphaFault::Fringe,
        rect: Some(pair.area()),
    };
    let finding = Finding::new(cause, summary, advice);
    Some(Proposal {
        finding: finding.with(
            "only partly covered pixels changed, and all the same way".to_owned(),
            Some(pair.area()),
        ),
        predicted: pair.conceding(on_soft_edge),
    })
}
