//! Chooses among the faults that touch the whole frame.

use super::{curved, scene};
use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::diagnose::causes::{FrameExplanation, flip, motion, stride, tone};
use crate::diagnose::measure::FramePair;
use crate::picture::Frame;

/// Nothing else is tried once a fault removes this share.
const SETTLES_IT: f32 = 0.97;

/// A later fault must remove this much more than an earlier one, which assumes less.
const MARGIN: f32 = 0.1;

/// A change of tone and a move hide each other, so they are tried together, and must then remove this share.
const LEAST_FOR_TWO: f32 = 0.7;

/// No shift happens to match a flip this well.
const EXACT_FLIP: f32 = 0.995;

type Mechanism = fn(&FramePair<'_>) -> Option<FrameExplanation>;

/// A symmetric shape that is flipped has also moved, and one that moved is nearly flipped.
const MOVES: [Mechanism; 4] = [
    exact_flip,
    motion::explain_frame,
    flip::explain_frame,
    stride::explain_frame,
];

fn exact_flip(pair: &FramePair<'_>) -> Option<FrameExplanation> {
    flip::explain_frame(pair).filter(|flip| flip.removed >= EXACT_FLIP)
}

/// One or two faults, and the reference with them put in.
pub(super) struct Step {
    pub findings: Vec<Finding>,
    pub removed: f32,
    pub predicted: Frame,
    pub redraws_edges: bool,
}

impl From<FrameExplanation> for Step {
    fn from(explanation: FrameExplanation) -> Self {
        Self {
            findings: vec![explanation.finding],
            removed: explanation.removed,
            predicted: explanation.predicted,
            redraws_edges: explanation.redraws_edges,
        }
    }
}

/// `found` are the earlier steps' findings, which a later one may not merely polish.
pub(super) fn best_step(pair: &FramePair<'_>, found: &[Finding]) -> Option<Step> {
    let is_allowed = |finding: &Finding| {
        let is_new = !found
            .iter()
            .any(|earlier| earlier.cause.polished_by(&finding.cause));
        is_new && !scene::rules_out(finding, pair)
    };
    if let Some(last) = found.last()
        && let Some(moved) = curved::move_before(&last.cause, pair)
        && is_allowed(&moved.finding)
    {
        return Some(moved.into());
    }

    let all: Vec<Mechanism> = [tone::explain_frame as Mechanism]
        .into_iter()
        .chain(MOVES)
        .collect();
    let single = best_of(&all, pair, &is_allowed);
    let removed = single.as_ref().map_or(0.0, |single| single.removed);
    if removed < LEAST_FOR_TWO
        && found.is_empty()
        && let Some(two) = tone_and_move(pair, &is_allowed)
    {
        return Some(two);
    }
    single.map(|single| with_its_twin(single, pair).into())
}

/// A picture that is red on one side and blue on the other cannot tell a swap from a flip.
fn with_its_twin(mut swap: FrameExplanation, pair: &FramePair<'_>) -> FrameExplanation {
    if matches!(swap.finding.cause, Cause::ChannelSwap { .. })
        && let Some(flip) = exact_flip(pair)
    {
        let twin = flip.finding.summary;
        swap.finding.add_evidence(&format!(
            "this picture would look just the same if it were {twin}, so it may be that instead"
        ));
    }
    swap
}

fn best_of(
    mechanisms: &[Mechanism],
    pair: &FramePair<'_>,
    is_allowed: &dyn Fn(&Finding) -> bool,
) -> Option<FrameExplanation> {
    let mut best: Option<FrameExplanation> = None;
    for mechanism in mechanisms {
        let to_beat = best.as_ref().map_or(0.0, |best| best.removed + MARGIN);
        if to_beat >= SETTLES_IT + MARGIN {
            break;
        }
        if let Some(explanation) = mechanism(pair)
            && explanation.removed > to_beat.min(SETTLES_IT)
            && is_allowed(&explanation.finding)
        {
            best = Some(explanation);
        }
    }
    best
}

fn tone_and_move(pair: &FramePair<'_>, is_allowed: &dyn Fn(&Finding) -> bool) -> Option<Step> {
    let tone = tone::by_histogram(pair)?;
    let toned_finding = tone.finding(None);
    if !is_allowed(&toned_finding) {
        return None;
    }
    let toned_reference = tone.apply_to_frame(pair.reference);
    let toned = pair.against(&toned_reference);
    if toned.changed.is_empty() {
        return None;
    }

    let curved = curved::move_before(&toned_finding.cause, &toned);
    let moved = match curved.filter(|moved| is_allowed(&moved.finding)) {
        Some(moved) => moved,
        None if tone.shows_beyond_edges(pair) => best_of(&MOVES, &toned, is_allowed)?,
        None => return None,
    };
    let left = f64::from(1.0 - moved.removed) * toned.changed.weight;
    let removed = (1.0 - left / pair.changed.weight) as f32;
    if removed.min(moved.removed) < LEAST_FOR_TWO {
        return None;
    }
    Some(Step {
        findings: vec![toned_finding, moved.finding],
        removed,
        predicted: moved.predicted,
        redraws_edges: moved.redraws_edges,
    })
}
