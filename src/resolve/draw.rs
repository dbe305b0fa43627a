//! The keys that every `[[draw]]` takes, applied to its shape.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Context;
use super::bake::{Stamp, bake};
use super::camera::{self, Camera, Window};
use super::program;
use super::shapes::{self, Geometry, ShapeContext};
use super::state::{Blend, Cull, DepthKeys, SamplerKeys, StencilKeys, Wrap};
use crate::base::limits;
use crate::base::problem::{Result, problem, require};
use crate::case::kind::Kind;
use crate::case::values::{Deferred, Matrix, NamesOf, OneOrMore, Position};
use crate::input::deserialize;
use crate::input::expression::sin_cos_degrees;
use crate::input::node::Node;
use crate::picture::color::Color;
use crate::picture::geometry::Rect;
use crate::scene::state::{Depth, Sampler, State, Viewport};
use crate::scene::{Buffers, Content, Draw, Primitive, Surface, TargetId};

#[derive(Deserialize, JsonSchema)]
pub(crate) struct DrawKeys {
    /// A name for assertions and reports. Several draws may share one.
    name: Option<String>,
    /// Multiplies the vertices' colours.
    color: Option<Color>,
    /// One factor, or one for each axis, about `pivot`.
    scale: Option<OneOrMore<f32>>,
    /// Degrees clockwise on screen, about `pivot`.
    rotate: Option<f64>,
    /// A rect's or sprite's centre by default, else the origin.
    pivot: Option<Position>,
    /// Moves the draw, after scale and rotation.
    offset: Option<Position>,
    /// A column-major transform, applied last.
    matrix: Option<Matrix>,
    /// A count for the shader's `instance_index`, or a placement for each copy.
    instances: Option<Instances>,
    /// `alpha` by default.
    blend: Option<Blend>,
    /// The channels that are written, such as "rgb" or "". All by default.
    color_write: Option<String>,
    /// `nearest` by default.
    #[schemars(with = "Option<NamesOf<wgpu::FilterMode>>")]
    filter: Option<wgpu::FilterMode>,
    /// Between mipmaps. The same as `filter` by default.
    #[schemars(with = "Option<NamesOf<wgpu::FilterMode>>")]
    mip_filter: Option<wgpu::FilterMode>,
    /// At the edges of the whole texture: one mode, or one across and one down. `clamp` by default.
    wrap: Option<OneOrMore<Wrap>>,
    /// Under MSAA, interpolate inside the covered part of a pixel.
    #[serde(default)]
    pub centroid: bool,
    /// Only pixels in this rectangle are touched.
    scissor: Option<[i32; 4]>,
    /// The rectangle that the camera draws into.
    viewport: Option<[f32; 4]>,
    /// Which faces are left out. Front faces run counter-clockwise on screen.
    cull: Option<Cull>,
    /// `true`, a comparison, or a table. No depth test by default.
    depth: Option<DepthKeys>,
    stencil: Option<StencilKeys>,
    /// The render target to draw into, instead of the frame.
    target: Option<String>,
    /// A camera for this draw alone, with the keys of [camera].
    camera: Option<Deferred>,
    /// An expression; 0 leaves the draw out.
    #[expect(dead_code, reason = "read before the other keys, which it may guard")]
    when: Option<bool>,
    /// Your own shader: WGSL, GLSL or SPIR-V.
    pub shader: Option<String>,
    /// The vertex stage, if it is in another file than `shader`.
    pub vertex_shader: Option<String>,
    /// The vertex entry point, if there are several.
    pub vertex_entry: Option<String>,
    /// The fragment entry point, if there are several.
    pub fragment_entry: Option<String>,
    /// Preprocessor definitions.
    pub defines: Option<BTreeMap<String, Deferred>>,
    /// Values of the shader's override constants.
    pub constants: Option<BTreeMap<String, Deferred>>,
    /// What feeds each vertex location, in order: "position", "color", "uv", "normal" or an attribute's name.
    pub inputs: Option<Vec<String>>,
    /// Attributes with one value an instance, by the names `inputs` gives.
    pub instance_attributes: Option<BTreeMap<String, Vec<OneOrMore<f64>>>>,
    /// Uniform and storage variables by name, nested as the shader's structs are.
    pub uniforms: Option<BTreeMap<String, Deferred>>,
    /// The case's texture for each of the shader's texture variables.
    pub bind: Option<BTreeMap<String, String>>,
    /// Settings for sampler variables that should differ from the draw's.
    pub samplers: Option<BTreeMap<String, SamplerKeys>>,
}

