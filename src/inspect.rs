//! What a scene draws where, and what happened to one pixel.

use std::path::Path;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::case::Case;
use crate::color::Rgba;
use crate::disk::{self, FileKind};
use crate::frame::{Frame, encode};
use crate::geometry::Pixel;
use crate::paths;
use crate::problem::{Result, problem};
use crate::render::reference::{self, history::Touch};
use crate::report::overlay;
use crate::scene::{Draw, Primitive, Scene};
use crate::words::rounded;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct DrawSummary {
    pub name: Option<String>,
    pub kind: String,
    pub line: usize,
    pub primitive: Primitive,
    pub vertices: usize,
    pub primitives: usize,
    pub target: Option<String>,
    pub texture: Option<String>,
    pub shader: Option<String>,
    pub blend: String,
    /// `[x, y, width, height]` in pixels; absent if only the user's vertex shader knows.
    pub bounds: Option<[f64; 4]>,
    /// Column-major.
    pub transform: [f32; 16],
    pub view_projection: [f32; 16],
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Inspection {
    pub draws: Vec<DrawSummary>,
    pub overlay: Option<String>,
    pub pixel: Option<PixelHistory>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct PixelHistory {
    pub at: Pixel,
    pub clear: Rgba,
    /// As the reference rasteriser has it.
    pub touches: Vec<Touch>,
    /// As the adapter drew it.
    pub color: Rgba,
}

pub(crate) fn bounds(draw: &Draw) -> Option<[f64; 4]> {
    let corners = draw.indices.iter().filter_map(|&index| draw.on_screen(&draw.vertices[index as usize]));
    let (min, max) =
        corners.map(|at| (at, at)).reduce(|(min, max), (at, _): (DVec2, DVec2)| (min.min(at), max.max(at)))?;
    Some([min.x, min.y, max.x - min.x, max.y - min.y].map(|value| rounded(value, 3)))
        .filter(|_| !draw.has_own_vertex_stage())
}

fn blend_name(blend: wgpu::BlendState) -> String {
    let named = [
        (wgpu::BlendState::ALPHA_BLENDING, "alpha"),
        (wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING, "premultiplied"),
        (wgpu::BlendState::ADDITIVE, "add"),
        (wgpu::BlendState::REPLACE, "replace"),
    ];
    let color = blend.color;
    let spelt =
        || format!("{:?}(source × {:?}, destination × {:?})", color.operation, color.src_factor, color.dst_factor);
    named.iter().find(|(state, _)| *state == blend).map_or_else(spelt, |(_, name)| (*name).to_owned())
}

pub(crate) fn summaries(case: &Case, scene: &Scene) -> Vec<DrawSummary> {
    let texture_name = |id: crate::scene::TextureId| scene.textures[id.0].name.clone();
    let line_ends: Vec<usize> = case.source.text.match_indices('\n').map(|(at, _)| at).collect();
    let summary = |draw: &Draw| DrawSummary {
        name: draw.name.clone(),
        kind: draw.kind.to_owned(),
        line: line_ends.partition_point(|&end| end < draw.span.start) + 1,
        primitive: draw.primitive,
        vertices: draw.vertices.len(),
        primitives: draw.primitives().len(),
        target: draw.target.map(texture_name),
        texture: draw.texture.map(texture_name),
        shader: draw.program.as_ref().map(|program| program.fragment.module.file.clone()),
        blend: blend_name(draw.state.blend),
        bounds: bounds(draw),
        transform: draw.transform.to_cols_array().map(|value| value + 0.0),
        view_projection: (draw.projection * draw.view).to_cols_array().map(|value| value + 0.0),
    };
    scene.draws.iter().map(summary).collect()
}

pub(crate) fn inspect(
    case: &Case,
    scene: &Scene,
    frame: &Frame,
    pixel: Option<Pixel>,
    (overlay, overlay_kind): (&Path, FileKind),
) -> Result<Inspection> {
    let mut inspection = Inspection { draws: summaries(case, scene), overlay: None, pixel: None };
    match pixel {
        Some(at) if !frame.rect().contains(at) => {
            return Err(problem!("the pixel {at} is outside the {} frame", frame.size()));
        }
        Some(at) => {
            let clear = crate::color::from_levels(scene.frame.format.encode(scene.frame.clear) * 255.0);
            inspection.pixel =
                Some(PixelHistory { at, clear, touches: reference::pixel_history(scene, at), color: frame[at] });
        }
        None => {
            disk::write(overlay, &encode::quick_png(&overlay::draw(scene, frame)), overlay_kind)?;
            inspection.overlay = Some(paths::shown(overlay));
        }
    }
    Ok(inspection)
}
