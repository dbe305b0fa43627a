//! The one rule for making a frame a golden. The command, the library and review all go by it.

use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::renames::Newcomer;
use super::store::Golden;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::adapter::AdapterChoice;
use crate::case::suite::Suite;
use crate::disk::{self, FileKind};
use crate::picture::{Frame, encode};
use crate::results::{Blessed, CaseResult, Sidecar};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub dry_run: bool,
    pub force: bool,
    pub reason: Option<String>,
    /// The adapter that the user named, which overrides the suite's pin.
    pub adapter: Option<AdapterChoice>,
    /// Where a dry run leaves the new goldens, so that they can be held against the orphans.
    pub preview: Option<PathBuf>,
}

/// A frame that is put forward as a golden.
pub(crate) struct Offer<'a> {
    pub golden: Golden<'a>,
    pub frame: Arc<Frame>,
    pub sidecar: Sidecar,
    pub change: GoldenChange,
}

/// What accepting an offer would do to its golden.
pub(crate) enum GoldenChange {
    New,
    /// In words.
    Changed(String),
    /// The old picture cannot be read, so nobody has seen what would be lost.
    Unreadable(Problem),
    /// The picture stays and the sidecar is written again, for this reason.
    Sidecar(SidecarReason),
}

/// Why a sidecar is written although its picture stays.
#[derive(Clone, Copy)]
pub(crate) enum SidecarReason {
    /// The scene is another, and gives the same frame.
    SceneChanged,
    /// It holds merge markers.
    Damaged,
    /// There is none, or none of this picture.
    Unrecorded,
}

impl SidecarReason {
    fn words(self) -> &'static str {
        match self {
            Self::SceneChanged => "the same frame, of a changed scene",
            Self::Damaged => "repaired",
            Self::Unrecorded => "recorded",
        }
    }
}

/// What accepting a case's offers did, or would do.
#[derive(Default)]
pub(crate) struct Accepted {
    pub blessed: Vec<Blessed>,
    /// The goldens that are new, to be held against the orphans.
    pub newcomers: Vec<Newcomer>,
}

pub(crate) enum Refusal {
    /// Drawn or judged with values that the case does not have. Not even force accepts that.
    Overridden,
    ChecksFail,
    KnownFailure,
    Error(Problem),
}

impl From<Problem> for Refusal {
    fn from(problem: Problem) -> Self {
        Self::Error(problem)
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Overridden => {
                problem!(
                    "not blessed: a golden is of the case as written, not of a frame drawn with --set, --bug or `Case::set`"
                )
            }
            Refusal::ChecksFail => {
                problem!(
                    "not blessed, since its checks fail; `rendercheck bless --force` blesses it anyway"
                )
            }
            Refusal::KnownFailure => {
                problem!(
                    "not blessed, since it has `xfail`; `rendercheck bless --force` blesses it anyway"
                )
            }
            Refusal::Error(problem) => problem,
        }
    }
}

/// The part of the rule that needs no frame.
pub(super) fn check_case(outcome: &CaseResult, terms: &Terms) -> Result<(), Refusal> {
    if outcome.overridden {
        return Err(Refusal::Overridden);
    }
    if !terms.force && outcome.fails_assertions() {
        return Err(Refusal::ChecksFail);
    }
    // Of the cases that are run, only one with `xfail` has a reason.
    if !terms.force && outcome.reason.is_some() {
        return Err(Refusal::KnownFailure);
    }
    Ok(())
}

/// Writes every offer of the case, or none if the rule refuses one.
pub(crate) fn accept(
    suite: &Suite,
    outcome: &CaseResult,
    offers: &[Offer<'_>],
    terms: &Terms,
) -> Result<Accepted, Refusal> {
    check_case(outcome, terms)?;
    for offer in offers {
        offer.golden.check_writable()?;
        if !terms.force {
            check_adapter(suite, offer, terms)?;
            check_old_picture(suite, offer)?;
        }
    }
    let mut accepted = Accepted::default();
    for offer in offers {
        let blessed = write(offer, terms)?;
        if matches!(offer.change, GoldenChange::New)
            && let Some(picture) = new_picture(offer, terms)?
        {
            accepted.newcomers.push(Newcomer {
                golden: blessed.file.clone(),
                picture,
            });
        }
        accepted.blessed.push(blessed);
    }
    Ok(accepted)
}

fn check_adapter(suite: &Suite, offer: &Offer<'_>, terms: &Terms) -> Result<()> {
    let Some(pin) = suite.config.adapter else {
        return Ok(());
    };
    let drawn_on = &offer.sidecar.adapter;
    let is_chosen = [pin]
        .into_iter()
        .chain(terms.adapter)
        .any(|choice| choice == AdapterChoice::Auto || choice.name() == drawn_on);
    let is_adapters_own = offer.golden.id.variant.as_ref() == Some(drawn_on);
    if is_chosen || is_adapters_own || !offer.sidecar.used_an_adapter() {
        return Ok(());
    }
    Err(problem!(
        "its frame was drawn on {drawn_on}, but the suite is pinned to {}",
        pin.name()
    )
    .help(format!(
        "run it on {}, or accept this frame with `--adapter {drawn_on}`",
        pin.name()
    )))
}

fn check_old_picture(suite: &Suite, offer: &Offer<'_>) -> Result<()> {
    let path = offer.golden.path();
    let is_input = || {
        offer
            .sidecar
            .inputs
            .keys()
            .any(|input| paths::is_same_file(&suite.root.join(input), &path))
    };
    match &offer.change {
        GoldenChange::Unreadable(problem) => Err(problem.clone()),
        GoldenChange::Changed(_) if !offer.golden.sidecar_path().exists() && is_input() => {
            Err(problem!(
                "{} is a picture that this case reads, and no bless wrote it",
                paths::shown(&path)
            )
            .help("rename the case or move the picture; `--force` replaces it with the frame"))
        }
        _ => Ok(()),
    }
}

fn write(offer: &Offer<'_>, terms: &Terms) -> Result<Blessed> {
    let Offer {
        golden,
        frame,
        sidecar,
        change,
    } = offer;
    let sidecar = Sidecar {
        reason: terms.reason.clone().or(sidecar.reason.clone()),
        ..sidecar.clone()
    };
    let (file, words) = match change {
        GoldenChange::New => (golden.path(), "new"),
        GoldenChange::Changed(words) => (golden.path(), words.as_str()),
        GoldenChange::Unreadable(_) => (golden.path(), "replaced, since it could not be read"),
        GoldenChange::Sidecar(why) => (golden.sidecar_path(), why.words()),
    };
    match change {
        _ if terms.dry_run => {}
        GoldenChange::Sidecar(_) => golden.write_sidecar(&sidecar)?,
        _ => golden.write(frame, &sidecar)?,
    }
    Ok(Blessed {
        file: paths::shown(&file),
        change: words.to_owned(),
    })
}

fn new_picture(offer: &Offer<'_>, terms: &Terms) -> Result<Option<PathBuf>> {
    if !terms.dry_run {
        return Ok(Some(offer.golden.path()));
    }
    let Some(folder) = &terms.preview else {
        return Ok(None);
    };
    let path = folder.join(format!("{}.png", offer.frame.digest()));
    disk::write(&path, &encode::quick_png(&offer.frame), FileKind::Picture)?;
    Ok(Some(path))
}
