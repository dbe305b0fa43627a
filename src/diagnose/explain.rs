//! Tries every hypothesis, keeps the one that explains most, and looks again at what is left.

use std::sync::Arc;

use rayon::prelude::*;

use super::cause::Cause;
use super::causes::{self, seam, tone};
use super::finding::{Noise, NoiseKind};
use super::pair::{FramePair, Metric, Proposal, contrast};
use super::{Diagnosis, Finding, Hints, align, noise};
use crate::base::words::{plural, rounded};
use crate::picture::Frame;
use crate::picture::difference::Difference;
use crate::picture::geometry::{Pixel, Rect};
use crate::picture::stream::Excerpt;

const MOST_FAULTS: usize = 4;

/// Where a hypothesis predicts a change, this much of the difference there must vanish.
const PRECISION: f64 = 0.7;

/// A later hypothesis must leave this much less to be preferred: earlier ones assume less.
const MARGIN: f64 = 0.06;

/// One or two faults that together predict the image.
struct Step {
    findings: Vec<Finding>,
    predicted: Frame,
    left: f64,
    precision: f64,
}

impl Step {
    fn new(pair: &FramePair<'_>, findings: Vec<Finding>, predicted: Frame) -> Self {
        let (metric, mut left, mut before, mut after) = (pair.metric, 0u64, 0u64, 0u64);
        // Under noise, only a change well above it can be confirmed.
        let least = if metric.noisy {
            3 * metric.floor
        } else {
            metric.floor
        };
        for ((&seen, &old), &new) in pair
            .image
            .pixels()
            .iter()
            .zip(pair.reference.pixels())
            .zip(predicted.pixels())
        {
            let cost = u64::from(metric.cost(seen, new));
            left += cost;
            if metric.distance(old, new) > least {
                (before, after) = (before + u64::from(metric.cost(seen, old)), after + cost);
            }
        }
        let precision = if before < if metric.noisy { 200 } else { 1 } {
            0.0
        } else {
            1.0 - after as f64 / before as f64
        };
        Self {
            findings,
            predicted,
            left: left as f64,
            precision,
        }
    }

    fn of(pair: &FramePair<'_>, proposal: Proposal) -> Self {
        Self::new(pair, vec![proposal.finding], proposal.predicted)
    }
}

/// Two faults that each touch the whole frame hide each other, so they are tried together.
fn compounds(pair: &FramePair<'_>, singles: &[Step], cost: f64) -> Vec<Step> {
    let moves = |pair: &FramePair<'_>| {
        causes::MOVES
            .par_iter()
            .filter_map(|propose| propose(pair))
            .collect::<Vec<_>>()
    };
    let mut steps = Vec::new();
    if let Some(tone) = tone::by_histogram(pair) {
        let (toned, untoned) = (tone.apply(pair.reference), tone.undo(pair.image));
        let (after, before) = (
            moves(&pair.with(pair.image, &toned)),
            moves(&pair.with(&untoned, pair.reference)),
        );
        let retoned = before.into_iter().map(|moved| Proposal {
            predicted: tone.apply(&moved.predicted),
            ..moved
        });
        steps.extend(retoned.chain(after).map(|moved| {
            Step::new(
                pair,
                vec![tone.finding(None), moved.finding],
                moved.predicted,
            )
        }));
    }
    for flip in singles
        .iter()
        .filter(|step| step.findings[0].cause.is_flip() && step.left < 0.8 * cost)
    {
        let moved = causes::offset::propose(&pair.with(pair.image, &flip.predicted));
        steps.extend(moved.map(|moved| {
            Step::new(
                pair,
                vec![flip.findings[0].clone(), moved.finding],
                moved.predicted,
            )
        }));
    }
    steps
}

