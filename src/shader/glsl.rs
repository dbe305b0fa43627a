//! Lets naga, which reads Vulkan's GLSL, read what OpenGL programs write: older versions, loose
//! uniforms, combined samplers, and inputs and outputs without locations.

use std::path::Path;

use super::text::{Includer, Line};
use crate::problem::Result;
use crate::suite::files::Files;

/// Names the sampler half of a combined `sampler2D`.
pub(super) const SAMPLER_SUFFIX: &str = "_rcsampler";

/// `varyings` holds the names that pass between the stages, in the order of their locations.
pub(super) fn read(
    path: &Path,
    stage: naga::ShaderStage,
    varyings: &mut Vec<String>,
    files: &Files,
) -> Result<Vec<Line>> {
    let written = Includer::new(files, false)
        .read(path, 0, &mut |line| Ok(!line.text.contains("_include") || !line.text.contains("#extension")))?;
    let is_vertex = stage == naga::ShaderStage::Vertex;
    // Far from any binding that a shader chooses for itself, and apart for the two stages.
    let mut bindings = if is_vertex { 500.. } else { 700.. };
    let mut binding = || format!("layout(set = 0, binding = {})", bindings.next().unwrap_or_default());
    let (mut lines, mut outer_locations) = (Vec::new(), 0);
    for mut line in written {
        let code = line.text.trim().to_owned();
        let (layout, declaration) =
            if code.starts_with("layout") { code.split_once(')').unwrap_or(("", &code)) } else { ("", code.as_str()) };
        let words: Vec<&str> =
            declaration.split_whitespace().filter(|word| !matches!(*word, "lowp" | "mediump" | "highp")).collect();
        let name = words.last().map_or("", |word| word.trim_end_matches(';'));
        let direction = words
            .iter()
            .take(3)
            .find(|word| matches!(**word, "in" | "out"))
            .filter(|_| code.ends_with(';') && !declaration.contains(['(', ')']));
        match (&words[..], direction) {
            (["#version", ..], _) => line.text = "#version 450".to_owned(),
            (["uniform", "sampler2D", _], _) => {
                line.text = format!(
                    "{} uniform texture2D {name}; {} uniform sampler {name}{SAMPLER_SUFFIX};",
                    binding(),
                    binding()
                );
                lines.push(line.clone());
                line.text = format!("#define {name} sampler2D({name}, {name}{SAMPLER_SUFFIX})");
            }
            (["uniform", ..], _) if layout.contains("binding") || layout.contains("push_constant") => {}
            (["uniform", members @ ..], _) if code.ends_with(';') && !code.contains('{') => {
                line.text = format!("{} uniform Loose{} {{ {} }};", binding(), lines.len(), members.join(" "));
            }
            (["uniform", ..], _) => line.text = format!("{} {declaration}", binding()),
            (_, Some(&direction)) if (direction == "out") == is_vertex && !layout.contains("location") => {
                if !varyings.iter().any(|known| known == name) {
                    varyings.push(name.to_owned());
                }
                line.text = format!(
                    "layout(location = {}) {declaration}",
                    varyings.iter().take_while(|known| *known != name).count()
                );
            }
            (_, Some(_)) if !layout.contains("location") => {
                line.text = format!("layout(location = {outer_locations}) {declaration}");
                outer_locations += 1;
            }
            _ => {}
        }
        lines.push(line);
    }
    Ok(lines)
}
