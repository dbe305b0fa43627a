//! Sums up a sweep as it streams by, in memory that does not grow with it.

use crate::case::sweep::Sweep;
use crate::results::{Plot, Ranges, SweepResult};

const PLOT_CELLS: [u64; 2] = [64, 24];
const MOST_RANGES: usize = 32;

pub(crate) struct SweepRecord<'a> {
    sweep: &'a Sweep,
    failed: u64,
    /// One bit for each value of each axis, which the limit on points keeps under 128 KiB.
    failing: Vec<Vec<u64>>,
    cells: Vec<Vec<u8>>,
    /// The fewest digits seen in a failing point, and that point.
    simplest: Option<(usize, u64)>,
}

impl<'a> SweepRecord<'a> {
    pub(crate) fn new(sweep: &'a Sweep) -> Self {
        let [columns, rows] = [0, 1].map(|axis| {
            sweep
                .axes
                .get(axis)
                .map_or(1, |found| found.len().min(PLOT_CELLS[axis])) as usize
        });
        let failing = sweep
            .axes
            .iter()
            .map(|axis| vec![0; axis.len().div_ceil(64) as usize])
            .collect();
        Self {
            sweep,
            failed: 0,
            failing,
            cells: vec![vec![b'.'; columns]; rows],
            simplest: None,
        }
    }

    pub(crate) fn failed(&self) -> u64 {
        self.failed
    }

    pub(crate) fn simplest(&self) -> Option<u64> {
        self.simplest.map(|(_, point)| point)
    }

    pub(crate) fn record(&mut self, point: u64, pass: bool) {
        if pass {
            return;
        }
        self.failed += 1;
        let (mut cell, mut digits) = ([0; 2], 0);
        for (index, (axis, place)) in self.sweep.places(point).enumerate() {
            self.failing[index][(place / 64) as usize] |= 1 << (place % 64);
            digits += axis.tidy_value(place).len();
            if index < 2 {
                cell[index] = (place * axis.len().min(PLOT_CELLS[index]) / axis.len()) as usize;
            }
        }
        self.cells[cell[1]][cell[0]] = b'#';
        self.simplest = self.simplest.into_iter().chain([(digits, point)]).min();
    }

    pub(crate) fn result(&self) -> SweepResult {
        let ranges = self
            .sweep
            .axes
            .iter()
            .zip(&self.failing)
            .map(|(axis, bits)| {
                let fails = |place: u64| {
                    place < axis.len() && bits[(place / 64) as usize] >> (place % 64) & 1 == 1
                };
                let mut starts =
                    (0..axis.len()).filter(|&place| fails(place) && !fails(place.wrapping_sub(1)));
                let stretch = |start: u64| {
                    [
                        start,
                        (start..)
                            .take_while(|&place| fails(place))
                            .last()
                            .unwrap_or(start),
                    ]
                    .map(|place| axis.tidy_value(place))
                };
                Ranges {
                    name: axis.name.clone(),
                    failing: starts.by_ref().take(MOST_RANGES).map(stretch).collect(),
                    more: starts.count(),
                }
            });
        let axes = self
            .sweep
            .axes
            .iter()
            .take(2)
            .map(|axis| {
                [
                    axis.name.clone(),
                    axis.tidy_value(0),
                    axis.tidy_value(axis.len() - 1),
                ]
            })
            .collect();
        let rows = self
            .cells
            .iter()
            .map(|row| String::from_utf8_lossy(row).into_owned())
            .collect();
        SweepResult {
            points: self.sweep.len(),
            failed: self.failed,
            ranges: ranges.collect(),
            plot: Plot { axes, rows },
            ..SweepResult::default()
        }
    }
}
