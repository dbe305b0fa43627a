//! What happened to one pixel, in words.

use super::draws::{label, title};
use super::passes;
use crate::base::words::rounded;
use crate::picture::color::Hex;
use crate::report::terminal::{self, GOOD, NOTE};
use crate::results::{DrawSummary, Fate, PixelHistory, Touch};

/// A centre whose distance from an edge is 0 to this many decimal places is said to be on it.
const DISTANCE_PLACES: i32 = 4;
/// The decimal places that a depth is shown to.
const DEPTH_PLACES: i32 = 7;
/// The decimal places that a texture coordinate is shown to.
const UV_PLACES: i32 = 6;

pub(super) fn describe(pixel: &PixelHistory, draws: &[DrawSummary], adapter: &str) -> String {
    let name = format!("pixel {}", pixel.at);
    let color = match &pixel.floats {
        Some(floats) => passes::listed(floats),
        None => format!("{} {:?}", Hex(pixel.color), pixel.color),
    };
    let Some(clear) = pixel.clear else {
        return terminal::labelled(NOTE, &name, &color);
    };
    let mut text = terminal::labelled(NOTE, &name, &format!("cleared to {}", Hex(clear)));

    // The rasteriser runs no shader of a draw's own, so what lies under later draws is unknown to it too.
    let knows_colors = draws.iter().all(|draw| draw.shader.is_none());
    for touch in &pixel.touches {
        let description = describe_touch(touch, &draws[touch.draw], knows_colors);
        text += &terminal::labelled(NOTE, &label(touch.draw), &description);
    }

    text += &passes::describe(&pixel.passes, draws);

    let result = format!("{color} on {adapter}");
    text + &terminal::labelled(GOOD, "result", &result)
}

fn describe_touch(touch: &Touch, draw: &DrawSummary, knows_colors: bool) -> String {
    let fate = fate_in_words(touch.fate);
    let mut lines = vec![
        format!("{}, primitive {}: {fate}", title(draw), touch.primitive),
        place_of_centre(touch),
    ];
    if touch.fate == Fate::Missed {
        return lines.join("\n");
    }

    lines.push(interpolated_values(touch));
    if !knows_colors {
        return lines.join("\n");
    }
    for tap in &touch.texels {
        lines.push(format!(
            "texel {} of level {} is {}, weight {:.3}",
            tap.texel,
            tap.level,
            Hex(tap.color),
            tap.weight
        ));
    }
    if touch.fate == Fate::Drawn {
        lines.push(origin_of_color(touch, draw));
    }
    lines.join("\n")
}

fn fate_in_words(fate: Fate) -> &'static str {
    match fate {
        Fate::Drawn | Fate::Undecided => "drawn",
        Fate::Missed => "missed",
        Fate::Culled => "culled for the way it faces",
        Fate::Scissored => "cut by the scissor",
        Fate::StencilFailed => "failed the stencil test",
        Fate::DepthFailed => "failed the depth test",
    }
}

fn place_of_centre(touch: &Touch) -> String {
    let distance = rounded(touch.edge_distance, DISTANCE_PLACES);
    if distance == 0.0 {
        "the pixel centre is exactly on an edge, so the top-left rule decides".to_owned()
    } else if distance < 0.0 {
        format!("the pixel centre is {} px outside its edge", -distance)
    } else {
        format!("the pixel centre is {distance} px inside its nearest edge")
    }
}

fn interpolated_values(touch: &Touch) -> String {
    let depth = rounded(touch.depth, DEPTH_PLACES);
    let mut text = format!("samples covered: {}; depth {depth}", touch.samples_covered);
    if let Some([u, v]) = touch.uv {
        let u = rounded(u, UV_PLACES);
        let v = rounded(v, UV_PLACES);
        text += &format!("; uv ({u}, {v})");
    }
    text
}

fn origin_of_color(touch: &Touch, draw: &DrawSummary) -> String {
    format!(
        "blend {}: source {:.3?} over {} gives {}",
        draw.blend,
        touch.source,
        Hex(touch.before),
        Hex(touch.after)
    )
}
