//! Sums up a sweep as it streams by, in memory that does not grow with it.

use crate::case::sweep::Sweep;
use crate::case::sweep::axis::SweepAxis;
use crate::results::{Plot, Ranges, SweepResult};

/// The plot's columns are the first axis, and its rows the second.
const PLOTTED_AXES: usize = 2;

/// Along an axis with more values than these, several share a cell of the plot.
const MOST_PLOT_COLUMNS: u64 = 64;
const MOST_PLOT_ROWS: u64 = 24;

const PASSING_CELL: u8 = b'.';
const FAILING_CELL: u8 = b'#';

/// Further stretches of an axis's failing values are only counted.
const MOST_RANGES: usize = 32;

pub(crate) struct SweepRecord<'a> {
    sweep: &'a Sweep,
    failed: u64,
    /// One for each axis.
    failing: Vec<FailingValues>,
    /// The plot, row by row.
    cells: Vec<Vec<u8>>,
    simplest: Option<FailingPoint>,
}

/// The lesser of two is the simpler: it has fewer digits, or as many and comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FailingPoint {
    digits: usize,
    point: u64,
}

impl<'a> SweepRecord<'a> {
    pub(crate) fn new(sweep: &'a Sweep) -> Self {
        let columns = cell_count(sweep.axes.first(), MOST_PLOT_COLUMNS);
        let rows = cell_count(sweep.axes.get(1), MOST_PLOT_ROWS);
        Self {
            sweep,
            failed: 0,
            failing: sweep.axes.iter().map(FailingValues::none_of).collect(),
            cells: vec![vec![PASSING_CELL; columns]; rows],
            simplest: None,
        }
    }

    /// The failing point that is shortest to write.
    pub(crate) fn simplest(&self) -> Option<u64> {
        self.simplest.map(|simplest| simplest.point)
    }

    pub(crate) fn record_failure(&mut self, point: u64) {
        self.failed += 1;
        let [column, row] = plot_cell(self.sweep, point);
        self.cells[row][column] = FAILING_CELL;

        let mut digits = 0;
        for (failing, (axis, place)) in self.failing.iter_mut().zip(self.sweep.places(point)) {
            failing.insert(place);
            digits += axis.tidy_value(place).len();
        }

        let failing_point = FailingPoint { digits, point };
        if self
            .simplest
            .is_none_or(|simplest| failing_point < simplest)
        {
            self.simplest = Some(failing_point);
        }
    }

    pub(crate) fn result(&self) -> SweepResult {
        let mut ranges = Vec::new();
        for (axis, failing) in self.sweep.axes.iter().zip(&self.failing) {
            ranges.push(failing.ranges(axis));
        }
        SweepResult {
            points: self.sweep.len(),
            failed: self.failed,
            ranges,
            plot: self.plot(),
            ..SweepResult::default()
        }
    }

    fn plot(&self) -> Plot {
        let mut plot = Plot::default();
        for axis in self.sweep.axes.iter().take(PLOTTED_AXES) {
            let first = axis.tidy_value(0);
            let last = axis.tidy_value(axis.len() - 1);
            plot.axes.push([axis.name.clone(), first, last]);
        }
        for row in &self.cells {
            plot.rows.push(String::from_utf8_lossy(row).into_owned());
        }
        plot
    }
}

/// The column and the row of the plot that a point lies in.
pub(super) fn plot_cell(sweep: &Sweep, point: u64) -> [usize; 2] {
    let mut places = sweep.places(point);
    [MOST_PLOT_COLUMNS, MOST_PLOT_ROWS].map(|most_cells| match places.next() {
        Some((axis, place)) => cell_of(axis, place, most_cells),
        None => 0,
    })
}

/// How many cells the plot has along an axis, which the sweep may lack.
fn cell_count(axis: Option<&SweepAxis>, most_cells: u64) -> usize {
    match axis {
        Some(axis) => axis.len().min(most_cells) as usize,
        None => 1,
    }
}

fn cell_of(axis: &SweepAxis, place: u64, most_cells: u64) -> usize {
    let cells = axis.len().min(most_cells);
    (place * cells / axis.len()) as usize
}

/// The places along one axis at which some point fails.
struct FailingValues {
    /// One bit for each place, which the limit on points keeps under 128 KiB.
    words: Vec<u64>,
}

impl FailingValues {
    const WORD_BITS: u64 = u64::BITS as u64;

    fn none_of(axis: &SweepAxis) -> Self {
        let word_count = axis.len().div_ceil(Self::WORD_BITS) as usize;
        Self {
            words: vec![0; word_count],
        }
    }

    fn insert(&mut self, place: u64) {
        let word = (place / Self::WORD_BITS) as usize;
        let bit = 1 << (place % Self::WORD_BITS);
        self.words[word] |= bit;
    }

    fn contains(&self, place: u64) -> bool {
        let word = (place / Self::WORD_BITS) as usize;
        let bit = 1 << (place % Self::WORD_BITS);
        self.words[word] & bit != 0
    }

    /// The stretches of neighbouring values that fail.
    fn ranges(&self, axis: &SweepAxis) -> Ranges {
        let mut ranges = Ranges {
            name: axis.name.clone(),
            failing: Vec::new(),
            more: 0,
        };

        let mut place = 0;
        while place < axis.len() {
            if !self.contains(place) {
                place += 1;
                continue;
            }

            let first = place;
            while place < axis.len() && self.contains(place) {
                place += 1;
            }
            let last = place - 1;

            if ranges.failing.len() < MOST_RANGES {
                let ends = [axis.tidy_value(first), axis.tidy_value(last)];
                ranges.failing.push(ends);
            } else {
                ranges.more += 1;
            }
        }
        ranges
    }
}