fn best_step(pair: &FramePair<'_>, cost: f64, extra: Option<Proposal>) -> Option<Step> {
    let proposals = extra
        .into_par_iter()
        .chain(causes::ALL.par_iter().filter_map(|propose| propose(pair)));
    let mut steps: Vec<Step> = proposals.map(|proposal| Step::of(pair, proposal)).collect();
    let singles = steps.len();
    if !steps
        .iter()
        .any(|step| step.precision > 0.9 && step.left < 0.02 * cost)
    {
        steps.extend(compounds(pair, &steps, cost));
    }
    let sound = steps
        .into_iter()
        .enumerate()
        .filter(|(_, step)| step.precision >= PRECISION && step.left < cost);
    let better = |best: (usize, Step), next: (usize, Step)| {
        let is_compound_over_single = next.0 >= singles && best.0 < singles;
        let needed = if is_compound_over_single {
            best.1.left * 0.6 - 0.005 * cost
        } else if next.0 >= singles {
            best.1.left
        } else {
            best.1.left - MARGIN * (cost - best.1.left)
        };
        if next.1.left < needed { next } else { best }
    };
    sound.reduce(better).map(|(_, step)| step)
}

/// `first` is a proposal that only the caller could make.
fn explain(start: &FramePair<'_>, mut first: Option<Proposal>, diagnosis: &mut Diagnosis) {
    let (image, metric) = (start.image, start.metric);
    let whole = metric.total(image, start.reference);
    let (mut predicted, mut cost) = (None::<Frame>, whole);
    while diagnosis.findings.len() < MOST_FAULTS && cost > 0.0 {
        let later = predicted
            .as_ref()
            .map(|predicted| start.with(image, predicted));
        let Some(step) = best_step(later.as_ref().unwrap_or(start), cost, first.take()) else {
            break;
        };
        let (gain, last) = (cost - step.left, &step.findings[step.findings.len() - 1]);
        // A line is its own proof; anything else must matter, and not merely polish an earlier finding.
        let repeats = diagnosis
            .findings
            .iter()
            .any(|found| found.cause.repeats(&last.cause) && found.area.is_none());
        let is_global = last.cause.affects_whole_frame();
        let matters = gain >= 0.03 * whole || (gain >= 0.8 * cost && is_global);
        let symptom = last.cause.may_follow_from_a_move() && has_moved(diagnosis);
        if !last.is_seam() && (repeats || symptom || !matters) {
            break;
        }
        let share = rounded(gain / whole / step.findings.len() as f64, 3);
        let measured = format!(
            "applied to the reference, it removes {:.0}% of the difference",
            100.0 * gain / whole
        );
        let together = if step.findings.len() > 1 {
            " together with the other fault"
        } else {
            ""
        };
        for mut finding in step.findings {
            finding.evidence = [finding.evidence, format!("{measured}{together}")]
                .iter()
                .filter(|part| !part.is_empty())
                .cloned()
                .collect::<Vec<_>>()
                .join("; ");
            diagnosis.findings.push(Finding {
                explained: share,
                ..finding
            });
        }
        (predicted, cost) = (Some(step.predicted), step.left);
    }
    let later = predicted
        .as_ref()
        .map(|predicted| start.with(image, predicted));
    account_for_the_rest(
        later.as_ref().unwrap_or(start),
        cost / whole.max(1.0),
        diagnosis,
    );
    diagnosis.severity = if diagnosis.findings.is_empty() {
        0.0
    } else {
        whole / image.size().area() as f64
    };
}

fn has_moved(diagnosis: &Diagnosis) -> bool {
    diagnosis
        .findings
        .iter()
        .any(|finding| finding.cause.moves_content())
}

