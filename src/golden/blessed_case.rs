//! What a sidecar can tell of the case as it was blessed.

use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::case::files::Files;
use crate::case::{Case, FrameSpec};
use crate::input::node::Node;
use crate::input::source::Source;
use crate::picture::difference::Difference;
use crate::render::reference::{self, Driver};
use crate::resolve;
use crate::results::Sidecar;
use crate::scene::Scene;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Likeness {
    Same,
    /// The sidecar has no digest, and the scene has changed by no more than a level in any pixel. The release
    /// that wrote such sidecars would not bless so small a change, so it may have been accepted all along.
    WithinRounding,
}

/// How `scene`, the case's at `frame`, is like the one that was blessed. The error says why it is not.
pub(crate) fn compare_scenes(
    sidecar: &Sidecar,
    case: &Case,
    frame: u32,
    scene: &Scene,
) -> Result<Likeness> {
    let now = scene.digest();
    if now.is_some() && now == sidecar.scene {
        return Ok(Likeness::Same);
    }
    // A sidecar may have no digest, and another platform or release may round a sine the other way.
    // So the blessed case is resolved here, where it can be.
    let is_from_before_digests = sidecar.scene.is_none() && sidecar.used_an_adapter();
    match blessed_scene(sidecar, case, frame) {
        Ok(blessed) if now.is_some() && blessed.digest() == now => Ok(Likeness::Same),
        Ok(blessed)
            if is_from_before_digests
                && is_written(case, frame, scene)
                && is_within_rounding(&blessed, scene) =>
        {
            Ok(Likeness::WithinRounding)
        }
        Err(unknown) if sidecar.scene.is_none() => Err(unknown),
        _ => Err(problem!("the scene is not the one that was blessed")),
    }
}

/// Whether it is the scene that the case's file gives, with nothing set on top.
fn is_written(case: &Case, frame: u32, scene: &Scene) -> bool {
    let written = resolve::plan(
        case,
        &FrameSpec {
            frame,
            ..FrameSpec::default()
        },
        None,
    );
    written.is_ok_and(|plan| plan.scene.digest() == scene.digest())
}

/// On a driver with fine sub-pixels and on one with coarse ones, since either may hide a move from the other.
fn is_within_rounding(a: &Scene, b: &Scene) -> bool {
    let is_alike_on = |subpixel_bits| {
        let [a, b] = [a, b].map(|scene| {
            let [frame, _] = reference::bounds(
                scene,
                &Driver {
                    subpixel_bits,
                    ..Driver::EXACT
                },
                None,
            );
            frame
        });
        Difference::between(&a, &b).max() <= 1
    };
    a.size() == b.size() && !a.has_own_shader() && [8, 4].into_iter().all(is_alike_on)
}

fn blessed_source(sidecar: &Sidecar, case: &Case) -> Option<Source> {
    let digest = case.source.digest();
    let is_unchanged = sidecar
        .inputs
        .get(&paths::relative(&case.source.path, &case.suite().root))
        == Some(&digest);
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

fn blessed_scene(sidecar: &Sidecar, case: &Case, frame: u32) -> Result<Scene> {
    let unknown = |why: &str| {
        problem!("nothing tells whether this is the scene that was blessed, since {why}")
    };
    let source = blessed_source(sidecar, case).ok_or_else(|| unknown("the case has changed"))?;
    let unreadable = |_| unknown("the case of that time no longer loads");
    let blessed =
        Case::parse(Files::new(case.files.suite.clone()), source, &[]).map_err(unreadable)?;
    // The last frame's golden has no number in its name.
    let spec = if frame + 1 == case.frame_count() {
        blessed.last_spec()
    } else {
        blessed.spec(frame)
    };
    let plan = resolve::plan(&blessed, &spec, None).map_err(unreadable)?;
    for (path, digest) in blessed.files.inputs() {
        let name = paths::relative(&path, &case.suite().root);
        if sidecar.inputs.get(&name) != digest.as_ref() {
            return Err(unknown(&format!("{name} has changed")));
        }
    }
    Ok(plan.scene)
}

/// Whether the golden is known to have met the case's present assertions, and so shows no fault of theirs.
pub(crate) fn met_present_assertions(sidecar: &Sidecar, case: &Case) -> bool {
    let Some(blessed) = blessed_source(sidecar, case).and_then(|source| Node::parse(&source).ok())
    else {
        return false;
    };
    let assertions = |root: &Node| root.get("expect").map(ToString::to_string);
    !sidecar.forced
        && blessed.get("xfail").is_none()
        && assertions(&blessed) == assertions(&case.root)
}
