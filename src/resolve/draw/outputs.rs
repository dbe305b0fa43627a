//! Holds what a draw puts out against its targets, and says how each is blended.

use naga::{Binding, ScalarKind, TypeInner};
use wgpu::BlendState;

use super::DrawKeys;
use crate::base::problem::{Result, problem, require};
use crate::base::words::plural;
use crate::picture::format::Numbers;
use crate::resolve::Context;
use crate::scene::program::EntryPoint;
use crate::scene::{Draw, Format, Route, View};

/// What the built-in shader puts out, at location 0.
const BUILT_IN_OUTPUT: Output = Output {
    kind: ScalarKind::Float,
    count: 4,
};

#[derive(Clone, Copy)]
struct Output {
    kind: ScalarKind,
    count: usize,
}

impl Output {
    fn of(ty: &TypeInner) -> Option<Self> {
        let (size, scalar) = ty.vector_size_and_scalar()?;
        Some(Self {
            kind: scalar.kind,
            count: size.map_or(1, |size| size as usize),
        })
    }

    fn has_alpha(self) -> bool {
        self.count == BUILT_IN_OUTPUT.count
    }
}

/// The names and the formats of a case's targets.
pub(super) struct Targets<'a> {
    pub context: &'a Context<'a>,
    pub frame_format: Format,
}

impl Targets<'_> {
    fn describe(&self, view: View) -> (String, Format) {
        match view.target.texture() {
            Some(id) => {
                let texture = &self.context.textures[id.0];
                (format!("`{}`", texture.name), texture.format())
            }
            None => ("the frame".to_owned(), self.frame_format),
        }
    }

    /// A target that cannot be blended into is replaced.
    pub(super) fn settle(&self, route: &mut Route, draw: &Draw, keys: &DrawKeys) -> Result<()> {
        let fragment = draw.program.as_ref().map(|program| &program.fragment);
        let is_only_target = route.color_views().count() == 1;

        for (location, slot) in (0..).zip(&mut route.colors) {
            let Some(color) = slot else { continue };
            let (name, format) = self.describe(color.view);
            let output = match fragment {
                Some(stage) => stage.output_at(location).and_then(Output::of),
                None if location == 0 => Some(BUILT_IN_OUTPUT),
                None => None,
            };
            let Some(output) = output else {
                // A shader that only discards or writes depth may draw into the frame.
                require!(
                    is_only_target && location == 0,
                    "target",
                    "the draw has no output at location {location}, for {name}"
                );
                continue;
            };
            check_output(output, location, &name, format)?;

            let is_blend_stated = keys.blend.is_some() && draw.state.blend != BlendState::REPLACE;
            require!(
                !(is_blend_stated && format.is_integer() && is_only_target),
                "blend",
                "{name} is {format}, and integers cannot be blended"
            );
            let blends_by_default = format.can_blend() && output.has_alpha();
            if format.is_integer() || !(is_blend_stated || blends_by_default) {
                color.blend = Some(BlendState::REPLACE);
            }
        }

        if let Some(stage) = fragment {
            self.note_dropped_outputs(stage, route);
        }
        self.check_stencil(route, draw)
    }

    fn note_dropped_outputs(&self, stage: &EntryPoint, route: &Route) {
        // A pass for depth alone is meant to drop them, as is a list with a gap.
        if route.colors.is_empty() {
            return;
        }
        for (binding, _) in stage.outputs() {
            if let Binding::Location { location, .. } = *binding
                && location as usize >= route.colors.len()
            {
                self.context.case.files.note_doubt(format!(
                    "{} has an output at location {location} that nothing checks; list a texture for it in `target`, or \"@none\"",
                    stage.module.file
                ));
            }
        }
    }

    fn check_stencil(&self, route: &Route, draw: &Draw) -> Result<()> {
        if let Some(depth) = route.depth
            && draw.state.stencil.is_some()
        {
            let (name, format) = self.describe(depth);
            require!(
                format.to_wgpu().has_stencil_aspect(),
                "stencil",
                "{name} is {format}, which has no stencil"
            );
        }
        Ok(())
    }
}

fn check_output(output: Output, location: u32, name: &str, format: Format) -> Result<()> {
    let wanted = kind_of(format);
    if output.kind != wanted {
        let problem = problem!(
            "the output at location {location} is {}, but {name} is {format}",
            in_words(output.kind)
        );
        return Err(problem
            .key("shader")
            .help(format!("such a target takes {}", in_words(wanted))));
    }
    require!(
        output.count >= format.channels(),
        "shader",
        "the output at location {location} has {}, but {name} is {format}",
        plural(output.count, "channel")
    );
    Ok(())
}

/// What a shader reads from a format, and writes to it.
pub(in crate::resolve) fn kind_of(format: Format) -> ScalarKind {
    match format.numbers() {
        Numbers::Uint => ScalarKind::Uint,
        Numbers::Sint => ScalarKind::Sint,
        _ => ScalarKind::Float,
    }
}

fn in_words(kind: ScalarKind) -> &'static str {
    match kind {
        ScalarKind::Uint => "unsigned integers",
        ScalarKind::Sint => "signed integers",
        _ => "floats",
    }
}
