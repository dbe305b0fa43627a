//! Decides which attribute feeds each of a shader's locations.

use naga::ScalarKind;

use super::LinkRequest;
use super::input_names::{self, GivenAttribute};
use super::locations::InputLocation;
use super::uniforms::ZERO;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words;
use crate::resolve::standard_attribute::StandardAttribute;
use crate::scene::program::EntryPoint;

/// The position after the camera, which only the built-in vertex stage asks for.
pub(super) const CLIP_POSITION: &str = "@clip";

/// A message lists no more attributes than this.
const MOST_LISTED: usize = 20;

/// A vertex stage, and what it reads.
pub(super) struct FedStage {
    pub entry_point: EntryPoint,
    pub feeds: Vec<Feed>,
}

/// One location, and the attribute that feeds it.
pub(super) struct Feed {
    pub attribute: String,
    pub location: u32,
    pub kind: ScalarKind,
    /// How many of the attribute's four numbers are read.
    pub count: usize,
}

impl Feed {
    fn new(attribute: &str, location: &InputLocation<'_>) -> Self {
        Self {
            attribute: attribute.to_owned(),
            location: location.number,
            kind: location.kind,
            count: location.count,
        }
    }
}

/// One for each location: what `inputs` says, or else what its name makes plain.
pub(super) fn for_locations(
    locations: &[InputLocation<'_>],
    request: &LinkRequest<'_>,
) -> Result<Vec<Feed>> {
    match &request.keys.inputs {
        Some(inputs) => as_listed(inputs, locations),
        None => by_names(locations, request),
    }
}

fn as_listed(inputs: &[String], locations: &[InputLocation<'_>]) -> Result<Vec<Feed>> {
    if inputs.len() != locations.len() {
        let problem = problem!(
            "`inputs` lists {}, but the shader has {} locations",
            inputs.len(),
            locations.len()
        );
        return Err(problem.key("inputs").help(what_is_read(locations)));
    }

    let mut feeds = Vec::with_capacity(locations.len());
    for (input, location) in inputs.iter().zip(locations) {
        let attribute = match input.as_str() {
            "colour" => StandardAttribute::Color.name(),
            other => other,
        };
        feeds.push(Feed::new(attribute, location));
    }
    Ok(feeds)
}

fn by_names(locations: &[InputLocation<'_>], request: &LinkRequest<'_>) -> Result<Vec<Feed>> {
    let given = given_attributes(request);
    let asked: Vec<Option<&str>> = locations
        .iter()
        .map(|location| input_names::attribute(location.name, &given))
        .collect();

    let mut feeds = Vec::with_capacity(locations.len());
    for (place, location) in locations.iter().enumerate() {
        // Two locations that seem to want the same are two things, of which the mesh has one.
        let has_earlier_rival = asked[..place].contains(&asked[place]);
        let has_rival = has_earlier_rival || asked[place + 1..].contains(&asked[place]);

        let attribute = match asked[place] {
            Some(attribute)
                if request.fills_with_zeros() && has_rival && attribute != location.name =>
            {
                ZERO
            }
            None if request.fills_with_zeros() => ZERO,
            Some(attribute) if request.fills_with_zeros() || !has_earlier_rival => attribute,
            _ => return Err(cannot_tell(location, locations, request)),
        };
        feeds.push(Feed::new(attribute, location));
    }
    Ok(feeds)
}

fn given_attributes<'a>(request: &'a LinkRequest<'_>) -> Vec<GivenAttribute<'a>> {
    let of_vertices = request.attributes.keys();
    let of_vertices = of_vertices.map(|name| GivenAttribute::per_vertex(name));

    let of_instances = request.instance_attributes().keys();
    let of_instances = of_instances.map(|name| GivenAttribute::per_instance(name));

    of_vertices.chain(of_instances).collect()
}

fn cannot_tell(
    unclear: &InputLocation<'_>,
    locations: &[InputLocation<'_>],
    request: &LinkRequest<'_>,
) -> Problem {
    let read = what_is_read(locations);
    let known = words::some_of(request.attribute_names(), MOST_LISTED);
    let problem = problem!(
        "cannot tell what feeds @location({}); list an attribute for each location in `inputs`",
        unclear.number
    );
    problem
        .key("shader")
        .help(format!("{read}; the draw has: {known}"))
}

fn what_is_read(locations: &[InputLocation<'_>]) -> String {
    if locations.is_empty() {
        return "the shader reads: nothing".to_owned();
    }
    let described: Vec<String> = locations.iter().map(describe).collect();
    format!("the shader reads: {}", described.join(", "))
}

fn describe(location: &InputLocation<'_>) -> String {
    let InputLocation { number, name, .. } = location;
    let size = words::plural(location.count, "number");
    format!("@location({number}) {name} ({size})")
}
