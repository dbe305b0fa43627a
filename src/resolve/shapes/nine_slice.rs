//! A panel whose corners keep their size while the rest stretches.

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::geometry::{Span, Texels};
use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::{Result, problem, require};
use crate::case::values::OneOrMore;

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
        let (src, dst) = (
            setting.source(self.src, size)?,
            Span::sized(self.dst, "dst")?,
        );
        let (before, after) = match *self.border.as_slice() {
            [all] => (Vec2::splat(all), Vec2::splat(all)),
            [across, down] => (Vec2::new(across, down), Vec2::new(across, down)),
            [left, top, right, bottom] => (Vec2::new(left, top), Vec2::new(right, bottom)),
            _ => return Err(problem!("`border` is one, two or four numbers").key("border")),
        };
        require!(
            before.min(after).min_element() >= 0.0,
            "border",
            "a border cannot be negative"
        );
        require!(
            (before + after).cmplt(src.max - src.min).all(),
            "border",
            "the borders leave nothing of `src` to stretch"
        );
        require!(
            (before + after)
                .cmple(Vec2::from_slice(&self.dst[2..]))
                .all(),
            "dst",
            "`dst` is smaller than the borders"
        );
        let texel_cuts = [src.min, src.min + before, src.max - after, src.max];
        let (low, high) = if setting.y_is_up {
            (before.with_y(after.y), after.with_y(before.y))
        } else {
            (before, after)
        };
        let cuts = [dst.min, dst.min + low, dst.max - high, dst.max];
        let mut geometry = Geometry {
            pivot: dst.center(),
            ..Geometry::textured(texture)
        };
        for (row, column) in (0..3).flat_map(|row| (0..3).map(move |column| (row, column))) {
            let cell = |cuts: &[Vec2; 4], row: usize| {
                (
                    cuts[column].with_y(cuts[row].y),
                    cuts[column + 1].with_y(cuts[row + 1].y),
                )
            };
            let ((min, max), (from, to)) = (
                cell(&cuts, if setting.y_is_up { 2 - row } else { row }),
                cell(&texel_cuts, row),
            );
            if min.cmplt(max).all() {
                geometry.push_quad(
                    Span { min, max },
                    0.0,
                    Texels {
                        min: from,
                        max: to,
                        texture: size,
                    },
                    setting.y_is_up,
                );
            }
        }
        Ok(geometry)
    }
}
