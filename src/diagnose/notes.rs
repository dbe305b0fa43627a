//! What is said besides the findings.

use super::finding::{Noise, NoiseKind};
use super::measure::{Fidelity, Visible, Weighted, points_across};
use super::{Diagnosis, Hints, explain};
use crate::picture::Frame;
use crate::picture::color_space::ColorTag;
use crate::picture::geometry::Rect;

/// Beyond this many levels of typical error, a faint seam or a small offset can hide.
const TOO_DEGRADED: f32 = 14.0;

/// The noise is measured on about this many pixels, where they have this much contrast around them.
const SAMPLES: usize = 40_000;
const NEAR_AN_EDGE: f32 = 24.0;

const LOSSY_AND_STRUCTURAL: &str = "a structural comparison does not forgive lossy compression, which could hide a seam; save the frames as PNG";

/// Gives each finding its advice, and notes what the files say of their colours.
pub(super) fn finish(diagnosis: &mut Diagnosis, hints: &Hints) {
    for finding in &mut diagnosis.findings {
        explain::advise(finding, hints);
    }

    if hints.structural && hints.lossy {
        diagnosis.notes.push(LOSSY_AND_STRUCTURAL.to_owned());
    }

    let [reference, image] = hints
        .color_tags
        .each_ref()
        .map(|tag| tag_words(tag.as_ref()));
    let names = hints
        .color_tags
        .each_ref()
        .map(|tag| tag.as_ref().map(|tag| &tag.space.name));
    let is_usual = |name: Option<&String>| name.is_none_or(|name| name.contains("sRGB"));
    if names[0] != names[1] && !names.into_iter().all(is_usual) {
        diagnosis.notes.push(format!(
            "the image is {image} and the reference is {reference}; stored values are compared as they are"
        ));
    }
}

fn tag_words(tag: Option<&ColorTag>) -> String {
    match tag {
        Some(tag) => format!("tagged {} ({})", tag.space.name, tag.source),
        None => "not tagged with a colour space".to_owned(),
    }
}

/// Says how much noise there is. With a fault in the picture that is only a bound.
pub(super) fn set_aside_noise(
    diagnosis: &mut Diagnosis,
    kind: NoiseKind,
    [image, reference]: [&Frame; 2],
    compared: Rect,
) {
    let mut errors = Weighted::default();
    for point in points_across(compared, SAMPLES) {
        if reference.contrast(point, 1) >= NEAR_AN_EDGE {
            errors.add(
                Fidelity::Noisy.size(image.seen(point) - reference.seen(point)),
                1.0,
            );
        }
    }

    let is_all_noise = diagnosis
        .findings
        .iter()
        .all(|finding| finding.rect.is_some());
    let mut levels = errors.median();
    if !is_all_noise {
        levels = levels.min(Fidelity::Noisy.slack());
    }
    diagnosis.noise = Some(Noise {
        kind,
        levels: levels.round().into(),
    });
    if levels > TOO_DEGRADED {
        diagnosis.notes.push(
            "the picture is too degraded to be sure of; ask the reporter for an uncropped, unscaled PNG straight from the program"
                .to_owned(),
        );
    }
}
