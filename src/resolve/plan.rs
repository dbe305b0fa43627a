//! Resolves the top level of a case.

use std::path::PathBuf;

use super::{camera, draw, texture};
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem, require};
use crate::case::header::{DepthFormat, FrameKeys};
use crate::case::{Case, FrameSpec};
use crate::input::deserialize;
use crate::input::params::Params;
use crate::picture::color::Color;
use crate::picture::geometry::Size;
use crate::picture::raw::RawLayout;
use crate::scene::{Buffers, ColorFormat, Resources, Scene, Surface, Texture, TextureId};

/// All that is needed to get one frame.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub scene: Scene,
    pub origin: Origin,
    /// The size the case states. Only a foreign frame may go without.
    pub size: Option<Size>,
    pub raw: Option<RawLayout>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Origin {
    Drawn,
    Image(PathBuf),
    Renderer(String),
}

pub(crate) struct Context<'a> {
    pub case: &'a Case,
    pub params: &'a Params,
    pub textures: &'a [Texture],
}

impl Context<'_> {
    pub(crate) fn texture(&self, name: &str) -> Result<(TextureId, &Texture)> {
        match self
            .textures
            .iter()
            .position(|texture| texture.name == name)
        {
            Some(index) => Ok((TextureId(index), &self.textures[index])),
            None => Err(Problem::unknown(
                "texture",
                name,
                self.textures.iter().map(|texture| &texture.name),
            )),
        }
    }
}

/// `image` stands in for whatever the case would draw.
pub(crate) fn plan(case: &Case, spec: &FrameSpec, image: Option<&PathBuf>) -> Result<Plan> {
    resolve(case, &case.params(spec), image).map_err(|problem| case.locate(problem))
}

fn resolve(case: &Case, params: &Params, image: Option<&PathBuf>) -> Result<Plan> {
    let canvas: FrameKeys = deserialize::read_part(&case.root, params)?;
    let origin = match (image, &canvas.image, &canvas.renderer) {
        (Some(path), ..) => Origin::Image(path.clone()),
        (_, Some(written), _) => {
            Origin::Image(case.find(written).map_err(|problem| problem.key("image"))?)
        }
        (.., Some(name)) => Origin::Renderer(name.clone()),
        _ => Origin::Drawn,
    };
    let draws = case.root.tables("draw")?;
    if canvas.size.is_none() && (origin == Origin::Drawn || !draws.is_empty()) {
        let mut problem = problem!("the key `size` is missing")
            .help("add `size = [width, height]` above the first table");
        problem.span = Some((0..1).into());
        return Err(problem);
    }
    let frame = surface(
        canvas.size.unwrap_or(Size::new(1, 1)),
        canvas.format,
        canvas.clear,
        canvas.msaa,
    )?;
    let textures = texture::resolve_all(case, params)?;
    let context = Context {
        case,
        params,
        textures: &textures,
    };
    let camera = camera::read(case.root.get("camera"), params)?;
    let mut buffers = Buffers::default();
    let draws = draw::resolve_all(draws, &context, &camera, frame, &mut buffers)?;

    let stencil = draws.iter().any(|(_, draw)| draw.state.stencil.is_some());
    let depth_format = match canvas.depth_format {
        Some(DepthFormat::Depth16Unorm) => wgpu::TextureFormat::Depth16Unorm,
        Some(DepthFormat::Depth24Plus) => wgpu::TextureFormat::Depth24Plus,
        Some(DepthFormat::Depth32FloatStencil8) => wgpu::TextureFormat::Depth32FloatStencil8,
        Some(DepthFormat::Depth24PlusStencil8) => wgpu::TextureFormat::Depth24PlusStencil8,
        None if stencil => wgpu::TextureFormat::Depth24PlusStencil8,
        Some(DepthFormat::Depth32Float) | None => wgpu::TextureFormat::Depth32Float,
    };
    require!(
        !stencil || depth_format.has_stencil_aspect(),
        "depth_format",
        "a draw uses `stencil`, but this format has none"
    );
    let depth_clear = canvas
        .depth_clear
        .unwrap_or(if camera.reversed_z { 0.0 } else { 1.0 });
    require!(
        (0.0..=1.0).contains(&depth_clear),
        "depth_clear",
        "`depth_clear` must be from 0 to 1"
    );
    let mut scene = Scene::new(Resources::new(
        frame,
        textures,
        buffers,
        depth_format,
        depth_clear,
    ));
    for (target, draw) in draws {
        scene.push(target, draw);
    }
    Ok(Plan {
        scene,
        origin,
        size: canvas.size,
        raw: canvas.raw,
    })
}

pub(super) fn surface(
    size: Size,
    format: ColorFormat,
    clear: Option<Color>,
    msaa: Option<u32>,
) -> Result<Surface> {
    let samples = msaa.unwrap_or(1);
    require!(
        matches!(samples, 1 | 4),
        "msaa",
        "`msaa` must be 1 or 4, not {samples}"
    );
    let size = size.checked().map_err(|problem| problem.key("size"))?;
    limits::check(
        "samples",
        size.area() as u64 * u64::from(samples),
        limits::PIXELS,
    )
    .map_err(|problem| problem.key("size"))?;
    Ok(Surface {
        size,
        format,
        clear: format.decode(clear.unwrap_or(Color::BLACK).to_vec4()),
        samples,
    })
}
