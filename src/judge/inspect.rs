//! What a scene draws where, and what happened to one pixel.

use glam::DVec2;

use crate::base::problem::{Result, problem};
use crate::base::words::rounded;
use crate::case::Case;
use crate::picture::Frame;
use crate::picture::geometry::Pixel;
use crate::render::reference;
use crate::results::{DrawSummary, PixelHistory};
use crate::scene::{Draw, Scene};

pub(crate) fn bounds(draw: &Draw) -> Option<[f64; 4]> {
    let corners = draw
        .indices
        .iter()
        .filter_map(|&index| draw.on_screen(&draw.vertices[index as usize]));
    let (min, max) = corners
        .map(|at| (at, at))
        .reduce(|(min, max), (at, _): (DVec2, DVec2)| (min.min(at), max.max(at)))?;
    Some([min.x, min.y, max.x - min.x, max.y - min.y].map(|value| rounded(value, 3)))
        .filter(|_| !draw.has_own_vertex_stage())
}

fn blend_name(blend: wgpu::BlendState) -> String {
    let named = [
        (wgpu::BlendState::ALPHA_BLENDING, "alpha"),
        (
            wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING,
            "premultiplied",
        ),
        (wgpu::BlendState::ADDITIVE, "add"),
        (wgpu::BlendState::REPLACE, "replace"),
    ];
    let color = blend.color;
    let spelt = || {
        format!(
            "{:?}(source × {:?}, destination × {:?})",
            color.operation, color.src_factor, color.dst_factor
        )
    };
    named
        .iter()
        .find(|(state, _)| *state == blend)
        .map_or_else(spelt, |(_, name)| (*name).to_owned())
}

pub(crate) fn summaries(case: &Case, scene: &Scene) -> Vec<DrawSummary> {
    let texture_name = |id: crate::scene::TextureId| scene.resources.texture(id).name.clone();
    let line_ends: Vec<usize> = case
        .source
        .text
        .match_indices('\n')
        .map(|(at, _)| at)
        .collect();
    let summary = |(target, draw): (crate::scene::TargetId, &Draw)| DrawSummary {
        name: draw.name.clone(),
        kind: draw.kind.to_owned(),
        line: line_ends.partition_point(|&end| end < draw.span.start) + 1,
        primitive: draw.primitive,
        vertices: draw.vertices.len(),
        primitives: draw.primitives().len(),
        target: target.texture().map(texture_name),
        texture: draw.texture.map(texture_name),
        shader: draw
            .program
            .as_ref()
            .map(|program| program.fragment.module.file.clone()),
        blend: blend_name(draw.state.blend),
        bounds: bounds(draw),
        transform: draw.transform.to_cols_array().map(|value| value + 0.0),
        view_projection: (draw.projection * draw.view)
            .to_cols_array()
            .map(|value| value + 0.0),
    };
    scene.targeted_draws().map(summary).collect()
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
