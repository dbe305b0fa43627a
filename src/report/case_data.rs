//! One case's pixels for the report's script.
//!
//! A page opened from disk may neither fetch files nor read an image's pixels, and a canvas would
//! premultiply them anyway. A script that carries the stored values has none of these limits.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde_json::{Value, json};

use crate::judge::panels::Panels;
use crate::judge::targets::TargetPlane;
use crate::picture::Frame;
use crate::picture::plane::Plane;
use crate::results::{DrawSummary, KeptFrame};

/// Draws beyond these are left out of the page.
const MOST_DRAWS: usize = 2000;

/// About eight targets of 1920 by 1080. The page only names those that would pass it.
const MOST_TARGET_TEXELS: usize = 16 << 20;

/// The quickest level that compresses at all.
const COMPRESSION_LEVEL: u8 = 1;

pub(super) fn script(
    name: &str,
    panels: &Panels,
    kept: &[&KeptFrame],
    source: &str,
    draws: &[DrawSummary],
    targets: &[TargetPlane],
) -> String {
    let mut pictures = Vec::new();
    for panel in panels.in_colors().all() {
        pictures.push(panel.map(|panel| picture(&panel.frame)));
    }
    let listed_draws = &draws[..draws.len().min(MOST_DRAWS)];

    let data = json!({
        "name": name,
        "panels": pictures,
        "stills": slider_frames(kept),
        "source": source,
        "draws": listed_draws,
        "targets": target_planes(panels, targets),
    });
    format!(
        "document.dispatchEvent(new CustomEvent(\"rendercheck-data\", {{ detail: {data} }}));\n"
    )
}

fn slider_frames(kept: &[&KeptFrame]) -> Vec<Value> {
    // One frame leaves nothing to slide between.
    if kept.len() <= 1 {
        return Vec::new();
    }

    let mut frames = Vec::new();
    for kept in kept {
        frames.push(json!({
            "label": kept.label,
            "pass": kept.pass,
            "picture": picture(&kept.frame),
        }));
    }
    frames
}

/// A frame of floats is among them, since the panels show only colours.
fn target_planes(panels: &Panels, targets: &[TargetPlane]) -> Vec<Value> {
    let after = &panels.after.frame;
    let frame = after.floats().map(|_| TargetPlane {
        label: "After".to_owned(),
        plane: Plane::of_picture(after),
    });

    let mut room = MOST_TARGET_TEXELS;
    let mut planes = Vec::new();
    for TargetPlane { label, plane } in targets.iter().chain(&frame) {
        let fits = plane.size.area() <= room;
        if fits {
            room -= plane.size.area();
        }
        planes.push(json!({
            "label": label,
            "format": plane.format,
            "numbers": plane.format.numbers(),
            "channels": plane.format.channels(),
            "size": plane.size,
            "texels": fits.then(|| packed_texels(plane)),
        }));
    }
    planes
}

/// Little-endian words, one for each channel: integers as they are, and all else as floats.
fn packed_texels(plane: &Plane) -> String {
    let channels = plane.format.channels();
    let is_integer = plane.format.is_integer();
    let mut bytes = Vec::new();
    for texel in plane.texels() {
        for &number in &texel[..channels] {
            let word = if is_integer {
                number as i64 as u32
            } else {
                (number as f32).to_bits()
            };
            bytes.extend(word.to_le_bytes());
        }
    }
    STANDARD.encode(compress_to_vec_zlib(&bytes, COMPRESSION_LEVEL))
}

fn picture(frame: &Frame) -> Value {
    let packed = compress_to_vec_zlib(frame.bytes(), COMPRESSION_LEVEL);
    json!({ "size": frame.size(), "rgba": STANDARD.encode(packed) })
}
