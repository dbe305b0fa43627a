//! Everything in the frame moved together.

use glam::Affine2;

use super::filter::{Filter, FilterFit};
use super::fit::Fit;
use super::telling::Fitted;
use super::transform::{Model, Motion, drawn_like};
use super::wording::{self, EXACT};
use super::{copy, guesses, part};
use crate::diagnose::causes::FrameExplanation;
use crate::diagnose::measure::{
    FramePair, Point, Visible, Vote, anywhere, contains, detail_of, nearest, spread,
};

/// Filters are compared on this many points.
const SAMPLES: usize = 1000;

/// Smooth shading has no detail, but it refutes a move too. It is met with on so many points anywhere.
const SAMPLES_ALL_OVER: usize = 500;

/// The frame cannot have moved unless this share of its detail lies within the changed area, with a margin.
const LEAST_DETAIL_AFFECTED: f32 = 0.9;
const MARGIN: i64 = 3;

/// This share of the detail must still be in the frame. With less, it could as well have vanished.
const LEAST_DETAIL_KEPT: f32 = 0.4;

/// Where it predicts a change, a move must remove this share of the difference.
const LEAST_PRECISION: f32 = 0.62;

/// A scale, a turn or a move of many pixels had many chances to fit, so it must remove this share.
const LEAST_PRECISION_OF_FAR_FETCHED: f32 = 0.8;
const LONG_MOVE: f32 = 3.0;

/// It must also remove this share of all the difference, or something else is the matter.
const LEAST_REMOVED: f32 = 0.02;

/// A prediction that changes the blurred picture by less than this many levels predicts nothing.
const LEAST_PREDICTED: f32 = 0.5;

/// An error beyond this many times the predicted change is another fault's, and counts no further.
const MOST_OWN_ERROR: f32 = 3.0;

/// A move of fewer pixels is named only if a filter gives the image exactly.
const LEAST_REDRAWN_MOVE: f32 = 0.12;
const LEAST_FILTERED_MOVE: f32 = 0.015;

/// A scale or a turn must leave less than this share of what a shift does.
const RICHER_MUST_LEAVE: f32 = 0.6;

/// A fringe or a seam spoils the fit of a shift, and may make it look like a scale. It is proved all the
/// same if a linear filter gives this share of the changed pixels exactly, each as a new blend.
const LEAST_BLENDED_EXACTLY: f32 = 0.55;

/// Nothing richer is tried once a shift removes this share.
const SETTLES_IT: f32 = 0.98;

pub(crate) fn explain_frame(pair: &FramePair<'_>) -> Option<FrameExplanation> {
    let evidence = Evidence::gather(pair)?;
    let best = evidence.best_move();
    if !best.is_convincing(pair) {
        return None;
    }

    let Scored { motion, filter, .. } = best;
    let read = if filter.removed >= EXACT {
        filter.filter
    } else {
        Filter::Linear
    };
    let predicted = drawn_like(pair.reference, |point| {
        // What came in from beyond the border cannot be known.
        if evidence.is_known(motion, point) {
            read.read(pair.reference, motion.source(point))
        } else {
            pair.after(point)
        }
    });
    Some(FrameExplanation {
        finding: wording::finding(motion, filter, None, pair.image.size()),
        removed: best.removed,
        predicted,
        redraws_edges: true,
    })
}

/// The slight scale and shift that bring the image onto the reference, with (0, 0) at the corner.
pub(crate) fn adjustment(pair: &FramePair<'_>) -> Affine2 {
    let detail = detail_of(pair);
    let motion = Fit::soft(pair, &detail).refine(Motion::STILL.as_model(Model::Scale));
    motion.forward_from_corner()
}

#[derive(Clone, Copy)]
struct Scored {
    motion: Motion,
    filter: FilterFit,
    /// The share of the difference that it removes where it predicts one.
    precision: f32,
    /// The share of all the difference that it removes.
    removed: f32,
    /// The share of the changed pixels that are just the blend which it predicts.
    blended_exactly: f32,
}

impl Scored {
    fn is_clearly_better_than(&self, shift: &Self) -> bool {
        let is_proved = shift.blended_exactly >= LEAST_BLENDED_EXACTLY
            && shift.blended_exactly >= self.blended_exactly;
        !is_proved && 1.0 - self.precision < RICHER_MUST_LEAVE * (1.0 - shift.precision.max(0.0))
    }

    fn is_convincing(&self, pair: &FramePair<'_>) -> bool {
        let fitted = Fitted {
            pair,
            region: &pair.changed,
            motion: self.motion,
            filter: self.filter,
        };
        let furthest = fitted.furthest();
        let is_exact = fitted.is_exact() && !pair.is_noisy();
        let least_move = if is_exact {
            LEAST_FILTERED_MOVE
        } else {
            LEAST_REDRAWN_MOVE
        };
        let least_precision = if furthest > LONG_MOVE || self.motion.model != Model::Shift {
            LEAST_PRECISION_OF_FAR_FETCHED
        } else {
            LEAST_PRECISION
        };

        furthest >= least_move
            && self.precision >= least_precision
            && self.removed >= LEAST_REMOVED
            && fitted.tells_of_the_frame()
    }
}

/// The points at which moves are told apart.
struct Evidence<'a> {
    pair: &'a FramePair<'a>,
    /// The reference's edges.
    detail: Vec<Point>,
    /// Those, and the pixels that changed.
    points: Vec<Point>,
}

