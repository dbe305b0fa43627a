//! One case's pixels for the report's script.
//!
//! A page opened from disk may neither fetch files nor read an image's pixels, and a canvas would
//! premultiply them anyway. A script that carries the stored values has none of these limits.

use std::collections::HashMap;
use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::ZlibEncoder;
use serde::Serialize;
use serde_json::{Value, json};

use crate::judge::evidence::Stop;
use crate::judge::panels::Panels;
use crate::judge::targets::TargetPlane;
use crate::picture::Frame;
use crate::picture::geometry::Size;
use crate::picture::plane::Plane;
use crate::results::{Check, DrawSummary};

/// Draws beyond these are only counted.
const MOST_DRAWS: usize = 300;

/// About eight targets of 1920 by 1080. The page only names those that would pass it.
const MOST_TARGET_TEXELS: usize = 16 << 20;

#[derive(Default, Serialize)]
pub(super) struct CaseData<'a> {
    name: &'a str,
    pictures: Vec<PackedPicture>,
    /// By their digests. Moments often share a picture, and so do panels.
    #[serde(skip)]
    picture_places: HashMap<String, usize>,
    moments: Vec<MomentData<'a>>,
    /// The place of the moment that the findings, the draws and the targets are of.
    pub opening: usize,
    pub left_out: &'a str,
    /// The places of the findings that a check made at another moment.
    pub found_elsewhere: Vec<usize>,
    pub source: &'a str,
    draws: &'a [DrawSummary],
    draw_count: usize,
    targets: Vec<Value>,
}

#[derive(Serialize)]
struct PackedPicture {
    size: Size,
    rgba: String,
}

#[derive(Serialize)]
struct MomentData<'a> {
    label: &'a str,
    /// Places among the pictures.
    panels: [Option<usize>; 3],
    origins: [String; 3],
    verdict: String,
    /// `None` for a case's only moment, whose failures are in the results.
    failures: Option<&'a [Check]>,
    cell: Option<[usize; 2]>,
}

impl<'a> CaseData<'a> {
    pub(super) fn new(name: &'a str) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// A case's only moment has no `stop`.
    pub(super) fn add_moment(&mut self, panels: &Panels, stop: Option<&'a Stop<'_>>) {
        let shown = panels.in_colors();
        let moment = MomentData {
            label: stop.map_or("", |stop| &stop.label),
            panels: shown.all().map(|panel| Some(self.place_of(&panel?.frame))),
            origins: shown.origins(),
            verdict: panels.ranking().text,
            failures: stop.map(|stop| &stop.failures[..]),
            cell: stop.and_then(|stop| stop.cell),
        };
        self.moments.push(moment);
    }

    fn place_of(&mut self, frame: &Frame) -> usize {
        *self
            .picture_places
            .entry(frame.digest())
            .or_insert_with(|| {
                self.pictures.push(PackedPicture {
                    size: frame.size(),
                    rgba: packed(frame.bytes()),
                });
                self.pictures.len() - 1
            })
    }

    pub(super) fn set_draws(&mut self, draws: &'a [DrawSummary]) {
        self.draws = &draws[..draws.len().min(MOST_DRAWS)];
        self.draw_count = draws.len();
    }

    pub(super) fn set_targets(&mut self, panels: &Panels, targets: &[TargetPlane]) {
        self.targets = target_planes(panels, targets);
    }

    pub(super) fn script(&self) -> String {
        let data = serde_json::to_string(self).unwrap_or_default();
        format!(
            "document.dispatchEvent(new CustomEvent(\"rendercheck-data\", {{ detail: {data} }}));\n"
        )
    }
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
    packed(&bytes)
}

/// Deflated, then in Base64.
fn packed(bytes: &[u8]) -> String {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    let deflated = encoder.write_all(bytes).and_then(|()| encoder.finish());
    STANDARD.encode(deflated.expect("memory takes every write"))
}
