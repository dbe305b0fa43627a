//! The reports folder of one shard.

use std::path::{Path, PathBuf};

use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::report::folder::{ReportFolder, TRIPTYCH};
use crate::results::{Results, Shard};

pub(super) struct ShardReport {
    pub shard: Shard,
    pub folder: PathBuf,
    pub results: Results,
}

impl ShardReport {
    pub(super) fn read(folder: PathBuf) -> Result<Self> {
        let mut results = ReportFolder::new(&folder).read_results()?;
        let shown = paths::shown(&folder);
        let Some(shard) = results.shard else {
            return Err(why_no_shard(&results, &shown));
        };

        // Once merged, an error must still say which shard it is of.
        for error in std::mem::take(&mut results.errors) {
            results.errors.push(error.context(&shown));
        }
        Ok(Self {
            shard,
            folder,
            results,
        })
    }

    /// Its results then point at the copies.
    pub(super) fn copy_evidence_to(&mut self, target: &ReportFolder) -> Result<()> {
        for case in &mut self.results.cases {
            let Some(evidence) = &mut case.evidence else {
                continue;
            };
            for file in &evidence.files {
                target.write(file, &read_inside(&self.folder, file)?)?;
            }
            let triptych = target.path(&format!("{}/{TRIPTYCH}", case.name));
            evidence.triptych = paths::shown(&triptych);
        }
        Ok(())
    }
}

fn why_no_shard(results: &Results, shown: &str) -> Problem {
    match results.why_unchecked() {
        Some(why) => why.clone().context(shown),
        None => problem!("{shown} is not a shard").help("run it with --shard I/N"),
    }
}

/// A report may be anyone's, and must not have a file from elsewhere copied into the merged one.
fn read_inside(folder: &Path, file: &str) -> Result<Vec<u8>> {
    let path = match paths::below(folder, file) {
        Some(path) if !path.is_symlink() => path,
        _ => {
            let shown = paths::shown(folder);
            return Err(problem!(
                "{shown} names the file {file:?}, which is outside it"
            ));
        }
    };
    paths::confine(&path, folder)?;
    paths::read(&path, limits::FILE_BYTES)
}
