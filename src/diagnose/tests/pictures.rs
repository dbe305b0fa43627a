//! The pictures that the tests change, and what is found in them.

use glam::{Affine2, Vec2};
use serde_json::Value;
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Transform};

use crate::diagnose::{Diagnosis, Hints, pair};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Rect, Size};

pub(super) const SIZE: Size = Size::new(128, 96);

pub(super) const GROUND: Rgba = [30, 40, 70, 255];
pub(super) const ORANGE: Rgba = [240, 140, 40, 255];
pub(super) const GREEN: Rgba = [60, 200, 110, 255];
pub(super) const WHITE: Rgba = [255; 4];

/// A measured number is right if it is this near.
const MOST_ERROR: f64 = 0.12;

pub(super) fn ground() -> Frame {
    Frame::filled(SIZE, GROUND)
}

pub(super) fn with_box(mut frame: Frame, rect: [u32; 4], color: Rgba) -> Frame {
    for pixel in Rect::from(rect).pixels() {
        frame[pixel] = color;
    }
    frame
}

pub(super) fn with_sprite(mut frame: Frame, sprite: &Frame, [x, y]: [u32; 2]) -> Frame {
    let corner = Rect::new(x, y, 1, 1).corner();
    for pixel in sprite.rect().pixels() {
        frame[pixel.rect().moved(corner).corner()] = sprite[pixel];
    }
    frame
}

/// Random bright squares with sides of `cell` pixels.
pub(super) fn mosaic(size: Size, cell: u32) -> Frame {
    Frame::from_fn(size, |pixel| {
        let seed = u64::from(pixel.x / cell) << 32 | u64::from(pixel.y / cell);
        let mut random = fastrand::Rng::with_seed(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 7);
        [
            random.u8(90..230),
            random.u8(90..230),
            random.u8(90..230),
            255,
        ]
    })
}

/// Detail everywhere.
pub(super) fn tiles() -> Frame {
    mosaic(SIZE, 7)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Edges {
    Hard,
    Smooth,
}

/// Two slanted polygons drawn by tiny-skia, the left one and the right one each with its own transform.
pub(super) fn polygons(places: [Affine2; 2], edges: Edges) -> Frame {
    let left = [
        [14.0, 20.3],
        [49.2, 12.0],
        [38.6, 40.1],
        [55.0, 71.7],
        [19.4, 80.0],
    ];
    let right = [
        [76.3, 30.0],
        [101.0, 18.4],
        [115.7, 52.0],
        [94.1, 76.5],
        [90.0, 48.2],
    ];

    let mut pixmap = Pixmap::new(SIZE.width, SIZE.height).unwrap();
    pixmap.fill(tiny_skia::Color::from_rgba8(
        GROUND[0], GROUND[1], GROUND[2], 255,
    ));
    for ((corners, color), place) in [(left, ORANGE), (right, GREEN)].into_iter().zip(places) {
        let corners = corners.map(|corner| place.transform_point2(Vec2::from(corner)));
        let mut path = PathBuilder::new();
        path.move_to(corners[0].x, corners[0].y);
        for corner in &corners[1..] {
            path.line_to(corner.x, corner.y);
        }

        let mut paint = Paint::default();
        paint.set_color_rgba8(color[0], color[1], color[2], 255);
        paint.anti_alias = edges == Edges::Smooth;
        let path = path.finish().unwrap();
        pixmap.fill_path(
            &path,
            &paint,
            FillRule::Winding,
            Transform::identity(),
            None,
        );
    }
    Frame::new(SIZE, pixmap.data().as_chunks().0.to_vec())
}

pub(super) fn still_polygons(edges: Edges) -> Frame {
    polygons([Affine2::IDENTITY; 2], edges)
}

pub(super) fn with_grain(frame: &Frame, most_levels: i8) -> Frame {
    let mut random = fastrand::Rng::with_seed(5);
    let mut grainy = frame.crop(frame.rect());
    for pixel in frame.rect().pixels() {
        let by = random.i8(-most_levels..=most_levels);
        for level in &mut grainy[pixel][..3] {
            *level = level.saturating_add_signed(by);
        }
    }
    grainy
}

/// The findings are these, in order. Each has the given fields, or numbers close to them.
#[track_caller]
pub(super) fn assert_findings(diagnosis: &Diagnosis, wanted: &[Value]) {
    let found = serde_json::to_value(&diagnosis.findings).unwrap();
    assert_eq!(diagnosis.findings.len(), wanted.len(), "{found:#}");
    for (index, fields) in wanted.iter().enumerate() {
        for (key, value) in fields.as_object().unwrap() {
            let agrees = match (found[index][key].as_f64(), value.as_f64()) {
                (Some(measured), Some(expected)) => (measured - expected).abs() <= MOST_ERROR,
                _ => found[index][key] == *value,
            };
            assert!(agrees, "{key} should be {value} in {:#}", found[index]);
        }
    }
}

/// It is the only finding.
#[track_caller]
pub(super) fn assert_named(reference: &Frame, image: &Frame, wanted: Value) {
    assert_findings(&pair(image, reference, &Hints::default()), &[wanted]);
}
