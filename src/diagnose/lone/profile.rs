//! A line of one picture, beside its two sides.

use std::ops::Range;

use glam::Vec4;

use crate::diagnose::Finding;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::causes::seam::{self, SeamLine};
use crate::diagnose::measure::{Weighted, length, pixel_at};
use crate::picture::{Frame, color};

/// A veiled line stands out on at least this share of its length: it may cross its own colour.
const LEAST_STANDING_OUT: f32 = 0.3;

/// Where its sides differ by more levels than this, what lies under the line cannot be told.
const CALM: f32 = 32.0;

/// It takes this many calm places, and this share of all, to fit a veil.
const LEAST_CALM: usize = 8;
const LEAST_CALM_SHARE: f32 = 0.25;

/// Amounts are tried in so many steps.
const AMOUNTS: u8 = 16;

/// A place fits within this many levels, plus this share of what is expected.
const SLACK: f32 = 4.0;
const RELATIVE_SLACK: f32 = 0.3;

/// This share of the places must fit, and one among this many at each end.
const LEAST_FITTING: f32 = 0.88;
const END: usize = 3;

/// One or two lines of pixels.
#[derive(Clone, Copy)]
pub(super) struct Profile<'a> {
    pub frame: &'a Frame,
    pub axis: LineAxis,
    pub at: i32,
    pub width: i32,
}

/// One place along a line.
struct Place {
    /// The mean of the two sides.
    sides: Vec4,
    /// How the line departs from that.
    departure: Vec4,
    /// How far apart the sides are.
    unsure: f32,
}

impl Profile<'_> {
    /// The stored levels, `by` lines from the first.
    #[inline]
    pub(super) fn levels(&self, along: i32, by: i32) -> Vec4 {
        let point = self.axis.point(self.at + by, along);
        color::levels(pixel_at(self.frame, point))
    }

    /// How far the line stands out from both its sides, channel by channel.
    #[inline]
    pub(super) fn ridge(&self, along: i32) -> Vec4 {
        let before = self.levels(along, 0) - self.levels(along, -1);
        let after = self.levels(along, self.width - 1) - self.levels(along, self.width);
        before.min(after).max(Vec4::ZERO) + before.max(after).min(Vec4::ZERO)
    }

    pub(super) fn line(&self, along: Range<i32>) -> SeamLine {
        SeamLine {
            at: self.at,
            width: self.width,
            strength: along.clone().map(|along| length(self.ridge(along))).sum(),
            along,
        }
    }

    /// Whether one colour is mixed in, by one amount, all along the line: what a gap looks like,
    /// whatever it crosses. Rescaling blurs a line, so its sides are taken `margin` lines further out.
    pub(super) fn is_veiled(&self, along: Range<i32>, faintest: f32, margin: i32) -> bool {
        let places: Vec<Place> = along.map(|along| self.place(along, margin)).collect();
        let calm: Vec<&Place> = places.iter().filter(|place| place.unsure <= CALM).collect();
        let standing_out = places
            .iter()
            .filter(|place| length(place.departure) - place.unsure / 2.0 >= faintest);
        if !has_share(standing_out.count(), LEAST_STANDING_OUT, places.len())
            || calm.len() < LEAST_CALM
            || !has_share(calm.len(), LEAST_CALM_SHARE, places.len())
        {
            return false;
        }

        let mut amounts = (1..=AMOUNTS).map(|step| f32::from(step) / f32::from(AMOUNTS));
        amounts.any(|amount| Veil::fit(&calm, amount).fits(&places, &calm, faintest))
    }

    fn place(&self, along: i32, margin: i32) -> Place {
        let before = self.levels(along, -1 - margin);
        let after = self.levels(along, self.width + margin);
        let sides = before.midpoint(after);
        Place {
            sides,
            departure: self.levels(along, 0) - sides,
            unsure: length(before - after),
        }
    }
}

fn has_share(count: usize, share: f32, all: usize) -> bool {
    count as f32 >= share * all as f32
}

struct Veil {
    /// Its colour, times the amount.
    added: Vec4,
    amount: f32,
}

impl Veil {
    fn fit(calm: &[&Place], amount: f32) -> Self {
        let median = |channel: usize| {
            let added = calm
                .iter()
                .map(|place| (place.departure + amount * place.sides)[channel]);
            Weighted::evenly(added).median()
        };
        Self {
            added: Vec4::from([0, 1, 2, 3].map(median)),
            amount,
        }
    }

    fn expected(&self, place: &Place) -> Vec4 {
        self.added - place.sides * self.amount
    }

    fn fits(&self, places: &[Place], calm: &[&Place], faintest: f32) -> bool {
        let fits = |place: &Place| {
            let expected = self.expected(place);
            length(place.departure - expected)
                <= SLACK + RELATIVE_SLACK * length(expected) + place.unsure
        };
        let strong = calm
            .iter()
            .filter(|place| length(self.expected(place)) >= faintest);
        let ends = [&places[..END], &places[places.len() - END..]];

        has_share(strong.count(), LEAST_STANDING_OUT, calm.len())
            && has_share(
                places.iter().filter(|place| fits(place)).count(),
                LEAST_FITTING,
                places.len(),
            )
            && ends.iter().all(|end| end.iter().any(fits))
    }
}

/// One finding for all the parallel lines.
pub(super) fn finding(frame: &Frame, axis: LineAxis, lines: &[SeamLine]) -> Option<Finding> {
    let finding = seam::finding(frame, axis, lines)?
        .because("with no reference, a line that belongs to the picture looks the same");
    Some(finding.certain())
}
