//! Hears of changes to the files that a run depends on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, SystemTime};

use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::suite::Suite;
use crate::cli::selection::SelectedSuite;

/// Editors save in several steps; they are over after this long without another.
const QUIET: Duration = Duration::from_millis(100);

pub(super) struct FolderWatcher {
    watcher: RecommendedWatcher,
    followed: BTreeSet<PathBuf>,
    changes: Receiver<PathBuf>,
    /// Files that were saved before their folder was followed.
    unheard: Vec<PathBuf>,
}

impl FolderWatcher {
    pub(super) fn start() -> Result<Self> {
        let (sender, changes) = mpsc::channel();
        let watcher = notify::recommended_watcher(move |event| pass_on(event, &sender))
            .map_err(|error| problem!("cannot watch for changes: {error}"))?;
        Ok(Self {
            watcher,
            followed: BTreeSet::new(),
            changes,
            unheard: Vec::new(),
        })
    }

    pub(super) fn follow_suite(&mut self, selected: &SelectedSuite) {
        let SelectedSuite { suite, cases } = selected;
        self.follow(&suite.cases, RecursiveMode::Recursive);
        self.follow(&suite.golden, RecursiveMode::Recursive);
        for case in cases {
            self.follow_file(&case.path);
        }
        self.follow(&suite.root, RecursiveMode::NonRecursive);
    }

    pub(super) fn follow_frames(&mut self, suite: &Suite) {
        let Some(frames) = &suite.frames else {
            return;
        };
        for folder in [&frames.folder, &frames.goldens] {
            self.follow(folder, RecursiveMode::Recursive);
            // Where it would appear, if it is not there yet or is removed.
            if let Some(above) = folder.ancestors().skip(1).find(|above| above.is_dir()) {
                self.follow(above, RecursiveMode::NonRecursive);
            }
        }
        self.follow(&suite.root, RecursiveMode::NonRecursive);
        for file in suite.files_of_filler() {
            self.follow_file(&file);
        }
    }

    /// Only a round tells which files it reads, so one that was saved since it `started` may not have been heard of.
    pub(super) fn follow_inputs(&mut self, inputs: &BTreeSet<&PathBuf>, started: SystemTime) {
        let followed_before = self.followed.clone();
        for input in inputs {
            self.follow_file(input);
            let was_followed = input
                .parent()
                .is_some_and(|folder| followed_before.contains(folder));
            if !was_followed && is_saved_since(input, started) {
                self.unheard.push(input.to_path_buf());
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

    pub(super) fn wait_for_changes(&mut self) -> Result<Vec<PathBuf>> {
        let mut changed = std::mem::take(&mut self.unheard);
        if changed.is_empty() {
            let first = self.changes.recv();
            changed.push(first.map_err(|_| problem!("the file watcher stopped"))?);
        }
        while let Ok(path) = self.changes.recv_timeout(QUIET) {
            changed.push(path);
        }

        // A watch ends with its folder, and a build often removes its output and makes it again.
        for path in &changed {
            self.followed.retain(|folder| !folder.starts_with(path));
        }
        Ok(changed)
    }
}

fn is_saved_since(file: &Path, time: SystemTime) -> bool {
    paths::modified(file).is_some_and(|saved| (time..=SystemTime::now()).contains(&saved))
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
