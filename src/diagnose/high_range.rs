//! Two frames with floats outside 0 to 1. They are diagnosed as tone mapped, but for what that would hide or distort.

use super::cause::Cause;
use super::finding::Advice;
use super::{Diagnosis, Finding, Hints, frames};
use crate::base::words::rounded;
use crate::picture::Frame;
use crate::picture::difference::exceeds;
use crate::picture::geometry::{Pixel, Tally};

const TONE_MAPPED_NOTE: &str = "there are floats outside 0 to 1, so the pictures and the findings' colours are tone mapped, with NaN in magenta";

/// A difference of more levels is not rounding.
const ROUNDING_LEVELS: u8 = 1;

/// Ratios within this share of each other are one factor. Halves are rounded by a tenth of it.
const SAME_FACTOR: f32 = 0.01;

/// A factor below 1 gets one more for each zero after its point.
const FACTOR_PLACES: i32 = 3;

pub(super) fn pair(image: &Frame, reference: &Frame, hints: &Hints) -> Diagnosis {
    let mut diagnosis = frames::pair(&image.tone_mapped(), &reference.tone_mapped(), hints);
    if image.size() == reference.size()
        && let Some(mut finding) = of_floats(image, reference, &diagnosis)
    {
        if let Some(seen) = diagnosis.findings.first() {
            finding.draws.clone_from(&seen.draws);
        }
        diagnosis = Diagnosis {
            findings: vec![finding],
            severity: diagnosis.severity.max(1.0),
            ..Diagnosis::default()
        };
    }
    diagnosis.notes.push(TONE_MAPPED_NOTE.to_owned());
    diagnosis
}

/// `None` if `mapped` tells it as well.
fn of_floats(image: &Frame, reference: &Frame, mapped: &Diagnosis) -> Option<Finding> {
    let differs = |&pixel: &Pixel| exceeds(image, reference, pixel, ROUNDING_LEVELS);
    let pixels: Vec<Pixel> = image.rect().pixels().filter(differs).collect();
    let tally = Tally::of(pixels.iter().copied())?;
    let first = tally.first;
    let example = format!(
        "{first} went from {:?} to {:?}",
        reference.float_pixel(first),
        image.float_pixel(first)
    );

    let is_not_finite = |&pixel: &Pixel| {
        !image
            .float_pixel(pixel)
            .iter()
            .all(|number| number.is_finite())
    };
    if pixels.iter().all(is_not_finite) {
        return Some(Finding::of_not_finite("NaN or infinity", tally, &example));
    }

    let finding = match common_factors(image, reference, &pixels) {
        Some(factors) => brightened(factors),
        None if mapped
            .findings
            .iter()
            .all(|finding| finding.cause.is_noise()) =>
        {
            let cause = Cause::Unexplained {
                pixels: Some(tally.count),
            };
            Finding::new(cause, "floats differ where the picture cannot show it")
        }
        None => return None,
    };
    Some(finding.because(example).at(tally.bounds).certain())
}

/// For red, green and blue, if each is above 0 and fits all of `pixels`, whose alpha is as it was.
fn common_factors(image: &Frame, reference: &Frame, pixels: &[Pixel]) -> Option<[f32; 3]> {
    let mut factors = [None; 4];
    for &pixel in pixels {
        let channels = image
            .float_pixel(pixel)
            .into_iter()
            .zip(reference.float_pixel(pixel));
        for (factor, (now, then)) in factors.iter_mut().zip(channels) {
            if now == 0.0 && then == 0.0 {
                continue;
            }
            let ratio = now / then;
            let first: f32 = *factor.get_or_insert(ratio);
            if !ratio.is_finite() || ratio <= 0.0 || (ratio - first).abs() > SAME_FACTOR * first {
                return None;
            }
        }
    }
    let [red, green, blue, alpha] = factors.map(|factor| factor.unwrap_or(1.0));
    ((alpha - 1.0).abs() <= SAME_FACTOR).then_some([red, green, blue])
}

fn brightened(factors: [f32; 3]) -> Finding {
    let multiply = factors.map(|factor| {
        let leading_zeros = (-factor.log10()).max(0.0) as i32;
        rounded(factor.into(), FACTOR_PLACES + leading_zeros)
    });
    let cause = Cause::Recolored {
        from: None,
        to: None,
        multiply: Some(multiply),
        opacity: None,
    };
    Finding::new(
        cause,
        format!("red, green and blue are multiplied by {multiply:?}"),
    )
    .advising(Advice {
        usually: "an exposure, an intensity, or a light that is added twice",
        experiment: "",
    })
}