impl<'a> Evidence<'a> {
    fn gather(pair: &'a FramePair<'a>) -> Option<Self> {
        let detail = detail_of(pair);
        let affected = pair.changed.bounds.grown(MARGIN, pair.image.size());
        let mut is_affected = Vote::default();
        for &point in &detail {
            is_affected.add(contains(affected, point), 1.0);
        }
        if !detail.is_empty() && is_affected.share() < LEAST_DETAIL_AFFECTED {
            return None;
        }

        let points = [&detail[..], &pair.changed.sample[..]].concat();
        Some(Self {
            pair,
            detail,
            points,
        })
    }

    fn best_move(&self) -> Scored {
        let guesses = guesses::shifts(self.pair, &self.pair.changed);
        let copied =
            copy::exact(self.pair, &self.points, &guesses).map(|motion| self.score(motion));
        if let Some(copied) = copied.filter(|copied| copied.precision >= SETTLES_IT) {
            return copied;
        }

        let shift = self.best_shift(guesses);
        if shift.precision >= SETTLES_IT {
            return shift;
        }
        let [scale, turn] = self.best_scale_and_turn(shift.motion);
        let richer = if turn.precision > scale.precision {
            turn
        } else {
            scale
        };
        if !richer.is_clearly_better_than(&shift) {
            return shift;
        }

        // It may only have found a shift that the first search passed over.
        let middle = (self.pair.image.size().as_vec2() / 2.0).as_ivec2();
        let second_shift = self.best_shift(vec![Motion::shift(richer.motion.displacement(middle))]);
        if second_shift.precision < SETTLES_IT && richer.is_clearly_better_than(&second_shift) {
            return richer;
        }
        second_shift
    }

    fn best_shift(&self, guesses: Vec<Motion>) -> Scored {
        let soft = self.score(Fit::soft(self.pair, &self.points).best_from(guesses));
        if self.pair.is_noisy() || soft.filter.removed >= SETTLES_IT {
            return soft;
        }

        let guesses = guesses::beside(soft.motion);
        let sharp = self.score(Fit::sharp(self.pair, &self.points).best_from(guesses));
        let is_exact = sharp.filter.removed >= EXACT && sharp.filter.removed > soft.filter.removed;
        if is_exact || sharp.blended_exactly > LEAST_BLENDED_EXACTLY.max(soft.blended_exactly) {
            return sharp;
        }
        soft
    }

    fn best_scale_and_turn(&self, shift: Motion) -> [Scored; 2] {
        let frame = self.pair.image.rect();
        let fit = Fit::soft(self.pair, &self.points);
        let (scale, turn) = rayon::join(
            || fit.best_from(guesses::scales(self.pair, frame, shift)),
            || fit.best_from(guesses::turns(self.pair, frame, shift)),
        );
        [self.score(scale), self.score(turn)]
    }

    /// Whether the reference says what the point should show.
    #[inline]
    fn is_known(&self, motion: Motion, point: Point) -> bool {
        self.pair.is_compared(nearest(motion.source(point)))
    }

    fn score(&self, motion: Motion) -> Scored {
        let pair = self.pair;
        let motion = motion.simplest(pair.changed.bounds);

        // The places that the detail moves to count too: both pictures may be plain there.
        let arrivals = self.detail.iter().map(|&point| {
            let destination = motion.reversed().source(point);
            destination.round().as_ivec2()
        });
        let arrivals: Vec<Point> = arrivals.filter(|&point| pair.is_compared(point)).collect();
        let area_shown = motion.back.matrix2.determinant().min(1.0);
        let keeps_detail =
            arrivals.len() as f32 >= LEAST_DETAIL_KEPT * area_shown * self.detail.len() as f32;

        let elsewhere = anywhere(pair.image.size(), SAMPLES_ALL_OVER);
        let mut points = [&self.points[..], &arrivals, &elsewhere].concat();
        points.retain(|&point| self.is_known(motion, point));
        let filter = Filter::best(pair, motion, &spread(&points, SAMPLES));

        let mut precision = self.soft_precision(motion, &points);
        let mut changed = pair.changed.sample.clone();
        changed.retain(|&point| self.is_known(motion, point));
        let mut removed = part::removed_softly(pair, motion, &changed);
        if filter.removed >= EXACT {
            precision = precision.max(filter.removed);
            removed = filter.removed;
        }
        Scored {
            motion,
            filter,
            precision: if keeps_detail { precision } else { 0.0 },
            removed,
            blended_exactly: pair
                .changed
                .share(|point| self.is_blended_exactly(motion, point)),
        }
    }

    fn is_blended_exactly(&self, motion: Motion, point: Point) -> bool {
        let [blend, nearest] = [Filter::Linear, Filter::Nearest]
            .map(|filter| filter.read(self.pair.reference, motion.source(point)));
        self.pair.matches(self.pair.after(point), blend) && !self.pair.matches(blend, nearest)
    }

    fn soft_precision(&self, motion: Motion, points: &[Point]) -> f32 {
        let mut at_first = 0.0;
        let mut left = 0.0;
        for &point in points {
            let before = self.pair.soft_reference.seen(point);
            let after = self.pair.soft_image.seen(point);
            let predicted = self.pair.soft_reference.between(motion.source(point));
            let predicted_change = self.pair.size(predicted - before);
            if predicted_change < LEAST_PREDICTED {
                continue;
            }
            let most = MOST_OWN_ERROR * predicted_change;
            at_first += self.pair.size(after - before).min(most).powi(2);
            left += self.pair.size(after - predicted).min(most).powi(2);
        }
        if at_first == 0.0 {
            return 0.0;
        }
        1.0 - left / at_first
    }
}
