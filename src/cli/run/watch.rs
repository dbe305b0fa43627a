//! `run --watch`: waits for files to be saved, and starts a round for the cases that they affect.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;
use std::time::SystemTime;

use super::RunArgs;
use super::affected::{CaseKey, LastResults, due_cases, key_of};
use super::folder_watcher::FolderWatcher;
use super::plan::RunPlan;
use super::round::WatchRound;
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::suite::discover::FrameStamps;
use crate::case::suite::{CONFIG_FILE, Suite};
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;
use crate::cli::selection::{self, Selected};
use crate::worker::Pool;

/// It returns only with an error.
pub(super) fn watch(
    args: &RunArgs,
    global: &Global,
    plan: &RunPlan,
    pool: &mut Pool,
    printer: Printer,
) -> Result<Exit> {
    let mut watcher = FolderWatcher::start()?;
    let image = args.image.as_deref().map(paths::absolute);
    let mut fills = LastFills::default();
    let mut last_results = LastResults::new();
    let mut last_census = None;
    let mut changed = Vec::new();

    loop {
        let started = SystemTime::now();
        let mut selected = Selected::find(&args.selection, global);
        // Before the round, so that a file that is saved during it is not missed.
        for asked in &selected.folders {
            watcher.follow_frames(&asked.suite);
        }
        let refilled = fills.list_folders(&mut selected, &changed, plan, printer);
        for suite in &selected.suites {
            watcher.follow_suite(suite);
        }

        let census = SelectionCensus::of(&selected);
        last_results.retain(|key, _| census.cases.contains(key));
        let mut due = Vec::new();
        for suite in &selected.suites {
            if refilled.contains(&suite.suite.golden) {
                due.push(suite.cases.clone());
            } else {
                due.push(due_cases(suite, &last_results, &changed, image.as_ref()));
            }
        }

        let is_any_due = !refilled.is_empty() || due.iter().any(|cases| !cases.is_empty());
        if is_any_due || Some(&census) != last_census.as_ref() {
            let round = WatchRound {
                args,
                plan,
                printer,
                selected: &selected,
                due: &due,
                is_first: last_census.is_none(),
            };
            round.run(pool, &mut last_results)?;
        }
        last_census = Some(census);

        let results = last_results.values().flatten();
        let inputs = results.flat_map(|result| &result.inputs).chain(&image);
        watcher.follow_inputs(&inputs.collect(), started);
        changed = watcher.wait_for_changes()?;
    }
}

/// A change in these calls for a round even with no case due, as when one is deleted.
#[derive(PartialEq)]
struct SelectionCensus {
    cases: BTreeSet<CaseKey>,
    errors: usize,
}

impl SelectionCensus {
    fn of(selected: &Selected) -> Self {
        Self {
            cases: selected
                .suites
                .iter()
                .flat_map(|suite| &suite.cases)
                .map(key_of)
                .collect(),
            errors: selected.results.errors.len(),
        }
    }
}

/// What came of the last run of each folder's renderer, by the folder of its goldens.
#[derive(Default)]
struct LastFills(HashMap<PathBuf, Result<FrameStamps>>);

impl LastFills {
    /// Runs only the renderers that have changed, and returns the goldens' folders of those.
    fn list_folders(
        &mut self,
        selected: &mut Selected,
        changed: &[PathBuf],
        plan: &RunPlan,
        printer: Printer,
    ) -> Vec<PathBuf> {
        let mut refilled = Vec::new();
        selected.list_folders(&mut |suite| {
            if suite.filler().is_none() {
                return Ok(FrameStamps::default());
            }
            if has_changed_filler(suite, changed) {
                self.0.remove(&suite.golden);
            }
            let fill = self.0.entry(suite.golden.clone()).or_insert_with(|| {
                refilled.push(suite.golden.clone());
                selection::fill_folder(suite, &plan.setup, printer)
            });
            fill.clone()
        });
        refilled
    }
}

fn has_changed_filler(suite: &Suite, changed: &[PathBuf]) -> bool {
    let mut files = suite.files_of_filler();
    files.push(suite.root.join(CONFIG_FILE));
    files.iter().any(|file| changed.contains(file))
}
