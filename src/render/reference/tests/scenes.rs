//! Builds scenes in pixel space, and shows what they cover.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use wgpu::{CompareFunction, DepthBiasState, TextureFormat};

use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Size};
use crate::render::reference::render;
use crate::scene::state::Depth;
use crate::scene::{
    Buffers, Content, Draw, Format, Resources, Scene, Surface, TargetId, Texels, Texture,
    TextureId, Vertex,
};

/// A power of two, so that positions go to clip space and back with no rounding.
pub(super) const SIDE: u32 = 4;
pub(super) const SIZE: Size = Size::new(SIDE, SIDE);

pub(super) const BLACK: Rgba = [0, 0, 0, 255];
pub(super) const WHITE: Rgba = [255, 255, 255, 255];
pub(super) const RED: Rgba = [255, 0, 0, 255];
pub(super) const GREEN: Rgba = [0, 255, 0, 255];
pub(super) const BLUE: Rgba = [0, 0, 255, 255];

/// Cleared to black.
pub(super) const SURFACE: Surface = Surface {
    size: SIZE,
    format: Format::RGBA,
    clear: Vec4::W,
    samples: 1,
};

pub(super) const FIRST_TEXTURE: TextureId = TextureId(0);

/// Each target has depth, cleared to 1, and stencil.
pub(super) fn scene_with(frame: Surface, textures: Vec<Texture>, draws: Vec<Draw>) -> Scene {
    let depth_format = TextureFormat::Depth32FloatStencil8;
    let resources = Resources::new(frame, textures, Buffers::default(), depth_format, 1.0);
    let mut scene = Scene::new(resources);
    for draw in draws {
        scene.push(TargetId::Frame, draw);
    }
    scene
}

pub(super) fn scene(draws: Vec<Draw>) -> Scene {
    scene_with(SURFACE, Vec::new(), draws)
}

pub(super) fn drawn_on(frame: Surface, draws: Vec<Draw>) -> Frame {
    render(&scene_with(frame, Vec::new(), draws)).unwrap()
}

pub(super) fn drawn(draws: Vec<Draw>) -> Frame {
    drawn_on(SURFACE, draws)
}

/// A white vertex at a position in pixels.
pub(super) fn vertex([x, y]: [f32; 2]) -> Vertex {
    let half = SIDE as f32 / 2.0;
    Vertex::at(Vec3::new(x / half - 1.0, 1.0 - y / half, 0.0))
}

pub(super) fn triangle(corners: [[f32; 2]; 3]) -> Draw {
    Draw {
        vertices: corners.map(vertex).into(),
        ..Draw::fullscreen(SIZE)
    }
}

/// Two triangles, which share the diagonal from the top left. Its vertices run clockwise from there.
pub(super) fn rectangle([left, top]: [f32; 2], [right, bottom]: [f32; 2]) -> Draw {
    let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
    Draw {
        vertices: corners.map(vertex).into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        ..Draw::fullscreen(SIZE)
    }
}

/// The whole surface in one colour.
pub(super) fn fill(color: Rgba) -> Draw {
    colored(Draw::fullscreen(SIZE), color)
}

pub(super) fn colored(draw: Draw, color: Rgba) -> Draw {
    shaded(draw, color::levels(color) / 255.0)
}

pub(super) fn shaded(mut draw: Draw, color: Vec4) -> Draw {
    for vertex in &mut draw.vertices {
        vertex.color = color;
    }
    draw
}

/// Level at `depth`, tested with `compare`, and written.
pub(super) fn at_depth(mut draw: Draw, depth: f32, compare: CompareFunction) -> Draw {
    for vertex in &mut draw.vertices {
        vertex.position.z = depth;
    }
    draw.state.depth = Some(Depth {
        compare,
        write: true,
        bias: DepthBiasState::default(),
    });
    draw
}

/// The first texture over the whole surface.
pub(super) fn textured() -> Draw {
    Draw {
        texture: Some(FIRST_TEXTURE),
        ..Draw::fullscreen(SIZE)
    }
}

pub(super) fn texture(levels: Vec<Frame>, format: Format) -> Texture {
    let texels = Texels::new(levels.into_iter().map(Arc::new).collect(), format, false);
    Texture {
        name: "texels".to_owned(),
        content: Content::Texels(texels),
    }
}

/// One row of texels with these levels of red.
pub(super) fn red_texels(reds: &[u8]) -> Frame {
    let texels = reds.iter().map(|&red| [red, 0, 0, 255]).collect();
    Frame::new(Size::new(reds.len() as u32, 1), texels)
}

pub(super) fn top_left(frame: &Frame) -> Rgba {
    frame[Pixel::new(0, 0)]
}

/// The level of red in each pixel of the top row.
pub(super) fn reds(frame: &Frame) -> Vec<u8> {
    frame.row(0).iter().map(|pixel| pixel[0]).collect()
}

/// A string for each row: `.` is black, `#` white, `r`, `g` and `b` the primaries, `?` anything else.
pub(super) fn sketch(frame: &Frame) -> Vec<String> {
    (0..frame.size().height)
        .map(|y| frame.row(y).iter().copied().map(symbol).collect())
        .collect()
}

fn symbol(pixel: Rgba) -> char {
    match pixel {
        BLACK => '.',
        WHITE => '#',
        RED => 'r',
        GREEN => 'g',
        BLUE => 'b',
        _ => '?',
    }
}
