//! From a GLSL file to the module of one stage.

use naga::ShaderStage;

use super::glslang::Rules;
use super::preprocessed::Preprocessed;
use super::readings::{self, Translation};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::case::files::Files;
use crate::scene::program::Module;
use crate::shader::request::{ShaderRequest, StageFile};
use crate::shader::spirv::{self, Linking, Place, Refusal, Varying};
use crate::shader::validate::validate;

pub(in crate::shader) struct GlslStage {
    pub module: Module,
    pub text: Preprocessed,
    /// Of a fragment stage, what it reads. Of a vertex stage, what is wanted of it and is not there.
    pub varyings: Vec<Varying>,
}

/// `wanted` is what a GLSL fragment stage reads from this vertex stage.
pub(in crate::shader) fn compile(
    file: &StageFile,
    stage: ShaderStage,
    wanted: Option<&[Varying]>,
    request: &ShaderRequest<'_>,
    files: &Files,
) -> Result<GlslStage> {
    let name = paths::shown(&file.path);
    let coordinates = request.coordinates;
    let Translation { words, text, rules } =
        readings::translate(file, stage, coordinates.conventions, files)?;
    let parsed = rspirv::dr::load_words(&words)
        .map_err(|error| problem!("{name} uses something that WebGPU does not have: {error}"))?;

    let is_fed_by_draw = stage == ShaderStage::Vertex || request.vertex.is_none();
    let linking = Linking {
        declared: &text.outermost_words(),
        drops_idle_inputs: !(is_fed_by_draw && request.lists_inputs),
        wanted,
    };
    let lowered = spirv::lower(parsed, &linking, request, rules == Rules::OpenGl)
        .map_err(|refusal| blame(refusal, &text, &name))?;

    let all_that_matters = format!(
        "{} {stage:?} {rules:?} {coordinates:?} {linking:?}{}",
        text.text(),
        lowered.specialization(request)
    );
    let digest = paths::digest(all_that_matters.as_bytes());
    let module = validate(lowered.ir, name, digest, &|span, problem| match lowered
        .lines
        .at_byte(span.start)
    {
        Some(line) => text.blame_line(line as usize, "", problem),
        None => problem,
    })?;

    Ok(GlslStage {
        module: Module {
            initial_values: lowered.initial_values,
            rearranged: lowered.rearranged,
            idle_names: lowered.fixed_constants,
            ..module
        },
        text,
        varyings: lowered.varyings,
    })
}

fn blame(refusal: Refusal, text: &Preprocessed, file: &str) -> Problem {
    match refusal.place {
        Place::Line(line) => text.blame_line(line as usize, "", refusal.problem),
        Place::Variable(name) => text.blame_name(&name, refusal.problem),
        Place::Unknown => refusal.problem.context(file),
    }
}
