//! `inspect`.

use std::fmt::Write;

use super::args::{Global, InspectArgs};
use super::output::Output;
use super::select;
use crate::base::paths;
use crate::base::problem::Result;
use crate::base::words::rounded;
use crate::picture::color::Hex;
use crate::report::terminal::{self, GOOD, NOTE, WARN};
use crate::results::{DrawSummary, Fate, PixelHistory, Touch};
use crate::task::InspectRequest;
use crate::worker;

pub(super) fn inspect(args: &InspectArgs, global: &Global, output: Output) -> Result<u8> {
    let case = select::one_case(&args.case, &args.overrides, global)?;
    let request = InspectRequest {
        pixel: args.pixel,
        frame: args.frame,
        overlay: args.output.as_deref().map(paths::absolute),
    };
    let (answer, adapter) = worker::ask(request, &case.suite, &case.file, &case.setup)?;
    let inspection = answer.reply;
    output.text(&terminal::adapter(&adapter));
    match &inspection.pixel {
        Some(pixel) => output.text(&history(pixel, &inspection.draws, &adapter.name)),
        None => output.text(
            &inspection
                .draws
                .iter()
                .enumerate()
                .map(|(number, draw)| {
                    terminal::labelled(NOTE, &format!("draw {}", number + 1), &described(draw))
                })
                .collect::<String>(),
        ),
    }
    inspection
        .overlay
        .iter()
        .for_each(|overlay| output.text(&terminal::status(GOOD, "Overlay", overlay)));
    output.json(&serde_json::json!({ "version": crate::results::VERSION, "adapter": adapter, "draws": inspection.draws, "pixel": inspection.pixel, "overlay": inspection.overlay }));
    Ok(0)
}

fn title(draw: &DrawSummary) -> String {
    format!(
        "{}{} (line {})",
        draw.kind,
        draw.name
            .as_ref()
            .map(|name| format!(" \"{name}\""))
            .unwrap_or_default(),
        draw.line
    )
}

fn described(draw: &DrawSummary) -> String {
    let columns = |matrix: &[f32; 16]| format!("{:?}", matrix.as_chunks::<4>().0);
    let mut text = format!(
        "{}\n{} vertices, {} {}; blend {}",
        title(draw),
        draw.vertices,
        draw.primitives,
        format!("{:?}", draw.primitive).to_lowercase(),
        draw.blend
    );
    for (label, name) in [
        ("texture", &draw.texture),
        ("target", &draw.target),
        ("shader", &draw.shader),
    ] {
        text.extend(name.as_ref().map(|name| format!("; {label} {name}")));
    }
    let bounds = draw
        .bounds
        .map_or("unknown".to_owned(), |[x, y, width, height]| {
            format!(
                "x {x} to {}, y {y} to {}",
                rounded(x + width, 3),
                rounded(y + height, 3)
            )
        });
    text + &format!(
        "\nbounds in pixels: {bounds}\ntransform, by columns: {}\nview-projection: {}",
        columns(&draw.transform),
        columns(&draw.view_projection)
    )
}

fn touched(touch: &Touch, draw: &DrawSummary) -> String {
    let distance = rounded(touch.edge_distance, 4);
    let place = match distance {
        0.0 => "the pixel centre is exactly on an edge, so the top-left rule decides".to_owned(),
        ..0.0 => format!("the pixel centre is {} px outside its edge", -distance),
        _ => format!("the pixel centre is {distance} px inside its nearest edge"),
    };
    let fate = match touch.fate {
        Fate::Drawn | Fate::Undecided => "drawn",
        Fate::Missed => "missed",
        Fate::Culled => "culled for the way it faces",
        Fate::Scissored => "cut by the scissor",
        Fate::StencilFailed => "failed the stencil test",
        Fate::DepthFailed => "failed the depth test",
    };
    let mut text = format!(
        "{}, primitive {}: {fate}\n{place}",
        title(draw),
        touch.primitive
    );
    if touch.fate == Fate::Missed {
        return text;
    }
    let _ = write!(
        text,
        "\nsamples covered: {}; depth {}",
        touch.samples_covered,
        rounded(touch.depth, 7)
    );
    text.extend(
        touch
            .uv
            .map(|[u, v]| format!("; uv ({}, {})", rounded(u, 6), rounded(v, 6))),
    );
    text.extend(touch.texels.iter().map(|tap| {
        format!(
            "\ntexel {} of level {} is {}, weight {:.3}",
            tap.texel,
            tap.level,
            Hex(tap.color),
            tap.weight
        )
    }));
    match (touch.fate, &draw.shader) {
        (Fate::Drawn, None) => {
            text + &format!(
                "\nblend {}: source {:.3?} over {} gives {}",
                draw.blend,
                touch.source,
                Hex(touch.before),
                Hex(touch.after)
            )
        }
        (Fate::Drawn, Some(shader)) => {
            text + &format!("\nits colour comes from {shader}, which cannot be traced")
        }
        _ => text,
    }
}

fn history(pixel: &PixelHistory, draws: &[DrawSummary], adapter: &str) -> String {
    let mut text = terminal::labelled(
        NOTE,
        &format!("pixel {}", pixel.at),
        &format!("cleared to {}", Hex(pixel.clear)),
    );
    text.extend(pixel.touches.iter().map(|touch| {
        terminal::labelled(
            NOTE,
            &format!("draw {}", touch.draw + 1),
            &touched(touch, &draws[touch.draw]),
        )
    }));
    for (number, draw) in draws
        .iter()
        .enumerate()
        .filter(|(_, draw)| draw.shader.is_some() && draw.bounds.is_none())
    {
        text += &terminal::labelled(
            WARN,
            &format!("draw {}", number + 1),
            &format!(
                "{} has its own vertex shader and is left out of this history",
                title(draw)
            ),
        );
    }
    text + &terminal::labelled(
        GOOD,
        "result",
        &format!("{} {:?} on {adapter}", Hex(pixel.color), pixel.color),
    )
}