const NEED_A_SHADER: [&str; 10] = [
    "vertex_shader",
    "vertex_entry",
    "fragment_entry",
    "defines",
    "constants",
    "inputs",
    "instance_attributes",
    "uniforms",
    "bind",
    "samplers",
];

#[derive(Deserialize, JsonSchema)]
#[schemars(untagged)]
enum Instances {
    Scalar(u32),
    List(Vec<Placement>),
}

/// Applied to one copy, before the draw's own colour and transform.
#[derive(Default, Deserialize, JsonSchema)]
struct Placement {
    color: Option<Color>,
    scale: Option<OneOrMore<f32>>,
    rotate: Option<f64>,
    offset: Option<Position>,
    matrix: Option<Matrix>,
}

impl Placement {
    fn transform(&self, pivot: Vec3, y_is_up: bool) -> Result<Mat4> {
        let scale = match self.scale.as_ref().map(OneOrMore::as_slice) {
            None => Vec3::ONE,
            Some(&[all]) => Vec3::splat(all),
            Some(&[x, y]) => Vec3::new(x, y, 1.0),
            Some(&[x, y, z]) => Vec3::new(x, y, z),
            Some(_) => return Err(problem!("`scale` is one, two or three numbers").key("scale")),
        };
        let (sin, cos) =
            sin_cos_degrees(self.rotate.unwrap_or(0.0) * if y_is_up { -1.0 } else { 1.0 });
        let turn = Mat3::from_mat2(glam::Mat2::from_cols_array(
            &[cos, sin, -sin, cos].map(|value| value as f32),
        ));
        let linear = turn * Mat3::from_diagonal(scale);
        let shift = (pivot - linear * pivot) + self.offset.unwrap_or_default().0;
        let placed = Mat4::from_translation(shift) * Mat4::from_mat3(linear);
        Ok(self.matrix.map_or(placed, |matrix| matrix.0 * placed))
    }
}

/// A draw whose camera and shader must wait until every draw's depth is known.
struct PlacedDraw<'a> {
    node: &'a Node,
    keys: DrawKeys,
    target: TargetId,
    draw: Draw,
    camera: Option<Camera<'a>>,
    geometry: Geometry,
}

pub(super) fn resolve_all(
    nodes: &[Node],
    context: &Context<'_>,
    camera: &Camera<'_>,
    frame: Surface,
    buffers: &mut Buffers,
) -> Result<Vec<(TargetId, Draw)>> {
    let (mut pending, mut vertices) = (Vec::with_capacity(nodes.len()), 0);
    for node in nodes {
        let kind = Kind::pick::<DrawKeys>(shapes::KINDS, None, node, context.params)?;
        if node
            .get("when")
            .map_or(Ok(true), |when| deserialize::read(when, context.params))?
        {
            let next =
                place(node, kind, context, camera, frame).map_err(|problem| node.blame(problem))?;
            vertices += next.draw.vertices.len() as u64;
            limits::check("vertices", vertices, limits::VERTICES)
                .map_err(|problem| node.blame(problem))?;
            pending.push(next);
        }
    }
    let depths = pending
        .iter()
        .flat_map(|pending| &pending.draw.vertices)
        .map(|vertex| vertex.position.z);
    let z_range = depths.fold((0.0f32, 0.0f32), |(least, most), z| {
        (least.min(z), most.max(z))
    });
    let mut draws = Vec::with_capacity(pending.len());
    for mut pending in pending {
        let node = pending.node;
        let target = pending.target;
        let further = std::mem::take(&mut pending.geometry.further);
        let draw = project(pending, context, camera, z_range, buffers)
            .map_err(|problem| node.blame(problem))?;
        let further: Vec<Draw> = further
            .into_iter()
            .map(|(primitive, indices)| alike(&draw, primitive, indices))
            .collect();
        draws.push((target, draw));
        draws.extend(further.into_iter().map(|draw| (target, draw)));
    }
    Ok(draws)
}

