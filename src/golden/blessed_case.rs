//! What a sidecar can tell of the case as it was blessed.

use super::sidecar::Sidecar;
use crate::case::Case;
use crate::input::node::Node;
use crate::input::source::Source;
use crate::problem::{Result, problem};
use crate::scene::Scene;
use crate::suite::files::Files;
use crate::{paths, resolve};

/// Succeeds only if `scene`, the case's at `frame`, is the one that was blessed.
pub(crate) fn check_same_scene(sidecar: &Sidecar, case: &Case, frame: u32, scene: &Scene) -> Result<()> {
    let now = scene.digest();
    if now.is_some() && now == sidecar.scene {
        return Ok(());
    }
    // A sidecar may have no digest, and another platform or release may round a sine the other way.
    // So the blessed case is resolved here, where it can be.
    match blessed_scene(sidecar, case, frame) {
        Ok(blessed) if now.is_some() && blessed.digest() == now => Ok(()),
        Err(unknown) if sidecar.scene.is_none() => Err(unknown),
        _ => Err(problem!("the scene is not the one that was blessed")),
    }
}

fn blessed_source(sidecar: &Sidecar, case: &Case) -> Option<Source> {
    let digest = paths::digest(case.source.text.as_bytes());
    let is_unchanged = sidecar.inputs.get(&paths::relative(&case.source.path, &case.suite().root)) == Some(&digest);
    let text = if is_unchanged { &case.source.text } else { sidecar.case.as_ref()? };
    Some(Source { path: case.source.path.clone(), text: text.clone(), is_lossy: false })
}

fn blessed_scene(sidecar: &Sidecar, case: &Case, frame: u32) -> Result<Scene> {
    let unknown = |why: &str| problem!("nothing tells whether this is the scene that was blessed, since {why}");
    let source = blessed_source(sidecar, case).ok_or_else(|| unknown("the case has changed"))?;
    let unreadable = |_| unknown("the case of that time no longer loads");
    let blessed = Case::parse(Files::new(case.files.suite.clone()), source, &[]).map_err(unreadable)?;
    // The last frame's golden has no number in its name.
    let moment = if frame + 1 == case.frame_count() { blessed.last_moment() } else { blessed.moment(frame) };
    let plan = resolve::plan(&blessed, &moment, None).map_err(unreadable)?;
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
    let Some(blessed) = blessed_source(sidecar, case).and_then(|source| Node::parse(&source).ok()) else {
        return false;
    };
    let assertions = |root: &Node| root.get("expect").map(ToString::to_string);
    !sidecar.forced && blessed.get("xfail").is_none() && assertions(&blessed) == assertions(&case.root)
}
