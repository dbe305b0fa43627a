//! A panel whose corners keep their size while the rest stretches.

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::quad::{TexelRect, TexturedQuad, WorldRect};
use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::{Result, problem, require};
use crate::case::values::OneOrMore;
use crate::resolve::camera::YAxis;

/// Across, and also down.
const SLICES: usize = 3;

/// Nine quads: fixed corners, stretched edges and a stretched middle.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NineSlice {
    /// The name of a texture.
    texture: String,
    /// The texels to slice. All of them by default.
    src: Option<[f32; 4]>,
    /// Texels that do not stretch: one number, `[across, down]` or `[left, top, right, bottom]`.
    border: OneOrMore<f32>,
    /// The rectangle to fill.
    dst: [f32; 4],
}

impl Shape for NineSlice {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let (texture, size) = setting.texture(&self.texture)?;
        let src = setting.source(self.src, size)?;
        let dst = WorldRect::checked(self.dst, "dst")?;
        let borders = SliceBorders::read(self.border.as_slice())?;
        self.check_fit(borders, src)?;

        let texel_cuts = borders.cut(src.min, src.max);
        let world_cuts = borders.in_world(setting.y_axis).cut(dst.min, dst.max);

        let mut geometry = Geometry::textured(texture);
        geometry.pivot = dst.center();
        for row in 0..SLICES {
            let world_row = match setting.y_axis {
                YAxis::Up => SLICES - 1 - row,
                YAxis::Down => row,
            };
            for column in 0..SLICES {
                let rect = world_cuts.slice(column, world_row);
                let has_area = rect.min.cmplt(rect.max).all();
                if !has_area {
                    continue;
                }

                let WorldRect { min, max } = texel_cuts.slice(column, row);
                let texels = TexelRect { min, max, ..src };
                let quad = TexturedQuad {
                    rect,
                    z: 0.0,
                    texels,
                };
                geometry.push_quad(&quad, setting.y_axis);
            }
        }
        Ok(geometry)
    }
}

impl NineSlice {
    fn check_fit(&self, borders: SliceBorders, src: TexelRect) -> Result<()> {
        let thinnest = borders.before.min(borders.after).min_element();
        require!(thinnest >= 0.0, "border", "a border cannot be negative");

        let both = borders.before + borders.after;
        require!(
            both.cmplt(src.max - src.min).all(),
            "border",
            "the borders leave nothing of `src` to stretch"
        );

        let [_, _, width, height] = self.dst;
        require!(
            both.cmple(Vec2::new(width, height)).all(),
            "dst",
            "`dst` is smaller than the borders"
        );
        Ok(())
    }
}

/// How thick the parts are that do not stretch.
#[derive(Clone, Copy)]
struct SliceBorders {
    /// At the least x and y.
    before: Vec2,
    /// At the greatest.
    after: Vec2,
}

impl SliceBorders {
    fn read(numbers: &[f32]) -> Result<Self> {
        let [left, top, right, bottom] = match *numbers {
            [all] => [all; 4],
            [across, down] => [across, down, across, down],
            [left, top, right, bottom] => [left, top, right, bottom],
            _ => return Err(problem!("`border` is one, two or four numbers").key("border")),
        };
        Ok(Self {
            before: Vec2::new(left, top),
            after: Vec2::new(right, bottom),
        })
    }

    /// Where y runs up, it is the bottom border that has the least y.
    fn in_world(self, y_axis: YAxis) -> Self {
        match y_axis {
            YAxis::Up => Self {
                before: self.before.with_y(self.after.y),
                after: self.after.with_y(self.before.y),
            },
            YAxis::Down => self,
        }
    }

    fn cut(self, min: Vec2, max: Vec2) -> SliceCuts {
        SliceCuts([min, min + self.before, max - self.after, max])
    }
}

/// The x and the y of the edges of the slices, from least to greatest.
struct SliceCuts([Vec2; SLICES + 1]);

impl SliceCuts {
    fn slice(&self, column: usize, row: usize) -> WorldRect {
        let Self(cuts) = self;
        WorldRect {
            min: Vec2::new(cuts[column].x, cuts[row].y),
            max: Vec2::new(cuts[column + 1].x, cuts[row + 1].y),
        }
    }
}
