//! A grid of tiles from one atlas.

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::geometry::{Span, Texels};
use super::{Geometry, Shape, ShapeContext};
use crate::base::limits;
use crate::base::problem::{Result, require};
use crate::case::values::Position;
use crate::picture::geometry::Size;

/// A grid of tiles, one quad each.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Tilemap {
    /// The name of the atlas.
    texture: String,
    /// A tile's width and height in texels.
    tile: Size,
    /// Rows of tile numbers, counted row by row through the atlas; −1 is empty.
    map: Vec<Vec<i64>>,
    /// Texels between the atlas's edge and the first tile.
    #[serde(default)]
    margin: u32,
    /// Texels between tiles in the atlas.
    #[serde(default)]
    spacing: u32,
    /// The map's top left corner.
    #[serde(default)]
    at: Position,
}

impl Tilemap {
    /// The margin may be on both sides of the atlas or only on the first.
    fn tiles_along(&self, side: u32, tile: u32) -> i64 {
        let (room, step) = (
            i64::from(side) + i64::from(self.spacing),
            i64::from(tile) + i64::from(self.spacing),
        );
        let [one_margin, both_margins] =
            [1, 2].map(|margins| (room - margins * i64::from(self.margin)).max(0));
        if both_margins > 0 && both_margins % step == 0 {
            both_margins / step
        } else {
            one_margin / step
        }
    }
}

impl Shape for Tilemap {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let (texture, size) = setting.texture(&self.texture)?;
        require!(
            self.tile.area() > 0,
            "tile",
            "a tile must be at least 1 × 1"
        );
        let columns = self.tiles_along(size.width, self.tile.width);
        let count = columns * self.tiles_along(size.height, self.tile.height);
        require!(
            count > 0,
            "tile",
            "no {} tile fits in the {size} texture",
            self.tile
        );
        limits::check(
            "vertices",
            self.map.iter().map(|row| row.len() as u64 * 4).sum(),
            limits::VERTICES,
        )?;
        let (tile, mut geometry) = (self.tile.as_vec2(), Geometry::textured(texture));
        for (y, row) in self.map.iter().enumerate() {
            for (x, &number) in row.iter().enumerate().filter(|(_, number)| **number != -1) {
                require!(
                    (0..count).contains(&number),
                    "map",
                    "row {y} has tile {number}, but the tiles run from 0 to {}",
                    count - 1
                );
                let min = self.margin as f32
                    + Vec2::new((number % columns) as f32, (number / columns) as f32)
                        * (tile + self.spacing as f32);
                let cell = Vec2::new(
                    x as f32,
                    if setting.y_is_up {
                        self.map.len() - 1 - y
                    } else {
                        y
                    } as f32,
                );
                let span = Span {
                    min: self.at.0.truncate() + cell * tile,
                    max: self.at.0.truncate() + (cell + 1.0) * tile,
                };
                geometry.push_quad(
                    span,
                    self.at.0.z,
                    Texels {
                        min,
                        max: min + tile,
                        texture: size,
                    },
                    setting.y_is_up,
                );
            }
        }
        Ok(geometry)
    }
}