/// The same draw, for the lines or points that its mesh has as well. Those take no depth bias.
fn alike(draw: &Draw, primitive: Primitive, indices: Vec<u32>) -> Draw {
    let depth = draw.state.depth.map(|depth| Depth {
        bias: Default::default(),
        ..depth
    });
    Draw {
        primitive,
        indices,
        state: State {
            depth,
            ..draw.state
        },
        ..draw.clone()
    }
}

fn place<'a>(
    node: &'a Node,
    kind: &Kind<shapes::Build>,
    context: &Context<'_>,
    shared: &Camera<'_>,
    frame: Surface,
) -> Result<PlacedDraw<'a>> {
    let mut keys: DrawKeys = deserialize::read_part(node, context.params)?;
    if let Some(entry) = node
        .entries()
        .iter()
        .find(|entry| keys.shader.is_none() && NEED_A_SHADER.contains(&entry.key.as_str()))
    {
        return Err(problem!("`{}` needs a `shader`", entry.key).at(entry.key_span));
    }
    let own_camera = keys
        .camera
        .map(|_| camera::read(node.get("camera"), context.params))
        .transpose()?;
    let camera = own_camera.as_ref().unwrap_or(shared);
    let (target, surface) = target(&keys, context, frame)?;
    let mut geometry = (kind.run)(
        node,
        &ShapeContext {
            context,
            y_is_up: camera.y_is_up(),
            wraps: keys.wrap.is_some(),
        },
    )?;

    let (pivot, y_is_up) = (
        keys.pivot.map_or(geometry.pivot, |pivot| pivot.0),
        camera.y_is_up() || geometry.in_clip_space,
    );
    let own = Placement {
        color: keys.color,
        scale: keys.scale.take(),
        rotate: keys.rotate,
        offset: keys.offset,
        matrix: keys.matrix,
    };
    let transform = own.transform(pivot, y_is_up)?;
    let tint = surface
        .format
        .decode(own.color.unwrap_or(geometry.color).to_vec4());
    let single = [Placement::default()];
    let copies = if let Some(Instances::List(copies)) = &keys.instances {
        &copies[..]
    } else {
        &single
    };
    let mut stamps = Vec::with_capacity(copies.len());
    for copy in copies {
        stamps.push(Stamp {
            transform: transform * copy.transform(pivot, y_is_up)?,
            tint: copy
                .color
                .map_or(tint, |color| tint * surface.format.decode(color.to_vec4())),
        });
    }
    bake(
        &mut geometry,
        &stamps,
        surface.format,
        keys.shader.is_some(),
    )?;
    let vertices = std::mem::take(&mut geometry.vertices);
    require!(
        vertices.iter().all(|vertex| vertex.position.is_finite()),
        "kind",
        "a position is not finite once it is transformed"
    );

    let sampler = SamplerKeys {
        filter: keys.filter,
        mip_filter: keys.mip_filter,
        wrap: keys.wrap.take(),
    };
    let draw = Draw {
        name: keys.name.take(),
        kind: kind.name,
        span: node.span,
        primitive: geometry.primitive,
        vertices,
        indices: std::mem::take(&mut geometry.indices),
        transform,
        view: Mat4::IDENTITY,
        projection: Mat4::IDENTITY,
        texture: geometry.texture,
        sampler: sampler.over(Sampler::default())?,
        state: state(&keys, surface, camera, geometry.primitive)?,
        program: None,
    };
    Ok(PlacedDraw {
        node,
        keys,
        target,
        draw,
        camera: own_camera,
        geometry,
    })
}

fn target(keys: &DrawKeys, context: &Context<'_>, frame: Surface) -> Result<(TargetId, Surface)> {
    let Some(name) = &keys.target else {
        return Ok((TargetId::Frame, frame));
    };
    let (id, texture) = context
        .texture(name)
        .map_err(|problem| problem.key("target"))?;
    match texture.content {
        Content::Target(surface) => Ok((TargetId::Texture(id), surface)),
        Content::Texels(_) => Err(problem!("`{name}` is not a render target")
            .key("target")
            .help("a target has only `size` and `clear`")),
    }
}

