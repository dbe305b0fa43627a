//! Generated textures.

use super::keys::{Pattern, TextureKeys};
use crate::base::problem::{Result, require};
use crate::input::params::unit_hash;
use crate::picture::Frame;
use crate::picture::color::{Color, Rgba};
use crate::picture::geometry::Pixel;

/// How many colours three bytes can hold.
const RGB_COLORS: f64 = (1 << 24) as f64;

pub(super) fn generate(pattern: Pattern, keys: &TextureKeys) -> Result<Frame> {
    let size = keys.stated_size()?;
    let cell = keys.cell.unwrap_or(1);
    require!(cell > 0, "cell", "`cell` must be at least 1");

    let colors = keys.colors.unwrap_or([Color::BLACK, Color::WHITE]);
    let colors = colors.map(Color::to_rgba);
    let seed = keys.seed.unwrap_or(0);

    Ok(Frame::from_fn(size, |texel| match pattern {
        Pattern::Checker => checker(texel, cell, colors),
        Pattern::Coords => coords(texel),
        Pattern::Noise => noise(texel, seed),
    }))
}

fn checker(texel: Pixel, cell: u32, colors: [Rgba; 2]) -> Rgba {
    let column = texel.x / cell;
    let row = texel.y / cell;
    colors[((column + row) % 2) as usize]
}

fn coords(texel: Pixel) -> Rgba {
    [texel.x as u8, texel.y as u8, 128, 255]
}

fn noise(texel: Pixel, seed: u64) -> Rgba {
    let random = unit_hash([seed, texel.x.into(), texel.y.into()]);
    let packed = (random * RGB_COLORS) as u32;
    let [red, green, blue, _] = packed.to_le_bytes();
    [red, green, blue, 255]
}
