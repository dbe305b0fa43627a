//! How colours changed, where that can be put in numbers.

use glam::{Vec3, Vec4};

use crate::diagnose::measure::{
    FramePair, Point, Region, Vote, Weighted, length, most_common, visible,
};
use crate::picture::color::Rgba;

/// A formula is given if it removes this share of the difference.
const LEAST_REMOVED: f32 = 0.8;

/// A colour stands for the region if this share of its pixels had it.
const LEAST_OF_ONE_COLOR: f32 = 0.5;

/// A channel darker than this says nothing of a factor.
const DARK: f32 = 8.0;

/// Less than this share of its opacity is no fade: the thing is gone.
const LEAST_OPACITY: f32 = 0.03;

/// A step of more than this share of the region's typical change is an edge inside it.
const INNER_EDGE: f32 = 0.25;

/// An edge is missing from a picture whose step there is less than this share of the other's.
const MISSING_EDGE: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Recoloring {
    Replaced {
        from: Rgba,
        to: Rgba,
    },
    /// Of what it was, over this ground.
    Opacity {
        factor: f32,
        ground: Vec4,
    },
    Multiplied(Vec3),
}

impl Recoloring {
    /// The plainest that fits.
    pub(crate) fn of(pair: &FramePair<'_>, region: &Region) -> Option<Self> {
        let formula = match Self::best_formula(pair, &region.sample) {
            Some((formula, removed)) if removed >= LEAST_REMOVED => Some(formula),
            _ => None,
        };
        // A colour that only grew stronger is more plainly given as two colours.
        if let Some(Self::Opacity { factor: ..1.0, .. }) = formula {
            return formula;
        }
        Self::replacement(pair, region).or(formula)
    }

    fn replacement(pair: &FramePair<'_>, region: &Region) -> Option<Self> {
        let (from, _) = most_common(region.sample.iter().map(|&point| pair.stored_before(point)))?;
        let had_it = region
            .sample
            .iter()
            .filter(|&&point| pair.stored_before(point) == from);
        let (to, count) = most_common(had_it.map(|&point| pair.stored_after(point)))?;
        if (count as f32) < LEAST_OF_ONE_COLOR * region.sample.len() as f32 {
            return None;
        }
        Some(Self::Replaced { from, to })
    }

    /// A fade or a tint, with the share of the difference at these points that it removes.
    pub(crate) fn best_formula(pair: &FramePair<'_>, points: &[Point]) -> Option<(Self, f32)> {
        let fitted = [
            Self::opacity(pair, points),
            Some(Self::multiplied(pair, points)),
        ];
        let mut best: Option<(Self, f32)> = None;
        for formula in fitted.into_iter().flatten() {
            let removed = pair.removed(points, |point| formula.apply(pair.before(point)));
            if best.is_none_or(|(_, most)| removed > most) {
                best = Some((formula, removed));
            }
        }
        best
    }

    fn opacity(pair: &FramePair<'_>, points: &[Point]) -> Option<Self> {
        let ground = visible(pair.behind()?);
        let mut factors = Weighted::default();
        for &point in points {
            let own = pair.before(point) - ground;
            let factor = (pair.after(point) - ground).dot(own) / own.length_squared().max(1.0);
            factors.add(factor, own.length());
        }
        let factor = factors.median();
        if factor < LEAST_OPACITY {
            return None;
        }
        Some(Self::Opacity { factor, ground })
    }

    fn multiplied(pair: &FramePair<'_>, points: &[Point]) -> Self {
        let factor_of = |channel: usize| {
            let mut factors = Weighted::default();
            // A channel that is dark throughout stays as it is.
            factors.add(1.0, f32::MIN_POSITIVE);
            for &point in points {
                let before = pair.before(point)[channel];
                if before > DARK {
                    factors.add(pair.after(point)[channel] / before, before);
                }
            }
            factors.median()
        };
        Self::Multiplied(Vec3::from_array([0, 1, 2].map(factor_of)))
    }

    fn apply(self, before: Vec4) -> Vec4 {
        let after = match self {
            Self::Replaced { to, .. } => visible(to),
            Self::Opacity { factor, ground } => ground + (before - ground) * factor,
            Self::Multiplied(factors) => before * factors.extend(1.0),
        };
        after.clamp(Vec4::ZERO, Vec4::splat(255.0))
    }
}

/// The shares of a region's inner edges that are new, and that are gone.
pub(super) struct InnerEdges {
    pub new: f32,
    pub gone: f32,
    /// The share of the steps between neighbours that are edges in either picture.
    pub density: f32,
}

impl InnerEdges {
    pub(super) fn of(pair: &FramePair<'_>, region: &Region) -> Self {
        let least = INNER_EDGE * (region.weight / region.points.len() as f64) as f32;
        let [mut new, mut gone, mut density] = [Vote::default(); 3];
        for &point in &region.sample {
            for near in [point + Point::X, point + Point::Y] {
                if !region.has(near) {
                    continue;
                }
                let before = length(pair.before(near) - pair.before(point));
                let after = length(pair.after(near) - pair.after(point));
                let is_edge = before.max(after) > least.max(DARK);
                density.add(is_edge, 1.0);
                if is_edge {
                    new.add(before < MISSING_EDGE * after, after.max(before));
                    gone.add(after < MISSING_EDGE * before, after.max(before));
                }
            }
        }
        Self {
            new: new.share(),
            gone: gone.share(),
            density: density.share(),
        }
    }
}
