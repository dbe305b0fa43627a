//! One part moved, grew or turned, while the rest stayed.

use std::cell::OnceCell;
use std::f32::consts::{FRAC_PI_4, TAU};

use super::chance::{
    LEAST_FOR_RICHER, LEAST_FOR_SHIFT, LEAST_FOR_SLIGHT_SHIFT, LEAST_MOVE, is_beyond_chance,
};
use super::filter::{Filter, FilterFit};
use super::fit::Fit;
use super::telling::Fitted;
use super::transform::{Model, Motion};
use super::wording::{self, EXACT};
use super::{copy, guesses, sprite};
use crate::diagnose::causes::Explanation;
use crate::diagnose::describe::Survey;
use crate::diagnose::measure::{
    FramePair, Point, Region, SIDES, SparseBlur, Visible, around, contains, points_in, spread,
};
use crate::picture::Frame;
use crate::picture::geometry::Rect;

/// Fewer pixels fit some move by chance.
const LEAST_PIXELS: usize = 12;

/// This many will do if all within their bounds is an exact copy, as when 3 × 3 pixels move by one.
const LEAST_PIXELS_COPIED: usize = 6;

/// The fit is made on this many points, and checked on this many.
const FITTED: usize = 600;
const CHECKED: usize = 150;

/// A shift that removes less is held against a scale and a turn, which must leave under this share of what it does.
const SETTLES_IT: f32 = 0.97;
const RICHER_MUST_LEAVE: f32 = 0.4;

/// A separate part follows a move that removes this share of its difference. Together they must hold this share of all.
const LEAST_FOR_FOLLOWER: f32 = 0.3;
const LEAST_FOLLOWING: f64 = 0.4;

/// A strip of more pixels than this could hold a change of its own.
const WIDEST_STRIP: f32 = 4.0;

/// What moved is taken to reach this far beyond the pixels that changed.
const MARGIN: i32 = 2;

/// A fit through the low-pass filter is off by less than this factor.
const NEAR_SCALE: f32 = 0.1;

/// A shape looks the same again after a turn by one in so many of a circle, at most.
const MOST_SYMMETRY: u8 = 12;

/// Many more large turns are tried than small ones, so one must remove this much more.
const MARGIN_OF_LARGE_TURN: f32 = 0.12;

/// A lesser turn is the one that is named, unless it removes this much less.
const AS_GOOD: f32 = 0.03;

pub(crate) fn explain_shift(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    if let Some(explanation) = explain_small_copy(pair, region) {
        return Some(explanation);
    }
    explain_by(pair, region, |part| {
        let shift = part.best_shift();
        if !(LEAST_FOR_SHIFT..SETTLES_IT).contains(&shift.removed) {
            return shift;
        }
        let richer = part.best_scale_or_turn(shift.motion);
        if 1.0 - richer.removed < RICHER_MUST_LEAVE * (1.0 - shift.removed) {
            return richer;
        }
        shift
    })
}

/// A part that is small enough for every pixel in its bounds to be checked.
fn explain_small_copy(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    let is_small = region.points.len() >= LEAST_PIXELS_COPIED && region.bounds.area() <= CHECKED;
    if !is_small || !region.only_trades_colors(pair) {
        return None;
    }

    let part = Part {
        pair,
        region,
        points: points_in(region.bounds).collect(),
        blur: OnceCell::new(),
    };
    let motion = copy::exact(pair, &part.points, &guesses::shifts(pair, region))?;
    part.explanation(Scored {
        motion,
        filter: Filter::Nearest.fit(pair, motion, &part.points),
        // What it uncovered at the border has the colours that it covered elsewhere, so nothing is left over.
        removed: 1.0,
        is_sprite: true,
    })
}

pub(crate) fn explain_scale_or_turn(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    explain_by(pair, region, |part| part.best_scale_or_turn(Motion::STILL))
}

/// If the region has separate parts, those that do not follow the best move are left out.
fn explain_by(
    pair: &FramePair<'_>,
    region: &Region,
    find_best: impl Fn(&Part<'_>) -> Scored,
) -> Option<Explanation> {
    let all = Part::of(pair, region)?;
    let best = find_best(&all);
    let Some(followers) = all.followers_of(best.motion) else {
        return all.explanation(best);
    };
    if followers.weight < LEAST_FOLLOWING * region.weight {
        return None;
    }

    let some = Part::of(pair, &followers)?;
    let explanation = some.explanation(find_best(&some))?;
    Some(Explanation {
        covers: Some(followers),
        ..explanation
    })
}

/// The share of the blurred difference at these points that a move of everything removes, by squares.
pub(super) fn removed_softly(pair: &FramePair<'_>, motion: Motion, points: &[Point]) -> f32 {
    let mut at_first = f32::MIN_POSITIVE;
    let mut left = f32::MIN_POSITIVE;
    for &point in points {
        let predicted = pair.soft_reference.between(motion.source(point));
        at_first += pair.size(pair.soft_change(point)).powi(2);
        left += pair.size(pair.soft_image.seen(point) - predicted).powi(2);
    }
    1.0 - left / at_first
}

#[derive(Clone, Copy)]
struct Scored {
    motion: Motion,
    filter: FilterFit,
    removed: f32,
    /// The background behind it has stayed.
    is_sprite: bool,
}

struct Part<'a> {
    pair: &'a FramePair<'a>,
    region: &'a Region,
    /// Changed pixels, and others beside them that a wrong move would disturb.
    points: Vec<Point>,
    /// Of the moving pixels, at the points that a move is checked on.
    blur: OnceCell<SparseBlur>,
}

