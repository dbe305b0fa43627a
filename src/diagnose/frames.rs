//! Two frames of one program, held against each other pixel for pixel.

use super::cause::Cause;
use super::causes::{cracks, seam};
use super::describe::{Insertion, size_finding};
use super::finding::{Advice, NoiseKind};
use super::measure::{Fidelity, FramePair};
use super::{Diagnosis, Finding, Hints, align, explain, high_range, notes};
use crate::base::words::{plural, rounded};
use crate::picture::geometry::Rect;
use crate::picture::{Frame, color};

const BLACK: color::Rgba = [0, 0, 0, 255];

/// Why `image` differs from `reference`. Another size is a finding.
pub(crate) fn pair(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    if image.has_high_range() || reference.has_high_range() {
        return high_range::pair(image, reference, hints);
    }
    let mut diagnosis = if image.size() == reference.size() {
        of_one_size(image, reference, hints)
    } else {
        of_two_sizes(image, reference, hints)
    };
    notes::finish(&mut diagnosis, hints);
    diagnosis
}

fn fidelity(hints: &Hints) -> Fidelity {
    if hints.lossy {
        Fidelity::Noisy
    } else {
        Fidelity::Exact
    }
}

fn compared(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    let mut diagnosis = explain::same_size(image, reference, fidelity(hints), hints);
    if hints.lossy {
        notes::set_aside_noise(
            &mut diagnosis,
            NoiseKind::LossyCompression,
            [image, reference],
            image.rect(),
        );
    }
    diagnosis
}

fn of_one_size(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    // A program that never writes alpha has still drawn its colours.
    if is_all_clear(image) && is_all_clear(reference) {
        let [image, reference] =
            [image, reference].map(|frame| frame.map(|[r, g, b, _]| [r, g, b, u8::MAX]));
        return compared(&image, &reference, hints);
    }

    let diagnosis = compared(image, reference, hints);
    let is_plain = match &diagnosis.findings[..] {
        // What follows rows that came or went has moved, too.
        [only] => {
            only.is_specific() && !matches!(only.cause, Cause::Offset { .. } if only.rect.is_some())
        }
        findings => findings.iter().all(|finding| finding.cause.is_noise()),
    };
    if is_plain || hints.scene.is_some() {
        return diagnosis;
    }
    match Insertion::within(image, reference) {
        Some(insertion) => after_insertion(insertion, image, reference, hints),
        None => diagnosis,
    }
}

fn is_all_clear(frame: &Frame) -> bool {
    frame.pixels().iter().all(|pixel| pixel[3] == 0)
}

fn of_two_sizes(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    if let Some(insertion) = Insertion::that_resized(image, reference) {
        return after_insertion(insertion, image, reference, hints);
    }

    let mut size = size_finding(reference.size(), image.size());
    let mut diagnosis = if let Some(stretched) = align::stretched_to_fit(image, reference) {
        size.add_evidence("the whole picture is scaled with it");
        let mut diagnosis = explain::same_size(
            &stretched.image,
            &stretched.reference,
            Fidelity::Noisy,
            &hints.without_scene(),
        );
        diagnosis
            .findings
            .insert(0, scaled_with_frame(image, reference));
        diagnosis
    } else {
        let shared = image.rect().intersection(reference.rect());
        let mut diagnosis = compared(&image.crop(shared), &reference.crop(shared), hints);
        if diagnosis.findings.is_empty() {
            size.add_evidence(&format!(
                "the {} at the top left that both have is the same",
                shared.size()
            ));
        }
        let unshared =
            1.0 - shared.area() as f64 / image.rect().union(reference.rect()).area() as f64;
        size.explained = if diagnosis.findings.is_empty() {
            1.0
        } else {
            rounded(unshared, 3)
        };
        share_out(&mut diagnosis, 1.0 - size.explained);
        diagnosis
    };
    diagnosis.findings.insert(0, size);
    diagnosis.severity = diagnosis.severity.max(1.0);
    diagnosis
}

