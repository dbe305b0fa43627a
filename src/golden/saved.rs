//! Accepts the very frames that an earlier run saved, without drawing them again.

use std::path::Path;
use std::sync::Arc;

use super::accept::{self, Accepted, GoldenChange, Offer, Refusal, Terms};
use super::store::Golden;
use crate::base::problem::{Result, problem};
use crate::base::{limits, paths};
use crate::case::GoldenId;
use crate::case::suite::Suite;
use crate::input::source::Source;
use crate::picture::decode;
use crate::results::{CaseResult, PendingFrame, Results};

/// Refuses the report of another suite, whose cases may have the same names and the same text.
pub(crate) fn check_suite(suite: &Suite, results: &Results, terms: &Terms) -> Result<()> {
    match (&results.suite, suite.place_in_repository()) {
        (Some(theirs), Some(ours)) if *theirs != ours && !terms.force => Err(problem!(
            "the report is of the suite in {theirs}, not of the one in {ours}"
        )
        .help("name that suite; if it has moved, `bless --from` takes --force")),
        _ => Ok(()),
    }
}

/// Nothing is written unless every pending frame of the case is still good.
pub(crate) fn accept(
    suite: &Suite,
    reports: &Path,
    outcome: &CaseResult,
    terms: &Terms,
) -> Result<Accepted, Refusal> {
    accept::check_case(outcome, terms)?;
    let mut offers = Vec::new();
    for pending in &outcome.pending {
        offers.extend(offer(suite, reports, &outcome.name, pending, terms)?);
    }
    accept::accept(suite, outcome, &offers, terms)
}

/// Whether the golden is that frame by now.
pub(crate) fn is_accepted(suite: &Suite, case: &str, pending: &PendingFrame) -> bool {
    let picture = Golden::named(suite, case, &pending.golden).and_then(|golden| golden.read());
    picture.is_ok_and(|picture| {
        picture.is_some_and(|picture| picture.digest() == pending.sidecar.pixels)
    })
}

/// `None` if the golden is that frame already.
fn offer<'a>(
    suite: &'a Suite,
    reports: &Path,
    case: &str,
    pending: &PendingFrame,
    terms: &Terms,
) -> Result<Option<Offer<'a>>> {
    let belongs = GoldenId::parse(case, &pending.golden).is_some();
    let file = match paths::below(reports, &pending.file) {
        Some(file) if belongs && suite.case_file(case).is_some() => file,
        _ => return Err(problem!("this suite has no such case")),
    };
    let frame = decode::read(&file)?;
    if frame.digest() != pending.sidecar.pixels {
        return Err(stale(
            "its frame in the reports is no longer the one that was shown",
        ));
    }
    let golden = Golden::named(suite, case, &pending.golden)?;
    let current = golden
        .read()
        .map(|picture| picture.map(|picture| picture.digest()));
    let change = match &current {
        Ok(Some(digest)) if *digest == pending.sidecar.pixels => return Ok(None),
        Ok(Some(_)) => GoldenChange::Changed("changed".to_owned()),
        Ok(None) => GoldenChange::New,
        Err(problem) => GoldenChange::Unreadable(problem.clone()),
    };
    if !terms.force {
        check_fresh(suite, pending, current?.as_ref())?;
    }
    Ok(Some(Offer {
        golden,
        frame: Arc::new(frame),
        sidecar: pending.sidecar.clone(),
        change,
    }))
}

fn stale(why: &str) -> crate::base::problem::Problem {
    problem!("stale: {why}").help("run the case again, and review that run")
}

fn check_fresh(suite: &Suite, pending: &PendingFrame, current: Option<&String>) -> Result<()> {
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
            && !Source::decode(&path, &bytes).is_ok_and(|source| source.digest() == *digest)
        {
            return Err(stale(&format!("{name} has changed since that run")));
        }
    }
    Ok(())
}
