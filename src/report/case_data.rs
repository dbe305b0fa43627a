//! One case's pixels for the report's script.
//!
//! A page opened from disk may neither fetch files nor read an image's pixels, and a canvas would
//! premultiply them anyway. A script that carries the stored values has none of these limits.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use serde_json::{Value, json};

use crate::judge::panels::Panels;
use crate::picture::Frame;
use crate::results::{DrawSummary, KeptFrame};

/// Draws beyond these are left out of the page.
const MOST_DRAWS: usize = 2000;

/// The quickest level that compresses at all.
const COMPRESSION_LEVEL: u8 = 1;

pub(super) fn script(
    name: &str,
    panels: &Panels,
    kept: &[&KeptFrame],
    source: &str,
    draws: &[DrawSummary],
) -> String {
    let mut pictures = Vec::new();
    for panel in panels.all() {
        pictures.push(panel.map(|panel| picture(&panel.frame)));
    }
    let listed_draws = &draws[..draws.len().min(MOST_DRAWS)];

    let data = json!({
        "name": name,
        "panels": pictures,
        "stills": slider_frames(kept),
        "source": source,
        "draws": listed_draws,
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

fn picture(frame: &Frame) -> Value {
    let packed = compress_to_vec_zlib(frame.bytes(), COMPRESSION_LEVEL);
    json!({ "size": frame.size(), "rgba": STANDARD.encode(packed) })
}
