//! Wraps the two stages of a shader, so that a nudge changes what goes into them and comes out.

use naga::{
    Binding, BuiltIn, Function, Interpolation, Module, Sampling, Scalar, TypeInner, VectorSize,
};

use super::{helpers, operations};
use crate::base::problem::Result;
use crate::scene::program::EntryPoint;
use crate::shader::alone::{alone_in_module, replaced};
use crate::shader::graft::Helpers;
use crate::shader::new_stage::{ExpressionId, NewStage, StageValue, floats};

/// The place of depth in a position.
const Z: u32 = 2;

/// Where the vertex stage puts out its aim, to be interpolated in each of two ways.
#[derive(Clone, Copy, Debug)]
pub(super) struct AimLocations {
    at_center: u32,
    at_centroid: u32,
}

impl AimLocations {
    fn beside(outputs: &[StageValue]) -> Self {
        let at_center = next_free_location(outputs, 0);
        Self {
            at_center,
            at_centroid: next_free_location(outputs, at_center + 1),
        }
    }

    fn bindings(self) -> [Option<Binding>; 2] {
        let mut at_centroid = varying(self.at_centroid, Interpolation::Perspective);
        if let Some(Binding::Location { sampling, .. }) = &mut at_centroid {
            *sampling = Some(Sampling::Centroid);
        }
        [
            varying(self.at_center, Interpolation::Perspective),
            at_centroid,
        ]
    }
}

/// What the wrapping of a fragment stage depends on, besides the stage.
#[derive(Clone, Copy, Debug)]
pub(super) struct FragmentSetting {
    pub aims: AimLocations,
    pub is_multisampled: bool,
    pub has_depth_test: bool,
}

/// Also gives the locations of the outputs that it adds.
pub(super) fn nudged_vertex(stage: &EntryPoint) -> Result<(EntryPoint, AimLocations)> {
    let (mut module, helpers) = with_nudged_operations(stage);
    let original = module.entry_points[0].function.clone();
    let mut wrapper = NewStage::like(&mut module, &original);
    let mut outputs = wrapper.call(original);

    let locations = AimLocations::beside(&outputs);
    let mut aims = Vec::new();
    for output in &mut outputs {
        sample_at_center(&mut output.binding);
        if output.is_position() {
            let clip = [output.value];
            output.value = wrapper.result_of(helpers.named("moved_position"), &clip);
            let value = wrapper.result_of(helpers.named("aim"), &clip);
            let ty = wrapper.add_type(floats(VectorSize::Tri));
            aims.extend(
                locations
                    .bindings()
                    .map(|binding| StageValue { value, ty, binding }),
            );
        }
    }
    outputs.extend(aims);

    let function = wrapper.returning(outputs);
    Ok((replaced(stage, module, function, "nudged")?, locations))
}

pub(super) fn nudged_fragment(stage: &EntryPoint, setting: FragmentSetting) -> Result<EntryPoint> {
    let (mut module, helpers) = with_nudged_operations(stage);
    let original = module.entry_points[0].function.clone();
    let (wrapper, mut inputs) = NewStage::with_inputs_of(&mut module, &original);
    let mut fragment = FragmentWrapper::new(wrapper, &helpers, setting);

    for input in &mut inputs {
        input.value = fragment.strayed(input);
    }
    let strayed_depth = fragment.strayed_depth();
    let mut outputs = fragment.wrapper.call_with(original, &inputs);
    for output in &mut outputs {
        output.value = fragment.written(output);
    }
    let writes_depth = |output: &StageValue| output.is_built_in(BuiltIn::FragDepth);
    if !outputs.iter().any(writes_depth) {
        outputs.extend(strayed_depth);
    }

    let function = fragment.returning(outputs);
    replaced(stage, module, function, &format!("nudged {setting:?}"))
}

struct FragmentWrapper<'a> {
    wrapper: NewStage<'a>,
    helpers: &'a Helpers,
    setting: FragmentSetting,
    position: ExpressionId,
    /// At the centre, and at the centroid.
    aims: [ExpressionId; 2],
    /// From where this driver evaluates the inputs to where the other does, in pixels.
    offset: ExpressionId,
    /// 1 / w. A value in perspective is linear on the screen once it is multiplied by this.
    nearness: ExpressionId,
}

