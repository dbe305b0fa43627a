//! Assertions that can be read off a frame.

use crate::picture::Frame;
use crate::picture::color::{Hex, Rgba};
use crate::picture::contents::{self, ColorShare, Line, Run};
use crate::picture::geometry::{Pixel, Rect};

/// The commonest so many colours are looked at.
const MOST_COLORS: usize = 12;
/// So many of them are described whether or not a fault asks for it. The first is mostly the background.
const MAIN_COLORS: usize = 4;
/// A colour with no block of this many pixels is that of a soft edge or a gradient, not of a thing.
const LEAST_BLOCK: usize = 4;
/// Nor is one whose largest block is less than this share of it.
const LEAST_SHARE_IN_BLOCK: f64 = 0.02;
/// An `edges` with more runs is too long to read.
const MOST_RUNS: usize = 6;

/// The keys of an `[[expect]]`, a line each.
#[derive(Clone, PartialEq)]
pub(super) struct Candidate {
    pub keys: Vec<String>,
    /// It says where a main thing is, or what colour. The rest are taken only for a fault that they catch.
    pub is_main: bool,
}

impl Candidate {
    fn new(kind: &str, color: Rgba, keys: impl IntoIterator<Item = String>) -> Self {
        let mut lines = vec![
            format!("kind = \"{kind}\""),
            format!("color = \"{}\"", Hex(color)),
        ];
        lines.extend(keys);
        Self {
            keys: lines,
            is_main: false,
        }
    }

    pub(super) fn pixel(frame: &Frame, at: Pixel) -> Self {
        Self::new("pixel", frame[at], [format!("at = [{}, {}]", at.x, at.y)])
    }
}

/// The most telling first.
pub(super) fn of_frame(frame: &Frame) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    let things = solid_colors(frame);
    for (place, &(share, block)) in things.iter().enumerate() {
        for mut candidate in describe(frame, share, block) {
            candidate.is_main = place < MAIN_COLORS;
            candidates.push(candidate);
        }
    }

    candidates.push(Candidate {
        keys: vec!["kind = \"no-seam\"".to_owned()],
        is_main: false,
    });
    for (share, _) in things {
        candidates.push(Candidate::new(
            "count",
            share.color,
            [format!("equals = {}", share.pixels)],
        ));
    }
    candidates
}

/// Each with its largest block.
fn solid_colors(frame: &Frame) -> Vec<(ColorShare, Rect)> {
    let mut solid = Vec::new();
    for share in contents::colors(frame).into_iter().take(MOST_COLORS) {
        let block = contents::largest_block(frame, share);
        let is_gathered = block.area() as f64 >= LEAST_SHARE_IN_BLOCK * share.pixels as f64;
        if block.area() >= LEAST_BLOCK && is_gathered {
            solid.push((share, block));
        }
    }
    solid
}

/// Its inside, its bounds, and its edges along the lines through its middle.
fn describe(frame: &Frame, share: ColorShare, block: Rect) -> Vec<Candidate> {
    let color = share.color;
    let mut candidates = vec![Candidate::new("fill", color, [format!("rect = {block}")])];
    // What reaches every side is a background, whose edges are those of the things on it.
    if share.bounds == frame.rect() {
        return candidates;
    }

    candidates.push(Candidate::new(
        "bounds",
        color,
        [format!("equals = {}", share.bounds)],
    ));
    let middle = Pixel::new(block.x + block.width / 2, block.y + block.height / 2);
    for line in [Line::Row(middle.y), Line::Column(middle.x)] {
        let mut runs: Vec<Run> = line.runs(frame);
        runs.retain(|run| run.color == color);
        if runs.len() <= MOST_RUNS {
            candidates.push(Candidate::new("edges", color, line.edges_keys(&runs)));
        }
    }
    candidates
}
