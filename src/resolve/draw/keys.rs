//! The keys that every `[[draw]]` takes, whatever its shape.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::FilterMode;

use super::placement::Placement;
use crate::base::problem::{Result, problem};
use crate::case::values::{Deferred, Matrix, NamesOf, OneOrMore, Position};
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;
use crate::picture::color::Color;
use crate::resolve::state::{Blend, DepthKeys, SamplerKeys, StencilKeys, Wrap};
use crate::shader::request::Conventions;

const KEYS_THAT_NEED_A_SHADER: [&str; 13] = [
    "vertex_entry",
    "fragment_entry",
    "defines",
    "vertex_defines",
    "fragment_defines",
    "conventions",
    "unset",
    "constants",
    "inputs",
    "instance_attributes",
    "uniforms",
    "bind",
    "samplers",
];

#[derive(Deserialize, JsonSchema)]
pub(crate) struct DrawKeys {
    /// A name for assertions and reports. Several draws may share one.
    pub(super) name: Option<String>,
    /// Multiplies the vertices' colours.
    color: Option<Color>,
    /// One factor, or one for each axis, about `pivot`.
    scale: Option<OneOrMore<f32>>,
    /// Degrees clockwise on screen, about `pivot`.
    rotate: Option<f64>,
    /// A rect's or sprite's centre by default, else the origin.
    pub(super) pivot: Option<Position>,
    /// Moves the draw, after scale and rotation.
    offset: Option<Position>,
    /// A column-major transform, applied last.
    matrix: Option<Matrix>,
    /// A count for the shader's `instance_index`, or a placement for each copy.
    instances: Option<Instances>,
    /// `alpha` by default.
    pub(super) blend: Option<Blend>,
    /// The channels that are written, such as "rgb" or "". All by default.
    pub(super) color_write: Option<String>,
    /// `nearest` by default.
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    filter: Option<FilterMode>,
    /// Where a texture is made smaller. The same as `filter` by default.
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    min_filter: Option<FilterMode>,
    /// Where a texture is made larger. The same as `filter` by default.
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    mag_filter: Option<FilterMode>,
    /// Between mipmaps. The same as `filter` by default.
    #[schemars(with = "Option<NamesOf<FilterMode>>")]
    mip_filter: Option<FilterMode>,
    /// At the edges of the whole texture: one mode, or one across and one down. `clamp` by default.
    pub(super) wrap: Option<OneOrMore<Wrap>>,
    /// Under MSAA, interpolate inside the covered part of a pixel.
    #[serde(default)]
    pub centroid: bool,
    /// Only pixels in this rectangle are touched.
    pub(super) scissor: Option<[i32; 4]>,
    /// The rectangle that the camera draws into.
    pub(super) viewport: Option<[f32; 4]>,
    /// Which faces are left out. Front faces run counter-clockwise on screen.
    pub(super) cull: Option<Cull>,
    /// `true`, a comparison, or a table. No depth test by default.
    pub(super) depth: Option<DepthKeys>,
    pub(super) stencil: Option<StencilKeys>,
    /// The render target to draw into, instead of the frame. A list gives them by location, with a depth texture anywhere among them, "@frame" for the frame and "@none" for a gap.
    pub(super) target: Option<OneOrMore<String>>,
    /// The layer, cube face or slice of the target.
    pub(super) layer: Option<u32>,
    /// The mip level of the target. 0 by default.
    pub(super) mip: Option<u32>,
    /// A camera for this draw alone, with the keys of [camera].
    pub(super) camera: Option<Deferred>,
    /// An expression; 0 leaves the draw out.
    #[expect(dead_code, reason = "read before the other keys, which it may guard")]
    when: Option<bool>,
    /// Your own shader: a WGSL, WESL, GLSL or SPIR-V file, or a module such as `my_package::sky`.
    pub shader: Option<String>,
    /// The vertex stage, if it is in another file than `shader`.
    pub vertex_shader: Option<String>,
    /// The vertex entry point, if there are several.
    pub vertex_entry: Option<String>,
    /// The fragment entry point, if there are several.
    pub fragment_entry: Option<String>,
    /// Preprocessor definitions.
    #[expect(
        dead_code,
        reason = "read from the draw's table, with the shader at hand"
    )]
    defines: Option<BTreeMap<String, Deferred>>,
    /// Definitions for the vertex stage alone, so that one file can hold both stages.
    pub vertex_defines: Option<BTreeMap<String, Deferred>>,
    /// Definitions for the fragment stage alone.
    #[expect(
        dead_code,
        reason = "read from the draw's table, with the shader at hand"
    )]
    fragment_defines: Option<BTreeMap<String, Deferred>>,
    /// The API whose coordinates a GLSL or SPIR-V shader expects. `webgpu` by default.
    pub conventions: Option<Conventions>,
    /// What becomes of the uniforms, members, textures and inputs that the draw leaves out. An error by default.
    pub unset: Option<Unset>,
    /// Values of the shader's override constants.
    pub constants: Option<BTreeMap<String, Deferred>>,
    /// What feeds each vertex location, in order: "position", "color", "uv", "normal" or an attribute's name.
    pub inputs: Option<Vec<String>>,
    /// Attributes with one value an instance, by the names `inputs` gives.
    pub instance_attributes: Option<BTreeMap<String, Vec<OneOrMore<f64>>>>,
    /// Uniform and storage variables by name, nested as the shader's structs are.
    #[expect(
        dead_code,
        reason = "read from the draw's table, with the shader at hand"
    )]
    uniforms: Option<BTreeMap<String, Deferred>>,
    /// The case's texture or buffer for each of the shader's variables. `{ texture, layer, mip }` gives a part of a texture.
    #[expect(
        dead_code,
        reason = "read from the draw's table, with the shader at hand"
    )]
    bind: Option<BTreeMap<String, Deferred>>,
    /// Settings for sampler variables that should differ from the draw's.
    pub samplers: Option<BTreeMap<String, SamplerKeys>>,
}

