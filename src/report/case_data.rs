//! One case's pixels for the report's script.
//!
//! A page opened from disk may neither fetch files nor read an image's pixels, and a canvas would
//! premultiply them anyway. A script that carries the stored values has none of these limits.

use base64::Engine;
use serde_json::{Value, json};

use crate::judge::panels::Panels;
use crate::picture::Frame;
use crate::results::{DrawSummary, KeptFrame};

fn picture(frame: &Frame) -> Value {
    let packed = miniz_oxide::deflate::compress_to_vec_zlib(frame.bytes(), 1);
    json!({ "size": frame.size(), "rgba": base64::engine::general_purpose::STANDARD.encode(packed) })
}

pub(crate) fn script(
    name: &str,
    panels: &Panels,
    stills: &[&KeptFrame],
    source: &str,
    draws: &[DrawSummary],
) -> String {
    let still = |still: &&KeptFrame| json!({ "label": still.label, "pass": still.pass, "picture": picture(&still.frame) });
    let stills: Value = stills
        .iter()
        .filter(|_| stills.len() > 1)
        .map(still)
        .collect();
    let panels = panels
        .all()
        .map(|panel| panel.map(|panel| picture(&panel.frame)));
    let data = json!({ "name": name, "panels": panels, "stills": stills, "source": source, "draws": &draws[..draws.len().min(2000)] });
    format!(
        "document.dispatchEvent(new CustomEvent(\"rendercheck-data\", {{ detail: {data} }}));\n"
    )
}
