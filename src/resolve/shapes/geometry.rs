//! What a shape yields, before colour, transform and camera.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use crate::base::problem::{Result, problem};
use crate::case::kind::Kind;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::picture::color::Color;
use crate::picture::geometry::Size;
use crate::resolve::Context;
use crate::scene::{Primitive, TextureId, Vertex};

pub(super) trait Shape: DeserializeOwned + JsonSchema {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry>;
}

pub(crate) type Build = fn(&Node, &ShapeContext<'_>) -> Result<Geometry>;

pub(super) const fn shape<T: Shape>(name: &'static str) -> Kind<Build> {
    Kind::<Build>::of::<T>(name, |node, setting| {
        deserialize::read_part::<T>(node, setting.context.params)?.geometry(setting)
    })
}

pub(crate) struct ShapeContext<'a> {
    pub context: &'a Context<'a>,
    pub y_is_up: bool,
    /// Whether the draw states a `wrap`, and so may read past the texture's edge on purpose.
    pub wraps: bool,
}

impl ShapeContext<'_> {
    pub(super) fn texture(&self, name: &str) -> Result<(TextureId, Size)> {
        self.context
            .texture(name)
            .map(|(id, texture)| (id, texture.size()))
            .map_err(|problem| problem.key("texture"))
    }

    /// `src`, or all of the texture.
    pub(super) fn source(&self, src: Option<[f32; 4]>, texture: Size) -> Result<Texels> {
        let size = texture.as_vec2();
        let Span { min, max } = Span::of(src.unwrap_or([0.0, 0.0, size.x, size.y]));
        if max.cmple(min).any() {
            return Err(problem!("`src` is empty")
                .key("src")
                .help("it is [x, y, width, height]; to mirror a sprite, use `flip`"));
        }
        if !self.wraps && (min.min_element() < 0.0 || max.cmpgt(size).any()) {
            return Err(problem!("`src` reaches outside the {texture} texture")
                .key("src")
                .help("if that is meant, state a `wrap`"));
        }
        Ok(Texels { min, max, texture })
    }
}

/// Values for each vertex by name, exactly as the user gave them, for the user's shader.
pub(crate) type Attributes = BTreeMap<String, Vec<[f64; 4]>>;

#[derive(Clone)]
pub(crate) struct Geometry {
    pub primitive: Primitive,
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    /// Indices of other kinds of primitive over the same vertices. Each list becomes a draw of its own.
    pub further: Vec<(Primitive, Vec<u32>)>,
    pub attributes: Attributes,
    pub has_linear_colors: bool,
    pub texture: Option<TextureId>,
    pub pivot: Vec3,
    pub color: Color,
    pub in_clip_space: bool,
}

/// A rectangle in the world.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub min: Vec2,
    pub max: Vec2,
}

impl Span {
    pub(super) fn of([x, y, width, height]: [f32; 4]) -> Self {
        Self {
            min: Vec2::new(x, y),
            max: Vec2::new(x + width, y + height),
        }
    }

    pub(super) fn sized(rect: [f32; 4], key: &'static str) -> Result<Self> {
        if rect[2] < 0.0 || rect[3] < 0.0 {
            return Err(problem!("`{key}` has a negative width or height")
                .key(key)
                .help("it is [x, y, width, height]"));
        }
        Ok(Self::of(rect))
    }

    pub(super) fn center(self) -> Vec3 {
        ((self.min + self.max) / 2.0).extend(0.0)
    }
}

/// A rectangle of a texture, in texels.
#[derive(Clone, Copy)]
pub(super) struct Texels {
    pub min: Vec2,
    pub max: Vec2,
    pub texture: Size,
}

impl Texels {
    pub(super) const WHOLE: Self = Self {
        min: Vec2::ZERO,
        max: Vec2::ONE,
        texture: Size::new(1, 1),
    };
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
        }
    }

    pub(super) fn textured(texture: TextureId) -> Self {
        Self {
            texture: Some(texture),
            ..Self::new(Primitive::Triangles)
        }
    }

    /// Adds a quad that faces the viewer and shows its texels upright.
    pub(super) fn push_quad(&mut self, span: Span, z: f32, texels: Texels, y_is_up: bool) {
        let (top, bottom) = if y_is_up {
            (span.max.y, span.min.y)
        } else {
            (span.min.y, span.max.y)
        };
        let (from, to) = (
            texels.min / texels.texture.as_vec2(),
            texels.max / texels.texture.as_vec2(),
        );
        let first = self.vertices.len() as u32;
        let corners = [
            (span.min.x, top, from.x, from.y),
            (span.max.x, top, to.x, from.y),
            (span.min.x, bottom, from.x, to.y),
            (span.max.x, bottom, to.x, to.y),
        ];
        self.vertices.extend(corners.map(|(x, y, u, v)| Vertex {
            uv: Vec2::new(u, v),
            normal: Vec3::Z,
            ..Vertex::at(Vec3::new(x, y, z))
        }));
        self.indices
            .extend([0, 2, 1, 1, 2, 3].map(|corner| first + corner));
    }

    pub(super) fn lines(ends: impl IntoIterator<Item = Vec3>, color: Color) -> Self {
        let vertices: Vec<Vertex> = ends.into_iter().map(Vertex::at).collect();
        Self {
            indices: (0..vertices.len() as u32).collect(),
            vertices,
            color,
            ..Self::new(Primitive::Lines)
        }
    }
}
