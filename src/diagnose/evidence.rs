//! A picture from a bug report, held against a reference. It may have been cropped, rescaled,
//! compressed or put beside another, and none of that is a fault.

use std::sync::Arc;

use super::align::{self, Aligned, Copies};
use super::cause::Cause;
use super::finding::{Advice, NoiseKind};
use super::measure::Fidelity;
use super::{Diagnosis, Finding, Hints, explain, frames, notes};
use crate::picture::Frame;
use crate::picture::geometry::Rect;

const ASK_AGAIN: Advice<'_> = Advice {
    usually: "the pictures show different things, or the capture failed",
    experiment: "ask the reporter for both pictures at the same window size, uncropped, as PNG",
};

/// As if every pixel were as far off as it can be.
const SEVERITY_OF_A_STRANGER: f64 = 255.0;

pub(crate) fn evidence(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    let hints = &Hints {
        lossy: hints.lossy || (image != reference && align::looks_compressed(image, reference)),
        ..hints.clone()
    };
    if image.size() == reference.size() {
        return frames::pair(image, reference, hints);
    }

    let copies = align::copies(image, reference);
    let mut diagnosis = if copies.aligned.is_empty() {
        unaligned(image, reference)
    } else {
        of_copies(copies, hints)
    };
    notes::finish(&mut diagnosis, hints);
    diagnosis
}

fn unaligned(image: &Frame, reference: &Frame) -> Diagnosis {
    let sizes = format!(
        "the image is {} and the reference {}",
        image.size(),
        reference.size()
    );
    let summary = if image.is_blank() {
        format!("{sizes}, and the image is blank")
    } else {
        format!("{sizes}, and no crop or scale brings them together")
    };
    let finding = Finding::new(Cause::Unexplained { pixels: None }, summary)
        .because("they share too few edges to tell where one lies on the other")
        .advising(ASK_AGAIN);
    Diagnosis {
        findings: vec![finding.certain()],
        severity: SEVERITY_OF_A_STRANGER,
        ..Diagnosis::default()
    }
}

/// The worst copy is the one that is shown.
fn of_copies(copies: Copies, hints: &Hints) -> Diagnosis {
    let has_several = copies.aligned.len() + copies.strangers.len() > 1;
    let mut each: Vec<(Rect, Diagnosis)> = copies
        .aligned
        .into_iter()
        .map(|aligned| (aligned.alignment.window, of_aligned(aligned, hints)))
        .collect();
    each.sort_by(|(_, a), (_, b)| b.severity.total_cmp(&a.severity));

    let mut findings = Vec::new();
    let mut verdicts = Vec::new();
    for (window, diagnosis) in &mut each {
        let verdict = if diagnosis.findings.is_empty() {
            "matches"
        } else {
            "differs"
        };
        verdicts.push(format!("the one in {window} {verdict}"));
        for mut finding in std::mem::take(&mut diagnosis.findings) {
            if has_several {
                finding.summary += &format!(", in the copy at {}", window.corner());
            }
            findings.push(finding);
        }
    }
    findings.extend(copies.strangers.iter().map(|&room| stranger(room)));
    findings.sort_by_key(|finding| finding.cause.is_noise());

    let (_, mut worst) = each.swap_remove(0);
    worst.findings = findings;
    if verdicts.len() > 1 {
        let count = verdicts.len();
        worst.notes.push(format!(
            "the image holds {count} copies of the reference: {}",
            verdicts.join(", ")
        ));
    } else {
        worst.notes.extend(
            worst
                .alignment
                .as_ref()
                .and_then(|alignment| alignment.left_out()),
        );
    }
    if !copies.strangers.is_empty() {
        worst.severity = SEVERITY_OF_A_STRANGER;
    }
    worst
}

fn stranger(room: Rect) -> Finding {
    let summary = format!(
        "beside the reference, the image's part {room} is as large and shows something else"
    );
    Finding::new(Cause::Unexplained { pixels: None }, summary)
        .advising(Advice {
            usually: "a good and a bad picture side by side, of which the bad one is too unlike the reference to be aligned",
            experiment: "crop that picture out, to the reference's size, and triage it by itself",
        })
        .certain()
}

fn of_aligned(aligned: Aligned, hints: &Hints) -> Diagnosis {
    let noise = if hints.lossy {
        Some(NoiseKind::LossyCompression)
    } else if aligned.alignment.resampled {
        Some(NoiseKind::Resampling)
    } else {
        None
    };
    let fidelity = if noise.is_some() {
        Fidelity::Noisy
    } else {
        Fidelity::Exact
    };
    let mut hints = Hints {
        ignored: aligned.outside(),
        ..hints.without_scene()
    };

    let mut diagnosis = explain::same_size(&aligned.image, &aligned.reference, fidelity, &hints);
    let corners = align::round_corners(&diagnosis.findings, &aligned.alignment);
    if !corners.is_empty() {
        hints.ignored.extend(&corners);
        diagnosis = explain::same_size(&aligned.image, &aligned.reference, fidelity, &hints);
        let count = corners.len();
        diagnosis.notes.push(format!(
            "not compared: {count} corners of the frame, which its window rounds off"
        ));
    }
    if let Some(kind) = noise {
        let frames = [&aligned.image, &aligned.reference];
        notes::set_aside_noise(&mut diagnosis, kind, frames, aligned.alignment.rect);
    }
    diagnosis.aligned = Some(Arc::new(aligned.image));
    diagnosis.alignment = Some(aligned.alignment);
    diagnosis
}
