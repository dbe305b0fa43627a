//! What a sidecar can tell of the case as it was blessed.

use super::portable::SUBPIXEL_BITS;
use super::sidecar::input_name;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::case::{Case, FrameSpec, bases};
use crate::input::node::Node;
use crate::input::source::Source;
use crate::picture::Frame;
use crate::picture::difference::Difference;
use crate::render::reference::{self, Driver};
use crate::resolve;
use crate::results::Sidecar;
use crate::scene::Scene;

/// A pixel that changes by more levels than this shows a change of the scene, not of rounding.
const MOST_LEVELS_OF_ROUNDING: usize = 1;

/// How a scene is like the one that was blessed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Likeness {
    Same,
    /// The sidecar has no digest, and the scene has changed by no more than a level in any pixel.
    /// The release that wrote such sidecars would not bless so small a change, so it may have been
    /// accepted all along.
    WithinRounding,
}

/// How `scene`, the case's at `frame`, is like the one that was blessed. The error says why it is
/// not.
pub(crate) fn compare_scenes(
    sidecar: &Sidecar,
    case: &Case,
    frame: u32,
    scene: &Scene,
) -> Result<Likeness> {
    let digest = scene.digest();
    if sidecar.scene.as_ref() == Some(&digest) {
        return Ok(Likeness::Same);
    }

    // A sidecar may have no digest, and another platform or release may round a sine the other way.
    // So the blessed case is resolved here, where it can be.
    let blessed = match blessed_scene(sidecar, case, frame) {
        Ok(blessed) => blessed,
        Err(why_unknown) if sidecar.scene.is_none() => return Err(why_unknown),
        Err(_) => return Err(another_scene()),
    };
    if digest == blessed.digest() {
        return Ok(Likeness::Same);
    }

    let predates_digests = sidecar.scene.is_none() && sidecar.used_an_adapter();
    if predates_digests && is_as_written(case, frame, scene) && is_within_rounding(&blessed, scene)
    {
        return Ok(Likeness::WithinRounding);
    }
    Err(another_scene())
}

/// Whether the golden is known to have met the case's present assertions, and so shows no fault of
/// theirs.
pub(crate) fn met_present_assertions(sidecar: &Sidecar, case: &Case) -> bool {
    let Some(source) = blessed_source(sidecar, case) else {
        return false;
    };
    let files = Files::new(case.files.suite.clone());
    let Ok((blessed, _)) = bases::read(&source, &files) else {
        return false;
    };

    let may_have_failed = sidecar.forced || blessed.get("xfail").is_some();
    let is_same = assertions_text(&blessed) == assertions_text(&case.root);
    !may_have_failed && is_same && changed_files(sidecar, case, &files).is_empty()
}

/// Of those that `files` has read, the ones that are not as they were at the bless.
fn changed_files(sidecar: &Sidecar, case: &Case, files: &Files) -> Vec<String> {
    let mut changed = Vec::new();
    for (path, digest) in files.inputs() {
        let name = input_name(case, &path);
        if sidecar.inputs.get(&name) != digest.as_ref() {
            changed.push(name);
        }
    }
    changed
}

fn assertions_text(root: &Node) -> Option<String> {
    root.get("expect").map(ToString::to_string)
}

fn another_scene() -> Problem {
    problem!("the scene is not the one that was blessed")
}

fn unknown_scene(why: &str) -> Problem {
    problem!("nothing tells whether this is the scene that was blessed, since {why}")
}

/// Whether it is the scene that the case's file gives, with nothing set on top.
fn is_as_written(case: &Case, frame: u32, scene: &Scene) -> bool {
    let spec = FrameSpec {
        frame,
        ..FrameSpec::default()
    };
    let Ok(written) = resolve::plan(case, &spec, None) else {
        return false;
    };
    written.scene.digest() == scene.digest()
}

fn is_within_rounding(blessed: &Scene, present: &Scene) -> bool {
    let is_beyond_reference = blessed.is_beyond_reference() || present.is_beyond_reference();
    if blessed.size() != present.size() || is_beyond_reference {
        return false;
    }

    // With fine sub-pixels and with coarse ones, since either may hide a move that the other shows.
    for subpixel_bits in SUBPIXEL_BITS {
        let before = draw_snapped(blessed, subpixel_bits);
        let after = draw_snapped(present, subpixel_bits);
        if Difference::between(&before, &after).max() > MOST_LEVELS_OF_ROUNDING {
            return false;
        }
    }
    true
}

fn draw_snapped(scene: &Scene, subpixel_bits: u32) -> Frame {
    let driver = Driver {
        subpixel_bits,
        ..Driver::EXACT
    };
    // An exact driver's lowest and highest frame are the same.
    let [frame, _] = reference::bounds(scene, &driver);
    frame
}

/// The case's text at the bless. `None` if it has changed and the sidecar has no copy.
fn blessed_source(sidecar: &Sidecar, case: &Case) -> Option<Source> {
    let name = input_name(case, &case.source.path);
    let is_unchanged = sidecar.inputs.get(&name) == Some(&case.source.digest());
    let text = if is_unchanged {
        &case.source.text
    } else {
        sidecar.case.as_ref()?
    };

    Some(Source {
        path: case.source.path.clone(),
        text: text.clone(),
        is_lossy: false,
    })
}

/// What the blessed text resolves to, provided that the files it reads are still the same.
fn blessed_scene(sidecar: &Sidecar, case: &Case, frame: u32) -> Result<Scene> {
    let blessed = resolve_blessed(sidecar, case, frame)?;
    match blessed.changed_files.first() {
        Some(name) => Err(unknown_scene(&format!("{name} has changed"))),
        None => Ok(blessed.scene),
    }
}

/// The case's text at the bless, resolved with today's files.
pub(crate) struct BlessedScene {
    pub scene: Scene,
    /// Those that it reads, and that are not as they were.
    pub changed_files: Vec<String>,
}

pub(crate) fn resolve_blessed(sidecar: &Sidecar, case: &Case, frame: u32) -> Result<BlessedScene> {
    const NO_LONGER_LOADS: &str = "the case of that time no longer loads";

    let Some(source) = blessed_source(sidecar, case) else {
        return Err(unknown_scene("the case has changed"));
    };
    let files = Files::new(case.files.suite.clone());
    let Ok(blessed) = Case::parse(files, &case.file(), source, &[]) else {
        return Err(unknown_scene(NO_LONGER_LOADS));
    };

    // The last frame's golden has no number in its name.
    let spec = if frame == case.last_frame() {
        blessed.last_spec()
    } else {
        blessed.spec(frame)
    };
    let Ok(plan) = resolve::plan(&blessed, &spec, None) else {
        return Err(unknown_scene(NO_LONGER_LOADS));
    };

    let changed_files = changed_files(sidecar, case, &blessed.files);
    // Today's text of a file that it extends would pass for that of the time.
    for base in blessed.bases.paths() {
        let name = input_name(case, base);
        if changed_files.contains(&name) {
            return Err(unknown_scene(&format!("{name} has changed")));
        }
    }
    Ok(BlessedScene {
        scene: plan.scene,
        changed_files,
    })
}
