//! What a seam predicts: one colour, mixed into the reference by one amount.

use std::fmt;

use glam::Vec4;

use crate::diagnose::measure::{FramePair, Point, stored, visible};
use crate::picture::color::{Hex, Rgba};

/// What bleeds into a seam changes from tile to tile, so it is fitted anew every so many pixels.
const STRETCH: usize = 16;

/// The colours under a line must vary by this much, in levels squared, to show how much of them is left.
const LEAST_VARIANCE: f32 = 100.0;

/// Less than this is no sign of anything showing through, and more is impossible.
const AMOUNTS: std::ops::Range<f32> = 0.1..1.1;

/// The change leads to a colour if the cosine of the angle between them is above this.
const SAME_DIRECTION: f32 = 0.97;

/// A colour that would have to show by this much more or less than was measured is not the one that shows.
const SAME_AMOUNT: f32 = 0.2;

const BLACK: Rgba = [0, 0, 0, 255];
const WHITE: Rgba = [255; 4];

pub(super) struct Veil {
    /// Of the reference, under the line.
    mean: Vec4,
    mean_change: Vec4,
    /// `None` if the line lies on one colour.
    amount: Option<f32>,
}

/// What is mixed into a line.
#[derive(Clone, Copy)]
pub(super) struct Showing {
    pub color: Rgba,
    pub amount: f32,
    /// It is what lies behind everything.
    pub is_backdrop: bool,
}

impl Veil {
    pub(super) fn fit(pair: &FramePair<'_>, points: &[Point]) -> Self {
        let count = points.len().max(1) as f32;
        let mean = points.iter().map(|&point| pair.before(point)).sum::<Vec4>() / count;
        let mean_change = points.iter().map(|&point| pair.change(point)).sum::<Vec4>() / count;

        let mut variance = 0.0;
        let mut hidden = 0.0;
        for &point in points {
            let own = pair.before(point) - mean;
            variance += own.length_squared() / count;
            hidden -= own.dot(pair.change(point) - mean_change) / count;
        }
        let amount = if variance > LEAST_VARIANCE {
            Some(hidden / variance)
        } else {
            None
        };
        Self {
            mean,
            mean_change,
            amount,
        }
    }

    /// The share of the difference at these points, which follow a line, that veils remove.
    pub(super) fn removed_along(pair: &FramePair<'_>, points: &[Point]) -> f32 {
        let mut removed = 0.0;
        let mut all = f32::MIN_POSITIVE;
        for stretch in points.chunks(STRETCH) {
            let veil = Self::fit(pair, stretch);
            let weight: f32 = stretch.iter().map(|&point| pair.distance(point)).sum();
            removed += weight * pair.removed(stretch, |point| veil.over(pair.before(point)));
            all += weight;
        }
        removed / all
    }

    fn over(&self, before: Vec4) -> Vec4 {
        let amount = self.amount.unwrap_or(0.0).clamp(0.0, 1.0);
        before + self.mean_change - (before - self.mean) * amount
    }

    pub(super) fn showing(&self, pair: &FramePair<'_>) -> Option<Showing> {
        if let Some(behind) = pair.behind().and_then(|behind| self.towards(behind))
            && self.may_hide(behind.amount)
        {
            return Some(Showing {
                is_backdrop: true,
                ..behind
            });
        }
        let amount = self.amount.filter(|amount| AMOUNTS.contains(amount))?;
        Some(Showing {
            color: stored(self.mean + self.mean_change / amount),
            amount: amount.min(1.0),
            is_backdrop: false,
        })
    }

    /// As [`Self::showing`], but on one colour it supposes black or white.
    pub(super) fn likely_showing(&self, pair: &FramePair<'_>) -> Option<Showing> {
        self.showing(pair)
            .or_else(|| self.towards(BLACK))
            .or_else(|| self.towards(WHITE))
    }

    fn may_hide(&self, amount: f32) -> bool {
        self.amount
            .is_none_or(|measured| (measured - amount).abs() <= SAME_AMOUNT)
    }

    fn towards(&self, color: Rgba) -> Option<Showing> {
        let way = visible(color) - self.mean;
        let cosine = way
            .normalize_or_zero()
            .dot(self.mean_change.normalize_or_zero());
        let amount = self.mean_change.length() / way.length();
        if cosine < SAME_DIRECTION || amount > AMOUNTS.end {
            return None;
        }
        Some(Showing {
            color,
            amount: amount.min(1.0),
            is_backdrop: false,
        })
    }
}

impl fmt::Display for Showing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let color = Hex(self.color);
        write!(f, "{color} shows through by {:.0}%", self.amount * 100.0)
    }
}
