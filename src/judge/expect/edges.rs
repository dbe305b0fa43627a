//! A colour's runs along one row or column.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Area, Assertion, Subject};
use crate::base::problem::{Result, problem, require};
use crate::base::words::some_of;
use crate::case::values::OneOrMore;
use crate::picture::color::Color;
use crate::picture::geometry::Rect;
use crate::results::Verdict;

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

type Run = [u32; 2];

fn spelt(runs: &[Run]) -> String {
    let run = |&[first, last]: &Run| {
        if first == last {
            first.to_string()
        } else {
            format!("[{first}, {last}]")
        }
    };
    format!("[{}]", some_of(runs.iter().map(run), 24))
}

impl Assertion for Edges {
    fn check(self, subject: &mut Subject<'_>) -> Result<Verdict> {
        let line = subject.line(self.row, self.column)?;
        let (listed, key, place) = match (self.row, &self.columns, self.column, &self.rows) {
            (Some(row), Some(listed), None, None) => (listed, "columns", format!("row {row}")),
            (None, None, Some(column), Some(listed)) => {
                (listed, "rows", format!("column {column}"))
            }
            _ => {
                return Err(problem!(
                    "give `row` with `columns`, or `column` with `rows`"
                ));
            }
        };
        let along_row = self.row.is_some();
        let stretch = |first: i32, length: i32| {
            if along_row {
                [first, line.y as i32, length, 1]
            } else {
                [line.x as i32, first, 1, length]
            }
        };
        let mut wanted: Vec<Run> = Vec::new();
        for run in listed {
            let (&[first @ last] | &[first, last]) = run.as_slice() else {
                return Err(problem!("a run is a number or [first, last]").key(key));
            };
            subject.area(
                Some(Area(stretch(
                    first,
                    last.saturating_sub(first).saturating_add(1),
                ))),
                key,
            )?;
            wanted.push([first as u32, last as u32]);
        }
        wanted.sort_unstable();
        let apart = wanted.windows(2).all(|pair| pair[0][1] + 1 < pair[1][0]);
        require!(
            apart,
            "kind",
            "two runs touch, so they would be found as one; write it as [first, last]"
        );

        let mut found: Vec<Run> = Vec::new();
        for at in subject
            .pixels_where(line, self.color, true)
            .map(|pixel| if along_row { pixel.x } else { pixel.y })
        {
            match found.last_mut().filter(|run| run[1] + 1 == at) {
                Some(run) => run[1] = at,
                None => found.push([at, at]),
            }
        }
        let near = |a: &Run, b: &Run| a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) <= self.within;
        let color = self.color;
        if found.len() == wanted.len() && found.iter().zip(&wanted).all(|(a, b)| near(a, b)) {
            return Ok(Verdict::pass(
                format!("{place} has {color} at {key} {}", spelt(&found)),
                line,
            )
            .measured(found));
        }
        let holds = |runs: &[Run], at: u32| runs.iter().any(|run| (run[0]..=run[1]).contains(&at));
        let wrong: Vec<u32> = (0..line.area() as u32)
            .filter(|&at| holds(&found, at) != holds(&wanted, at))
            .collect();
        let rect = wrong.first().map_or(line, |&at| {
            Rect::from(stretch(at as i32, 1).map(|number| number as u32))
        });
        let (expected, seen, count) = (
            spelt(&wanted),
            spelt(&found),
            crate::base::words::plural(wrong.len(), "pixel"),
        );
        Ok(Verdict::fail(
            format!("expected {color} in {place} at {key} {expected}, found it at {seen}; wrong: {count}"),
            rect,
        )
        .measured(found))
    }
}
