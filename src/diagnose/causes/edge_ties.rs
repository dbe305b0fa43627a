//! Nearest filtering on a tie between two texels doubles some lines and drops others.

use glam::Vec4;

use super::Explanation;
use crate::base::words::some_of;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::describe::Survey;
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{FramePair, Point, Region, around};

const LEAST_PIXELS: usize = 8;

/// This share of the changed pixels must be a neighbour's exact colour.
const LEAST_UNBLENDED: f32 = 0.95;

/// On the tie itself each triangle may fall its own way, so not all can be predicted.
const LEAST_REMOVED: f32 = 0.8;

/// With changes that are more one-sided, a plain or a soft shape has only grown or shrunk.
const MOST_ONE_SIDED: f32 = 0.92;

/// A line is judged on at most this many of its pixels.
const SAMPLES_PER_LINE: usize = 256;

/// A line whose colour changes fewer times is a plain band that grew, not a doubled line of texels.
const LEAST_CHANGES_ALONG: usize = 4;

/// Until the rows are known, a pixel that none of three rows has counts for this many that the present one lacks.
const COST_OF_NO_ROW: usize = 8;

/// A summary lists so many lines of each kind.
const MOST_LISTED: usize = 3;

/// Each holds columns, then rows.
#[derive(Default)]
pub(crate) struct Ties {
    pub doubled: [Vec<u32>; 2],
    pub dropped: [Vec<u32>; 2],
}

impl Ties {
    pub(crate) fn is_empty(&self) -> bool {
        self.doubled.iter().chain(&self.dropped).all(Vec::is_empty)
    }

    pub(crate) fn finding(self) -> Finding {
        let lists = [
            ("doubled column", &self.doubled[0]),
            ("doubled row", &self.doubled[1]),
            ("dropped column", &self.dropped[0]),
            ("dropped row", &self.dropped[1]),
        ];
        let mut parts = Vec::new();
        for (what, lines) in lists {
            if !lines.is_empty() {
                parts.push(format!("{what} {}", some_of(lines, MOST_LISTED)));
            }
        }

        let [doubled_columns, doubled_rows] = self.doubled;
        let [dropped_columns, dropped_rows] = self.dropped;
        let cause = Cause::EdgeTies {
            doubled_columns,
            doubled_rows,
            dropped_columns,
            dropped_rows,
        };
        Finding::new(cause, parts.join(", ")).advising(Advice {
            usually: "nearest filtering with texel borders on pixel centres: something of odd size centred, an odd window, or a size off by one",
            experiment: "round the sprite's corner to a whole pixel, or move it by a quarter of one",
        })
    }
}

pub(super) fn explain(pair: &FramePair<'_>, region: &Region) -> Option<Explanation> {
    let is_unblended =
        |point| around(point, 1).any(|near| pair.stored_before(near) == pair.stored_after(point));
    if region.points.len() < LEAST_PIXELS || region.share(is_unblended) < LEAST_UNBLENDED {
        return None;
    }
    // Blends that gave way to a nearest filter show their neighbours too.
    if region.one_sidedness(pair) > MOST_ONE_SIDED || Survey::of(pair, region).is_hardening() {
        return None;
    }

    let shifts = LineShifts::fit(pair, region);
    let ties = Ties {
        doubled: LineAxis::BOTH.map(|axis| shifts.steps(axis, -1)),
        dropped: LineAxis::BOTH.map(|axis| shifts.steps(axis, 1)),
    };
    if ties.is_empty() {
        return None;
    }

    let finding = ties
        .finding()
        .because("whole lines show their neighbour's texels, unblended")
        .at(region.bounds);
    let removed = pair.removed(&region.sample, |point| shifts.predict(point));
    Explanation::if_at_least(LEAST_REMOVED, removed, finding)
}

/// Which neighbour each column and each row shows: −1, 0 or 1.
struct LineShifts<'a> {
    pair: &'a FramePair<'a>,
    region: &'a Region,
    columns: Vec<i32>,
    rows: Vec<i32>,
}

