//! A small random scene that any rasteriser can draw.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Affine2, UVec2, Vec2};
use image::{Rgba, RgbaImage};

pub(super) const SIZE: UVec2 = UVec2::new(240, 180);

/// The side of the sprite, and of each tile of its atlas.
pub(super) const TEXELS: u32 = 12;

const CORNERS_OF_DISC: usize = 64;

/// The things in a scene, in the order in which they are drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Panel,
    Card,
    Disc,
    Star,
    Stroke,
    Sprite,
    /// What a fault has put in.
    Other,
}

#[derive(Clone)]
pub(super) enum Paint {
    Color([u8; 4]),
    /// The outline is in its texels.
    Texture {
        texels: RgbaImage,
        is_filtered: bool,
    },
}

#[derive(Clone)]
pub(super) struct Shape {
    pub part: Part,
    /// Each corner can be seen from their mean.
    pub outline: Vec<Vec2>,
    /// From the outline to the frame.
    pub place: Affine2,
    pub paint: Paint,
    /// The first column that is cut off.
    pub clip: Option<u32>,
}

impl Shape {
    pub(super) fn new(part: Part, outline: Vec<Vec2>, at: Vec2, color: [u8; 4]) -> Self {
        Self {
            part,
            outline,
            place: Affine2::from_translation(at),
            paint: Paint::Color(color),
            clip: None,
        }
    }

    pub(super) fn middle_of_outline(&self) -> Vec2 {
        self.outline.iter().sum::<Vec2>() / self.outline.len() as f32
    }

    /// In the frame.
    pub(super) fn center(&self) -> Vec2 {
        self.place.transform_point2(self.middle_of_outline())
    }

    pub(super) fn transform(&mut self, change: Affine2) {
        self.place = change * self.place;
    }

    pub(super) fn transform_in_place(&mut self, change: Affine2) {
        self.transform(about(self.center(), change));
    }
}

pub(super) fn about(pivot: Vec2, change: Affine2) -> Affine2 {
    Affine2::from_translation(pivot) * change * Affine2::from_translation(-pivot)
}

#[derive(Clone)]
pub(super) struct Scene {
    pub size: UVec2,
    pub ground: [u8; 4],
    pub is_smooth: bool,
    pub shapes: Vec<Shape>,
}

impl Scene {
    pub(super) fn random(random: &mut Rng) -> Self {
        let layout = [
            (Part::Panel, rectangle(80.0, 50.0), Vec2::new(16.0, 16.0)),
            (Part::Card, rectangle(44.0, 40.0), Vec2::new(176.0, 40.0)),
            (Part::Disc, disc(22.0), Vec2::new(170.0, 40.0)),
            (Part::Star, star(28.0), Vec2::new(180.0, 136.0)),
            (Part::Stroke, stroke(2.0), Vec2::new(16.0, 136.0)),
        ];
        let mut shapes = Vec::new();
        for (part, outline, at) in layout {
            shapes.push(Shape::new(
                part,
                outline,
                near(at, random),
                bright_color(random),
            ));
        }
        shapes.push(sprite(random));

        Self {
            size: SIZE,
            ground: [random.u8(20..60), random.u8(20..60), random.u8(20..60), 255],
            is_smooth: random.bool(),
            shapes,
        }
    }

    pub(super) fn part(&mut self, part: Part) -> &mut Shape {
        let found = self.shapes.iter_mut().find(|shape| shape.part == part);
        found.expect("a scene has each part")
    }

    pub(super) fn remove(&mut self, part: Part) {
        self.shapes.retain(|shape| shape.part != part);
    }

    pub(super) fn add(&mut self, outline: Vec<Vec2>, at: Vec2, color: [u8; 4]) {
        self.shapes
            .push(Shape::new(Part::Other, outline, at, color));
    }

    pub(super) fn transform(&mut self, change: Affine2) {
        for shape in &mut self.shapes {
            shape.transform(change);
        }
    }
}

fn near(at: Vec2, random: &mut Rng) -> Vec2 {
    at + Vec2::new(random.i8(-4..=4).into(), random.i8(-4..=4).into())
}

pub(super) fn bright_color(random: &mut Rng) -> [u8; 4] {
    [random.u8(90..), random.u8(90..), random.u8(90..), 255]
}

pub(super) fn rectangle(width: f32, height: f32) -> Vec<Vec2> {
    let far = Vec2::new(width, height);
    vec![Vec2::ZERO, far.with_y(0.0), far, far.with_x(0.0)]
}

pub(super) fn disc(radius: f32) -> Vec<Vec2> {
    round_the_origin(CORNERS_OF_DISC, |_| radius)
}

fn star(radius: f32) -> Vec<Vec2> {
    round_the_origin(10, |corner| [radius, 0.45 * radius][corner % 2])
}

fn round_the_origin(corners: usize, radius_of: impl Fn(usize) -> f32) -> Vec<Vec2> {
    let way = |corner: usize| Vec2::from_angle(TAU * corner as f32 / corners as f32);
    (0..corners)
        .map(|corner| way(corner) * radius_of(corner))
        .collect()
}

/// A slanted line.
pub(super) fn stroke(width: f32) -> Vec<Vec2> {
    let end = Vec2::new(100.0, 23.0);
    let side = end.perp().normalize() * width / 2.0;
    vec![-side, end - side, end + side, side]
}

pub(super) fn noise(width: u32, height: u32, random: &mut Rng) -> RgbaImage {
    RgbaImage::from_fn(width, height, |_, _| Rgba(bright_color(random)))
}

/// Magnified three times.
fn sprite(random: &mut Rng) -> Shape {
    let at = near(Vec2::new(104.0, 80.0), random);
    Shape {
        part: Part::Sprite,
        outline: rectangle(TEXELS as f32, TEXELS as f32),
        place: Affine2::from_scale_angle_translation(Vec2::splat(3.0), 0.0, at),
        paint: Paint::Texture {
            texels: noise(TEXELS, TEXELS, random),
            is_filtered: false,
        },
        clip: None,
    }
}
