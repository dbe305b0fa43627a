//! Accepts the very frames that an earlier run saved, without drawing them again.

use std::path::Path;

use super::sidecar::Sidecar;
use super::store::Golden;
use crate::frame::decode;
use crate::input::source::Source;
use crate::outcome::{Blessed, Outcome, Pending};
use crate::problem::{Result, problem};
use crate::suite::Suite;
use crate::{limits, paths};

#[derive(Clone, Default)]
pub(crate) struct Terms {
    pub dry_run: bool,
    pub force: bool,
    pub reason: Option<String>,
}

/// Nothing is written unless every pending frame of the case is still good.
pub(crate) fn accept(suite: &Suite, reports: &Path, outcome: &Outcome, terms: &Terms) -> Result<Vec<Blessed>> {
    if outcome.fails_assertions() && !terms.force {
        return Err(problem!("its assertions fail, so its frame is not accepted")
            .help("fix them, or use `rendercheck bless --force`"));
    }
    let mut ready = Vec::new();
    for pending in &outcome.pending {
        let belongs = pending
            .golden
            .strip_prefix(&outcome.name)
            .is_some_and(|rest| rest.is_empty() || (rest.starts_with('@') && !rest.contains('/')));
        let golden = Golden::named(suite, &pending.golden)?;
        let file = paths::below(reports, &pending.file).filter(|_| belongs && suite.case_file(&outcome.name).is_some());
        let frame = decode::read(&file.ok_or_else(|| problem!("this suite has no such case"))?)?;
        let current = golden.read()?.map(|picture| picture.digest());
        if frame.digest() != pending.sidecar.pixels {
            return Err(stale("its frame in the reports is no longer the one that was shown"));
        }
        if current.as_ref() == Some(&pending.sidecar.pixels) {
            continue;
        }
        if !terms.force {
            check_fresh(suite, pending, current.as_ref())?;
        }
        ready.push((golden, frame, pending, if current.is_some() { "changed" } else { "new" }));
    }
    let write = |(golden, frame, pending, change): (Golden<'_>, _, &Pending, &str)| {
        if !terms.dry_run {
            golden.write(&frame, &Sidecar { reason: terms.reason.clone(), ..pending.sidecar.clone() })?;
        }
        Ok(Blessed { file: paths::shown(&golden.path()), change: change.to_owned() })
    };
    ready.into_iter().map(write).collect()
}

fn stale(why: &str) -> crate::problem::Problem {
    problem!("stale: {why}").help("run the case again")
}

fn check_fresh(suite: &Suite, pending: &Pending, current: Option<&String>) -> Result<()> {
    if current != pending.replaces.as_ref() {
        return Err(stale("its golden has changed since that run"));
    }
    let readable = suite.readable_folders();
    for (name, digest) in &pending.sidecar.inputs {
        // A frame that only CI generated is not here to be compared.
        let path = dunce::canonicalize(suite.root.join(name))
            .ok()
            .filter(|path| readable.iter().any(|folder| path.starts_with(folder)));
        let Some(path) = path else { continue };
        let bytes = paths::read(&path, limits::FILE_BYTES)?;
        if paths::digest(&bytes) != *digest
            && !Source::decode(&path, bytes).is_ok_and(|source| paths::digest(source.text.as_bytes()) == *digest)
        {
            return Err(stale(&format!("{name} has changed since that run")));
        }
    }
    Ok(())
}
