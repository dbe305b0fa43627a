//! Lets naga, which reads Vulkan's GLSL, read what OpenGL programs write: older versions, loose
//! uniforms, combined samplers, and inputs and outputs without locations.

use std::path::Path;

use super::text::{Includer, SourceLine};
use crate::base::problem::Result;
use crate::case::files::Files;

/// Names the sampler half of a combined `sampler2D`.
pub(crate) const SAMPLER_SUFFIX: &str = "_rcsampler";

const FIXED_COLOR: &str = "rc_fixed_color";
const FIXED_UV: &str = "rc_fixed_uv";

/// What a fragment shader may use of the fixed-function pipeline.
const RENAMED: [(&str, &str); 3] = [
    ("gl_Color", FIXED_COLOR),
    ("gl_TexCoord[0]", FIXED_UV),
    ("gl_FragData[0]", "gl_FragColor"),
];

struct Adapter<'a> {
    is_vertex: bool,
    next_binding: u32,
    /// Names by location; empty for a location that the shader chose itself.
    attributes: Vec<String>,
    varyings: &'a mut Vec<String>,
}

/// `varyings` holds the names that pass between the stages, in the order of their locations.
pub(super) fn read(
    path: &Path,
    stage: naga::ShaderStage,
    varyings: &mut Vec<String>,
    files: &Files,
) -> Result<Vec<SourceLine>> {
    let is_needless = |code: &str| {
        ["#version", "precision ", "#extension GL_GOOGLE_include"]
            .iter()
            .any(|start| code.starts_with(start))
            || code
                .replace(' ', "")
                .starts_with("layout(origin_upper_left)")
    };
    let mut written = Includer::new(files, false).read(path, 0, &mut |line| {
        Ok(!is_needless(line.text.trim_start()))
    })?;
    let is_vertex = stage == naga::ShaderStage::Vertex;
    for line in written.iter_mut().filter(|_| !is_vertex) {
        line.text = RENAMED
            .iter()
            .fold(std::mem::take(&mut line.text), |text, (old, new)| {
                text.replace(old, new)
            });
    }
    // Far from any binding that a shader chooses for itself, and apart for the two stages.
    let mut adapter = Adapter {
        is_vertex,
        next_binding: if is_vertex { 500 } else { 700 },
        attributes: Vec::new(),
        varyings,
    };
    let mentions = |word: &str| written.iter().any(|line| line.text.contains(word));
    let legacy = [
        (
            "gl_FragColor",
            "layout(location = 0) out vec4 rc_color;\n#define gl_FragColor rc_color",
        ),
        // Not `texture`, which old shaders often use as a sampler's name.
        (
            "texture2D(",
            "#define texture2D(s, at) textureProj(s, vec3(at, 1.0))",
        ),
    ];
    let mut prelude = vec!["#version 450".to_owned()];
    prelude.extend(
        legacy
            .into_iter()
            .filter(|(word, _)| mentions(word))
            .map(|(_, text)| text.to_owned()),
    );
    let fixed_inputs = [FIXED_COLOR, FIXED_UV]
        .into_iter()
        .filter(|name| mentions(name));
    prelude.extend(
        fixed_inputs.filter_map(|name| adapter.rewritten(&format!("varying vec4 {name};"))),
    );
    let retexted = |line: &SourceLine, text: String| {
        let mut line = line.clone();
        line.text = text;
        line
    };
    let mut lines: Vec<SourceLine> = written
        .first()
        .map(|first| retexted(first, prelude.join("\n")))
        .into_iter()
        .collect();
    lines.extend(written.iter().map(|line| {
        adapter
            .rewritten(line.text.trim())
            .map_or_else(|| line.clone(), |text| retexted(line, text))
    }));
    Ok(lines)
}

impl Adapter<'_> {
    fn binding(&mut self) -> String {
        self.next_binding += 1;
        format!("layout(set = 0, binding = {}) uniform", self.next_binding)
    }

    /// `None` if the line can stay as it is.
    fn rewritten(&mut self, code: &str) -> Option<String> {
        let (layout, declaration) = if code.starts_with("layout") {
            code.split_once(')')?
        } else {
            ("", code)
        };
        let bare = declaration.split(['=', ';']).next()?;
        let words: Vec<&str> = bare
            .split_whitespace()
            .filter(|word| !matches!(*word, "lowp" | "mediump" | "highp"))
            .collect();
        let (name, block) = (*words.last()?, format!("Loose{}", self.next_binding));
        Some(match words[..] {
            ["uniform", "sampler2D", _] => {
                let (texture, sampler) = (self.binding(), self.binding());
                format!(
                    "{texture} texture2D {name}; {sampler} sampler {name}{SAMPLER_SUFFIX};\n#define {name} sampler2D({name}, {name}{SAMPLER_SUFFIX})"
                )
            }
            ["uniform", ..] if layout.contains("binding") || layout.contains("push_constant") => {
                return None;
            }
            ["uniform", "bool", _] => {
                format!(
                    "{} {block} {{ uint {name}; }};\n#define {name} ({name} != 0u)",
                    self.binding()
                )
            }
            ["uniform", ref members @ ..] if code.ends_with(';') && !code.contains('{') => {
                format!("{} {block} {{ {}; }};", self.binding(), members.join(" "))
            }
            ["uniform", ..] => declaration.replacen("uniform", &self.binding(), 1),
            _ if code.ends_with(';') && !declaration.contains(['(', ')']) => {
                self.located(layout, &words)?
            }
            _ => return None,
        })
    }

    fn located(&mut self, layout: &str, words: &[&str]) -> Option<String> {
        let place = words
            .iter()
            .take(3)
            .position(|word| matches!(*word, "in" | "out" | "attribute" | "varying"))?;
        let is_out = words[place] == "out" || (words[place] == "varying" && self.is_vertex);
        let name = words[words.len() - 1];
        let names = match (is_out, self.is_vertex) {
            (false, true) => &mut self.attributes,
            (true, false) => &mut Vec::new(),
            _ => &mut *self.varyings,
        };
        if let Some((_, after)) = layout.split_once("location") {
            let chosen: usize = after
                .trim_start_matches([' ', '='])
                .split([',', ' '])
                .next()?
                .parse()
                .ok()
                .filter(|chosen| *chosen < 64)?;
            names.resize(names.len().max(chosen + 1), String::new());
            names[chosen] = name.to_owned();
            return None;
        }
        if !names.iter().any(|known| known == name) {
            names.push(name.to_owned());
        }
        let location = names.iter().position(|known| known == name)?;
        let (before, after) = (words[..place].join(" "), words[place + 1..].join(" "));
        Some(format!(
            "layout(location = {location}) {before} {} {after};",
            if is_out { "out" } else { "in" }
        ))
    }
}
