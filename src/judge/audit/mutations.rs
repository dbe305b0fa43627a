//! The classic faults, put into a scene or its frame.

use std::cmp::Reverse;
use std::fmt;

use glam::{Mat4, Vec2, Vec4, vec3};
use wgpu::BlendState;

use crate::diagnose;
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::difference::SHORT_SEAM_PIXELS;
use crate::picture::geometry::{Pixel, Rect};
use crate::scene::{Draw, Scene, TargetId};

/// Each costs a frame and all its checks, so only the first draws are dropped.
const MOST_DROPPED: usize = 64;
/// What a seam shows in a frame whose background is not known.
const BLACK: Rgba = [0, 0, 0, 255];

#[derive(Clone, Copy)]
pub(super) enum Mutation<'a> {
    HalfPixelOffset,
    WholePixelOffset,
    ShortProjection,
    Seam,
    ShortSeam,
    RowStride,
    VerticalFlip,
    SwappedChannels,
    EncodedTwice,
    NeverEncoded,
    AlphaTwice,
    /// By its number in the scene.
    Dropped(&'a Scene, usize),
}

pub(super) enum Mutant {
    /// Still to be drawn.
    Scene(Scene),
    Frame(Frame),
}

/// `scene` is `None` for a frame drawn elsewhere.
pub(super) fn all(scene: Option<&Scene>) -> Vec<Mutation<'_>> {
    let mut mutations = vec![
        Mutation::HalfPixelOffset,
        Mutation::WholePixelOffset,
        Mutation::ShortProjection,
        Mutation::Seam,
        Mutation::RowStride,
        Mutation::VerticalFlip,
        Mutation::SwappedChannels,
        Mutation::EncodedTwice,
        Mutation::NeverEncoded,
        Mutation::AlphaTwice,
    ];
    match scene {
        Some(scene) => {
            for number in 0..scene.draws().count().min(MOST_DROPPED) {
                mutations.push(Mutation::Dropped(scene, number));
            }
        }
        // A frame from elsewhere has no draws to drop. This is its fault of one small part.
        None => mutations.push(Mutation::ShortSeam),
    }
    mutations
}

impl fmt::Display for Mutation<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::HalfPixelOffset => "a half-pixel offset",
            Self::WholePixelOffset => "a whole-pixel offset",
            Self::ShortProjection => "a projection of width − 1",
            Self::Seam => "a seam",
            Self::ShortSeam => "a short seam",
            Self::RowStride => "a wrong row stride",
            Self::VerticalFlip => "a vertical flip",
            Self::SwappedChannels => "swapped red and blue",
            Self::EncodedTwice => "sRGB encoded twice",
            Self::NeverEncoded => "sRGB never encoded",
            Self::AlphaTwice => "alpha multiplied twice",
            Self::Dropped(scene, number) => {
                let label = scene.draws().nth(number).map_or("", Draw::label);
                return write!(f, "dropping draw {} ({label})", number + 1);
            }
        })
    }
}

impl Mutation<'_> {
    /// The kinds of assertion that are made for this fault.
    pub(super) fn remedy(self, is_drawn_here: bool) -> &'static str {
        match self {
            Self::HalfPixelOffset if !is_drawn_here => "`edges` or `subpixel-edge`",
            Self::Seam if !is_drawn_here => "`no-seam` or `fill`",
            Self::ShortSeam => "`fill` or `count`",
            Self::HalfPixelOffset => "`aligned`, `on-grid` or `subpixel-edge`",
            Self::WholePixelOffset => "`bounds` or `edges`",
            Self::ShortProjection => "`edges` near the right and bottom",
            Self::Seam => "`covered` or `no-seam`",
            Self::RowStride => "`edges` on a low row",
            Self::VerticalFlip => "`bounds`",
            Self::SwappedChannels => "`pixel` on a colour that is not grey",
            Self::EncodedTwice | Self::NeverEncoded => "`pixel` on a mid-tone",
            Self::AlphaTwice => "`pixel` on something translucent",
            Self::Dropped(..) => "`count` or `bounds` on its colour",
        }
    }

    /// With no scene, the frame is edited as a picture.
    pub(super) fn apply(self, scene: Option<&Scene>, frame: &Frame) -> Mutant {
        match self {
            Self::HalfPixelOffset => moved(scene, frame, Vec2::ONE, Vec2::splat(-0.5)),
            Self::WholePixelOffset => moved(scene, frame, Vec2::ONE, Vec2::ONE),
            Self::ShortProjection => {
                let size = frame.size().as_vec2();
                moved(scene, frame, size / (size - 1.0).max(Vec2::ONE), Vec2::ZERO)
            }
            Self::Seam => with_seam(scene, frame),
            Self::ShortSeam => Mutant::Frame(with_short_seam(frame)),
            Self::RowStride => Mutant::Frame(sheared(frame)),
            Self::VerticalFlip => Mutant::Frame(frame.flipped(false, true)),
            Self::SwappedChannels => Mutant::Frame(frame.map(|[r, g, b, a]| [b, g, r, a])),
            Self::EncodedTwice => Mutant::Frame(curved(frame, color::linear_to_srgb)),
            Self::NeverEncoded => Mutant::Frame(curved(frame, color::srgb_to_linear)),
            Self::AlphaTwice => match scene {
                Some(scene) => Mutant::Scene(with_alpha_twice(scene)),
                None => Mutant::Frame(frame.map(color::premultiplied)),
            },
            Self::Dropped(scene, number) => Mutant::Scene(without_draw(scene, number)),
        }
    }
}

