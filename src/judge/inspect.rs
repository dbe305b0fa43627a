//! What a scene draws where, and what happened to one pixel.

use std::collections::HashMap;
use std::path::Path;

use glam::{DVec2, Mat4};
use wgpu::BlendState;

use super::{FrameSource, trace};
use crate::base::paths;
use crate::base::problem::{Result, problem};
use crate::base::words::rounded;
use crate::case::Case;
use crate::case::adapter::AdapterChoice;
use crate::picture::Frame;
use crate::picture::contents::{self, Line};
use crate::picture::geometry::Pixel;
use crate::render::reference;
use crate::results::{ColorCensus, DrawSummary, LineRuns, Number, PixelHistory, Touch, Trace};
use crate::scene::{Draw, Scene, TextureId};

/// A census names so many colours, and counts the rest.
const MOST_COLORS: usize = 8;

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
    // Found once for each file, since a case may have thousands of draws.
    let mut line_ends: HashMap<&Path, Vec<usize>> = HashMap::new();
    let mut summaries = Vec::new();
    for (target, draw) in scene.targeted_draws() {
        let (source, span) = case.bases.place_of(&case.source, draw.span);
        let line_ends = line_ends
            .entry(&source.path)
            .or_insert_with(|| line_ends_in(&source.text));
        let mut file = None;
        if source.path != case.source.path {
            file = Some(paths::shown(&source.path));
        }
        summaries.push(DrawSummary {
            name: draw.name.clone(),
            kind: draw.kind.to_owned(),
            line: line_ends.partition_point(|&end| end < span.start) + 1,
            file,
            primitive: draw.primitive,
            vertices: draw.vertices.len(),
            primitives: draw.primitives().len(),
            target: texture_name(scene, target.texture()),
            texture: texture_name(scene, draw.texture),
            shader: draw.shader_file().map(str::to_owned),
            blend: blend_name(draw.state.blend),
            bounds: bounds(draw),
            transform: columns(draw.transform),
            view_projection: columns(draw.projection * draw.view),
        });
    }
    summaries
}

fn line_ends_in(text: &str) -> Vec<usize> {
    text.match_indices('\n').map(|(at, _)| at).collect()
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

/// `scene` is `None` for a frame that was drawn elsewhere.
pub(crate) fn pixel_history(
    frames: &mut FrameSource<'_>,
    scene: Option<&Scene>,
    frame: &Frame,
    at: Pixel,
) -> Result<PixelHistory> {
    if !frame.rect().contains(at) {
        return Err(problem!(
            "the pixel {at} is outside the {} frame",
            frame.size()
        ));
    }
    let passes = match scene {
        Some(scene) if needs_adapter(frames, scene) => trace::follow(frames, scene, at)?,
        _ => Vec::new(),
    };
    Ok(PixelHistory {
        at,
        clear: scene.map(Scene::clear_color),
        touches: scene
            .map(|scene| touches(scene, at, &passes))
            .unwrap_or_default(),
        color: frame[at],
        floats: frame
            .floats()
            .map(|_| frame.float_pixel(at).map(|number| Number(number.into()))),
        passes,
    })
}

/// Where the reference rasteriser alone could not tell all, and there is a driver to ask.
fn needs_adapter(frames: &FrameSource<'_>, scene: &Scene) -> bool {
    let has_passes = !scene.written().is_empty();
    scene.is_beyond_reference() || (has_passes && frames.adapter() != AdapterChoice::Reference)
}

/// The rasteriser knows where a draw's own shader ran, but not what it did.
fn touches(scene: &Scene, at: Pixel, passes: &[Trace]) -> Vec<Touch> {
    if scene.has_general_parts() {
        return Vec::new();
    }
    let draws: Vec<&Draw> = scene.draws().collect();
    let mut touches = reference::pixel_history(scene, at);
    for touch in touches
        .iter_mut()
        .filter(|touch| draws[touch.draw].program.is_some())
    {
        touch.texels.clear();
        let mut steps = passes.iter().take(1).flat_map(|trace| &trace.steps);
        let step = steps.find(|step| step.draw == touch.draw);
        if let Some(fragment) = step.and_then(|step| step.fragments.last()) {
            for (channel, number) in touch.source.iter_mut().zip(&fragment.output) {
                *channel = if number.0.is_nan() {
                    0.0
                } else {
                    number.0.clamp(0.0, 1.0) as f32
                };
            }
        }
    }
    touches
}

pub(crate) fn runs_along(frame: &Frame, line: Line) -> Result<LineRuns> {
    let size = frame.size();
    if line.rect(size).is_none() {
        let (Line::Row(place) | Line::Column(place)) = line;
        let help = format!(
            "columns run from 0 to {} and rows from 0 to {}",
            size.width - 1,
            size.height - 1
        );
        return Err(problem!("{place} is outside the {size} frame").help(help));
    }
    Ok(LineRuns {
        line,
        runs: line.runs(frame),
    })
}

pub(crate) fn color_census(frame: &Frame) -> ColorCensus {
    let mut commonest = contents::colors(frame);
    let count = commonest.len();
    commonest.truncate(MOST_COLORS);
    ColorCensus { count, commonest }
}
