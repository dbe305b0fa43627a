//! Resolves the top level of a case.

use std::path::PathBuf;

use wgpu::TextureFormat;

use super::camera::Camera;
use super::draw::{self, TargetedDraw};
use super::surface::{self, ClearContext};
use super::{Context, blind_depth, buffers, texture};
use crate::base::problem::{Problem, Result, Span, problem, require};
use crate::case::header::{DepthFormat, FrameKeys};
use crate::case::{Case, FrameSpec};
use crate::input::deserialize;
use crate::input::params::Params;
use crate::picture::geometry::Size;
use crate::picture::raw::RawLayout;
use crate::scene::{Resources, Scene};

/// Every scene has a frame, even that of a case which draws nothing and states no size.
const PLACEHOLDER_SIZE: Size = Size::new(1, 1);

/// Where a missing top-level key belongs.
const START_OF_FILE: Span = Span { start: 0, end: 1 };

/// All that is needed to get one frame.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub scene: Scene,
    pub origin: Origin,
    /// The size the case states. Only a foreign frame may go without.
    pub size: Option<Size>,
    pub raw: Option<RawLayout>,
}

/// Where the frame's pixels come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Drawn,
    Image(PathBuf),
    Renderer(String),
}

/// `image` stands in for whatever the case would draw.
pub(crate) fn plan(case: &Case, spec: &FrameSpec, image: Option<&PathBuf>) -> Result<Plan> {
    let params = case.params(spec);
    resolve(case, &params, image).map_err(|problem| case.locate(problem))
}

fn resolve(case: &Case, params: &Params, image: Option<&PathBuf>) -> Result<Plan> {
    let keys: FrameKeys = deserialize::read_part(&case.root, params)?;
    let origin = origin(case, &keys, image)?;

    let draw_tables = case.root.tables("draw")?;
    let needs_size = origin == Origin::Drawn || !draw_tables.is_empty();
    if needs_size && keys.size.is_none() && !case.has_no_frame() {
        return Err(missing_size());
    }
    let format = keys.format;
    require!(
        !format.is_depth() && !format.is_integer(),
        "format",
        "the frame is a picture, so it cannot be {format}; draw into a [texture] of that format"
    );

    let camera = Camera::read(case.root.get("camera"), params)?;
    let depth_clear = depth_clear(&keys, &camera)?;
    let clearing = ClearContext {
        params,
        farthest_depth: depth_clear,
    };
    let size = keys.size.unwrap_or(PLACEHOLDER_SIZE);
    let frame = surface::resolve(size, format, case.root.get("clear"), keys.msaa, clearing)?;

    let textures = texture::resolve_all(case, clearing)?;
    let context = Context {
        case,
        params,
        textures: &textures,
    };
    let mut buffers = buffers::resolve_all(case, params)?;
    let draws = draw::resolve_all(draw_tables, &context, &camera, frame, &mut buffers)?;

    let depth_format = depth_format(&keys, &draws)?;
    let resources = Resources::new(frame, textures, buffers, depth_format, depth_clear);

    let mut scene = Scene::new(resources);
    for TargetedDraw { target, draw } in draws {
        scene.push(target, draw);
    }
    if case.has_no_frame()
        && let Some((_, draw)) = scene.frame_draws().next()
    {
        return Err(problem!("the key `size` is missing, and this draw goes into the frame")
            .at(draw.span)
            .help("give the draw a `target`, or add `size = [width, height]` above the first table"));
    }
    for warning in blind_depth::warnings(&scene) {
        case.files.note_doubt(warning);
    }
    Ok(Plan {
        scene,
        origin,
        size: keys.size,
        raw: keys.raw,
    })
}

fn origin(case: &Case, keys: &FrameKeys, image: Option<&PathBuf>) -> Result<Origin> {
    if let Some(path) = image {
        return Ok(Origin::Image(path.clone()));
    }
    if case.is_picture() {
        return Ok(Origin::Image(case.source.path.clone()));
    }
    if let Some(written) = &keys.image {
        let path = case.find(written).map_err(|problem| problem.key("image"))?;
        return Ok(Origin::Image(path));
    }
    if let Some(name) = &keys.renderer {
        return Ok(Origin::Renderer(name.clone()));
    }
    Ok(Origin::Drawn)
}

fn missing_size() -> Problem {
    problem!("the key `size` is missing")
        .at(START_OF_FILE)
        .help("add `size = [width, height]` above the first table")
}

fn depth_format(keys: &FrameKeys, draws: &[TargetedDraw]) -> Result<TextureFormat> {
    let uses_stencil = draws.iter().any(|TargetedDraw { draw, .. }| {
        let has_own_buffer = draw
            .route
            .as_ref()
            .is_some_and(|route| route.depth.is_some());
        draw.state.stencil.is_some() && !has_own_buffer
    });

    let format = match keys.depth_format {
        Some(DepthFormat::Depth16Unorm) => TextureFormat::Depth16Unorm,
        Some(DepthFormat::Depth24Plus) => TextureFormat::Depth24Plus,
        Some(DepthFormat::Depth24PlusStencil8) => TextureFormat::Depth24PlusStencil8,
        Some(DepthFormat::Depth32Float) => TextureFormat::Depth32Float,
        Some(DepthFormat::Depth32FloatStencil8) => TextureFormat::Depth32FloatStencil8,
        None if uses_stencil => TextureFormat::Depth24PlusStencil8,
        None => TextureFormat::Depth32Float,
    };
    require!(
        !uses_stencil || format.has_stencil_aspect(),
        "depth_format",
        "a draw uses `stencil`, but this format has none"
    );
    Ok(format)
}

fn depth_clear(keys: &FrameKeys, camera: &Camera<'_>) -> Result<f32> {
    let depth = keys.depth_clear.unwrap_or(camera.farthest_depth());
    require!(
        (0.0..=1.0).contains(&depth),
        "depth_clear",
        "`depth_clear` must be from 0 to 1"
    );
    Ok(depth)
}
