//! A colour's runs along one row or column.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::line::{LineKind, ScanLine};
use super::{Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::{plural, some_of};
use crate::case::values::OneOrMore;
use crate::picture::color::Color;
use crate::results::Verdict;

/// A checkerboard has far more runs than anyone would read.
const MOST_RUNS_SHOWN: usize = 24;

/// The colour's runs along a line are exactly those listed.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Edges {
    color: Color,
    /// The row to look along.
    row: Option<i32>,
    /// The runs in that row: a number is one pixel, `[first, last]` a longer run.
    columns: Option<Vec<OneOrMore<i32>>>,
    /// The column to look along.
    column: Option<i32>,
    /// The runs in that column.
    rows: Option<Vec<OneOrMore<i32>>>,
    /// Pixels that each end of a run may be off by. 0 by default.
    #[serde(default)]
    within: u32,
}

/// Pixels next to each other along a line. In JSON it is `[first, last]`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "[u32; 2]")]
struct ColorRun {
    first: u32,
    last: u32,
}

impl ColorRun {
    fn contains(self, place: u32) -> bool {
        (self.first..=self.last).contains(&place)
    }

    /// How far the worse of its ends is from the other's.
    fn distance(self, other: Self) -> u32 {
        self.first
            .abs_diff(other.first)
            .max(self.last.abs_diff(other.last))
    }
}

impl From<ColorRun> for [u32; 2] {
    fn from(run: ColorRun) -> Self {
        [run.first, run.last]
    }
}

/// As it would be written in the case.
impl fmt::Display for ColorRun {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last {
            write!(f, "{}", self.first)
        } else {
            write!(f, "[{}, {}]", self.first, self.last)
        }
    }
}

impl Assertion for Edges {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let line = ScanLine::read(subject, self.row, self.column)?;
        let (listed, key) = match (line.kind, &self.columns, &self.rows) {
            (LineKind::Row, Some(listed), None) => (listed, "columns"),
            (LineKind::Column, None, Some(listed)) => (listed, "rows"),
            _ => {
                return Err(problem!(
                    "give `row` with `columns`, or `column` with `rows`"
                ));
            }
        };
        let color = self.color;
        let wanted = listed_runs(subject, line, listed, key)?;
        let found = found_runs(subject, line, color);

        let are_near = found
            .iter()
            .zip(&wanted)
            .all(|(one, other)| one.distance(*other) <= self.within);
        if found.len() == wanted.len() && are_near {
            let message = format!("{line} has {color} at {key} {}", spelt(&found));
            return Ok(Verdict::pass(message, line.rect).measured(found));
        }
        let wrong: Vec<u32> = (0..line.length())
            .filter(|&place| covers(&found, place) != covers(&wanted, place))
            .collect();
        let message = format!(
            "expected {color} in {line} at {key} {}, found it at {}; wrong: {}",
            spelt(&wanted),
            spelt(&found),
            plural(wrong.len(), "pixel")
        );
        let rect = wrong
            .first()
            .map_or(line.rect, |&place| line.pixel_at(place).rect());
        Ok(Verdict::fail(message, rect).measured(found))
    }
}

fn listed_runs(
    subject: &Subject<'_>,
    line: ScanLine,
    listed: &[OneOrMore<i32>],
    key: &'static str,
) -> Result<Vec<ColorRun>> {
    let mut runs = Vec::new();
    for run in listed {
        let (first, last) = match *run.as_slice() {
            [only] => (only, only),
            [first, last] => (first, last),
            _ => return Err(problem!("a run is a number or [first, last]").key(key)),
        };
        let length = last.saturating_sub(first).saturating_add(1);
        subject.area(Some(line.part(first, length)), key)?;
        runs.push(ColorRun {
            first: first as u32,
            last: last as u32,
        });
    }
    runs.sort_unstable();
    let are_apart = runs.is_sorted_by(|earlier, later| earlier.last + 1 < later.first);
    require!(
        are_apart,
        "kind",
        "two runs touch, so they would be found as one; write it as [first, last]"
    );
    Ok(runs)
}

fn found_runs(subject: &Subject<'_>, line: ScanLine, color: Color) -> Vec<ColorRun> {
    let mut runs: Vec<ColorRun> = Vec::new();
    for pixel in subject.pixels_of(line.rect, color) {
        let place = line.place_of(pixel);
        match runs.last_mut() {
            Some(run) if run.last + 1 == place => run.last = place,
            _ => runs.push(ColorRun {
                first: place,
                last: place,
            }),
        }
    }
    runs
}

fn covers(runs: &[ColorRun], place: u32) -> bool {
    runs.iter().any(|run| run.contains(place))
}

fn spelt(runs: &[ColorRun]) -> String {
    format!("[{}]", some_of(runs, MOST_RUNS_SHOWN))
}
