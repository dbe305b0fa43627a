//! What happens to a frame after it is drawn.

use fastrand::Rng;
use glam::{Mat3, Vec3};
use image::{Rgba, RgbaImage, imageops};
use serde_json::{Value, json};

use super::fault::{Fault, Regression};
use crate::edits::{encoded_twice, with_longer_stride, with_red_and_blue_swapped};

pub(super) const ALL: &[Fault] = &[
    Fault::new("Rows in reverse", |regression, _| {
        let finding = json!({ "cause": "flip", "axis": "y" });
        after_drawing(regression, imageops::flip_vertical, finding)
    }),
    Fault::new("A wrong stride", |regression, _| {
        let finding = json!({ "cause": "stride", "extra_pixels": 2 });
        after_drawing(regression, |frame| with_longer_stride(frame, 2), finding)
    }),
    Fault::new("BGRA for RGBA", |regression, _| {
        let finding = json!({ "cause": "channel-swap", "order": "bgra" });
        after_drawing(regression, with_red_and_blue_swapped, finding)
    }),
    Fault::new("sRGB twice", |regression, _| {
        let finding = json!({ "cause": "srgb", "kind": "encoded-twice" });
        after_drawing(regression, encoded_twice, finding)
    }),
    Fault::new("Stored as Display P3", |regression, _| {
        after_drawing(regression, in_display_p3, json!({ "cause": "color-space" }))
    }),
    Fault::new("Alpha multiplied in", |regression, _| {
        regression.prepare(|scene| scene.ground[3] = 160);
        let finding = json!({ "cause": "alpha", "kind": "premultiplied" });
        after_drawing(regression, premultiplied, finding)
    }),
    Fault::new("Other rounding", |regression, _| {
        let finding = json!({ "cause": "rounding" });
        after_drawing(regression, |frame| with_grain(frame, 3), finding)
    }),
    Fault::new("Heavy grain", |regression, _| {
        let finding = json!({ "cause": "unexplained" });
        after_drawing(regression, |frame| with_grain(frame, 20), finding)
    }),
];

/// In linear light, from the two spaces' primaries and their shared white.
const SRGB_TO_DISPLAY_P3: Mat3 = Mat3::from_cols_array(&[
    0.8225, 0.0332, 0.0171, 0.1775, 0.9668, 0.0724, 0.0, 0.0, 0.9105,
]);

fn after_drawing(
    regression: &mut Regression,
    edit: fn(&RgbaImage) -> RgbaImage,
    finding: Value,
) -> Value {
    regression.read_back = Some(edit);
    finding
}

fn mapped(frame: &RgbaImage, mut map: impl FnMut(Vec3, f32) -> Vec3) -> RgbaImage {
    let mut mapped = frame.clone();
    for Rgba([red, green, blue, alpha]) in mapped.pixels_mut() {
        let color = Vec3::from([*red, *green, *blue].map(f32::from)) / 255.0;
        let levels = (map(color, f32::from(*alpha) / 255.0) * 255.0).round();
        [*red, *green, *blue] = levels.to_array().map(|level| level as u8);
    }
    mapped
}

/// The curve's straight part near black is left out, since no scene is that dark.
fn in_display_p3(frame: &RgbaImage) -> RgbaImage {
    mapped(frame, |color, _| {
        let light = ((color + 0.055) / 1.055).powf(2.4);
        1.055 * (SRGB_TO_DISPLAY_P3 * light).powf(1.0 / 2.4) - 0.055
    })
}

fn premultiplied(frame: &RgbaImage) -> RgbaImage {
    mapped(frame, |color, alpha| color * alpha)
}

fn with_grain(frame: &RgbaImage, most_levels: i8) -> RgbaImage {
    let mut random = Rng::with_seed(1);
    mapped(frame, |color, _| {
        color + f32::from(random.i8(-most_levels..=most_levels)) / 255.0
    })
}