// The deserializer picks a variant by its name and the shape of the value.
#[derive(Deserialize, JsonSchema)]
#[schemars(untagged)]
enum Instances {
    Scalar(u32),
    List(Vec<Placement>),
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Unset {
    Error,
    Zero,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Cull {
    None,
    Front,
    Back,
}

impl DrawKeys {
    pub(super) fn read(node: &Node, params: &Params) -> Result<Self> {
        let keys: Self = deserialize::read_part(node, params)?;
        if keys.has_shader() {
            return Ok(keys);
        }

        for entry in node.entries() {
            if KEYS_THAT_NEED_A_SHADER.contains(&entry.key.as_str()) {
                return Err(problem!("`{}` needs a `shader`", entry.key).at(entry.key_span));
            }
        }
        Ok(keys)
    }

    /// A draw into depth alone may have only a vertex stage.
    pub(crate) fn has_shader(&self) -> bool {
        self.shader.is_some() || self.vertex_shader.is_some()
    }

    /// Moves out the keys that place and colour the whole draw.
    pub(super) fn take_placement(&mut self) -> Placement {
        Placement {
            color: self.color.take(),
            scale: self.scale.take(),
            rotate: self.rotate.take(),
            offset: self.offset.take(),
            matrix: self.matrix.take(),
        }
    }

    /// Moves out the keys of the draw's own sampler.
    pub(super) fn take_sampler(&mut self) -> SamplerKeys {
        SamplerKeys {
            filter: self.filter.take(),
            min_filter: self.min_filter.take(),
            mag_filter: self.mag_filter.take(),
            mip_filter: self.mip_filter.take(),
            wrap: self.wrap.take(),
            compare: None,
        }
    }

    /// A placement for each copy, if `instances` lists them.
    pub(super) fn copies(&self) -> Option<&[Placement]> {
        match &self.instances {
            Some(Instances::List(copies)) => Some(copies),
            Some(Instances::Scalar(_)) | None => None,
        }
    }

    /// How many instances the shader draws, if `instances` is a count.
    pub(crate) fn instance_count(&self) -> Option<u32> {
        match self.instances {
            Some(Instances::Scalar(count)) => Some(count),
            Some(Instances::List(_)) | None => None,
        }
    }
}
