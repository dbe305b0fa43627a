//! `bless --prune`.

use super::args::Bless;
use super::output::Output;
use super::select::{self, Selected};
use crate::golden::orphans;
use crate::outcome::Results;
use crate::paths;
use crate::report::terminal::{self, WARN};
use crate::suite::discover;

/// Removes the orphans of every selected suite, and returns their files.
pub(super) fn prune(selected: &Selected, args: &Bless, results: &mut Results, output: Output) -> Vec<String> {
    // The command may have named a part of a suite, and an orphan's case could be in the rest.
    let roots: Vec<_> = selected.suites.iter().map(|(suite, _)| suite.root.clone()).collect();
    if results.errors.is_empty() {
        results.errors.extend(discover::discover(&roots).problems);
    }
    if results.exit_code() != 0 {
        results
            .warnings
            .push("nothing was pruned: an orphan may belong to a case that was not found or not blessed".to_owned());
        return Vec::new();
    }
    let mut pruned = Vec::new();
    for (suite, cases) in &selected.suites {
        let _lock = if args.dry_run { None } else { select::lock(&suite.reports) };
        for orphan in orphans::find(suite, &cases.iter().map(|case| case.name.as_str()).collect()) {
            let files: Vec<String> = orphan.files().map(|path| paths::shown(path)).collect();
            if !args.force && !orphan.was_blessed() {
                let why = "no sidecar shows that a bless wrote it; `--prune --force` removes it all the same";
                results.warnings.push(format!("{} was kept, since {why}", files[0]));
                continue;
            }
            if !args.dry_run
                && let Err(problem) = orphan.remove(suite)
            {
                results.errors.push(problem);
                continue;
            }
            for file in files {
                output.text(&terminal::status(WARN, if args.dry_run { "Would prune" } else { "Pruned" }, &file));
                pruned.push(file);
            }
        }
    }
    pruned
}
