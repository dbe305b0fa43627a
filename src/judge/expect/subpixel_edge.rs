//! An anti-aliased edge's position, measured from coverage.

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;

use super::line::{LineKind, ScanLine};
use super::{Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::rounded;
use crate::picture::color;
use crate::results::Verdict;

/// How far from the expected place an edge is looked for, in pixels.
const REACH: f64 = 4.0;
/// Two steps of colour belong to one edge if the cosine of the angle between them is above this.
const SAME_DIRECTION: f32 = 0.7;
/// However faint the edge, rounding excuses no more than this, in pixels.
const MOST_UNCERTAINTY: f64 = 0.1;
/// In the bright part of the sRGB curve, one stored level is about this many levels of light.
const SRGB_COARSENESS: f64 = 2.0;
/// The error of our own arithmetic, in pixels.
const FLOAT_NOISE: f64 = 1e-6;

/// An anti-aliased edge's position, measured from coverage, is there.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SubpixelEdge {
    /// The row that crosses the edge.
    row: Option<i32>,
    /// Where the edge should be in that row.
    x: Option<f64>,
    /// The column that crosses the edge.
    column: Option<i32>,
    /// Where the edge should be in that column.
    y: Option<f64>,
    /// Pixels it may be off by. 0 by default, give or take what one level can show.
    #[serde(default)]
    within: f64,
}

struct MeasuredEdge {
    position: f64,
    /// How far rounding to whole levels could have moved it.
    uncertainty: f64,
}

impl MeasuredEdge {
    /// The edge over which the colour goes from that of the pixel `first` to that of `last`.
    fn between(colors: &[Vec4], first: usize, last: usize) -> Self {
        let contrast = colors[last] - colors[first];
        let partly_covered = &colors[first + 1..last];
        // Each pixel between adds the share of it that still has the first colour.
        let shares = partly_covered.iter().map(|&color| {
            f64::from((colors[last] - color).dot(contrast) / contrast.length_squared())
        });
        Self {
            position: (first + 1) as f64 + shares.sum::<f64>(),
            uncertainty: partly_covered.len() as f64 / f64::from(contrast.abs().max_element()),
        }
    }

    fn distance(&self, place: f64) -> f64 {
        (self.position - place).abs()
    }
}

/// From the pixel `at` to the next.
fn step(colors: &[Vec4], at: usize) -> Vec4 {
    colors[at + 1] - colors[at]
}

fn is_one_edge(colors: &[Vec4], at: usize, next: usize) -> bool {
    let alignment = step(colors, at)
        .normalize()
        .dot(step(colors, next).normalize());
    at + 1 == next && alignment > SAME_DIRECTION
}

/// An edge is a stretch over which the colour keeps moving the same way, by more than `noise` a pixel.
fn edges(colors: &[Vec4], noise: f32) -> Vec<MeasuredEdge> {
    let steps: Vec<usize> = (0..colors.len() - 1)
        .filter(|&at| step(colors, at).abs().max_element() > noise)
        .collect();
    let stretches = steps.chunk_by(|&at, &next| is_one_edge(colors, at, next));
    stretches
        .map(|stretch| MeasuredEdge::between(colors, stretch[0], stretch[0] + stretch.len()))
        .collect()
}

fn nearest_edge(subject: &Subject<'_>, line: ScanLine, wanted: f64) -> Option<MeasuredEdge> {
    // Coverage mixes linear light, which an sRGB frame stores encoded.
    let format = subject.scene.resources.frame.format;
    let stored = line
        .rect
        .pixels()
        .map(|pixel| color::levels(subject.frame[pixel]));
    let colors: Vec<Vec4> = stored
        .map(|levels| format.decode(levels / 255.0) * 255.0)
        .collect();
    let edges = edges(&colors, f32::from(subject.tolerance));
    edges
        .into_iter()
        .min_by(|one, other| one.distance(wanted).total_cmp(&other.distance(wanted)))
}

impl Assertion for SubpixelEdge {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let line = ScanLine::read(subject, self.row, self.column)?;
        let (wanted, axis) = match (line.kind, self.x, self.y) {
            (LineKind::Row, Some(x), None) => (x, "x"),
            (LineKind::Column, None, Some(y)) => (y, "y"),
            _ => return Err(problem!("give `row` with `x`, or `column` with `y`")),
        };
        if wanted <= 0.0 || wanted >= f64::from(line.length()) {
            return Err(problem!("an edge at {axis} = {wanted} is outside the frame").key(axis));
        }
        require!(self.within >= 0.0, "within", "`within` cannot be negative");

        let rect = line.pixel_at(wanted as u32).rect();
        let expected = format!("expected an edge in {line} at {axis} = {wanted}");
        let edge = match nearest_edge(subject, line, wanted) {
            Some(edge) if edge.distance(wanted) <= REACH + self.within => edge,
            _ => {
                return Ok(Verdict::fail(
                    format!("{expected}, found none within {REACH} px"),
                    rect,
                ));
            }
        };
        let mut uncertainty = edge.uncertainty.min(MOST_UNCERTAINTY);
        if subject.scene.resources.frame.format.is_srgb() {
            uncertainty *= SRGB_COARSENESS;
        }
        let found = rounded(edge.position, 3);
        let verdict = if edge.distance(wanted) <= self.within + uncertainty + FLOAT_NOISE {
            Verdict::pass(format!("{line} has an edge at {axis} = {found}"), rect)
        } else {
            Verdict::fail(format!("{expected}, found it at {found}"), rect)
        };
        Ok(verdict.measured(found))
    }
}
