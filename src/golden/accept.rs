//! The one rule for making a frame a golden. The command, the library and review all go by it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::renames::Newcomer;
use super::store::Golden;
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::adapter::AdapterChoice;
use crate::case::suite::Suite;
use crate::disk::{self, FileKind};
use crate::picture::{HeldFrame, encode};
use crate::results::{Blessed, CaseResult, Sidecar};

/// What the user asked of a bless.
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
    pub frame: HeldFrame,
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
    /// It goes, since its frame has vanished or its variant draws as the plain golden shows.
    Removed,
}

impl GoldenChange {
    fn words(&self) -> &str {
        match self {
            Self::New => "new",
            Self::Changed(words) => words,
            Self::Unreadable(_) => "replaced, since it could not be read",
            Self::Sidecar(reason) => reason.words(),
            Self::Removed => "no longer needed",
        }
    }
}

/// Why a sidecar is written although its picture stays.
#[derive(Clone, Copy)]
pub(crate) enum SidecarReason {
    /// The scene is another, and gives the same frame.
    SceneChanged,
    /// A renderer's script or input is another, and gives the same frame.
    RendererChanged,
    /// It holds merge markers.
    Damaged,
    /// There is none, or none of this picture.
    Unrecorded,
}

impl SidecarReason {
    fn words(self) -> &'static str {
        match self {
            Self::SceneChanged => "the same frame, of a changed scene",
            Self::RendererChanged => "the same frame, of a changed renderer",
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

/// Why nothing of a case was accepted.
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
            Refusal::Overridden => Self::new(
                "not blessed: a golden is of the case as written, \
                 not of a frame drawn with --set, --bug or `Case::set`",
            ),
            Refusal::ChecksFail => Self::new(
                "not blessed, since its checks fail; `rendercheck bless --force` blesses it anyway",
            ),
            Refusal::KnownFailure => Self::new(
                "not blessed, since it has `xfail`; `rendercheck bless --force` blesses it anyway",
            ),
            Refusal::Error(problem) => problem,
        }
    }
}

/// Writes every offer of the case, or none if the rule refuses one.
pub(crate) fn accept(
    suite: &Suite,
    result: &CaseResult,
    offers: &[Offer<'_>],
    terms: &Terms,
) -> Result<Accepted, Refusal> {
    check_case(result, terms)?;
    for offer in offers {
        check_offer(suite, offer, terms)?;
    }

    let mut accepted = Accepted::default();
    for offer in offers {
        let old_path = offer.golden.path();
        if !terms.dry_run {
            write(offer, terms)?;
        }
        let blessed = describe(offer, old_path);
        if let Some(picture) = newcomer_picture(offer, terms)? {
            accepted.newcomers.push(Newcomer {
                golden: blessed.file.clone(),
                picture,
            });
        }
        accepted.blessed.push(blessed);
    }
    Ok(accepted)
}

/// The part of the rule that needs no frame.
pub(crate) fn check_case(result: &CaseResult, terms: &Terms) -> Result<(), Refusal> {
    if result.overridden {
        return Err(Refusal::Overridden);
    }
    if terms.force {
        return Ok(());
    }

    if result.fails_assertions() {
        return Err(Refusal::ChecksFail);
    }
    // Of the cases that are run, only one with `xfail` has a reason.
    if result.reason.is_some() {
        return Err(Refusal::KnownFailure);
    }
    Ok(())
}

fn check_offer(suite: &Suite, offer: &Offer<'_>, terms: &Terms) -> Result<()> {
    offer.golden.check_writable()?;
    if terms.force {
        return Ok(());
    }

    check_adapter(suite, offer, terms)?;
    check_old_picture(suite, offer)
}

/// Refuses a frame that was drawn on another adapter than the suite's pin.
fn check_adapter(suite: &Suite, offer: &Offer<'_>, terms: &Terms) -> Result<()> {
    let Some(pin) = suite.config.adapter else {
        return Ok(());
    };
    if !offer.sidecar.used_an_adapter() {
        return Ok(());
    }

    let drawn_on = &offer.sidecar.adapter;
    let is_pinned = admits(pin, drawn_on);
    let is_asked_for = terms.adapter.is_some_and(|asked| admits(asked, drawn_on));
    // Under `per_adapter`, the frame replaces no other adapter's golden.
    let variant = offer.golden.id.variant.as_deref().unwrap_or_default();
    let is_adapters_own = variant.split('@').next() == Some(drawn_on);
    if is_pinned || is_asked_for || is_adapters_own {
        return Ok(());
    }

    let pinned = pin.name();
    let problem =
        problem!("its frame was drawn on {drawn_on}, but the suite is pinned to {pinned}");
    let help = format!("run it on {pinned}, or accept this frame with `--adapter {drawn_on}`");
    Err(problem.help(help))
}

fn admits(choice: AdapterChoice, adapter: &str) -> bool {
    choice == AdapterChoice::Auto || choice.name() == adapter
}

/// Refuses to replace a picture that nobody has seen, or that is the user's own.
fn check_old_picture(suite: &Suite, offer: &Offer<'_>) -> Result<()> {
    match &offer.change {
        GoldenChange::Unreadable(problem) => Err(problem.clone()),
        GoldenChange::Changed(_) if is_unblessed_input(suite, offer) => {
            let file = paths::shown(&offer.golden.path());
            let problem =
                problem!("{file} is a picture that this case reads, and no bless wrote it");
            let help = "rename the case or move the picture; `--force` replaces it with the frame";
            Err(problem.help(help))
        }
        _ => Ok(()),
    }
}

/// Whether the picture at the golden's path has no sidecar, and is one that the case reads.
fn is_unblessed_input(suite: &Suite, offer: &Offer<'_>) -> bool {
    if offer.golden.sidecar_path().exists() {
        return false;
    }
    let picture = offer.golden.path();
    let mut inputs = offer.sidecar.inputs.keys();
    inputs.any(|input| paths::is_same_file(&suite.root.join(input), &picture))
}

fn write(offer: &Offer<'_>, terms: &Terms) -> Result<()> {
    let mut sidecar = offer.sidecar.clone();
    if let Some(reason) = &terms.reason {
        sidecar.reason = Some(reason.clone());
    }

    match offer.change {
        GoldenChange::Sidecar(_) => offer.golden.write_sidecar(&sidecar),
        GoldenChange::Removed => offer.golden.remove(),
        _ => offer.golden.write(&offer.frame.get(), &sidecar),
    }
}

fn describe(offer: &Offer<'_>, old_path: PathBuf) -> Blessed {
    let file = match offer.change {
        GoldenChange::Sidecar(_) => offer.golden.sidecar_path(),
        GoldenChange::Removed => old_path,
        _ => offer.golden.path(),
    };
    Blessed {
        file: paths::shown(&file),
        change: offer.change.words().to_owned(),
        removed: matches!(offer.change, GoldenChange::Removed),
    }
}

/// The file that holds the frame of a new golden. A dry run writes one to its preview folder.
fn newcomer_picture(offer: &Offer<'_>, terms: &Terms) -> Result<Option<PathBuf>> {
    if !matches!(offer.change, GoldenChange::New) {
        return Ok(None);
    }
    if !terms.dry_run {
        return Ok(Some(offer.golden.path()));
    }
    let Some(folder) = &terms.preview else {
        return Ok(None);
    };

    let frame = offer.frame.get();
    let path = folder.join(format!("{}.png", frame.digest()));
    disk::write(&path, &encode::quick_png(&frame), FileKind::Picture)?;
    Ok(Some(path))
}
