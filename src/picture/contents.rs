//! What a picture holds: its commonest colours, and the runs of one colour along a line.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Frame;
use super::color::Rgba;
use super::geometry::{Pixel, Rect, Size, Tally};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct ColorShare {
    pub color: Rgba,
    pub pixels: usize,
    pub bounds: Rect,
}

/// Every colour, the commonest first.
pub(crate) fn colors(frame: &Frame) -> Vec<ColorShare> {
    let mut tallies: HashMap<Rgba, Tally> = HashMap::new();
    for pixel in frame.rect().pixels() {
        let tally = tallies.entry(frame[pixel]);
        tally
            .and_modify(|tally| *tally = tally.with(pixel))
            .or_insert(Tally::only(pixel));
    }

    let mut shares = Vec::new();
    for (color, Tally { count, bounds, .. }) in tallies {
        shares.push(ColorShare {
            color,
            pixels: count,
            bounds,
        });
    }
    shares.sort_by_key(|share| (Reverse(share.pixels), share.color));
    shares
}

/// A whole row or column. In JSON it is `"row": Y` or `"column": X`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Line {
    Row(u32),
    Column(u32),
}

/// Pixels of one colour next to each other, by their places along a line.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    pub first: u32,
    pub last: u32,
    pub color: Rgba,
}

impl Line {
    /// `None` if it lies outside.
    pub(crate) fn rect(self, size: Size) -> Option<Rect> {
        match self {
            Self::Row(y) if y < size.height => Some(Rect::new(0, y, size.width, 1)),
            Self::Column(x) if x < size.width => Some(Rect::new(x, 0, 1, size.height)),
            _ => None,
        }
    }

    /// Empty if it lies outside.
    pub(crate) fn runs(self, frame: &Frame) -> Vec<Run> {
        let pixels = self.rect(frame.size()).into_iter().flat_map(Rect::pixels);
        let mut runs: Vec<Run> = Vec::new();
        for (place, pixel) in (0..).zip(pixels) {
            match runs.last_mut() {
                Some(run) if run.color == frame[pixel] => run.last = place,
                _ => runs.push(Run {
                    first: place,
                    last: place,
                    color: frame[pixel],
                }),
            }
        }
        runs
    }

    /// The keys of an `edges` assertion on these runs, which are of one colour.
    pub(crate) fn edges_keys(self, runs: &[Run]) -> [String; 2] {
        let spelt: Vec<String> = runs.iter().map(Run::spelt).collect();
        let spelt = spelt.join(", ");
        match self {
            Self::Row(y) => [format!("row = {y}"), format!("columns = [{spelt}]")],
            Self::Column(x) => [format!("column = {x}"), format!("rows = [{spelt}]")],
        }
    }
}

impl Run {
    fn spelt(&self) -> String {
        if self.first == self.last {
            self.first.to_string()
        } else {
            format!("[{}, {}]", self.first, self.last)
        }
    }
}

/// The largest rectangle that is all of the colour.
pub(crate) fn largest_block(frame: &Frame, share: ColorShare) -> Rect {
    let bounds = share.bounds;
    let mut largest = Rect::new(bounds.x, bounds.y, 0, 0);
    // How far the colour reaches up from the present row. The one at the end stays 0, and closes every block.
    let mut heights = vec![0; bounds.width as usize + 1];
    for y in bounds.y..bounds.bottom() {
        for (x, height) in (bounds.x..bounds.right()).zip(&mut heights) {
            *height = if frame[Pixel::new(x, y)] == share.color {
                *height + 1
            } else {
                0
            };
        }
        let block = largest_under(&heights, bounds.x, y);
        if block.area() > largest.area() {
            largest = block;
        }
    }
    largest
}

/// The largest rectangle that stands on row `y`, under these heights from column `left` on.
fn largest_under(heights: &[u32], left: u32, y: u32) -> Rect {
    let mut largest = Rect::new(left, y, 0, 0);
    // The first column and the height of each block that is still open, in rising order.
    let mut open: Vec<(u32, u32)> = Vec::new();
    for (x, &height) in (left..).zip(heights) {
        let mut start = x;
        while let Some((first, tall)) = open.pop_if(|(_, tall)| *tall >= height) {
            let block = Rect::new(first, y + 1 - tall, x - first, tall);
            if block.area() > largest.area() {
                largest = block;
            }
            start = first;
        }
        open.push((start, height));
    }
    largest
}
