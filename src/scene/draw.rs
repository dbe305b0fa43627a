//! Vertices, and the state that they are drawn with.

use std::sync::Arc;

use glam::{DVec2, Mat4, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::program::{Binding, BoundTexture, Dispatch, EntryPoint, Program, Resource};
use super::state::{Sampler, State};
use super::{Resources, Route, TargetId, TextureId, View, Written};
use crate::base::problem::Span;
use crate::picture::geometry::Size;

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
    /// `None` if it draws into nothing but the whole target of its pass.
    pub route: Option<Arc<Route>>,
    /// A compute shader, which runs in its place. It then has no vertices.
    pub dispatch: Option<Arc<Dispatch>>,
}

impl Draw {
    /// A white triangle over the whole of `surface`.
    pub(crate) fn fullscreen(surface: Size) -> Self {
        Self {
            name: None,
            kind: "fullscreen",
            span: Span::default(),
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
            route: None,
            dispatch: None,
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
        if clip.w > 0.0 {
            Some(self.state.viewport.to_pixels(clip.as_dvec4()))
        } else {
            None
        }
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

    /// An own shader reads the draw's texture only through a binding.
    pub(crate) fn built_in_texture(&self) -> Option<TextureId> {
        if self.program.is_none() {
            self.texture
        } else {
            None
        }
    }

    /// Those of the built-in shader or of its own.
    pub(crate) fn textures(&self) -> impl Iterator<Item = BoundTexture> {
        let built_in = self.built_in_texture().map(BoundTexture::from);
        let bound = self
            .bindings()
            .iter()
            .filter_map(|binding| binding.resource.bound_texture());
        built_in.into_iter().chain(bound)
    }

    pub(crate) fn sampled_textures(&self) -> impl Iterator<Item = TextureId> {
        self.textures().map(|bound| bound.id)
    }

    /// Those of the user's own shader.
    pub(crate) fn stages(&self) -> impl Iterator<Item = &EntryPoint> {
        let drawing = self.program.iter().flat_map(|program| program.stages());
        drawing.chain(self.dispatch.iter().map(|dispatch| &dispatch.stage))
    }

    pub(crate) fn bindings(&self) -> &[Binding] {
        match (&self.program, &self.dispatch) {
            (Some(program), _) => &program.bindings,
            (_, Some(dispatch)) => &dispatch.bindings,
            _ => &[],
        }
    }

    /// The file of its fragment or compute stage.
    pub(crate) fn shader_file(&self) -> Option<&str> {
        Some(&self.stages().last()?.module.file)
    }

    /// `target` is that of its pass. `None` for a dispatch.
    pub(crate) fn route_in(&self, target: TargetId) -> Option<Route> {
        match &self.route {
            _ if self.dispatch.is_some() => None,
            Some(route) => Some(Route::clone(route)),
            None => Some(Route::plain(target)),
        }
    }

    pub(crate) fn draws_into(&self, target: TargetId, view: View) -> bool {
        self.route_in(target)
            .is_some_and(|route| route.views().any(|own| own == view))
    }

    /// Whether its shader has `view` as a storage texture to write.
    pub(crate) fn stores_into(&self, view: View) -> bool {
        self.stored_textures().any(|bound| bound.includes(view))
    }

    fn stored_textures(&self) -> impl Iterator<Item = BoundTexture> {
        self.textures().filter(|bound| bound.is_written())
    }

    /// The textures and the case's own buffers that its shader has, with the textures that those are made of.
    pub(crate) fn bound(&self, resources: &Resources) -> Vec<Written> {
        let mut bound = Vec::new();
        for id in self.sampled_textures() {
            let parts = resources.texture(id).content.parts();
            bound.extend(parts.iter().copied().chain([id]).map(Written::Texture));
        }
        for binding in self.bindings() {
            if let Resource::Buffer(id) = binding.resource
                && resources.buffers.name_of(id).is_some()
            {
                bound.push(Written::Buffer(id));
            }
        }
        bound
    }

    /// The textures and the case's own buffers that it writes. `target` is that of its pass.
    pub(crate) fn writes(&self, target: TargetId, resources: &Resources) -> Vec<Written> {
        let route = self.route_in(target);
        let drawn = route
            .iter()
            .flat_map(Route::views)
            .filter_map(|view| view.target.texture());
        let stored = self.stored_textures().map(|bound| bound.id);
        let mut written: Vec<Written> = drawn.chain(stored).map(Written::Texture).collect();

        for binding in self.bindings() {
            if let Resource::Buffer(id) = binding.resource
                && resources.buffers.name_of(id).is_some()
                && self.stages().any(|stage| stage.writes(binding))
            {
                written.push(Written::Buffer(id));
            }
        }
        written
    }

    /// Whether it has anything to draw, and anywhere to draw it.
    pub(crate) fn is_visible(&self) -> bool {
        !self.indices.is_empty() && self.state.scissor.area() > 0
    }
}

/// It is twice the size of clip space, so that its long side only touches a corner.
pub(crate) fn fullscreen_triangle() -> [Vertex; 3] {
    let corners = [Vec2::ZERO, Vec2::new(0.0, 2.0), Vec2::new(2.0, 0.0)];
    corners.map(|uv| {
        let position = Vec3::new(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0);
        Vertex {
            uv,
            ..Vertex::at(position)
        }
    })
}
