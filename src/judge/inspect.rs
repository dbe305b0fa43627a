//! What a scene draws where, and what happened to one pixel.

use glam::{DVec2, Mat4};
use wgpu::BlendState;

use crate::base::problem::{Result, problem};
use crate::base::words::rounded;
use crate::case::Case;
use crate::picture::Frame;
use crate::picture::geometry::Pixel;
use crate::render::reference;
use crate::results::{DrawSummary, PixelHistory};
use crate::scene::{Draw, Scene, TextureId};

/// As `[x, y, width, height]` in pixels. `None` if nothing of it is in front of the eye, or only its shader knows.
pub(crate) fn bounds(draw: &Draw) -> Option<[f64; 4]> {
    if draw.has_own_vertex_stage() {
        return None;
    }
    let vertices = draw
        .indices
        .iter()
        .map(|&index| &draw.vertices[index as usize]);
    let corners = vertices.filter_map(|vertex| draw.on_screen(vertex));
    let min = corners.clone().reduce(DVec2::min)?;
    let max = corners.reduce(DVec2::max)?;
    let size = max - min;
    Some([min.x, min.y, size.x, size.y].map(|value| rounded(value, 3)))
}

pub(crate) fn summaries(case: &Case, scene: &Scene) -> Vec<DrawSummary> {
    // Found once, since a case may have thousands of draws.
    let line_ends: Vec<usize> = case
        .source
        .text
        .match_indices('\n')
        .map(|(at, _)| at)
        .collect();
    let mut summaries = Vec::new();
    for (target, draw) in scene.targeted_draws() {
        summaries.push(DrawSummary {
            name: draw.name.clone(),
            kind: draw.kind.to_owned(),
            line: line_ends.partition_point(|&end| end < draw.span.start) + 1,
            primitive: draw.primitive,
            vertices: draw.vertices.len(),
            primitives: draw.primitives().len(),
            target: texture_name(scene, target.texture()),
            texture: texture_name(scene, draw.texture),
            shader: draw
                .program
                .as_ref()
                .map(|program| program.fragment.module.file.clone()),
            blend: blend_name(draw.state.blend),
            bounds: bounds(draw),
            transform: columns(draw.transform),
            view_projection: columns(draw.projection * draw.view),
        });
    }
    summaries
}

fn texture_name(scene: &Scene, id: Option<TextureId>) -> Option<String> {
    Some(scene.resources.texture(id?).name.clone())
}

fn columns(matrix: Mat4) -> [f32; 16] {
    // Adding zero turns −0 into 0.
    matrix.to_cols_array().map(|value| value + 0.0)
}

fn blend_name(blend: BlendState) -> String {
    match blend {
        BlendState::ALPHA_BLENDING => "alpha".to_owned(),
        BlendState::PREMULTIPLIED_ALPHA_BLENDING => "premultiplied".to_owned(),
        BlendState::ADDITIVE => "add".to_owned(),
        BlendState::REPLACE => "replace".to_owned(),
        BlendState { color, .. } => format!(
            "{:?}(source × {:?}, destination × {:?})",
            color.operation, color.src_factor, color.dst_factor
        ),
    }
}

pub(crate) fn pixel_history(scene: &Scene, frame: &Frame, at: Pixel) -> Result<PixelHistory> {
    if !frame.rect().contains(at) {
        return Err(problem!(
            "the pixel {at} is outside the {} frame",
            frame.size()
        ));
    }
    Ok(PixelHistory {
        at,
        clear: scene.clear_color(),
        touches: reference::pixel_history(scene, at),
        color: frame[at],
    })
}
