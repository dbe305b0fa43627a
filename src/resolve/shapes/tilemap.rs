//! A grid of tiles from one atlas.

use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::quad::{TexelRect, TexturedQuad, WorldRect};
use super::{Geometry, Shape, ShapeContext};
use crate::base::limits;
use crate::base::problem::{Result, require};
use crate::case::values::Position;
use crate::picture::geometry::Size;
use crate::resolve::camera::YAxis;

/// The number in a map that leaves its cell empty.
const NO_TILE: i64 = -1;

const VERTICES_PER_TILE: u64 = 4;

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

/// How a texture divides into tiles.
struct TileAtlas {
    size: Size,
    columns: i64,
    tile_count: i64,
}

impl Shape for Tilemap {
    fn geometry(self, setting: &ShapeContext<'_>) -> Result<Geometry> {
        let (texture, size) = setting.texture(&self.texture)?;
        let atlas = self.atlas(size)?;

        let cell_count: u64 = self.map.iter().map(|row| row.len() as u64).sum();
        limits::check("vertices", cell_count * VERTICES_PER_TILE, limits::VERTICES)?;

        let mut geometry = Geometry::textured(texture);
        for (y, row) in self.map.iter().enumerate() {
            for (x, &number) in row.iter().enumerate() {
                if number == NO_TILE {
                    continue;
                }
                require!(
                    (0..atlas.tile_count).contains(&number),
                    "map",
                    "row {y} has tile {number}, but the tiles run from 0 to {}",
                    atlas.tile_count - 1
                );

                let quad = TexturedQuad {
                    rect: self.cell(x, y, setting.y_axis),
                    z: self.at.0.z,
                    texels: self.texels_of_tile(number, &atlas),
                };
                geometry.push_quad(&quad, setting.y_axis);
            }
        }
        Ok(geometry)
    }
}

impl Tilemap {
    fn atlas(&self, size: Size) -> Result<TileAtlas> {
        require!(
            self.tile.area() > 0,
            "tile",
            "a tile must be at least 1 × 1"
        );

        let columns = self.tiles_along(size.width, self.tile.width);
        let rows = self.tiles_along(size.height, self.tile.height);
        let tile_count = columns * rows;
        require!(
            tile_count > 0,
            "tile",
            "no {} tile fits in the {size} texture",
            self.tile
        );

        Ok(TileAtlas {
            size,
            columns,
            tile_count,
        })
    }

    /// The margin may be on both sides of the atlas or only on the first.
    fn tiles_along(&self, side: u32, tile: u32) -> i64 {
        let margin = i64::from(self.margin);
        let spacing = i64::from(self.spacing);
        let step = i64::from(tile) + spacing;
        // No spacing follows the last tile, so one is added to make every step the same.
        let room = i64::from(side) + spacing;

        let between_margins = room - 2 * margin;
        if between_margins > 0 && between_margins % step == 0 {
            return between_margins / step;
        }
        let after_margin = (room - margin).max(0);
        after_margin / step
    }

    fn texels_of_tile(&self, number: i64, atlas: &TileAtlas) -> TexelRect {
        let column = number % atlas.columns;
        let row = number / atlas.columns;

        let tile = self.tile.as_vec2();
        let step = tile + self.spacing as f32;
        let min = self.margin as f32 + Vec2::new(column as f32, row as f32) * step;
        TexelRect {
            min,
            max: min + tile,
            texture: atlas.size,
        }
    }

    fn cell(&self, x: usize, y: usize, y_axis: YAxis) -> WorldRect {
        // The first row is at the top of the screen under any camera.
        let world_row = match y_axis {
            YAxis::Up => self.map.len() - 1 - y,
            YAxis::Down => y,
        };

        let cell = Vec2::new(x as f32, world_row as f32);
        let origin = self.at.0.truncate();
        let tile = self.tile.as_vec2();
        WorldRect {
            min: origin + cell * tile,
            max: origin + (cell + 1.0) * tile,
        }
    }
}
