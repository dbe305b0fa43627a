//! What a draw is called, and which part of the frame it can touch.

use glam::DVec2;

use crate::picture::geometry::Rect;
use crate::scene::{Draw, Scene, TargetId};

/// Lines, points and multisampling reach this many pixels beyond the vertices.
const MARGIN: i64 = 1;

/// `index` is its place among all the scene's draws.
pub(crate) fn name_of(draw: &Draw, index: usize) -> String {
    match &draw.name {
        Some(name) => name.clone(),
        None => format!("draw {} ({})", index + 1, draw.kind),
    }
}

/// The corners of the box around its vertices, in pixels. `None` if where they land is not known.
pub(super) fn extent(draw: &Draw) -> Option<[DVec2; 2]> {
    if draw.has_own_vertex_stage() || draw.indices.is_empty() {
        return None;
    }
    let mut min = DVec2::MAX;
    let mut max = DVec2::MIN;
    for &index in &draw.indices {
        let position = draw.on_screen(&draw.vertices[index as usize])?;
        min = min.min(position);
        max = max.max(position);
    }
    Some([min, max])
}

/// The part of the frame that a draw into `target` can show in.
pub(crate) fn footprint(scene: &Scene, target: TargetId, draw: &Draw) -> Rect {
    // A render target shows wherever it is sampled, which may be anywhere.
    if target != TargetId::Frame || !draw.writes(target, &scene.resources).is_empty() {
        return scene.size().rect();
    }
    let Some([min, max]) = extent(draw) else {
        return draw.state.scissor;
    };
    let min = min.floor().as_i64vec2().saturating_sub([MARGIN; 2].into());
    let max = max.ceil().as_i64vec2().saturating_add([MARGIN; 2].into());
    Rect::clamped(min.x, min.y, max.x, max.y, scene.size()).intersection(draw.state.scissor)
}
