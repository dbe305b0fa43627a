//! Where a run's time and memory went.

use super::lines::{BOLD, NOTE, status};
use crate::base::timing::Statistics;
use crate::base::words;
use crate::results::{CaseResult, Results};

/// So many of the slowest cases are named.
const MOST_SLOWEST: usize = 5;

pub(crate) fn timings(results: &Results) -> String {
    let mut text = format!(
        "\n{BOLD}{:<28}{:>8}{:>11}{:>10}{:>10}{:>10}{BOLD:#}\n",
        "scope", "count", "total ms", "min", "mean", "max"
    );
    for (path, statistics) in &results.timings.scopes {
        text += &scope_row(path, statistics);
    }

    text += &slowest_cases(&results.cases);
    if let Some(memory) = memory_line(&results.cases) {
        text += &memory;
    }
    text
}

fn milliseconds(seconds: f64) -> f64 {
    seconds * 1e3
}

/// `path` is that of nested scopes, such as `check/draw`.
fn scope_row(path: &str, statistics: &Statistics) -> String {
    let depth = path.matches('/').count();
    let innermost = path.rsplit('/').next().unwrap_or(path);
    let name = "  ".repeat(depth) + innermost;

    let count = statistics.count;
    let total = milliseconds(statistics.total);
    let min = milliseconds(statistics.min);
    let mean = milliseconds(statistics.total / count as f64);
    let max = milliseconds(statistics.max);
    format!("{name:<28}{count:>8}{total:>11.2}{min:>10.3}{mean:>10.3}{max:>10.3}\n")
}

fn slowest_cases(cases: &[CaseResult]) -> String {
    let mut slowest: Vec<&CaseResult> = cases.iter().collect();
    slowest.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));

    let mut text = String::new();
    for case in slowest.iter().take(MOST_SLOWEST) {
        let line = format!("{:.2} ms {}", milliseconds(case.seconds), case.name);
        text += &status(NOTE, "Slowest", &line);
    }
    text
}

/// The most that any case had of each figure. `None` if no case was measured.
fn memory_line(cases: &[CaseResult]) -> Option<String> {
    let mut largest_case = None;
    let mut peak_bytes = 0;
    let mut pool_bytes = 0;
    let mut unaccounted = 0;
    for case in cases {
        let Some(memory) = &case.memory else {
            continue;
        };
        if memory.peak_bytes >= peak_bytes {
            peak_bytes = memory.peak_bytes;
            largest_case = Some(&case.name);
        }
        pool_bytes = memory.pool_bytes.max(pool_bytes);
        unaccounted = memory.unaccounted.abs().max(unaccounted);
    }

    let name = largest_case?;
    let peak = words::bytes(peak_bytes);
    let pool = words::bytes(pool_bytes);
    let line = format!(
        "peak {peak} ({name}); {pool} pooled in a worker; {unaccounted} objects that only wgpu counts"
    );
    Some(status(NOTE, "Memory", &line))
}
