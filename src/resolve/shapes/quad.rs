//! A rectangle of a texture, shown on a rectangle in the world.

use glam::{Vec2, Vec3};

use crate::base::problem::{Result, problem};
use crate::picture::geometry::Size;
use crate::resolve::camera::YAxis;
use crate::scene::Vertex;

#[derive(Clone, Copy)]
pub(super) struct WorldRect {
    pub min: Vec2,
    pub max: Vec2,
}

impl WorldRect {
    pub(super) fn new([x, y, width, height]: [f32; 4]) -> Self {
        Self {
            min: Vec2::new(x, y),
            max: Vec2::new(x + width, y + height),
        }
    }

    /// The rectangle that is written under `key`, unless it is inside out.
    pub(super) fn checked(rect: [f32; 4], key: &'static str) -> Result<Self> {
        let [_, _, width, height] = rect;
        if width < 0.0 || height < 0.0 {
            return Err(problem!("`{key}` has a negative width or height")
                .key(key)
                .help("it is [x, y, width, height]"));
        }
        Ok(Self::new(rect))
    }

    pub(super) fn center(self) -> Vec3 {
        let center = (self.min + self.max) / 2.0;
        center.extend(0.0)
    }
}

/// A rectangle of a texture, in texels.
#[derive(Clone, Copy)]
pub(super) struct TexelRect {
    pub min: Vec2,
    pub max: Vec2,
    pub texture: Size,
}

impl TexelRect {
    /// UVs from 0 to 1, whatever the texture.
    pub(super) const WHOLE: Self = Self {
        min: Vec2::ZERO,
        max: Vec2::ONE,
        texture: Size::new(1, 1),
    };
}

/// Faces the viewer and shows its texels upright.
pub(super) struct TexturedQuad {
    pub rect: WorldRect,
    pub z: f32,
    pub texels: TexelRect,
}

impl TexturedQuad {
    /// Two triangles over [`Self::corners`], each counter-clockwise on screen.
    pub(super) const INDICES: [u32; 6] = [0, 2, 1, 1, 2, 3];

    /// Top left, top right, bottom left and bottom right, as seen on screen.
    pub(super) fn corners(&self, y_axis: YAxis) -> [Vertex; 4] {
        let WorldRect { min, max } = self.rect;
        let [top, bottom] = match y_axis {
            YAxis::Up => [max.y, min.y],
            YAxis::Down => [min.y, max.y],
        };

        let size = self.texels.texture.as_vec2();
        let from = self.texels.min / size;
        let to = self.texels.max / size;

        [
            self.corner(min.x, top, Vec2::new(from.x, from.y)),
            self.corner(max.x, top, Vec2::new(to.x, from.y)),
            self.corner(min.x, bottom, Vec2::new(from.x, to.y)),
            self.corner(max.x, bottom, Vec2::new(to.x, to.y)),
        ]
    }

    fn corner(&self, x: f32, y: f32, uv: Vec2) -> Vertex {
        Vertex {
            uv,
            normal: Vec3::Z,
            ..Vertex::at(Vec3::new(x, y, self.z))
        }
    }
}
