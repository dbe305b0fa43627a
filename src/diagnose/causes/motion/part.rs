//! One part moved, grew or turned, while the rest stayed.

use std::f32::consts::{FRAC_PI_4, TAU};

use super::filter::{Filter, FilterFit};
use super::fit::Fit;
use super::telling::Fitted;
use super::transform::{Model, Motion};
use super::wording::{self, EXACT};
use super::{guesses, sprite};
use crate::diagnose::causes::Explanation;
use crate::diagnose::describe::Survey;
use crate::diagnose::measure::{
    FramePair, Gap, Grid, Point, Region, SIDES, Visible, around, contains, smoothed, spread,
};
use crate::picture::Frame;
use crate::picture::geometry::Rect;

/// Fewer pixels fit some move by chance.
const LEAST_PIXELS: usize = 12;

/// The fit is made on this many points, and checked on this many.
const FITTED: usize = 600;
const CHECKED: usize = 150;

/// A shift must remove this share of the blurred difference, and a scale or a turn this.
const LEAST_FOR_SHIFT: f32 = 0.78;
const LEAST_FOR_RICHER: f32 = 0.85;

/// Edges that another rasteriser covers differently can fit a move of fewer pixels, so that must remove more.
const SLIGHT_MOVE: f32 = 0.99;
const LEAST_FOR_SLIGHT_SHIFT: f32 = 0.88;
const LEAST_FOR_SLIGHT_RICHER: f32 = 0.92;

/// So must one of a part with fewer changed pixels, which has fewer to contradict it.
const SMALL_PART: usize = 200;

/// Lettering is drawn afresh for each place, so less will do if it has moved by this many pixels.
const CLEAR_MOVE: f32 = 0.3;
const LEAST_FOR_LETTERING: f32 = 0.68;

/// A corner that was rounded off fits a shift too. A change that is more one-sided than this must remove more.
const BALANCED: f32 = 0.45;
const LEAST_FOR_UNBALANCED: f32 = 0.94;

/// Nor is such a move told from coverage in a smaller part.
const NARROWEST_SLIGHTLY_MOVED: u32 = 6;
const LEAST_PIXELS_SLIGHTLY_MOVED: usize = 40;

/// A narrower part fits some scale or turn by chance.
const NARROWEST_SCALED_OR_TURNED: u32 = 12;

/// A shift that removes less is held against a scale and a turn, which must leave under this share of what it does.
const SETTLES_IT: f32 = 0.97;
const RICHER_MUST_LEAVE: f32 = 0.4;

/// A separate part follows a move that removes this share of its difference. Together they must hold this share of all.
const LEAST_FOR_FOLLOWER: f32 = 0.3;
const LEAST_FOLLOWING: f64 = 0.4;

/// A part that moves by fewer pixels has only had its edges covered differently.
const LEAST_MOVE: f32 = 0.14;

/// A strip of more pixels than this could hold a change of its own.
const WIDEST_STRIP: f32 = 4.0;

/// What moved is taken to reach this far beyond the pixels that changed.
const MARGIN: i32 = 2;

/// A shape looks the same again after a turn by one in so many of a circle, at most.
const MOST_SYMMETRY: u8 = 12;

/// A lesser turn is the one that is named, unless it removes this much less.
const AS_GOOD: f32 = 0.03;

pub(crate) fn explain_shift(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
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
}

struct Part<'a> {
    pair: &'a FramePair<'a>,
    region: &'a Region,
    /// The pixels that are taken to have moved.
    moving: Grid<bool>,
    /// Changed pixels, and others beside them that a wrong move would disturb.
    points: Vec<Point>,
}