/// Read as if each row were a pixel longer.
fn sheared(frame: &Frame) -> Frame {
    let size = frame.size();
    Frame::from_fn(size, |pixel| {
        let index = size.index(pixel) + pixel.y as usize;
        frame.pixels()[index % size.area()]
    })
}

fn curved(frame: &Frame, curve: fn(f32) -> f32) -> Frame {
    frame.map(|pixel| {
        let shaded = color::map_rgb(color::levels(pixel) / 255.0, curve);
        color::from_levels(shaded * 255.0)
    })
}

/// Scaled about the top left corner, then moved, in pixels.
fn moved(scene: Option<&Scene>, frame: &Frame, scale: Vec2, by: Vec2) -> Mutant {
    let Some(scene) = scene else {
        return Mutant::Frame(diagnose::resampled(frame, scale.as_dvec2(), by.as_dvec2()));
    };
    let mut mutant = scene.clone();
    for draw in mutant.frame_draws_mut() {
        move_draw(draw, scale, by);
    }
    Mutant::Scene(mutant)
}

fn move_draw(draw: &mut Draw, scale: Vec2, by: Vec2) {
    let view = &mut draw.state.viewport;
    // A user's shader has its matrices baked in already.
    if draw.program.is_some() {
        view.x += by.x;
        view.y += by.y;
        view.width *= scale.x;
        view.height *= scale.y;
        return;
    }
    // Clip space is 2 wide, scales about its centre, and has y up.
    let shift = by * 2.0 / Vec2::new(view.width, view.height) + (scale - 1.0);
    let translation = Mat4::from_translation(vec3(shift.x, -shift.y, 0.0));
    draw.projection = translation * Mat4::from_scale(scale.extend(1.0)) * draw.projection;
}

fn with_seam(scene: Option<&Scene>, frame: &Frame) -> Mutant {
    let background = scene.map_or(BLACK, Scene::clear_color);
    let column = fullest_column(frame, background);
    match scene {
        Some(scene) => Mutant::Scene(without_column(scene, column)),
        None => Mutant::Frame(Frame::from_fn(frame.size(), |pixel| {
            if pixel.x == column {
                background
            } else {
                frame[pixel]
            }
        })),
    }
}

/// Where it shows most, in the column that has most on it.
fn with_short_seam(frame: &Frame) -> Frame {
    let height = frame.size().height;
    let length = (SHORT_SEAM_PIXELS as u32).min(height.div_ceil(2));
    let column = fullest_column(frame, BLACK);

    let places = (0..=height - length).map(|top| Rect::new(column, top, 1, length));
    let plainest = places.max_by_key(|place| {
        let contrast: u32 = place
            .pixels()
            .map(|pixel| u32::from(color::distance(frame[pixel], BLACK)))
            .sum();
        (contrast, Reverse((2 * place.y + length).abs_diff(height)))
    });
    Frame::from_fn(frame.size(), |pixel| {
        if plainest.is_some_and(|seam| seam.contains(pixel)) {
            BLACK
        } else {
            frame[pixel]
        }
    })
}

/// The one that has most on it, and the middlemost of equals.
fn fullest_column(frame: &Frame, background: Rgba) -> u32 {
    let size = frame.size();
    let fullest = (0..size.width).max_by_key(|&x| {
        let filled = (0..size.height).filter(|&y| frame[Pixel::new(x, y)] != background);
        (filled.count(), Reverse(x.abs_diff(size.width / 2)))
    });
    fullest.unwrap_or(0)
}

/// Each draw into the frame is made twice, scissored to either side of the column.
fn without_column(scene: &Scene, column: u32) -> Scene {
    let size = scene.size();
    let left = Rect::new(0, 0, column, size.height);
    let right = Rect::new(column + 1, 0, size.width - column - 1, size.height);
    let mut mutant = Scene::new(scene.resources.clone());
    for (target, draw) in scene.targeted_draws() {
        if target != TargetId::Frame {
            mutant.push(target, draw.clone());
            continue;
        }
        for side in [left, right] {
            let mut part = draw.clone();
            part.state.scissor = draw.state.scissor.intersection(side);
            mutant.push(target, part);
        }
    }
    mutant
}

fn with_alpha_twice(scene: &Scene) -> Scene {
    let mut mutant = scene.clone();
    for draw in mutant.draws_mut() {
        for vertex in &mut draw.vertices {
            vertex.color *= Vec4::splat(vertex.color.w).with_w(1.0);
        }
        if draw.state.blend == BlendState::PREMULTIPLIED_ALPHA_BLENDING {
            draw.state.blend = BlendState::ALPHA_BLENDING;
        }
    }
    mutant
}

fn without_draw(scene: &Scene, dropped: usize) -> Scene {
    let mut mutant = Scene::new(scene.resources.clone());
    for (number, (target, draw)) in scene.targeted_draws().enumerate() {
        if number != dropped {
            mutant.push(target, draw.clone());
        }
    }
    mutant
}