impl<'a> Part<'a> {
    fn of(pair: &'a FramePair<'a>, region: &'a Region) -> Option<Self> {
        if region.points.len() < LEAST_PIXELS {
            return None;
        }

        let mut points = spread(&region.sample, FITTED / 2);
        for (index, point) in points.clone().into_iter().enumerate() {
            let beside = point + SIDES[index % SIDES.len()];
            if contains(region.bounds, beside) {
                points.push(beside);
            }
        }
        Some(Self {
            pair,
            region,
            points,
            blur: OnceCell::new(),
        })
    }

    fn is_moving(&self, point: Point) -> bool {
        self.region.has(point) || around(point, MARGIN).any(|near| self.region.has(near))
    }

    fn best_shift(&self) -> Scored {
        let mut guesses = guesses::shifts(self.pair, self.region);
        let soft = Fit::soft(self.pair, &self.points).best_from(guesses.clone());
        let best = self.score(soft);
        if self.pair.is_noisy() || best.filter.removed >= SETTLES_IT {
            return best;
        }

        let sharp_fit = Fit::sharp(self.pair, &self.points);
        let sharp =
            self.score(sharp_fit.best_from([guesses::beside(soft), guesses.clone()].concat()));
        if sharp.filter.removed >= EXACT && sharp.filter.removed > best.filter.removed {
            return sharp;
        }

        // A hard edge that moved by a fraction has only whole pixels' colours too, as a sprite has.
        let by = best.motion.displacement(Point::ZERO);
        if best.removed >= LEAST_FOR_SLIGHT_SHIFT && !by.abs_diff_eq(by.round(), LEAST_MOVE) {
            return best;
        }
        guesses.extend([soft, sharp.motion]);
        match self.best_sprite(&guesses) {
            Some(sprite) if sprite.removed > best.removed => sprite,
            _ => best,
        }
    }

    fn best_scale_or_turn(&self, shift: Motion) -> Scored {
        let fit = Fit::soft(self.pair, &self.points);
        let area = self.region.bounds;
        let scale = self.score(fit.best_from(guesses::scales(self.pair, area, shift)));
        let (small, large) = guesses::turns(self.pair, area, shift)
            .into_iter()
            .partition(|turn| turn.angle_and_pivot().0.abs() <= FRAC_PI_4);
        let [small, large] = [small, large].map(|guesses| self.score(fit.best_from(guesses)));
        let turn = if large.removed > small.removed + MARGIN_OF_LARGE_TURN {
            large
        } else {
            small
        };
        if turn.removed > scale.removed {
            self.least_turn(turn)
        } else {
            self.sharpened(scale)
        }
    }

    /// A star that turned by 10° has also turned by 82°.
    fn least_turn(&self, best: Scored) -> Scored {
        if best.removed < LEAST_FOR_RICHER || best.motion.model != Model::Turn {
            return best;
        }
        let (angle, pivot) = best.motion.angle_and_pivot();
        let mut least = best;
        for symmetry in 2..=MOST_SYMMETRY {
            let period = TAU / f32::from(symmetry);
            let lesser = angle - (angle / period).round() * period;
            if lesser.abs() < least.motion.angle_and_pivot().0.abs() {
                let scored = self.score(Motion::turn(lesser, pivot, pivot));
                if scored.removed >= best.removed - AS_GOOD {
                    least = scored;
                }
            }
        }
        least
    }

    /// The low-pass filter does not grow with the part, so a fit through it overshoots.
    fn sharpened(&self, soft: Scored) -> Scored {
        if soft.removed < LEAST_FOR_SHIFT || self.pair.is_noisy() {
            return soft;
        }
        let sharp = self.score(self.sharpest_scale(soft.motion));
        if sharp.filter.removed > soft.filter.removed && sharp.removed >= soft.removed - AS_GOOD {
            return sharp;
        }
        soft
    }

    /// A nearest filter has no gradient to follow, so the usual factors are tried as they are.
    fn sharpest_scale(&self, soft: Motion) -> Motion {
        let points = spread(&self.points, CHECKED);
        let guesses = guesses::scales(self.pair, self.region.bounds, Motion::STILL);
        let is_near = |guess: &Motion| {
            guess
                .back
                .matrix2
                .abs_diff_eq(soft.back.matrix2, NEAR_SCALE)
        };
        let fits =
            |guess: &Motion| Filter::Nearest.fit(self.pair, *guess, &points).removed >= SETTLES_IT;
        let as_it_is = guesses.into_iter().rev().filter(is_near).find(fits);
        as_it_is.unwrap_or_else(|| Fit::sharp(self.pair, &self.points).refine(soft))
    }

