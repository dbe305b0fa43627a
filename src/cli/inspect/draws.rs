//! A frame's draws, in words.

use crate::base::words::rounded;
use crate::report::terminal::{self, NOTE};
use crate::results::DrawSummary;

/// The decimal places of a far edge, which is a sum and would else show its rounding error.
const BOUNDS_PLACES: i32 = 3;

pub(super) fn describe_all(draws: &[DrawSummary]) -> String {
    let mut text = String::new();
    for (place, draw) in draws.iter().enumerate() {
        text += &terminal::labelled(NOTE, &label(place), &describe(draw));
    }
    text
}

/// Users count draws from 1.
pub(super) fn label(place: usize) -> String {
    format!("draw {}", place + 1)
}

pub(super) fn title(draw: &DrawSummary) -> String {
    let place = match &draw.file {
        Some(file) => format!("{file}, line {}", draw.line),
        None => format!("line {}", draw.line),
    };
    match &draw.name {
        Some(name) => format!("{} \"{name}\" ({place})", draw.kind),
        None => format!("{} ({place})", draw.kind),
    }
}

fn describe(draw: &DrawSummary) -> String {
    let lines = [
        title(draw),
        contents(draw),
        format!("bounds in pixels: {}", bounds(draw)),
        format!("transform, by columns: {}", columns(&draw.transform)),
        format!("view-projection: {}", columns(&draw.view_projection)),
    ];
    lines.join("\n")
}

fn contents(draw: &DrawSummary) -> String {
    let primitive = format!("{:?}", draw.primitive).to_lowercase();
    let mut text = format!(
        "{} vertices, {} {primitive}; blend {}",
        draw.vertices, draw.primitives, draw.blend
    );
    if let Some(texture) = &draw.texture {
        text += &format!("; texture {texture}");
    }
    if let Some(target) = &draw.target {
        text += &format!("; target {target}");
    }
    if let Some(shader) = &draw.shader {
        text += &format!("; shader {shader}");
    }
    text
}

fn bounds(draw: &DrawSummary) -> String {
    let Some([x, y, width, height]) = draw.bounds else {
        return "unknown".to_owned();
    };
    let right = rounded(x + width, BOUNDS_PLACES);
    let bottom = rounded(y + height, BOUNDS_PLACES);
    format!("x {x} to {right}, y {y} to {bottom}")
}

fn columns(matrix: &[f32; 16]) -> String {
    let (columns, _) = matrix.as_chunks::<4>();
    format!("{columns:?}")
}
