//! The vertex stage for a shader that has none: it hands the fragment stage whatever that reads.

use naga::ScalarKind;

use super::LinkRequest;
use super::feeds::{self, CLIP_POSITION, FedStage, Feed};
use super::locations::{self, InputLocation};
use crate::base::problem::Result;
use crate::scene::program::EntryPoint;
use crate::shader::validate::compile_generated;

const ENTRY_NAME: &str = "place";

/// Where the stage reads the position.
const CLIP_LOCATION: u32 = 0;

pub(super) fn for_fragment(fragment: &EntryPoint, request: &LinkRequest<'_>) -> Result<FedStage> {
    let varyings = locations::read_by(fragment);

    let mut feeds = feeds::for_locations(&varyings, request)?;
    for (index, feed) in feeds.iter_mut().enumerate() {
        feed.location = input_location(index);
    }
    feeds.push(Feed {
        attribute: CLIP_POSITION.to_owned(),
        location: CLIP_LOCATION,
        kind: ScalarKind::Float,
        count: 4,
    });

    let text = wgsl(&varyings);
    let files = &request.context.case.files;
    let module = files.once(text.clone(), || compile_generated(&text))?;
    let entry_point = EntryPoint {
        module,
        entry: ENTRY_NAME.to_owned(),
        constants: Vec::new(),
    };
    Ok(FedStage { entry_point, feeds })
}

/// Where the stage reads the varying with this index. They follow the position.
fn input_location(index: usize) -> u32 {
    CLIP_LOCATION + 1 + index as u32
}

fn wgsl(varyings: &[InputLocation<'_>]) -> String {
    let mut members = String::new();
    let mut parameters = String::new();
    let mut values = String::new();

    for (index, varying) in varyings.iter().enumerate() {
        let ty = wgsl_type(varying);
        let interpolate = interpolate_attribute(varying);
        let input = input_location(index);
        let output = varying.number;

        members += &format!(", @location({output}) {interpolate} v{index}: {ty}");
        parameters += &format!(", @location({input}) v{index}: {ty}");
        values += &format!(", v{index}");
    }

    format!(
        "struct Varying {{ @builtin(position) clip: vec4f{members} }}\n\
         @vertex fn {ENTRY_NAME}(@location({CLIP_LOCATION}) clip: vec4f{parameters}) -> Varying \
         {{ return Varying(clip{values}); }}"
    )
}

fn wgsl_type(varying: &InputLocation<'_>) -> String {
    let scalar = match varying.kind {
        ScalarKind::Sint => "i32",
        ScalarKind::Uint => "u32",
        _ => "f32",
    };
    match varying.count {
        1 => scalar.to_owned(),
        count => format!("vec{count}<{scalar}>"),
    }
}

/// The two stages must agree on how a varying is interpolated.
fn interpolate_attribute(varying: &InputLocation<'_>) -> String {
    let Some(interpolation) = varying.interpolation else {
        return String::new();
    };
    let attribute = match varying.sampling {
        Some(sampling) => format!("@interpolate({interpolation:?}, {sampling:?})"),
        None => format!("@interpolate({interpolation:?})"),
    };
    // naga names its variants as WGSL does, but for the capital.
    attribute.to_lowercase()
}
