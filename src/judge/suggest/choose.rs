//! Tries candidates with the real assertions: on the frame, where else they must hold, and on each fault.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::candidates::{self, Candidate};
use crate::base::problem::Result;
use crate::case::sweep::SweepFlags;
use crate::case::{Case, FrameSpec};
use crate::input::node::Node;
use crate::input::source::Source;
use crate::judge::assertions::Checker;
use crate::judge::audit::planted;
use crate::judge::{CaseFrame, FrameSource, stream, sweep};
use crate::render::reference;
use crate::results::Suggestions;

/// Drivers round a blended colour differently, by up to this many levels.
const LEVELS_BETWEEN_DRIVERS: u32 = 2;

/// The case is swept as it says.
static NO_SWEEP_FLAGS: LazyLock<SweepFlags> = LazyLock::new(SweepFlags::default);

/// A candidate as it would stand in the case.
struct Written {
    toml: String,
    node: Node,
    is_chosen: bool,
}

impl Written {
    fn new(candidate: &Candidate, shown: &CaseFrame, case: &Case, tolerance: u32) -> Result<Self> {
        let mut keys = candidate.keys.clone();
        if tolerance > 0 {
            keys.push(format!("tolerance = {tolerance}"));
        }
        if case.frame_count() > 1 {
            keys.push(format!("frame = {}", shown.spec.frame));
        }
        let keys = keys.join("\n");
        Ok(Self {
            node: Node::parse(&Source::decode(Path::new("a suggestion"), keys.as_bytes())?)?,
            toml: format!("[[expect]]\n{keys}\n"),
            is_chosen: candidate.is_main,
        })
    }

    /// One that cannot be checked there, as on a frame of another size, does not hold.
    fn holds(&self, frames: &mut FrameSource<'_>, shown: &CaseFrame) -> bool {
        let checked = Checker::new(&NO_SWEEP_FLAGS).check_one(frames, shown, &self.node, None);
        matches!(checked, Ok(Some(check)) if !check.failed())
    }
}

pub(crate) fn suggest(frames: &mut FrameSource<'_>, shown: &CaseFrame) -> Result<Suggestions> {
    let mut suggestions = Suggestions::default();
    let candidates = gather(frames, shown)?;
    let mut written = write_those_that_hold(frames, shown, &candidates)?;
    if drop_those_that_vary(frames, shown, &mut written)? {
        suggestions
            .notes
            .push("those that do not hold over the whole sweep are left out".to_owned());
    }

    planted::plant_each(frames, shown, &mut |frames, fault| {
        record(
            &mut suggestions,
            fault.name(),
            catch(frames, &fault.frame, &mut written),
        );
        Ok(())
    })?;
    if frames.case.has_bug() && !shown.spec.bug {
        let broken = frames.get(&FrameSpec {
            bug: true,
            ..shown.spec.clone()
        })?;
        record(
            &mut suggestions,
            "the case's [bug]".to_owned(),
            catch(frames, &broken, &mut written),
        );
    }

    written.retain(|assertion| assertion.is_chosen);
    suggestions.assertions = written
        .into_iter()
        .map(|assertion| assertion.toml)
        .collect();
    suggestions.notes.extend(limits_of(frames.case, shown));
    Ok(suggestions)
}

/// Last comes the pixel that each fault changes most, which is all that a photograph has to offer.
fn gather(frames: &mut FrameSource<'_>, shown: &CaseFrame) -> Result<Vec<Candidate>> {
    let mut candidates = candidates::of_frame(&shown.frame);
    planted::plant_each(frames, shown, &mut |_, fault| {
        let pixel = Candidate::pixel(&shown.frame, fault.worst);
        if !candidates.contains(&pixel) {
            candidates.push(pixel);
        }
        Ok(())
    })?;
    Ok(candidates)
}

/// Where the reference rasteriser can draw the scene, they must hold on its frame too, as on another driver's.
fn write_those_that_hold(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    candidates: &[Candidate],
) -> Result<Vec<Written>> {
    let mut drawings = vec![shown.clone()];
    if let Some(Ok(frame)) = shown.drawn_scene().map(reference::render) {
        drawings.push(CaseFrame {
            frame: Arc::new(frame),
            ..shown.clone()
        });
    }

    // What the golden allows, this renderer is known to need.
    let least = frames.case.strictness.tolerance.channel;
    let mut written = Vec::new();
    for candidate in candidates {
        frames.report_alive();
        for tolerance in [least, least.max(LEVELS_BETWEEN_DRIVERS)] {
            let assertion = Written::new(candidate, shown, frames.case, tolerance)?;
            if drawings
                .iter()
                .all(|drawing| assertion.holds(frames, drawing))
            {
                written.push(assertion);
                break;
            }
        }
    }
    Ok(written)
}

/// An assertion must hold at every point of a sweep. Returns whether any did not.
fn drop_those_that_vary(
    frames: &mut FrameSource<'_>,
    shown: &CaseFrame,
    written: &mut Vec<Written>,
) -> Result<bool> {
    let Some(sweep) = sweep::of_case(frames, &NO_SWEEP_FLAGS, shown.spec.bug)? else {
        return Ok(false);
    };
    let count = written.len();
    let specs = sweep::specs(frames.case, &sweep, shown.spec.bug)
        .filter(|spec| spec.frame == shown.spec.frame);
    stream::visit_frames(frames, specs, &mut |frames, point| {
        written.retain(|assertion| assertion.holds(frames, &point));
        Ok(if written.is_empty() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    })?;
    Ok(written.len() < count)
}

/// Whether some assertion fails on the faulty frame. One is added to the chosen only if none of those does.
fn catch(frames: &mut FrameSource<'_>, faulty: &CaseFrame, written: &mut [Written]) -> bool {
    let (chosen, spare): (Vec<_>, Vec<_>) = written
        .iter_mut()
        .partition(|assertion| assertion.is_chosen);
    for assertion in chosen.into_iter().chain(spare) {
        if !assertion.holds(frames, faulty) {
            assertion.is_chosen = true;
            return true;
        }
    }
    false
}

fn record(suggestions: &mut Suggestions, fault: String, is_caught: bool) {
    if is_caught {
        suggestions.caught.push(fault);
    } else {
        suggestions.missed.push(fault);
    }
}

/// What the user must know before pasting them.
fn limits_of(case: &Case, shown: &CaseFrame) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(label) = case.file().label() {
        notes.push(format!(
            "they are of {label}, but a file's assertions must hold for all its permutations"
        ));
    }
    if !case.settings.is_empty() || shown.spec.bug {
        notes.push(
            "they are of the frame under --set or --bug, not of the case as written".to_owned(),
        );
    }
    let mut lines = case.source.text.lines();
    if lines.any(|line| {
        line.split('=')
            .next()
            .is_some_and(|key| key.trim() == "expect")
    }) {
        notes.push("the case has `expect = [...]`, beside which TOML allows no [[expect]]; write all in one way".to_owned());
    }
    if shown.frame.is_blank() {
        notes.push("the frame is all one colour".to_owned());
    }
    notes
}