fn scaled_with_frame(image: &Frame, reference: &Frame) -> Finding {
    let factor = image.size().as_vec2().as_dvec2() / reference.size().as_vec2().as_dvec2();
    let [sx, sy] = factor.to_array().map(|factor| rounded(factor, 4));
    let cause = Cause::Scale {
        sx,
        sy,
        dx: 0.0,
        dy: 0.0,
        pivot: Some([0.0; 2]),
    };
    Finding::new(
        cause,
        format!("scaled with the frame, by {sx} across and {sy} down"),
    )
    .because("brought to one size, the two have the same edges")
    .advising(Advice {
        usually: "a scale factor: points where pixels belong, or another screen's density",
        experiment: "fix the scale factor and the window's size in the test",
    })
    .certain()
}

fn after_insertion(
    insertion: Insertion,
    image: &Frame,
    reference: &Frame,
    hints: &Hints,
) -> Diagnosis {
    let predicted = insertion.apply(image, reference);
    let mut diagnosis = compared(image, &predicted, &hints.without_scene());

    let shared = image.rect().intersection(reference.rect());
    let at_first = FramePair::new(
        &image.crop(shared),
        &reference.crop(shared),
        fidelity(hints),
        hints,
    )
    .changed
    .weight;
    let left = diagnosis.severity * image.size().area() as f64;
    let mut finding = insertion.finding(image);
    finding.explained = rounded((1.0 - left / at_first.max(1.0)).clamp(0.0, 1.0), 3);

    share_out(&mut diagnosis, 1.0 - finding.explained);
    let weighs_more =
        |other: &&Finding| other.explained > finding.explained && !other.cause.is_noise();
    let place = diagnosis.findings.iter().take_while(weighs_more).count();
    diagnosis.findings.insert(place, finding);
    diagnosis.severity = at_first.max(1.0) / image.size().area() as f64;
    diagnosis
}

/// Makes the findings' shares of a part into shares of the whole.
fn share_out(diagnosis: &mut Diagnosis, share_of_part: f64) {
    for finding in &mut diagnosis.findings {
        finding.explained = rounded(finding.explained * share_of_part, 3);
    }
}

/// Names the shape of the gaps in `rect`, from one scene drawn over black and over white.
pub(crate) fn gaps(over_black: &Frame, over_white: &Frame, rect: Rect) -> Vec<Finding> {
    let solid = Frame::filled(over_black.size(), BLACK);
    let leaks = Frame::from_fn(solid.size(), |pixel| {
        if !rect.contains(pixel) {
            return BLACK;
        }
        let shown = color::distance(over_black[pixel], over_white[pixel]);
        [shown, shown, shown, u8::MAX]
    });
    let hints = Hints::of_gaps();
    let pair = FramePair::new(&leaks, &solid, Fidelity::Exact, &hints);
    if pair.changed.is_empty() {
        return Vec::new();
    }

    let mut found: Vec<_> = seam::find(&pair, &pair.changed)
        .into_iter()
        .map(|seams| seams.explanation)
        .collect();
    if found.is_empty() {
        found.extend(cracks::explain(&pair, &pair.changed));
    }
    let evidence = format!(
        "the background shows through {}",
        plural(pair.changed.points.len(), "pixel")
    );
    let findings = found.into_iter().map(|explanation| {
        let mut finding = explanation.finding;
        finding.cause.forget_color();
        finding.evidence.clone_from(&evidence);
        finding.certain()
    });
    findings.collect()
}

/// As [`pair`]. Sizes that differ by at most `size_tolerance` are no finding, and only what both have counts.
pub(crate) fn pair_within(
    image: &Frame,
    reference: &Frame,
    size_tolerance: u32,
    hints: &Hints,
) -> Diagnosis {
    let distance = image.size().distance(reference.size());
    if distance == 0 || distance > size_tolerance {
        return pair(image, reference, hints);
    }
    let shared = image.size().shared_with(reference.size());
    let mut hints = hints.clone();
    for area in &mut hints.ignored {
        *area = area.intersection(shared.rect());
    }
    pair(&image.corner(shared), &reference.corner(shared), &hints)
}