fn account_for_the_rest(rest: &FramePair<'_>, share: f64, diagnosis: &mut Diagnosis) {
    if rest.metric.noisy {
        let levels = noise::level(rest);
        if let Some(noise) = &mut diagnosis.noise {
            noise.levels = levels;
        }
        if levels > noise::TOO_DEGRADED {
            diagnosis.notes.push("the picture is too degraded to be sure of; ask the reporter for an uncropped, unscaled PNG straight from the program".to_owned());
        }
    }
    let area = if rest.metric.noisy {
        noise::beyond_noise(rest)
    } else {
        Some(rest.area()).filter(|area| area.area() > 0)
    };
    let Some(area) = area.filter(|_| diagnosis.findings.is_empty() || share > 0.02) else {
        return;
    };
    if has_moved(diagnosis)
        && share < 0.5
        && rest.share(|pixel| {
            contrast(rest.reference, pixel, 1)
                >= rest
                    .metric
                    .distance(rest.image[pixel], rest.reference[pixel])
                    / 2
        }) > 0.9
    {
        return diagnosis.notes.push(format!(
            "{:.0}% of the difference is left along edges, which a rasteriser snaps or blends instead of shifting",
            share * 100.0
        ));
    }
    let advice = [
        "content that was added, removed or recoloured",
        "look at the triptych, then at `rendercheck inspect --pixel` inside that area",
    ];
    let finding = Finding::new(
        Cause::Unexplained {
            rect: Some(area),
            pixels: Some(rest.differing.len()),
        },
        format!("an unexplained difference in {area}"),
        advice,
    );
    diagnosis.findings.push(finding.with(
        format!(
            "no hypothesis accounts for {}, {:.0}% of the difference",
            plural(rest.differing.len(), "pixel"),
            share * 100.0
        ),
        Some(area),
    ));
}

/// Why `image` differs from `reference`.
pub(crate) fn pair(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    let mut diagnosis = Diagnosis::default();
    let shallow = |frame: &Frame| frame.deep().map(|_| frame.map(|pixel| pixel));
    let (shallow_image, shallow_reference) = (shallow(image), shallow(reference));
    let deep_difference = image.size() == reference.size()
        && image
            .deep()
            .zip(reference.deep())
            .is_some_and(|(a, b)| a != b);
    let (image, reference) = (
        shallow_image.as_ref().unwrap_or(image),
        shallow_reference.as_ref().unwrap_or(reference),
    );
    let aligned = (image.size() != reference.size()).then(|| align::align(image, reference));
    if let Some(None) = aligned {
        let summary = format!(
            "the image is {} and the reference {}, and no crop or scale brings them together",
            image.size(),
            reference.size()
        );
        let advice = [
            "the pictures show different things",
            "ask the reporter for both pictures at the same window size, uncropped, as PNG",
        ];
        let cause = Cause::Unexplained {
            rect: None,
            pixels: None,
        };
        return Diagnosis {
            findings: vec![Finding::new(cause, summary, advice)],
            severity: 255.0,
            ..diagnosis
        };
    }
    let aligned = aligned.flatten();
    let (seen, expected, origin) = aligned
        .as_ref()
        .map_or((image, reference, Pixel::new(0, 0)), |aligned| {
            (&aligned.image, &aligned.reference, aligned.origin)
        });
    let resampled = aligned
        .as_ref()
        .is_some_and(|aligned| aligned.alignment.resampled);
    let foreign = Hints {
        scene: None,
        ..hints.clone()
    };
    let mut start = FramePair::new(
        seen,
        expected,
        if hints.lossy || resampled {
            Metric::NOISY
        } else {
            Metric::CLEAN
        },
        if aligned.is_some() { &foreign } else { hints },
        origin,
    );
    if !start.metric.noisy && hints.scene.is_none() && noise::looks_compressed(&start) {
        start = FramePair::new(seen, expected, Metric::NOISY, start.hints, origin);
    }
    let kind = if resampled && !hints.lossy {
        NoiseKind::Resampling
    } else {
        NoiseKind::LossyCompression
    };
    diagnosis.noise = start.metric.noisy.then_some(Noise { kind, levels: 0.0 });
    if start.differing.is_empty() && !start.metric.noisy {
        diagnosis.findings.extend(faint(&start, deep_difference));
    } else {
        // A curve applied before the picture was resampled is not that curve applied after.
        let first = aligned.as_ref().filter(|_| resampled).and_then(|aligned| {
            tone::by_histogram(&start).map(|tone| Proposal {
                finding: tone.finding(None),
                predicted: aligned.as_seen(&tone.apply(reference)),
            })
        });
        explain(&start, first, &mut diagnosis);
    }
    if let Some(aligned) = &aligned {
        let inside = seen.rect().moved(origin);
        let pasted = |pixel: Pixel| {
            if inside.contains(pixel) {
                seen[Pixel::new(pixel.x - origin.x, pixel.y - origin.y)]
            } else {
                reference[pixel]
            }
        };
        (diagnosis.aligned, diagnosis.alignment) = (
            Some(Arc::new(Frame::from_fn(reference.size(), pasted))),
            Some(aligned.alignment.clone()),
        );
    }
    diagnosis
}