fn state(
    keys: &DrawKeys,
    surface: Surface,
    camera: &Camera<'_>,
    primitive: Primitive,
) -> Result<State> {
    let mut state = State::new(surface.size);
    if let Some(blend) = &keys.blend {
        let (blend, constant) = blend.resolve()?;
        state.blend = blend;
        state.blend_constant =
            constant.map_or(Vec4::ZERO, |color| surface.format.decode(color.to_vec4()));
    }
    if let Some(channels) = &keys.color_write {
        require!(
            channels.chars().all(|c| "rgba".contains(c)),
            "color_write",
            "`color_write` is some of the letters r, g, b and a"
        );
        state.color_write = ['r', 'g', 'b', 'a'].map(|channel| channels.contains(channel));
    }
    if let Some([x, y, width, height]) = keys.scissor.map(|scissor| scissor.map(i64::from)) {
        require!(
            width >= 0 && height >= 0,
            "scissor",
            "a scissor's width and height cannot be negative"
        );
        state.scissor = Rect::clamped(x, y, x + width, y + height, surface.size);
    }
    if let Some([x, y, width, height]) = keys.viewport {
        require!(
            width > 0.0 && height > 0.0,
            "viewport",
            "a viewport's width and height must be more than 0"
        );
        let reach = Vec4::new(x, y, width, height).abs().max_element();
        require!(
            reach <= limits::SIDE as f32,
            "viewport",
            "the viewport is over the limit of {} pixels",
            limits::SIDE
        );
        state.viewport = Viewport {
            x,
            y,
            width,
            height,
        };
    }
    state.cull = match keys.cull {
        Some(Cull::Front) => Some(wgpu::Face::Front),
        Some(Cull::Back) => Some(wgpu::Face::Back),
        Some(Cull::None) | None => None,
    };
    state.depth = keys
        .depth
        .as_ref()
        .and_then(|depth| depth.resolve(camera.reversed_z));
    let biased = state.depth.is_some_and(|depth| depth.bias.is_enabled());
    require!(
        !biased || primitive == Primitive::Triangles,
        "depth",
        "only triangles can have a depth bias"
    );
    state.stencil = keys.stencil.as_ref().map(StencilKeys::resolve);
    state.centroid = keys.centroid;
    Ok(state)
}

fn project(
    pending: PlacedDraw<'_>,
    context: &Context<'_>,
    shared: &Camera<'_>,
    z_range: (f32, f32),
    buffers: &mut Buffers,
) -> Result<Draw> {
    let PlacedDraw {
        node,
        keys,
        target,
        mut draw,
        camera,
        geometry,
    } = pending;
    if !geometry.in_clip_space {
        let size = Vec2::new(draw.state.viewport.width, draw.state.viewport.height);
        let window = Window {
            size,
            is_frame: target == TargetId::Frame || camera.is_some(),
            z_range,
        };
        (draw.view, draw.projection) = camera.as_ref().unwrap_or(shared).matrices(&window)?;
    }
    require!(
        draw.vertices
            .iter()
            .all(|vertex| draw.clip(vertex).0.is_finite()),
        "kind",
        "a position is not finite once it is projected"
    );
    let count = if let Some(Instances::Scalar(count)) = keys.instances {
        Some(count)
    } else {
        None
    };
    match &keys.shader {
        Some(file) => {
            draw.program = Some(Arc::new(program::link(
                file,
                &program::Request {
                    node,
                    keys: &keys,
                    draw: &draw,
                    attributes: &geometry.attributes,
                    instances: count,
                    context,
                },
                buffers,
            )?))
        }
        None => require!(
            count.is_none(),
            "instances",
            "a count of instances needs a `shader`; without one, list a placement for each"
        ),
    }
    let reads_itself = draw
        .sampled_textures()
        .any(|texture| TargetId::Texture(texture) == target);
    require!(
        !reads_itself,
        "target",
        "a draw cannot read the target that it draws into"
    );
    Ok(draw)
}
