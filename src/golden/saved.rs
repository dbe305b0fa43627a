//! Accepts the very frames that an earlier run saved, without drawing them again.

use std::path::Path;

use super::accept::{self, Accepted, GoldenChange, Offer, Refusal, Terms};
use super::store::Golden;
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::case::GoldenId;
use crate::case::suite::{Suite, Variant};
use crate::input::source::Source;
use crate::picture::{Frame, decode};
use crate::results::{CaseResult, PendingFrame, Results};

/// Refuses the report of another suite, whose cases may have the same names and the same text.
pub(crate) fn check_suite(suite: &Suite, results: &Results, terms: &Terms) -> Result<()> {
    let Some(theirs) = &results.suite else {
        return Ok(());
    };
    let Some(ours) = suite.place_in_repository() else {
        return Ok(());
    };
    if *theirs == ours || terms.force {
        return Ok(());
    }

    let problem = problem!("the report is of the suite in {theirs}, not of the one in {ours}");
    Err(problem.help("name that suite; if it has moved, `bless --from` takes --force"))
}

/// The run has settled which golden each frame is for, so no other variant can be asked of it.
pub(crate) fn check_variant(asked: Option<&Variant>, results: &Results) -> Result<()> {
    match asked {
        Some(asked) if results.variant.as_deref() != Some(asked.as_str()) => {
            let problem = problem!("the report is not of a run with the variant `{asked}`");
            Err(problem.help(format!(
                "run with --variant {asked} first, or accept this report without a variant"
            )))
        }
        _ => Ok(()),
    }
}

/// Nothing is written unless every pending frame of the case is still good.
pub(crate) fn accept(
    suite: &Suite,
    reports: &Path,
    result: &CaseResult,
    terms: &Terms,
) -> Result<Accepted, Refusal> {
    accept::check_case(result, terms)?;

    let mut offers = Vec::new();
    for pending in &result.pending {
        if let Some(offer) = offer(suite, reports, &result.name, pending, terms)? {
            offers.push(offer);
        }
    }
    accept::accept(suite, result, &offers, terms)
}

/// Whether the golden is that frame by now.
pub(crate) fn is_accepted(suite: &Suite, case: &str, pending: &PendingFrame) -> bool {
    let Ok(golden) = Golden::named(suite, case, &pending.golden) else {
        return false;
    };
    if pending.removes {
        return !golden.exists();
    }
    let Ok(Some(picture)) = golden.read() else {
        return false;
    };
    picture.digest() == pending.sidecar.pixels
}

/// `None` if the golden is that frame already.
fn offer<'a>(
    suite: &'a Suite,
    reports: &Path,
    case: &str,
    pending: &PendingFrame,
    terms: &Terms,
) -> Result<Option<Offer<'a>>> {
    let frame = read_saved_frame(suite, reports, case, pending)?;
    let golden = Golden::named(suite, case, &pending.golden)?;

    let present_digest = picture_digest(&golden);
    let change = match &present_digest {
        Ok(None) if pending.removes => return Ok(None),
        Ok(Some(_)) if pending.removes => GoldenChange::Removed,
        Err(problem) if pending.removes => return Err(problem.clone()),
        Ok(Some(digest)) if *digest == pending.sidecar.pixels => return Ok(None),
        Ok(Some(_)) => GoldenChange::Changed("changed".to_owned()),
        Ok(None) => GoldenChange::New,
        Err(problem) => GoldenChange::Unreadable(problem.clone()),
    };

    if !terms.force {
        if present_digest? != pending.replaces {
            return Err(stale("its golden has changed since that run"));
        }
        match suite.frames {
            Some(_) => check_frame_not_redrawn(suite, reports, case, pending)?,
            None => check_inputs_unchanged(suite, pending)?,
        }
    }

    Ok(Some(Offer {
        golden,
        frame: frame.into(),
        sidecar: pending.sidecar.clone(),
        change,
    }))
}

fn read_saved_frame(
    suite: &Suite,
    reports: &Path,
    case: &str,
    pending: &PendingFrame,
) -> Result<Frame> {
    // The names come from a report, which may be anyone's.
    let is_cases_golden = GoldenId::parse(case, &pending.golden).is_some();
    let has_case = suite.frames.is_some() || suite.find_case(case).is_some();
    let file = match paths::below(reports, &pending.file) {
        Some(file) if is_cases_golden && has_case => file,
        _ => return Err(problem!("this suite has no such case")),
    };

    let frame = decode::read(&file)?;
    if frame.digest() != pending.sidecar.pixels {
        return Err(stale(
            "its frame in the reports is no longer the one that was shown",
        ));
    }
    Ok(frame)
}

/// `None` if the golden does not exist.
fn picture_digest(golden: &Golden<'_>) -> Result<Option<String>> {
    let picture = golden.read()?;
    Ok(picture.as_ref().map(Frame::digest))
}

/// Only a report that was made here is held to the folder. One from CI has frames that this machine never drew.
fn check_frame_not_redrawn(
    suite: &Suite,
    reports: &Path,
    case: &str,
    pending: &PendingFrame,
) -> Result<()> {
    let Some(file) = suite.frame_file(case) else {
        return Ok(());
    };
    let is_newer = paths::modified(&file) > paths::modified(&reports.join(&pending.file));
    if !is_newer || !paths::is_same_file(reports, &suite.reports) {
        return Ok(());
    }
    if decode::read(&file).is_ok_and(|frame| frame.digest() == pending.sidecar.pixels) {
        return Ok(());
    }
    Err(stale(&format!(
        "{} has been drawn anew since that run",
        paths::shown(&file)
    )))
}

fn check_inputs_unchanged(suite: &Suite, pending: &PendingFrame) -> Result<()> {
    let readable = suite.readable_folders();
    for (name, digest) in &pending.sidecar.inputs {
        // A frame that only CI generated is not here to be compared.
        let Ok(path) = dunce::canonicalize(suite.root.join(name)) else {
            continue;
        };
        if !readable.iter().any(|folder| path.starts_with(folder)) {
            continue;
        }

        if !has_digest(&path, digest)? {
            return Err(stale(&format!("{name} has changed since that run")));
        }
    }
    Ok(())
}

/// A sidecar does not say whether a digest is of a file's bytes or of its decoded text.
fn has_digest(path: &Path, digest: &str) -> Result<bool> {
    let bytes = paths::read(path, limits::FILE_BYTES)?;
    if paths::digest(&bytes) == digest {
        return Ok(true);
    }
    let text = Source::decode(path, &bytes);
    Ok(text.is_ok_and(|source| source.digest() == digest))
}

fn stale(why: &str) -> Problem {
    problem!("stale: {why}").help("run the case again, and review that run")
}
