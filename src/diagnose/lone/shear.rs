//! In a picture read with the right stride, a pixel is most like the one straight below it.

use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::causes::stride;
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};

/// Strides are tried up to this many pixels off.
const MOST_EXTRA: usize = 64;

const SAMPLES: usize = 60_000;

/// Differences up to this many levels are none, and none counts for more than this.
const FLOOR: u8 = 2;
const MOST_PER_PIXEL: u8 = 48;

/// Rows must fit better than this share of how they do unshifted, and have this much difference a row to go by.
const MUST_LEAVE: f64 = 0.85;
const LEAST_PER_ROW: f64 = 20.0;

/// A wrong stride carries content over the right border and in again at the left. It must do so on this many rows.
const LEAST_WRAPPING_ROWS: usize = 4;

/// There the two borders differ by less than this share of what each changes from row to row, or over a few.
const MOST_BREAK_AT_BORDER: f64 = 0.6;
const ROWS_APART: [u32; 3] = [3, 7, 13];

pub(super) fn find(frame: &Frame) -> Option<Finding> {
    let width = frame.size().width as usize;
    let reach = (width / 2).min(MOST_EXTRA) as i64;
    let pixels = frame.pixels();
    let last_start = pixels.len().checked_sub(width + reach as usize)?;
    let starts = (0..last_start).step_by((pixels.len() / SAMPLES) | 1);

    let unlikeness = |extra: i64| {
        let below = (width as i64 - extra) as usize;
        let sum: f64 = starts
            .clone()
            .map(|at| cost(pixels[at], pixels[at + below]))
            .sum();
        // A shorter step crosses a level edge less often, which is no sign of shear.
        sum * width as f64 / below.min(width) as f64
    };
    let upright = unlikeness(0);
    let mut extras: Vec<i64> = (-reach..=reach).collect();
    extras.sort_by_key(|extra| extra.abs());
    let scores = extras.into_iter().map(|extra| (extra, unlikeness(extra)));
    let (extra, best) = scores.min_by(|a, b| a.1.total_cmp(&b.1))?;

    let has_detail = upright > LEAST_PER_ROW * f64::from(frame.size().height);
    if best >= MUST_LEAVE * upright || !has_detail || !wraps_round(frame) {
        return None;
    }
    let gain = 1.0 - best / upright;
    let mut finding = stride::finding(extra, frame.size().width).because(format!(
        "rows fit the ones below them {:.0}% better when shifted by {extra} px, and run on from one side to the other",
        100.0 * gain
    ));
    finding.explained = rounded(gain, 3);
    Some(finding)
}

fn cost(a: Rgba, b: Rgba) -> f64 {
    color::distance(a, b)
        .saturating_sub(FLOOR)
        .min(MOST_PER_PIXEL)
        .into()
}

/// Whether each row's end is like the start of a row next to it, more than of rows further off.
/// A slanted shape fits a shift too, but stops at the border.
fn wraps_round(frame: &Frame) -> bool {
    let height = frame.size().height;
    let end = |y: u32| frame.row(y)[frame.size().width as usize - 1];
    let start = |y: u32| frame.row(y.min(height - 1))[0];

    let mut wrapping_rows = 0;
    let mut near = 0.0;
    let mut far = 0.0;
    for y in 0..height {
        let next = cost(end(y), start(y + 1)).min(cost(end(y), start(y)));
        let others = ROWS_APART.map(|rows| cost(end(y), start((y + rows) % height)));
        let usual = others.iter().sum::<f64>() / others.len() as f64;
        wrapping_rows += usize::from(next < MOST_BREAK_AT_BORDER * usual);
        near += next;
        far += usual;
    }
    wrapping_rows >= LEAST_WRAPPING_ROWS && near < far
}
