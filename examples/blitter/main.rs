//! A CPU sprite blitter, run as an external renderer: `blitter SCENE.json OUT.png FAULT`.
//!
//! With FAULT set to 1, a sub-rect's start is computed with the rect's own width as the stride.

use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use glam::{Mat2, Vec2, Vec4};
use image::{Rgba, RgbaImage};
use serde::Deserialize;

/// The version of SCENE.json that the types below describe.
const SCENE_VERSION: u32 = 1;

#[derive(Deserialize)]
struct Scene {
    version: u32,
    size: [u32; 2],
    clear: Vec4,
    textures: Vec<Texture>,
    draws: Vec<Draw>,
}

/// `rgba` and `indices` are in base64.
#[derive(Deserialize)]
struct Texture {
    size: [usize; 2],
    rgba: String,
    palette: Option<Vec<[u8; 4]>>,
    indices: Option<String>,
}

#[derive(Deserialize)]
struct Draw {
    kind: DrawKind,
    texture: Option<usize>,
    vertices: Vec<Vertex>,
}

impl Draw {
    /// The number of the texture, if this draw is a sprite.
    fn sprite_texture(&self) -> Option<usize> {
        match self.kind {
            DrawKind::Sprite => self.texture,
            DrawKind::Other => None,
        }
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
enum DrawKind {
    Sprite,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
struct Vertex {
    pixel: Vec2,
    uv: Vec2,
}

/// The stride with which the start of a sub-rect is computed.
#[derive(Clone, Copy)]
enum Stride {
    OfTexture,
    /// The fault.
    OfSubRect,
}

impl Stride {
    fn from_fault_argument(argument: &str) -> Self {
        match argument {
            "1" => Self::OfSubRect,
            _ => Self::OfTexture,
        }
    }
}

/// A texture's texels, row after row.
enum Texels {
    TrueColor(Vec<u8>),
    Indexed {
        indices: Vec<u8>,
        palette: Vec<[u8; 4]>,
    },
}

impl Texels {
    fn decode(texture: &Texture) -> Result<Self> {
        if let Some(indices) = &texture.indices
            && let Some(palette) = &texture.palette
        {
            return Ok(Self::Indexed {
                indices: BASE64.decode(indices)?,
                palette: palette.clone(),
            });
        }

        let bytes = BASE64.decode(&texture.rgba)?;
        Ok(Self::TrueColor(bytes))
    }

    fn color(&self, number: usize) -> [u8; 4] {
        match self {
            Self::TrueColor(bytes) => {
                let (colors, _) = bytes.as_chunks();
                colors[number]
            }
            Self::Indexed { indices, palette } => {
                let index = usize::from(indices[number]);
                palette[index]
            }
        }
    }
}

fn blit(frame: &mut RgbaImage, sprite: &[Vertex], texture: &Texture, stride: Stride) -> Result<()> {
    let [top_left, top_right, bottom_left, bottom_right, ..] = sprite else {
        bail!("a sprite has four corners");
    };
    let texels = Texels::decode(texture)?;

    // The sub-rect of the texture that the sprite shows.
    let [texture_width, texture_height] = texture.size;
    let texture_size = Vec2::new(texture_width as f32, texture_height as f32);
    let first = (top_left.uv * texture_size).round();
    let last = (bottom_right.uv * texture_size).round();
    let size = last - first;
    ensure!(
        size.min_element() > 0.0,
        "flipped sprites are not supported"
    );

    let start_stride = match stride {
        Stride::OfTexture => texture_width,
        Stride::OfSubRect => size.x as usize,
    };
    let start = first.y as usize * start_stride + first.x as usize;

    let top_edge = top_right.pixel - top_left.pixel;
    let left_edge = bottom_left.pixel - top_left.pixel;
    let frame_to_sprite = Mat2::from_cols(top_edge, left_edge).inverse();

    for (x, y, pixel) in frame.enumerate_pixels_mut() {
        let center = Vec2::new(x as f32, y as f32) + 0.5;
        let texel = frame_to_sprite * (center - top_left.pixel) * size;
        let is_inside = texel.min_element() >= 0.0 && texel.cmplt(size).all();
        if !is_inside {
            continue;
        }

        let color = texels.color(start + texel.y as usize * texture_width + texel.x as usize);
        let [.., alpha] = color;
        if alpha != 0 {
            *pixel = Rgba(color);
        }
    }
    Ok(())
}

fn render(scene: &Scene, stride: Stride) -> Result<RgbaImage> {
    let [width, height] = scene.size;
    let levels = (scene.clear * 255.0).round().to_array();
    let clear = Rgba(levels.map(|level| level as u8));
    let mut frame = RgbaImage::from_pixel(width, height, clear);

    for draw in &scene.draws {
        let texture = draw
            .sprite_texture()
            .context("only sprites are supported")?;
        blit(&mut frame, &draw.vertices, &scene.textures[texture], stride)?;
    }
    Ok(frame)
}

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [scene_path, output_path, fault] = &arguments[..] else {
        bail!("usage: blitter SCENE.json OUT.png FAULT");
    };

    let json = fs::read(scene_path)?;
    let scene: Scene = serde_json::from_slice(&json)?;
    ensure!(
        scene.version == SCENE_VERSION,
        "scene version {} is not supported",
        scene.version
    );

    let frame = render(&scene, Stride::from_fault_argument(fault))?;
    frame.save(output_path)?;
    Ok(())
}
