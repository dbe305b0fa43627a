//! A move that an sRGB fault came after. The curve has bent the move's blends, so it is undone first.

use crate::diagnose::cause::{Cause, SrgbFault};
use crate::diagnose::causes::tone::Tone;
use crate::diagnose::causes::{FrameExplanation, motion};
use crate::diagnose::measure::FramePair;

/// Only a filter's blends are given back this well. Edges that were drawn again are not.
const LEAST_REMOVED: f32 = 0.9;

/// The pair's reference has had the `fault` put in. `None` unless that is an sRGB curve.
pub(super) fn move_before(fault: &Cause, pair: &FramePair<'_>) -> Option<FrameExplanation> {
    let [curve, inverse] = curve_and_inverse(fault)?;
    let [image, reference] =
        [pair.image, pair.reference].map(|frame| inverse.apply_to_frame(frame));
    let undone = FramePair::new(&image, &reference, pair.fidelity, pair.hints);
    if undone.changed.is_empty() {
        return None;
    }

    let moved = motion::explain_frame(&undone)?;
    let predicted = curve.apply_to_frame(&moved.predicted);
    let left = pair.against(&predicted).changed.weight;
    let removed = (1.0 - left / pair.changed.weight) as f32;
    if removed < LEAST_REMOVED {
        return None;
    }
    Some(FrameExplanation {
        removed,
        predicted,
        ..moved
    })
}

fn curve_and_inverse(fault: &Cause) -> Option<[Tone; 2]> {
    let Cause::Srgb { kind, gamma } = fault else {
        return None;
    };
    let [encode, decode] = match gamma {
        Some(gamma) => [gamma.recip(), *gamma].map(|power| Tone::Power(power as f32)),
        None => [Tone::EncodedTwice, Tone::NotEncoded],
    };
    match kind {
        SrgbFault::EncodedTwice => Some([encode, decode]),
        SrgbFault::NotEncoded => Some([decode, encode]),
    }
}
