//! What a shape yields, before colour, transform and camera.

use std::collections::BTreeMap;

use glam::Vec3;

use super::Compute;
use super::quad::TexturedQuad;
use crate::picture::color::Color;
use crate::resolve::camera::YAxis;
use crate::scene::{Primitive, TextureId, Vertex};

/// Values for each vertex by name, exactly as the user gave them, for the user's shader.
pub(crate) type Attributes = BTreeMap<String, Vec<[f64; 4]>>;

#[derive(Clone)]
pub(crate) struct Geometry {
    pub primitive: Primitive,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Indices of other kinds of primitive over the same vertices. Each list becomes a draw of its
    /// own.
    pub further: Vec<(Primitive, Vec<u32>)>,
    pub attributes: Attributes,
    /// The vertices' colours are linear light, not stored values.
    pub has_linear_colors: bool,
    pub texture: Option<TextureId>,
    /// For a draw that states no `pivot`.
    pub pivot: Vec3,
    /// For a draw that states no `color`.
    pub color: Color,
    /// No camera applies to it.
    pub in_clip_space: bool,
    /// What runs in the place of a draw.
    pub compute: Option<Compute>,
}

impl Geometry {
    pub(crate) fn new(primitive: Primitive) -> Self {
        Self {
            primitive,
            vertices: Vec::new(),
            indices: Vec::new(),
            further: Vec::new(),
            attributes: Attributes::new(),
            has_linear_colors: false,
            texture: None,
            pivot: Vec3::ZERO,
            color: Color::WHITE,
            in_clip_space: false,
            compute: None,
        }
    }

    /// Empty, and ready for quads.
    pub(super) fn textured(texture: TextureId) -> Self {
        Self {
            texture: Some(texture),
            ..Self::new(Primitive::Triangles)
        }
    }

    /// Empty, with room for `count` lines.
    pub(super) fn for_lines(count: usize, color: Color) -> Self {
        Self {
            vertices: Vec::with_capacity(2 * count),
            indices: Vec::with_capacity(2 * count),
            color,
            ..Self::new(Primitive::Lines)
        }
    }

    pub(super) fn push_quad(&mut self, quad: &TexturedQuad, y_axis: YAxis) {
        let first = self.vertices.len() as u32;
        let indices = TexturedQuad::INDICES.map(|corner| first + corner);
        self.vertices.extend(quad.corners(y_axis));
        self.indices.extend(indices);
    }

    pub(super) fn push_line(&mut self, from: Vec3, to: Vec3) {
        let first = self.vertices.len() as u32;
        self.vertices.extend([Vertex::at(from), Vertex::at(to)]);
        self.indices.extend([first, first + 1]);
    }
}