impl<'a> Part<'a> {
    fn of(pair: &'a FramePair<'a>, region: &'a Region) -> Option<Self> {
        if region.points.len() < LEAST_PIXELS {
            return None;
        }

        let mut moving = Grid::new(region.bounds.grown(MARGIN.into(), pair.image.size()));
        for &point in &region.points {
            let is_inside = SIDES.iter().all(|&side| region.has(point + side));
            let reach = if is_inside { 0 } else { MARGIN };
            for near in around(point, reach) {
                moving.set(near, true);
            }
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
            moving,
            points,
        })
    }

    fn best_shift(&self) -> Scored {
        let guesses = guesses::shifts(self.pair, self.region);
        let soft = Fit::soft(self.pair, &self.points).best_from(guesses.clone());
        let best = self.score(soft);
        if self.pair.is_noisy() || best.filter.removed >= SETTLES_IT {
            return best;
        }

        let sharp_fit = Fit::sharp(self.pair, &self.points);
        let sharp = self.score(sharp_fit.best_from([guesses::beside(soft), guesses].concat()));
        if sharp.filter.removed >= EXACT && sharp.filter.removed > best.filter.removed {
            return sharp;
        }

        // A hard edge that moved by a fraction has only whole pixels' colours too, as a sprite has.
        let by = best.motion.displacement(Point::ZERO);
        if best.removed >= LEAST_FOR_SLIGHT_SHIFT && !by.abs_diff_eq(by.round(), LEAST_MOVE) {
            return best;
        }
        let sprites = [best, sharp].map(|scored| self.score_as_sprite(scored));
        let sprite = sprites.into_iter().flatten().next();
        sprite
            .filter(|sprite| sprite.removed > best.removed)
            .unwrap_or(best)
    }

    fn best_scale_or_turn(&self, shift: Motion) -> Scored {
        let fit = Fit::soft(self.pair, &self.points);
        let area = self.region.bounds;
        let scale = self.score(fit.best_from(guesses::scales(self.pair, area, shift)));
        let (small, large) = guesses::turns(self.pair, area, shift)
            .into_iter()
            .partition(|turn| turn.angle_and_pivot().0.abs() <= FRAC_PI_4);
        let [small, large] = [small, large].map(|guesses| self.score(fit.best_from(guesses)));
        let turn = if large.removed > small.removed + AS_GOOD {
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
        let sharp = self.score(Fit::sharp(self.pair, &self.points).refine(soft.motion));
        if sharp.filter.removed > soft.filter.removed && sharp.removed >= soft.removed - AS_GOOD {
            return sharp;
        }
        soft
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
        }
    }

    /// The share of the blurred difference that goes if the part of `from` is moved, by squares.
    fn removed_between(&self, from: &Frame, to: &Frame, motion: Motion) -> f32 {
        let error = |point: Point| {
            if self.moving.get(point) {
                to.seen(point) - from.between(motion.source(point))
            } else {
                glam::Vec4::ZERO
            }
        };

        let mut at_first = f32::MIN_POSITIVE;
        let mut left = f32::MIN_POSITIVE;
        for point in spread(&self.region.sample, CHECKED) {
            at_first += self.pair.size(self.pair.soft_change(point)).powi(2);
            left += self.pair.size(smoothed(point, error)).powi(2);
        }
        1.0 - left / at_first
    }

    fn score_as_sprite(&self, scored: Scored) -> Option<Scored> {
        let by = scored.motion.displacement(Point::ZERO).round();
        Some(Scored {
            motion: Motion::shift(by),
            removed: sprite::removed(self.pair, self.region, by.as_ivec2())?,
            ..scored
        })
    }

    /// The separate parts that a move fits. `None` if that is all of them.
    fn followers_of(&self, motion: Motion) -> Option<Region> {
        let parts = self.region.split(self.pair, Gap::Letters);
        if parts.len() == 1 {
            return None;
        }
        let (mut followers, mut others): (Vec<Region>, Vec<Region>) = parts
            .into_iter()
            .partition(|part| self.follows(part, motion));
        if let Some(bounds) = followers.iter().map(|part| part.bounds).reduce(Rect::union) {
            followers.extend(others.extract_if(.., |part| is_uncovered(part, bounds, motion)));
        }
        if others.is_empty() {
            return None;
        }
        Some(Region::union(self.pair, &followers))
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
        if scored.removed < least_removed(&fitted)
            || !self.is_large_enough(&fitted)
            || !fitted.tells_of_a_part()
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

    fn is_large_enough(&self, fitted: &Fitted<'_>) -> bool {
        let narrowest = self.region.narrowest();
        if fitted.furthest() < LEAST_MOVE {
            return false;
        }
        if fitted.motion.model != Model::Shift {
            // Edges that are all covered a little more fit a slight scale, but no turn.
            let is_coverage =
                fitted.motion.model == Model::Scale && is_slight(fitted) && !fitted.is_exact();
            return narrowest >= NARROWEST_SCALED_OR_TURNED && !is_coverage;
        }
        !is_slight(fitted)
            || (narrowest >= NARROWEST_SLIGHTLY_MOVED
                && self.region.points.len() >= LEAST_PIXELS_SLIGHTLY_MOVED)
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

fn is_slight(fitted: &Fitted<'_>) -> bool {
    fitted.furthest() < SLIGHT_MOVE
}

fn least_removed(fitted: &Fitted<'_>) -> f32 {
    if fitted.motion.model != Model::Shift && is_slight(fitted) {
        LEAST_FOR_SLIGHT_RICHER
    } else if fitted.motion.model != Model::Shift {
        LEAST_FOR_RICHER
    } else if fitted.region.one_sidedness(fitted.pair) > BALANCED {
        LEAST_FOR_UNBALANCED
    } else if fitted.region.points.len() < SMALL_PART {
        LEAST_FOR_SLIGHT_SHIFT
    } else if !is_slight(fitted) {
        LEAST_FOR_SHIFT
    } else if fitted.furthest() >= CLEAR_MOVE && !fitted.region.is_thin() {
        LEAST_FOR_LETTERING
    } else {
        LEAST_FOR_SLIGHT_SHIFT
    }
}