impl<'a> FragmentWrapper<'a> {
    fn new(mut wrapper: NewStage<'a>, helpers: &'a Helpers, setting: FragmentSetting) -> Self {
        for binding in wrapper.input_bindings() {
            sample_at_center(binding);
        }
        let position = wrapper.fragment_position();
        let aim_type = wrapper.add_type(floats(VectorSize::Tri));
        let bindings = setting.aims.bindings();
        let [aim, aim_at_centroid] = bindings.map(|binding| wrapper.input(aim_type, binding).value);
        let offset = wrapper.result_of(helpers.named("center_offset"), &[aim, position]);
        let nearness = wrapper.result_of(helpers.named("nearness"), &[aim]);
        Self {
            wrapper,
            helpers,
            setting,
            position,
            aims: [aim, aim_at_centroid],
            offset,
            nearness,
        }
    }

    fn call(&mut self, helper: &str, arguments: &[ExpressionId]) -> ExpressionId {
        self.wrapper
            .result_of(self.helpers.named(helper), arguments)
    }

    /// An input as the other driver would interpolate it.
    fn strayed(&mut self, input: &StageValue) -> ExpressionId {
        let Some(Binding::Location {
            interpolation:
                Some(interpolation @ (Interpolation::Perspective | Interpolation::Linear)),
            sampling,
            ..
        }) = input.binding
        else {
            return input.value;
        };
        let Some(helper) = helpers::for_type("strayed", self.wrapper.type_of(input)) else {
            return input.value;
        };

        let mut offset = self.offset;
        if sampling == Some(Sampling::Centroid) && self.setting.is_multisampled {
            let [aim, aim_at_centroid] = self.aims;
            offset = self.call("centroid_offset", &[offset, aim, aim_at_centroid]);
        }
        let nearness = match interpolation {
            Interpolation::Perspective => self.nearness,
            _ => self.wrapper.number(1.0),
        };
        self.call(&helper, &[input.value, offset, nearness])
    }

    fn strayed_depth(&mut self) -> Option<StageValue> {
        if !self.setting.has_depth_test {
            return None;
        }
        let depth = self.wrapper.component(self.position, Z);
        Some(StageValue {
            value: self.call("strayed_depth", &[depth, self.offset]),
            ty: self.wrapper.add_type(TypeInner::Scalar(Scalar::F32)),
            binding: Some(Binding::BuiltIn(BuiltIn::FragDepth)),
        })
    }

    /// An output as the other driver would round it.
    fn written(&mut self, output: &StageValue) -> ExpressionId {
        let is_color = *self.wrapper.type_of(output) == floats(VectorSize::Quad);
        if is_color {
            self.call("written", &[output.value, self.position])
        } else {
            output.value
        }
    }

    /// The discard comes last, so that it cannot spoil the derivatives of the pixels around.
    fn returning(mut self, outputs: Vec<StageValue>) -> Function {
        let is_left_out = self.call("is_left_out", &[self.position]);
        self.wrapper.discard_if(is_left_out);
        self.wrapper.returning(outputs)
    }
}

fn with_nudged_operations(stage: &EntryPoint) -> (Module, Helpers) {
    let mut module = alone_in_module(stage);
    let helpers = helpers::add_to(&mut module, &operations::texture_reads(stage));
    operations::replace(&mut module, stage, &helpers);
    (module, helpers)
}

fn next_free_location(outputs: &[StageValue], mut location: u32) -> u32 {
    while outputs
        .iter()
        .any(|output| output.location() == Some(location))
    {
        location += 1;
    }
    location
}

pub(super) fn varying(location: u32, interpolation: Interpolation) -> Option<Binding> {
    Some(Binding::Location {
        location,
        interpolation: Some(interpolation),
        sampling: None,
        blend_src: None,
        per_primitive: false,
    })
}

/// The wrapping picks the centroid itself, starting from the centre.
fn sample_at_center(binding: &mut Option<Binding>) {
    if let Some(Binding::Location { sampling, .. }) = binding
        && *sampling == Some(Sampling::Centroid)
    {
        *sampling = Some(Sampling::Center);
    }
}
