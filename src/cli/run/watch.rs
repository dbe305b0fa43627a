//! `run --watch`: waits for files to be saved, and starts a round for the cases that they affect.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::RunArgs;
use super::affected::{LastResults, due_cases};
use super::plan::RunPlan;
use super::round::WatchRound;
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::cli::exit::Exit;
use crate::cli::printer::Printer;
use crate::cli::selection::{Selected, SelectedSuite};
use crate::worker::Pool;

/// Editors save in several steps; they are over after this long without another.
const QUIET: Duration = Duration::from_millis(100);

/// It returns only with an error.
pub(super) fn watch(
    args: &RunArgs,
    plan: &RunPlan,
    pool: &mut Pool,
    printer: Printer,
) -> Result<Exit> {
    let mut watcher = FolderWatcher::start()?;
    let image = args.image.as_deref().map(paths::absolute);
    let mut last_results = LastResults::new();
    let mut last_census = None;
    let mut changed = Vec::new();

    loop {
        let selected = Selected::find(&args.selection);
        // Before the round, so that a file that is saved during it is not missed.
        for suite in &selected.suites {
            watcher.follow_suite(suite);
        }

        let mut due = Vec::new();
        for suite in &selected.suites {
            due.push(due_cases(suite, &last_results, &changed, image.as_ref()));
        }
        let census = Some(SelectionCensus::of(&selected));
        if census != last_census || due.iter().any(|cases| !cases.is_empty()) {
            let round = WatchRound {
                args,
                plan,
                printer,
                selected: &selected,
                due: &due,
            };
            round.run(pool, &mut last_results)?;
        }
        last_census = census;

        watcher.follow_inputs(&last_results);
        if let Some(image) = &image {
            watcher.follow_file(image);
        }
        changed = watcher.wait_for_changes()?;
    }
}

/// A change in these calls for a round even with no case due, as when one is deleted.
#[derive(PartialEq)]
struct SelectionCensus {
    cases: usize,
    errors: usize,
}

impl SelectionCensus {
    fn of(selected: &Selected) -> Self {
        Self {
            cases: selected.suites.iter().map(|suite| suite.cases.len()).sum(),
            errors: selected.results.errors.len(),
        }
    }
}

struct FolderWatcher {
    watcher: RecommendedWatcher,
    followed: BTreeSet<PathBuf>,
    changes: Receiver<PathBuf>,
}

impl FolderWatcher {
    fn start() -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event| pass_on(event, &sender))
            .map_err(|error| problem!("cannot watch for changes: {error}"))?;
        Ok(Self {
            watcher,
            followed: BTreeSet::new(),
            changes,
        })
    }

    fn follow_suite(&mut self, selected: &SelectedSuite) {
        let SelectedSuite { suite, cases } = selected;
        self.follow(&suite.cases, RecursiveMode::Recursive);
        self.follow(&suite.golden, RecursiveMode::Recursive);
        for case in cases {
            self.follow_file(&case.path);
        }
        self.follow(&suite.root, RecursiveMode::NonRecursive);
    }

    fn follow_inputs(&mut self, last_results: &LastResults) {
        for result in last_results.values().flatten() {
            for input in &result.inputs {
                self.follow_file(input);
            }
        }
    }

    /// By its folder, since the file may not exist yet, or be replaced when it is saved.
    fn follow_file(&mut self, file: &Path) {
        if let Some(folder) = file.parent() {
            self.follow(folder, RecursiveMode::NonRecursive);
        }
    }

    /// A folder that cannot be watched yet is tried again the next time that it is named.
    fn follow(&mut self, folder: &Path, mode: RecursiveMode) {
        if self.followed.contains(folder) {
            return;
        }
        if self.watcher.watch(folder, mode).is_ok() {
            self.followed.insert(folder.to_owned());
        }
    }

    fn wait_for_changes(&self) -> Result<Vec<PathBuf>> {
        let Ok(first) = self.changes.recv() else {
            return Err(problem!("the file watcher stopped"));
        };
        let mut changed = vec![first];
        while let Ok(path) = self.changes.recv_timeout(QUIET) {
            changed.push(path);
        }
        Ok(changed)
    }
}

fn pass_on(event: notify::Result<notify::Event>, sender: &Sender<PathBuf>) {
    let Ok(event) = event else {
        return;
    };
    // A round reads the files that are watched, and must not start another by that.
    if event.kind.is_access() {
        return;
    }
    for path in event.paths {
        drop(sender.send(path));
    }
}
