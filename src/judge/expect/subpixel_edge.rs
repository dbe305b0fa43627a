//! An anti-aliased edge's position, measured from coverage.

use glam::Vec4;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::rounded;
use crate::picture::color;
use crate::picture::geometry::Rect;
use crate::results::Verdict;

/// How far from the expected place an edge is looked for, in pixels.
const REACH: f64 = 4.0;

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

struct Edge {
    position: f64,
    /// How far rounding to whole levels could have moved it.
    uncertainty: f64,
}

/// An edge is a stretch over which the colour keeps moving the same way.
fn edges(colors: &[Vec4], noise: f32) -> Vec<Edge> {
    let step = |at: usize| colors[at + 1] - colors[at];
    let steps: Vec<usize> = (0..colors.len() - 1)
        .filter(|&at| step(at).abs().max_element() > noise)
        .collect();
    let edge = |run: &[usize]| {
        let (first, last) = (run[0], run[run.len() - 1] + 1);
        let contrast = colors[last] - colors[first];
        let unreached = |color: &Vec4| {
            f64::from((colors[last] - *color).dot(contrast) / contrast.length_squared())
        };
        let position =
            (first + 1) as f64 + colors[first + 1..last].iter().map(unreached).sum::<f64>();
        Edge {
            position,
            uncertainty: (run.len() - 1) as f64 / f64::from(contrast.abs().max_element()),
        }
    };
    steps
        .chunk_by(|&a, &b| a + 1 == b && step(a).normalize().dot(step(b).normalize()) > 0.7)
        .map(edge)
        .collect()
}

impl Assertion for SubpixelEdge {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let line = subject.line(self.row, self.column)?;
        let (wanted, axis, place) = match (self.row, self.x, self.column, self.y) {
            (Some(row), Some(x), None, None) => (x, "x", format!("row {row}")),
            (None, None, Some(column), Some(y)) => (y, "y", format!("column {column}")),
            _ => return Err(problem!("give `row` with `x`, or `column` with `y`")),
        };
        if wanted <= 0.0 || wanted >= line.area() as f64 {
            return Err(problem!("an edge at {axis} = {wanted} is outside the frame").key(axis));
        }
        require!(self.within >= 0.0, "within", "`within` cannot be negative");
        // Coverage mixes linear light, which an sRGB frame stores encoded.
        let format = subject.scene.resources.frame.format;
        let colors: Vec<Vec4> = line
            .pixels()
            .map(|pixel| format.decode(color::levels(subject.frame[pixel]) / 255.0) * 255.0)
            .collect();
        let off = |edge: &Edge| (edge.position - wanted).abs();
        let nearest = edges(&colors, f32::from(subject.tolerance))
            .into_iter()
            .min_by(|a, b| off(a).total_cmp(&off(b)));
        let rect = if self.row.is_some() {
            Rect::new(wanted as u32, line.y, 1, 1)
        } else {
            Rect::new(line.x, wanted as u32, 1, 1)
        };
        let Some(edge) = nearest.filter(|edge| off(edge) <= REACH + self.within) else {
            return Ok(Verdict::fail(
                format!(
                    "expected an edge in {place} at {axis} = {wanted}, found none within {REACH} px"
                ),
                rect,
            ));
        };
        let found = rounded(edge.position, 3);
        Ok(match off(&edge)
            <= self.within
                + edge.uncertainty.min(0.1) * if format.is_srgb() { 2.0 } else { 1.0 }
                + 1e-6
        {
            true => Verdict::pass(format!("{place} has an edge at {axis} = {found}"), rect),
            false => Verdict::fail(
                format!("expected an edge in {place} at {axis} = {wanted}, found it at {found}"),
                rect,
            ),
        }
        .measured(found))
    }
}