    /// The move must also give the reference back from the image, which one that hides something cannot.
    fn score(&self, motion: Motion) -> Scored {
        let pair = self.pair;
        let motion = motion.simplest(self.region.bounds);
        let filter = Filter::best(pair, motion, &self.points);
        let forth = self.removed_between(pair.reference, pair.image, motion);
        let back = self.removed_between(pair.image, pair.reference, motion.reversed());

        let is_short = self.fitted(motion, filter).furthest() < (MARGIN + 1) as f32;
        let removed = if is_short && filter.removed >= EXACT {
            filter.removed
        } else {
            forth.min(back)
        };
        Scored {
            motion,
            filter,
            removed,
            is_sprite: false,
        }
    }

    /// The share of the blurred difference that goes if the part of `from` is moved, by squares.
    fn removed_between(&self, from: &Frame, to: &Frame, motion: Motion) -> f32 {
        let checked = spread(&self.region.sample, CHECKED);
        let blur = self
            .blur
            .get_or_init(|| SparseBlur::at(&checked, |point| self.is_moving(point)));
        let errors = blur.of(|point| to.seen(point) - from.between(motion.source(point)));

        let mut at_first = f32::MIN_POSITIVE;
        let mut left = f32::MIN_POSITIVE;
        for (&point, error) in checked.iter().zip(errors) {
            at_first += self.pair.size(self.pair.soft_change(point)).powi(2);
            left += self.pair.size(error).powi(2);
        }
        1.0 - left / at_first
    }

    fn best_sprite(&self, guesses: &[Motion]) -> Option<Scored> {
        let shifts = guesses
            .iter()
            .map(|guess| guess.displacement(Point::ZERO).round().as_ivec2());
        let (by, removed) = sprite::best(self.pair, self.region, shifts)?;
        let motion = Motion::shift(by.as_vec2());
        Some(Scored {
            motion,
            filter: Filter::Nearest.fit(self.pair, motion, &self.points),
            removed,
            is_sprite: true,
        })
    }

    /// The separate parts that a move fits. `None` if that is all of them.
    fn followers_of(&self, motion: Motion) -> Option<Region> {
        let parts = self.region.parts(self.pair);
        if parts.len() == 1 {
            return None;
        }
        let (mut followers, mut others): (Vec<&Region>, Vec<&Region>) =
            parts.iter().partition(|part| self.follows(part, motion));
        if let Some(bounds) = followers.iter().map(|part| part.bounds).reduce(Rect::union) {
            followers.extend(others.extract_if(.., |part| is_uncovered(part, bounds, motion)));
        }
        if others.is_empty() {
            return None;
        }
        Some(Region::union(self.pair, followers))
    }

    fn follows(&self, part: &Region, motion: Motion) -> bool {
        let points = spread(&part.sample, CHECKED);
        let sharply = Filter::Linear.fit(self.pair, motion, &points).removed;
        let by = motion.displacement(points[0]).round().as_ivec2();
        sharply.max(removed_softly(self.pair, motion, &points)) >= LEAST_FOR_FOLLOWER
            || (motion.model == Model::Shift && sprite::is_one_end(self.pair, part, by))
    }

    fn fitted(&self, motion: Motion, filter: FilterFit) -> Fitted<'_> {
        Fitted {
            pair: self.pair,
            region: self.region,
            motion,
            filter,
        }
    }

    fn explanation(&self, scored: Scored) -> Option<Explanation> {
        let fitted = self.fitted(scored.motion, scored.filter);
        if !is_beyond_chance(&fitted, scored.removed)
            || !fitted.tells_of_a_part()
            || (!scored.is_sprite && fitted.is_torn())
        {
            return None;
        }
        let part = Some(self.region.bounds);
        let mut finding =
            wording::finding(scored.motion, scored.filter, part, self.pair.image.size());
        if self.region.is_thin() && Survey::of(self.pair, self.region).is_smoothing() {
            finding.add_evidence("if it lay between pixels all along, smoothing that was turned on or off looks the same");
        }
        Some(Explanation::new(scored.removed, finding))
    }
}

/// Whether the part lies in the thin strip that something with these bounds left bare as it moved.
fn is_uncovered(part: &Region, bounds: Rect, motion: Motion) -> bool {
    let is_in_strip = |point: Point| {
        let by = motion.displacement(point);
        let source = point.as_vec2() - by - by.signum() * MARGIN as f32;
        by.length() <= WIDEST_STRIP
            && contains(bounds, point)
            && !contains(bounds, source.round().as_ivec2())
    };
    part.sample.iter().all(|&point| is_in_strip(point))
}
