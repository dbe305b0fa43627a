//! What the shaders did at a pixel and at the texels that it came from, in words.

use super::draws::{label, title};
use crate::report::terminal::{self, NOTE};
use crate::results::{DrawSummary, Fragment, Number, TextureRead, Trace, TraceStep};

/// So many of each keep a step to a screen. The JSON has more.
const MOST_FRAGMENTS: usize = 4;
const MOST_READS: usize = 9;

/// Above this a float has no fraction, and an integer may have more digits than a float can hold.
const LARGEST_WITH_FRACTION: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

pub(super) fn describe(traces: &[Trace], draws: &[DrawSummary]) -> String {
    let mut text = String::new();
    for trace in traces {
        text += &terminal::labelled(NOTE, &place(trace), &opening(trace));
        for step in &trace.steps {
            text += &terminal::labelled(
                NOTE,
                &label(step.draw),
                &describe_step(step, &draws[step.draw]),
            );
        }
    }
    text
}

fn place(trace: &Trace) -> String {
    let Some(name) = &trace.target else {
        return "as the shaders ran".to_owned();
    };
    let mut text = format!("`{name}` at {}", trace.at);
    for (word, number) in [("layer", trace.layer), ("mip", trace.mip)] {
        if number > 0 {
            text += &format!(", {word} {number}");
        }
    }
    text
}

fn opening(trace: &Trace) -> String {
    let first = listed(&trace.first);
    match trace.read_by {
        Some(reader) => format!("{} read this texel, which starts as {first}", label(reader)),
        None => format!("the pixel starts as {first}"),
    }
}

fn describe_step(step: &TraceStep, draw: &DrawSummary) -> String {
    let shader = draw.shader.as_deref().unwrap_or("the built-in shader");
    let mut lines = vec![format!("{}, with {shader}", title(draw))];

    let left_out = step.fragments.len().saturating_sub(MOST_FRAGMENTS);
    if left_out > 0 {
        lines.push(format!("{left_out} other fragments ran here too"));
    }
    for fragment in &step.fragments[left_out..] {
        if step.fragments.len() > 1 {
            let last = if fragment.last {
                ", the last to pass its tests"
            } else {
                ""
            };
            lines.push(format!(
                "a fragment at depth {}{last}:",
                spelt(fragment.depth)
            ));
        }
        lines.extend(describe_fragment(fragment));
    }

    if step.reached {
        lines.push(format!("the target then holds {}", listed(&step.stored)));
    } else {
        lines.push("it failed the depth or stencil test".to_owned());
    }
    lines.join("\n")
}

fn describe_fragment(fragment: &Fragment) -> Vec<String> {
    let mut lines: Vec<String> = fragment
        .reads
        .iter()
        .take(MOST_READS)
        .map(describe_read)
        .collect();
    if fragment.read_count > lines.len() {
        lines.push(format!(
            "and {} more reads",
            fragment.read_count - lines.len()
        ));
    }
    if fragment.output.is_empty() {
        lines.push(format!("its depth is {}", spelt(fragment.depth)));
    } else {
        lines.push(format!("the shader put out {}", listed(&fragment.output)));
    }
    lines
}

fn describe_read(read: &TextureRead) -> String {
    let texture = match &read.texture {
        Some(name) => format!("`{name}`"),
        None => "a texture".to_owned(),
    };
    let texel = read
        .texel
        .map(|texel| format!(", in texel {texel}"))
        .unwrap_or_default();
    format!(
        "read {texture} at {}{texel}: {}",
        listed(&read.coordinates),
        listed(&read.value)
    )
}

fn spelt(Number(number): Number) -> String {
    if number.abs() > LARGEST_WITH_FRACTION && number.abs() <= u32::MAX.into() {
        number.to_string()
    } else {
        (number as f32).to_string()
    }
}

pub(super) fn listed(numbers: &[Number]) -> String {
    let texts: Vec<String> = numbers.iter().copied().map(spelt).collect();
    format!("[{}]", texts.join(", "))
}