/// Differences of at most two levels: rounding, unless they form a line.
fn faint(pair: &FramePair<'_>, deep_difference: bool) -> Option<Finding> {
    let difference = Difference::between(pair.image, pair.reference);
    let exact = FramePair::new(
        pair.image,
        pair.reference,
        Metric {
            floor: 0,
            noisy: false,
        },
        pair.hints,
        pair.origin,
    );
    let line = seam::propose(&exact).filter(|line| {
        exact.with(pair.image, &line.predicted).differing.len() * 5 < exact.differing.len()
    });
    let advice = [
        "another driver, blend precision or float-to-byte conversion",
        "draw both on one adapter; `golden = \"portable\"` forgives exactly this",
    ];
    let rounding = || {
        let cause = Cause::Rounding {
            max_difference: difference.max(),
            pixels: difference.differing(),
        };
        Finding::new(cause, "rounding noise".to_owned(), advice)
    };
    let evidence = if difference.tally.is_some() {
        format!("{}, without structure", difference.summary())
    } else {
        "only the low bits of 16 differ".to_owned()
    };
    let finding = line
        .map(|line| line.finding)
        .or((difference.tally.is_some() || deep_difference)
            .then(|| rounding().with(evidence, None)))?;
    Some(Finding {
        explained: 1.0,
        ..finding
    })
}

/// The diagnosis, if seams in the excerpt are all there is. Other causes need the whole frames.
pub(crate) fn excerpt(excerpt: &Excerpt) -> Option<Diagnosis> {
    let hints = Hints::default();
    let pair = FramePair::new(
        &excerpt.image,
        &excerpt.reference,
        Metric::CLEAN,
        &hints,
        excerpt.corner,
    );
    let Proposal { finding, predicted } =
        seam::propose(&pair).filter(|_| pair.bounds.width.min(pair.bounds.height) <= 2)?;
    (pair.metric.total(pair.image, &predicted) == 0.0).then(|| Diagnosis {
        findings: vec![Finding {
            explained: 1.0,
            ..finding
        }],
        ..Diagnosis::default()
    })
}

/// Names the shape of the gaps in `rect`, from one scene drawn over black and over white.
pub(crate) fn gaps(over_black: &Frame, over_white: &Frame, rect: Rect) -> Vec<Finding> {
    let shown = |pixel: Pixel| {
        if rect.contains(pixel) {
            crate::picture::color::distance(over_black[pixel], over_white[pixel])
        } else {
            0
        }
    };
    let (solid, hints) = (
        Frame::filled(over_black.size(), [0, 0, 0, 255]),
        Hints::default(),
    );
    let leaks = Frame::from_fn(solid.size(), |pixel| {
        [shown(pixel), shown(pixel), shown(pixel), 255]
    });
    let pair = FramePair::new(&leaks, &solid, Metric::CLEAN, &hints, Pixel::new(0, 0));
    let found = seam::propose(&pair)
        .or_else(|| causes::cracks::propose(&pair))
        .map(|proposal| proposal.finding);
    let evidence = format!(
        "the background shows through {}",
        plural(pair.differing.len(), "pixel")
    );
    found
        .into_iter()
        .map(|mut finding| {
            finding.cause.forget_color();
            Finding {
                explained: 1.0,
                evidence: evidence.clone(),
                ..finding
            }
        })
        .collect()
}
