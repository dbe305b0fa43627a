//! Gives the draws into a target one more output, which goes into a target of its own.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec4;
use naga::{Binding, BuiltIn, VectorSize};
use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState};

use super::with_helpers;
use crate::base::problem::Result;
use crate::picture::format::Numbers;
use crate::render::built_in;
use crate::scene::program::EntryPoint;
use crate::scene::{ColorOutput, Draw, Format, Resources, Route, Scene, Surface, TargetId, View};
use crate::shader::alone::replaced;
use crate::shader::new_stage::{ExpressionId, NewStage, StageValue, floats};

pub(super) const NOT_FINITE: &str = include_str!("not_finite.wgsl");

const ALPHA: usize = 3;

const GREATEST: BlendComponent = BlendComponent {
    src_factor: BlendFactor::One,
    dst_factor: BlendFactor::One,
    operation: BlendOperation::Max,
};

/// What each fragment that reaches the target leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Mark {
    /// Red if it wrote a NaN, and green if it wrote an infinity.
    NotFinite,
    /// One more in red.
    Count,
}

impl Mark {
    fn blend(self) -> BlendState {
        match self {
            Self::NotFinite => BlendState {
                color: GREATEST,
                alpha: GREATEST,
            },
            Self::Count => BlendState::ADDITIVE,
        }
    }
}

pub(crate) struct Marked {
    pub scene: Scene,
    pub marks: View,
}

/// What the wrapping of a fragment stage depends on, besides the stage.
#[derive(Clone, Copy, Debug)]
struct Wrapping {
    mark: Mark,
    /// The location of the output that goes into the target. `None` for depth.
    watched: Option<u32>,
    /// Those of it that have any effect.
    channels: [bool; 4],
    /// Drivers differ in what they store of a greater number.
    largest: f32,
    location: u32,
}

pub(crate) fn marked(scene: &Scene, view: View, mark: Mark) -> Result<Marked> {
    let mut probe = Scene::new(scene.resources.clone());
    let marks = add_marks_beside(view, &mut probe.resources);
    let format = scene.resources.surface_of(view).format;
    let mut wrapped: HashMap<String, EntryPoint> = HashMap::new();

    for (target, draw) in scene.targeted_draws() {
        let route = draw
            .route_in(target)
            .filter(|route| leaves_marks(draw, route, view));
        let Some(route) = route else {
            probe.push(target, draw.clone());
            continue;
        };
        let wrapping = Wrapping {
            mark,
            watched: route.location_of(view),
            channels: channels_with_effect(draw, format),
            largest: largest_in(format),
            location: route.colors.len() as u32,
        };

        let mut program = built_in::program_of(draw, &mut probe.resources.buffers);
        let stage = &mut program.fragment;
        let key = format!("{} {} {wrapping:?}", stage.module.digest, stage.entry);
        if !wrapped.contains_key(&key) {
            wrapped.insert(key.clone(), marking_stage(stage, wrapping)?);
        }
        stage.module = wrapped[&key].module.clone();

        let marking = Draw {
            program: Some(Arc::new(program)),
            route: Some(Arc::new(with_output(route, marks, mark.blend()))),
            ..draw.clone()
        };
        probe.push(target, marking);
    }
    Ok(Marked {
        scene: probe,
        marks,
    })
}

/// A new target of halves that can share a pass with `view`.
pub(super) fn add_marks_beside(view: View, resources: &mut Resources) -> View {
    let surface = Surface {
        format: Format::TWO_HALVES,
        clear: Vec4::ZERO,
        ..resources.surface_of(view)
    };
    TargetId::Texture(resources.add_target("marks", surface)).into()
}

pub(super) fn with_output(mut route: Route, view: View, blend: BlendState) -> Route {
    route.colors.push(Some(ColorOutput {
        view,
        blend: Some(blend),
        ignores_mask: true,
    }));
    route
}

/// In place of any that the stage has at this location or above, which go nowhere.
pub(super) fn add_output(
    wrapper: &mut NewStage<'_>,
    outputs: &mut Vec<StageValue>,
    location: u32,
    value: ExpressionId,
) {
    outputs.retain(|output| output.location().is_none_or(|own| own < location));
    outputs.push(StageValue {
        value,
        ty: wrapper.add_type(floats(VectorSize::Quad)),
        binding: Some(Binding::Location {
            location,
            interpolation: None,
            sampling: None,
            blend_src: None,
            per_primitive: false,
        }),
    });
}

/// The components of the output at `location`, or of the depth without one, as floats.
pub(super) fn floats_of_output(
    wrapper: &mut NewStage<'_>,
    outputs: &[StageValue],
    location: Option<u32>,
) -> Vec<ExpressionId> {
    let is_wanted = |output: &&StageValue| match location {
        Some(_) => output.location() == location,
        None => output.is_built_in(BuiltIn::FragDepth),
    };
    let Some(output) = outputs.iter().find(is_wanted) else {
        return Vec::new();
    };
    let ty = wrapper.type_of(output).clone();
    wrapper.at_end().floats_of(output.value, &ty)
}

fn leaves_marks(draw: &Draw, route: &Route, view: View) -> bool {
    match route.location_of(view) {
        Some(_) => draw.state.color_write.contains(&true),
        None => route.depth == Some(view) && draw.state.depth.is_some_and(|depth| depth.write),
    }
}

/// A format that is not of floats is meant to clamp.
pub(crate) fn largest_in(format: Format) -> f32 {
    let has_small_floats = format.numbers() == Numbers::Float && format.can_blend();
    if has_small_floats {
        half::f16::MAX.into()
    } else {
        f32::MAX
    }
}

/// Alpha counts even where the format has none, since it may weigh a blend.
fn channels_with_effect(draw: &Draw, format: Format) -> [bool; 4] {
    let is_blended = draw.state.blend != BlendState::REPLACE;
    std::array::from_fn(|channel| {
        let is_stored =
            channel < format.channels() && (format.is_depth() || draw.state.color_write[channel]);
        is_stored || (channel == ALPHA && is_blended)
    })
}

fn marking_stage(stage: &EntryPoint, wrapping: Wrapping) -> Result<EntryPoint> {
    let (mut module, helpers) = with_helpers(stage, NOT_FINITE);
    let original = module.entry_points[0].function.clone();
    let mut wrapper = NewStage::like(&mut module, &original);
    let mut outputs = wrapper.call(original);

    let value = match wrapping.mark {
        Mark::Count => wrapper.vector(Vec4::X),
        Mark::NotFinite => {
            let all = floats_of_output(&mut wrapper, &outputs, wrapping.watched);
            let counted = all
                .into_iter()
                .zip(wrapping.channels)
                .filter(|(_, counts)| *counts);
            let ty = wrapper.add_type(floats(VectorSize::Quad));
            let watched = wrapper
                .at_end()
                .four_floats(counted.map(|(value, _)| value).collect(), ty);
            let largest = wrapper.number(wrapping.largest);
            wrapper.result_of(helpers.named("not_finite_marks"), &[watched, largest])
        }
    };
    add_output(&mut wrapper, &mut outputs, wrapping.location, value);

    let function = wrapper.returning(outputs);
    replaced(stage, module, function, &format!("{wrapping:?}"))
}
