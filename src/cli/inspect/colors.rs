//! A frame's colours in words, spelt as assertions take them.

use crate::base::words::plural;
use crate::picture::color::Hex;
use crate::picture::contents::{Line, Run};
use crate::picture::geometry::Size;
use crate::report::terminal::{self, NOTE};
use crate::results::{ColorCensus, LineRuns};

/// A photograph has a run for each pixel. The JSON lists them all.
const MOST_RUNS: usize = 100;

pub(super) fn describe_census(census: &ColorCensus, size: Size) -> String {
    let mut lines = vec![format!("{size}, in {}", plural(census.count, "colour"))];
    for share in &census.commonest {
        let color = Hex(share.color).to_string();
        lines.push(format!(
            "{color:<9} {} spanning {}",
            plural(share.pixels, "pixel"),
            share.bounds
        ));
    }
    terminal::labelled(NOTE, "frame", &lines.join("\n"))
}

pub(super) fn describe_runs(LineRuns { line, runs }: &LineRuns) -> String {
    let (label, axis) = match line {
        Line::Row(y) => (format!("row {y}"), 'x'),
        Line::Column(x) => (format!("column {x}"), 'y'),
    };

    let mut lines = vec![plural(runs.len(), "run")];
    for run in runs.iter().take(MOST_RUNS) {
        lines.push(format!("{axis} {:<16} {}", places(run), Hex(run.color)));
    }
    if runs.len() > MOST_RUNS {
        lines.push(format!(
            "and {} more, which --format json lists",
            runs.len() - MOST_RUNS
        ));
    }
    terminal::labelled(NOTE, &label, &lines.join("\n"))
}

fn places(run: &Run) -> String {
    if run.first == run.last {
        run.first.to_string()
    } else {
        format!("{} to {}", run.first, run.last)
    }
}
