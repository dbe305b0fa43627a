//! Seams, cracks and overlaps, and the thin things that are none of these.

use serde_json::json;

use super::pictures::{
    GROUND, ORANGE, SIZE, WHITE, assert_findings, assert_named, ground, tiles, with_box,
};
use crate::diagnose::{Hints, pair};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::Pixel;

fn with_pixels(mut frame: Frame, pixels: impl IntoIterator<Item = [u32; 2]>, color: Rgba) -> Frame {
    for [x, y] in pixels {
        frame[Pixel::new(x, y)] = color;
    }
    frame
}

#[test]
fn crossing_seams_are_two() {
    let column = with_box(tiles(), [50, 0, 1, SIZE.height], GROUND);
    let both = with_box(column, [0, 30, SIZE.width, 1], GROUND);
    let wanted = [
        json!({ "cause": "seam", "axis": "row", "at": 30 }),
        json!({ "cause": "seam", "axis": "column", "at": 50 }),
    ];
    assert_findings(&pair(&both, &tiles(), &Hints::default()), &wanted);
}

#[test]
fn a_seam_of_one_level_is_no_rounding() {
    let faint = with_box(ground(), [50, 0, 1, SIZE.height], [31, 41, 71, 255]);
    assert_named(&ground(), &faint, json!({ "cause": "seam", "at": 50 }));
}

/// It stands out only on the 14 rows below the bar.
#[test]
fn a_seam_that_runs_beside_a_bar_of_its_own_color() {
    let bar = || with_box(ground(), [51, 10, 8, 30], WHITE);
    let lined = with_box(bar(), [50, 16, 1, 38], WHITE);
    let wanted = json!({ "cause": "seam", "at": 50, "from": 16, "to": 53 });
    assert_named(&bar(), &lined, wanted);
}

#[test]
fn a_slanted_seam() {
    let mut image = tiles();
    for x in 0..SIZE.width {
        for level in &mut image[Pixel::new(x, 10 + x / 2)][..3] {
            *level /= 2;
        }
    }
    assert_named(
        &tiles(),
        &image,
        json!({ "cause": "seam", "axis": "slanted", "slopes": [0.5] }),
    );
}

/// Texels of 8 pixels, each 16 levels brighter than the last. Two tiles meet at column 64.
#[test]
fn a_step_between_tiles() {
    let grey = |level: u32| [level as u8, level as u8, level as u8, 255];
    let smooth = Frame::from_fn(SIZE, |pixel| grey(2 * pixel.x + 1));
    let stepped = Frame::from_fn(SIZE, |pixel| match pixel.x {
        60..64 => grey(120),
        64..68 => grey(136),
        _ => smooth[pixel],
    });
    let wanted =
        json!({ "cause": "seam", "kind": "step", "axis": "column", "at": 64, "from": 0, "to": 95 });
    assert_named(&smooth, &stepped, wanted);
}

#[test]
fn cracks_inside_a_shape() {
    let solid = || with_box(ground(), [10, 10, 100, 70], ORANGE);
    let cracked = with_pixels(solid(), [[20, 20], [41, 33], [62, 46], [83, 59]], GROUND);
    assert_named(
        &solid(),
        &cracked,
        json!({ "cause": "cracks", "kind": "specks", "pixels": 4, "first": [20, 20] }),
    );
}

#[test]
fn a_thin_ring_is_neither_cracks_nor_a_seam() {
    let ring = (0..360).map(|degrees| {
        let (sine, cosine) = (degrees as f32).to_radians().sin_cos();
        [(64.5 + 30.0 * cosine) as u32, (48.5 + 30.0 * sine) as u32]
    });
    assert_named(
        &ground(),
        &with_pixels(ground(), ring, WHITE),
        json!({ "cause": "added" }),
    );
}

/// Half of white over black is 128, and twice that is 191.
#[test]
fn an_edge_that_is_blended_twice() {
    let once = || {
        with_box(
            Frame::filled(SIZE, [0, 0, 0, 255]),
            [10, 10, 80, 40],
            [128, 128, 128, 255],
        )
    };
    let twice = with_box(once(), [50, 10, 1, 40], [191, 191, 191, 255]);
    assert_named(
        &once(),
        &twice,
        json!({ "cause": "double-blend", "alpha": 0.5 }),
    );
}

/// The line darkens the ground too, so it is not the ground that shows in it.
#[test]
fn a_dark_seam_is_not_taken_for_a_gap() {
    let reference = || with_box(ground(), [40, 0, 20, 48], [150, 200, 250, 255]);
    let on_box = with_box(reference(), [50, 0, 1, 48], [75, 100, 125, 255]);
    let image = with_box(on_box, [50, 48, 1, 48], [15, 20, 35, 255]);
    let wanted = json!({ "cause": "seam", "at": 50, "shows_through": "#000000" });
    assert_named(&reference(), &image, wanted);
}
