//! A CPU sprite blitter, run as an external renderer: `blitter SCENE.json OUT.png FAULT`.
//!
//! With FAULT set to 1, a sub-rect's start is computed with the rect's own width as the stride.

use anyhow::{Context, Result, ensure};
use base64::Engine;
use glam::{Mat2, Vec2, Vec4};
use serde::Deserialize;

#[derive(Deserialize)]
struct Scene {
    version: u32,
    size: [u32; 2],
    clear: Vec4,
    textures: Vec<Texture>,
    draws: Vec<Draw>,
}

#[derive(Deserialize)]
struct Texture {
    size: [usize; 2],
    rgba: String,
    palette: Option<Vec<[u8; 4]>>,
    indices: Option<String>,
}

#[derive(Deserialize)]
struct Draw {
    kind: String,
    texture: Option<usize>,
    vertices: Vec<Vertex>,
}

#[derive(Deserialize)]
struct Vertex {
    pixel: Vec2,
    uv: Vec2,
}

enum Memory {
    TrueColor(Vec<u8>),
    Indexed(Vec<u8>, Vec<[u8; 4]>),
}

impl Memory {
    fn of(texture: &Texture) -> Result<Self> {
        let bytes = |text: &str| base64::engine::general_purpose::STANDARD.decode(text);
        Ok(match texture.indices.as_ref().zip(texture.palette.clone()) {
            Some((indices, palette)) => Self::Indexed(bytes(indices)?, palette),
            None => Self::TrueColor(bytes(&texture.rgba)?),
        })
    }

    fn texel(&self, number: usize) -> [u8; 4] {
        match self {
            Self::TrueColor(bytes) => bytes.as_chunks().0[number],
            Self::Indexed(indices, palette) => palette[usize::from(indices[number])],
        }
    }
}

/// A sprite's vertices are its top left, top right, bottom left and bottom right corners.
fn blit(frame: &mut image::RgbaImage, sprite: &[Vertex], texture: &Texture, fault: bool) -> Result<()> {
    let (memory, [pitch, height]) = (Memory::of(texture)?, texture.size);
    let [first, last] = [0, 3].map(|corner| (sprite[corner].uv * Vec2::new(pitch as f32, height as f32)).round());
    let size = last - first;
    ensure!(size.min_element() > 0.0, "flipped sprites are not supported");
    let start = first.x as usize + first.y as usize * if fault { size.x as usize } else { pitch };
    let to_sprite = Mat2::from_cols(sprite[1].pixel - sprite[0].pixel, sprite[2].pixel - sprite[0].pixel).inverse();
    for (x, y, pixel) in frame.enumerate_pixels_mut() {
        let at = to_sprite * (Vec2::new(x as f32, y as f32) + 0.5 - sprite[0].pixel) * size;
        if at.min_element() >= 0.0 && at.cmplt(size).all() {
            let texel = memory.texel(start + at.y as usize * pitch + at.x as usize);
            pixel.0 = if texel[3] == 0 { pixel.0 } else { texel };
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [scene, output, fault] = &arguments[..] else { anyhow::bail!("usage: blitter SCENE.json OUT.png FAULT") };
    let scene: Scene = serde_json::from_slice(&std::fs::read(scene)?)?;
    ensure!(scene.version == 1, "scene version {} is not supported", scene.version);
    let clear = (scene.clear * 255.0).round().to_array().map(|level| level as u8);
    let mut frame = image::RgbaImage::from_pixel(scene.size[0], scene.size[1], clear.into());
    for draw in &scene.draws {
        let texture = draw.texture.filter(|_| draw.kind == "sprite").context("only sprites are supported")?;
        blit(&mut frame, &draw.vertices, &scene.textures[texture], fault == "1")?;
    }
    Ok(frame.save(output)?)
}
