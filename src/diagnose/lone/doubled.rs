//! A line that repeats its neighbour exactly, amid detail where no other does.

use crate::diagnose::Finding;
use crate::diagnose::cause::LineAxis;
use crate::diagnose::causes::edge_ties::Ties;
use crate::diagnose::measure::pixel_at;
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};

/// So many lines to each side must each differ from the last in this many pixels.
const NEIGHBOURS: usize = 6;
const LEAST_UNLIKE: usize = 12;

/// The lines of a slow gradient repeat by rounding alone, so a pixel differs only beyond this many levels.
const ROUNDING: u8 = 2;

/// The line itself must change colour this many times.
const LEAST_CHANGES: usize = 6;

pub(super) fn find(frame: &Frame) -> Option<Finding> {
    let ties = Ties {
        doubled: LineAxis::BOTH.map(|axis| Lines { frame, axis }.doubled()),
        ..Ties::default()
    };
    if ties.is_empty() {
        return None;
    }
    let finding = ties
        .finding()
        .because("it repeats its neighbour exactly, where no line around it does");
    Some(finding.certain())
}

struct Lines<'a> {
    frame: &'a Frame,
    axis: LineAxis,
}

impl Lines<'_> {
    fn pixels(&self, at: i32) -> impl Iterator<Item = Rgba> {
        self.axis.places(self.frame.rect()).map(move |along| {
            let point = self.axis.point(at, along);
            pixel_at(self.frame, point)
        })
    }

    /// In how many pixels two lines differ.
    fn unlike(&self, a: i32, b: i32) -> usize {
        let both = self.pixels(a).zip(self.pixels(b));
        both.filter(|&(a, b)| color::distance(a, b) > ROUNDING)
            .count()
    }

    fn doubled(&self) -> Vec<u32> {
        let all = self.axis.lines(self.frame.rect());
        let steps: Vec<usize> = all.skip(1).map(|at| self.unlike(at - 1, at)).collect();

        let mut doubled = Vec::new();
        for (at, window) in (NEIGHBOURS as i32 + 1..).zip(steps.windows(2 * NEIGHBOURS + 1)) {
            let busy = window.iter().filter(|&&step| step >= LEAST_UNLIKE);
            let is_lonely = window[NEIGHBOURS] == 0 && busy.count() == 2 * NEIGHBOURS;
            if is_lonely && self.is_doubled(at, window[NEIGHBOURS + 1]) {
                doubled.push(at as u32);
            }
        }
        doubled
    }

    /// `next_step` is how unlike the following line is.
    fn is_doubled(&self, at: i32, next_step: usize) -> bool {
        let changes = self
            .pixels(at)
            .zip(self.pixels(at).skip(1))
            .filter(|(a, b)| a != b);
        // The middle of a symmetric shape repeats too.
        let is_mirrored = self.unlike(at - 2, at + 1) * 2 < next_step;
        self.pixels(at - 1).eq(self.pixels(at)) && changes.count() >= LEAST_CHANGES && !is_mirrored
    }
}