impl<'a> LineShifts<'a> {
    /// Each axis is fitted with the other held.
    fn fit(pair: &'a FramePair<'a>, region: &'a Region) -> Self {
        let size = pair.image.size();
        let mut shifts = Self {
            pair,
            region,
            columns: vec![0; size.width as usize],
            rows: vec![0; size.height as usize],
        };
        shifts.fit_axis(LineAxis::Column, COST_OF_NO_ROW);
        shifts.fit_axis(LineAxis::Row, 0);
        shifts.fit_axis(LineAxis::Column, 0);
        shifts
    }

    fn of(&self, axis: LineAxis, at: i32) -> i32 {
        let shifts = match axis {
            LineAxis::Column => &self.columns,
            LineAxis::Row => &self.rows,
        };
        shifts.get(at as usize).copied().unwrap_or(0)
    }

    fn source(&self, point: Point) -> Point {
        point
            + Point::new(
                self.of(LineAxis::Column, point.x),
                self.of(LineAxis::Row, point.y),
            )
    }

    fn predict(&self, point: Point) -> Vec4 {
        self.pair.before(self.source(point))
    }

    fn fit_axis(&mut self, axis: LineAxis, cost_of_no_row: usize) {
        for at in axis.lines(self.region.bounds) {
            // Of equals, a line goes with the one before it.
            let choices = [self.of(axis, at - 1), 0, -1, 1];
            let best = choices
                .into_iter()
                .min_by_key(|&shift| self.cost(axis, at, shift, cost_of_no_row));
            let shifts = match axis {
                LineAxis::Column => &mut self.columns,
                LineAxis::Row => &mut self.rows,
            };
            shifts[at as usize] = best.unwrap_or(0);
        }
    }

    fn cost(&self, axis: LineAxis, at: i32, shift: i32, cost_of_no_row: usize) -> usize {
        let places = axis.places(self.region.bounds);
        let step = places.len().div_ceil(SAMPLES_PER_LINE);
        let mut cost = 0;
        for along in places.step_by(step) {
            let seen = self.pair.stored_after(axis.point(at, along));
            let shows =
                |by: i32| self.pair.stored_before(axis.point(at + shift, along + by)) == seen;
            if !shows(self.of(axis.other(), along)) {
                cost += 1;
            }
            if !(-1..=1).any(shows) {
                cost += cost_of_no_row;
            }
        }
        cost
    }

    /// The lines at which the shift goes up by one, or for −1 down.
    fn steps(&self, axis: LineAxis, sign: i32) -> Vec<u32> {
        if !self.runs_through(axis) {
            return Vec::new();
        }
        let around = self.region.bounds.grown(1, self.pair.image.size());
        let is_step = |at: &i32| {
            (self.of(axis, *at) - self.of(axis, at - 1)).signum() == sign
                && self.is_detailed(axis, *at)
                && self.is_detailed(axis, at - 1)
        };
        let lines = axis.lines(around).skip(1);
        lines.filter(is_step).map(|at| at as u32).collect()
    }

    fn is_detailed(&self, axis: LineAxis, at: i32) -> bool {
        let color = |along| self.pair.stored_after(axis.point(at, along));
        let places = axis.places(self.region.bounds.grown(1, self.pair.image.size()));
        let changes = places
            .skip(1)
            .filter(|&along| color(along) != color(along - 1));
        changes.count() >= LEAST_CHANGES_ALONG
    }

    /// A tie runs right through its sprite. A part that moved leaves the detail beyond its ends in place.
    fn runs_through(&self, axis: LineAxis) -> bool {
        let around = self.region.bounds.grown(1, self.pair.image.size());
        let lines = axis.lines(around);
        let is_plain = |along: i32| {
            let color = |at| self.pair.stored_before(axis.point(at, along));
            lines.clone().all(|at| color(at) == color(lines.start))
        };
        let inner = axis.places(self.region.bounds);
        let outer = axis.places(around);
        [outer.start, outer.end - 1]
            .into_iter()
            .all(|end| inner.contains(&end) || is_plain(end))
    }
}
