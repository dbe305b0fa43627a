//! One part moved, grew or turned, while the rest stayed.

use glam::Vec2;

use super::filter::{Filter, FilterFit};
use super::fit::Fit;
use super::guesses;
use super::transform::{Model, Motion};
use super::wording::{self, EXACT};
use crate::diagnose::causes::Explanation;
use crate::diagnose::measure::{
    FramePair, Gap, Grid, Point, Region, SIDES, Visible, Vote, around, contains, smoothed, spread,
};
use crate::picture::Frame;

/// Fewer pixels fit some move by chance.
const LEAST_PIXELS: usize = 12;

/// The fit is made on this many points, and checked on this many.
const FITTED: usize = 600;
const CHECKED: usize = 150;

/// A shift must remove this share of the blurred difference, and a scale or a turn this.
const LEAST_FOR_SHIFT: f32 = 0.78;
const LEAST_FOR_RICHER: f32 = 0.85;

/// A shift that removes less is held against a scale and a turn, which must leave under this share of what it does.
const SETTLES_IT: f32 = 0.97;
const RICHER_MUST_LEAVE: f32 = 0.4;

/// A separate part follows a move that removes this share of its difference. Together they must hold this share of all.
const LEAST_FOR_FOLLOWER: f32 = 0.3;
const LEAST_FOLLOWING: f64 = 0.4;

/// A part that moves by fewer pixels has only had its edges covered differently.
const LEAST_MOVE: f32 = 0.14;

/// What moved is taken to reach this far beyond the pixels that changed.
const MARGIN: i32 = 2;

/// What moves gives back on one side what it takes on the other. Beyond this one-sidedness it has
/// only grown or shrunk, unless its inside shows the move as well.
const MOST_ONE_SIDED: f32 = 0.7;

/// The inside shows it if this share of the changed pixels lies on edges that are neither level nor upright.
const LEAST_SLANTED_DETAIL: f32 = 0.15;

/// A gradient is slanted if its lesser part is more than this share of its greater.
const SLANTED: f32 = 0.2;

/// A colour that fills less than this share of the frame does not turn up in the right place by chance.
const RARE_COLOR: f32 = 0.15;

/// A sprite over a still background must be seen to leave, and to arrive, on this share of the difference each.
const LEAST_EACH_WAY: f32 = 0.3;
const LEAST_FOR_SPRITE: f32 = 0.8;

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

/// A plain shape that lost a row fits a shift or a scale too, but that is no more than "clipped" says.
pub(super) fn says_more_than_a_description(
    pair: &FramePair<'_>,
    region: &Region,
    motion: Motion,
    filter: FilterFit,
) -> bool {
    if region.one_sidedness(pair) <= MOST_ONE_SIDED {
        return true;
    }
    let is_slanted = |point: Point| {
        let [across, down] = [Point::X, Point::Y].map(|way| {
            let soft = &pair.soft_reference;
            pair.size(soft.seen(point + way) - soft.seen(point - way))
        });
        across.min(down) > SLANTED * across.max(down)
    };
    motion.model == Model::Shift
        && filter.removed >= EXACT
        && region.share(is_slanted) >= LEAST_SLANTED_DETAIL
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
        let turn = self.score(fit.best_from(guesses::turns(self.pair, area, shift)));
        if turn.removed > scale.removed {
            turn
        } else {
            scale
        }
    }

    /// The move must also give the reference back from the image, which one that hides something cannot.
    fn score(&self, motion: Motion) -> Scored {
        let pair = self.pair;
        let filter = Filter::best(pair, motion, &self.points);
        let forth = self.removed_between(pair.reference, pair.image, motion);
        let back = self.removed_between(pair.image, pair.reference, motion.reversed());

        let is_short = self.furthest(motion) < (MARGIN + 1) as f32;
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

    /// What a sprite uncovers cannot be predicted, but it must be found at its new place.
    fn score_as_sprite(&self, scored: Scored) -> Option<Scored> {
        let pair = self.pair;
        let by = scored.motion.displacement(Point::ZERO).round().as_ivec2();
        let is_telling_match =
            |a, b| pair.matches(a, b) && pair.palette_before().groundedness(a) < RARE_COLOR;

        let [mut arrived, mut left, mut either] = [Vote::default(); 3];
        for &point in &self.region.sample {
            let has_arrived = is_telling_match(pair.after(point), pair.before(point - by));
            let has_left = is_telling_match(pair.before(point), pair.after(point + by));
            arrived.add(has_arrived, pair.distance(point));
            left.add(has_left, pair.distance(point));
            either.add(has_arrived || has_left, pair.distance(point));
        }
        if arrived.share().min(left.share()) < LEAST_EACH_WAY || either.share() < LEAST_FOR_SPRITE {
            return None;
        }
        Some(Scored {
            motion: Motion::shift(by.as_vec2()),
            removed: either.share(),
            ..scored
        })
    }

    /// The separate parts that a move fits. `None` if that is all of them.
    fn followers_of(&self, motion: Motion) -> Option<Region> {
        let mut parts = self.region.split(self.pair, Gap::Letters);
        let count = parts.len();
        if count == 1 {
            return None;
        }
        parts.retain(|part| {
            let points = spread(&part.sample, CHECKED);
            let sharply = Filter::Linear.fit(self.pair, motion, &points).removed;
            sharply.max(removed_softly(self.pair, motion, &points)) >= LEAST_FOR_FOLLOWER
        });
        if parts.len() == count {
            return None;
        }
        Some(Region::union(self.pair, &parts))
    }

    fn furthest(&self, motion: Motion) -> f32 {
        let moves = motion.at_corners(self.region.bounds);
        moves.map(Vec2::length).into_iter().fold(0.0, f32::max)
    }

    fn explanation(&self, scored: Scored) -> Option<Explanation> {
        let Scored {
            motion,
            filter,
            removed,
        } = scored;
        let least = match motion.model {
            Model::Shift => LEAST_FOR_SHIFT,
            Model::Scale | Model::Turn => LEAST_FOR_RICHER,
        };
        if removed < least
            || self.furthest(motion) < LEAST_MOVE
            || !says_more_than_a_description(self.pair, self.region, motion, filter)
        {
            return None;
        }
        let part = Some(self.region.bounds);
        let finding = wording::finding(motion, filter, part, self.pair.image.size());
        Some(Explanation::new(removed, finding))
    }
}
