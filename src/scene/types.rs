//! Scenes, textures and draws.

use std::sync::Arc;

use glam::{DVec2, Mat4, Vec2, Vec3, Vec4};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::program::Program;
use super::state::{Sampler, State};
use crate::base::problem::Span;
use crate::picture::geometry::Size;
use crate::picture::{Frame, color};

#[derive(Clone, Debug)]
pub(crate) struct Scene {
    pub frame: Surface,
    pub depth_format: wgpu::TextureFormat,
    pub depth_clear: f32,
    pub textures: Vec<Texture>,
    pub draws: Vec<Draw>,
}

/// Something to draw into.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Surface {
    pub size: Size,
    pub format: ColorFormat,
    /// As a shader would write it: linear, if the format is sRGB.
    pub clear: Vec4,
    pub samples: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Format")]
pub(crate) enum ColorFormat {
    #[default]
    #[serde(rename = "rgba8unorm")]
    Rgba,
    #[serde(rename = "rgba8unorm-srgb")]
    RgbaSrgb,
    #[serde(rename = "bgra8unorm")]
    Bgra,
    #[serde(rename = "bgra8unorm-srgb")]
    BgraSrgb,
}

impl ColorFormat {
    pub(crate) fn is_srgb(self) -> bool {
        matches!(self, Self::RgbaSrgb | Self::BgraSrgb)
    }

    pub(crate) fn is_bgra(self) -> bool {
        matches!(self, Self::Bgra | Self::BgraSrgb)
    }

    /// From a stored colour to what a shader sees.
    pub(crate) fn decode(self, stored: Vec4) -> Vec4 {
        if self.is_srgb() {
            color::map_rgb(stored, color::srgb_to_linear)
        } else {
            stored
        }
    }

    pub(crate) fn encode(self, shaded: Vec4) -> Vec4 {
        if self.is_srgb() {
            color::map_rgb(shaded, color::linear_to_srgb)
        } else {
            shaded
        }
    }
}

/// A place in [`Scene::textures`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct TextureId(pub usize);

#[derive(Clone, Debug)]
pub(crate) struct Texture {
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(crate) enum Content {
    Texels(Texels),
    Target(Surface),
}

#[derive(Clone, Debug)]
pub(crate) struct Texels {
    /// The full image, then its mipmaps if it has any.
    pub levels: Vec<Arc<Frame>>,
    pub format: ColorFormat,
    /// Written with a palette, which an external renderer may want back.
    pub indexed: bool,
}

impl Texture {
    pub(crate) fn size(&self) -> Size {
        match &self.content {
            Content::Texels(texels) => texels.levels[0].size(),
            Content::Target(surface) => surface.size,
        }
    }

    pub(crate) fn format(&self) -> ColorFormat {
        match &self.content {
            Content::Texels(texels) => texels.format,
            Content::Target(surface) => surface.format,
        }
    }
}

/// Strips are unrolled into lists before a scene is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Primitive {
    Points,
    Lines,
    Triangles,
}

impl Primitive {
    pub(crate) fn corners(self) -> usize {
        match self {
            Self::Points => 1,
            Self::Lines => 2,
            Self::Triangles => 3,
        }
    }
}

/// In world space, with the draw's colour and transform baked in.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vertex {
    pub position: Vec4,
    pub color: Vec4,
    pub uv: Vec2,
    pub normal: Vec3,
}

impl Vertex {
    pub(crate) fn at(position: Vec3) -> Self {
        Self {
            position: position.extend(1.0),
            color: Vec4::ONE,
            uv: Vec2::ZERO,
            normal: Vec3::ZERO,
        }
    }
}

/// A position after the camera: x and y from −w to w with y up, z from 0 to w.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clip(pub Vec4);

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub name: Option<String>,
    pub kind: &'static str,
    /// Where the case asks for it.
    pub span: Span,
    pub target: Option<TextureId>,
    pub primitive: Primitive,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Already applied to the vertices; kept to be shown.
    pub transform: Mat4,
    pub view: Mat4,
    pub projection: Mat4,
    pub texture: Option<TextureId>,
    pub sampler: Sampler,
    pub state: State,
    /// The user's own shader.
    pub program: Option<Arc<Program>>,
}

impl Draw {
    /// A white triangle over the whole of `surface`.
    pub(crate) fn fullscreen(surface: Size) -> Self {
        Self {
            name: None,
            kind: "fullscreen",
            span: Span::default(),
            target: None,
            primitive: Primitive::Triangles,
            vertices: fullscreen_triangle().into(),
            indices: vec![0, 1, 2],
            transform: Mat4::IDENTITY,
            view: Mat4::IDENTITY,
            projection: Mat4::IDENTITY,
            texture: None,
            sampler: Sampler::default(),
            state: State::new(surface),
            program: None,
        }
    }

    /// Its name, or else its kind.
    pub(crate) fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(self.kind)
    }

    pub(crate) fn clip(&self, vertex: &Vertex) -> Clip {
        Clip(self.projection * (self.view * vertex.position))
    }

    /// Where a vertex lands in pixel space, unless it is behind the eye.
    pub(crate) fn on_screen(&self, vertex: &Vertex) -> Option<DVec2> {
        let Clip(clip) = self.clip(vertex);
        (clip.w > 0.0).then(|| self.state.viewport.to_pixels(clip.as_dvec4()))
    }

    pub(crate) fn primitives(&self) -> std::slice::ChunksExact<'_, u32> {
        self.indices.chunks_exact(self.primitive.corners())
    }

    /// Whether only the user's vertex shader knows where the vertices go.
    pub(crate) fn has_own_vertex_stage(&self) -> bool {
        self.program
            .as_ref()
            .is_some_and(|program| program.own_vertex_stage)
    }

    pub(crate) fn sampled_textures(&self) -> impl Iterator<Item = TextureId> {
        let built_in = self.texture.filter(|_| self.program.is_none());
        built_in
            .into_iter()
            .chain(self.program.iter().flat_map(|program| program.textures()))
    }
}

pub(crate) fn fullscreen_triangle() -> [Vertex; 3] {
    [Vec2::ZERO, Vec2::new(0.0, 2.0), Vec2::new(2.0, 0.0)].map(|uv| Vertex {
        uv,
        ..Vertex::at(Vec3::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0))
    })
}

impl Scene {
    pub(crate) fn surface(&self, target: Option<TextureId>) -> Surface {
        match target.map(|id| &self.textures[id.0].content) {
            Some(Content::Target(surface)) => *surface,
            _ => self.frame,
        }
    }

    /// The size of the frame.
    pub(crate) fn size(&self) -> Size {
        self.frame.size
    }

    /// What a pixel of the frame holds if nothing is drawn on it.
    pub(crate) fn clear_color(&self) -> color::Rgba {
        color::from_levels(self.frame.format.encode(self.frame.clear) * 255.0)
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.draws
            .iter()
            .any(|draw| draw.primitive == Primitive::Lines)
    }

    pub(crate) fn has_draws(&self) -> bool {
        !self.draws.is_empty()
    }

    pub(crate) fn has_own_shader(&self) -> bool {
        self.draws.iter().any(|draw| draw.program.is_some())
    }

    /// Roughly the memory that drawing it takes, in pixels.
    pub(crate) fn weight(&self) -> usize {
        let textures: usize = self
            .textures
            .iter()
            .map(|texture| texture.size().area())
            .sum();
        let vertices: usize = self.draws.iter().map(|draw| draw.vertices.len()).sum();
        self.frame.size.area() * self.frame.samples as usize + textures + vertices * 16
    }
}
