//! Runs the rewrites in their order.

use std::collections::BTreeSet;

use super::conventions::Converter;
use super::editor::Editor;
use super::linking::{Linking, Varying};
use super::refusal::Refusal;
use super::to_naga::{self, Lines};
use super::{
    interface, layout, non_finite, operations, samplers, slots, specialize, switches, uniforms,
    unsupported,
};
use crate::scene::program::InitialValues;
use crate::shader::request::ShaderRequest;

pub(in crate::shader) struct Lowered {
    /// Not validated yet.
    pub ir: naga::Module,
    pub lines: Lines,
    pub initial_values: InitialValues,
    pub rearranged: BTreeSet<naga::ResourceBinding>,
    /// The names of the specialisation constants whose values are now part of the module.
    pub fixed_constants: BTreeSet<String>,
    /// Of a fragment stage, what it reads. Of a vertex stage, what is wanted of it and is not there.
    pub varyings: Vec<Varying>,
}

impl Lowered {
    /// For a digest. It is empty where the draw's constants leave the module as it is.
    pub(in crate::shader) fn specialization(&self, request: &ShaderRequest<'_>) -> String {
        let fixed = request
            .constants
            .iter()
            .filter(|(name, _)| self.fixed_constants.contains(*name));
        fixed
            .map(|(name, value)| format!(" {name}={value}"))
            .collect()
    }
}

/// `is_opengl` if the module was compiled by OpenGL's rules.
pub(in crate::shader) fn lower(
    module: rspirv::dr::Module,
    linking: &Linking<'_>,
    request: &ShaderRequest<'_>,
    is_opengl: bool,
) -> Result<Lowered, Refusal> {
    let mut editor = Editor::new(module);
    unsupported::refuse(&editor)?;
    let fixed_constants = specialize::fix_constants(&mut editor, &request.constants)?;

    // What is left of a struct without its samplers is a loose uniform like any other.
    samplers::separate(&mut editor)?;
    let initial_values = uniforms::gather(&mut editor);
    let moved_types = layout::lay_out(&mut editor)?;
    slots::assign(&mut editor);
    let rearranged = slots::of_types(&editor, &moved_types);
    operations::mend(&mut editor);
    switches::mend(&mut editor);
    non_finite::make_at_run_time(&mut editor);

    let converter = Converter::new(&editor, request.coordinates, is_opengl);
    converter.turn_derivatives(&mut editor);
    let varyings = interface::rebuild(&mut editor, linking, &converter)?;

    let (ir, lines) = to_naga::convert(editor)?;
    Ok(Lowered {
        ir,
        lines,
        initial_values,
        rearranged,
        fixed_constants,
        varyings,
    })
}
