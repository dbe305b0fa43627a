//! Feeds a shader's vertex locations from a draw's vertices.

use std::collections::BTreeSet;

use naga::{Binding, ScalarKind, TypeInner};
use wgpu::VertexFormat as Format;

use super::Request;
use super::input_names::{self, Given};
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem, require};
use crate::resolve::mesh::vertex_buffer::padded;
use crate::scene::program::{EntryPoint, VertexBuffer};
use crate::scene::{Buffers, Vertex};

/// The position after the camera, which only the built-in vertex stage asks for.
const CLIP: &str = "@clip";
const STANDARD: [&str; 4] = ["position", "color", "uv", "normal"];

/// One location, and the attribute that feeds it.
pub(super) struct Feed {
    attribute: String,
    location: u32,
    kind: ScalarKind,
    count: usize,
}

struct Location<'a> {
    name: &'a str,
    number: u32,
    binding: &'a Binding,
    kind: ScalarKind,
    count: usize,
}

fn locations(stage: &EntryPoint) -> Vec<Location<'_>> {
    let ir = &stage.module.ir;
    let mut found = Vec::new();
    for argument in &ir.entry_points[stage.index()].function.arguments {
        let members: Vec<_> = match &ir.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => members
                .iter()
                .map(|member| (&member.name, member.ty, &member.binding))
                .collect(),
            _ => vec![(&argument.name, argument.ty, &argument.binding)],
        };
        for (name, ty, binding) in members {
            if let (Some(binding @ Binding::Location { location, .. }), Some((size, scalar))) =
                (binding, ir.types[ty].inner.vector_size_and_scalar())
            {
                let (name, count) = (
                    name.as_deref().unwrap_or_default(),
                    size.map_or(1, |size| size as usize),
                );
                found.push(Location {
                    name,
                    number: *location,
                    binding,
                    kind: scalar.kind,
                    count,
                });
            }
        }
    }
    found.sort_by_key(|location| location.number);
    found
}

/// What `inputs` says, or else what each location's name makes plain.
fn attributes_for(locations: &[Location<'_>], request: &Request<'_>) -> Result<Vec<String>> {
    let wanted = || {
        let listed = locations.iter().map(|location| {
            format!(
                "@location({}) {} ({})",
                location.number,
                location.name,
                crate::base::words::plural(location.count, "number")
            )
        });
        format!(
            "the shader reads: {}",
            if locations.is_empty() {
                "nothing".to_owned()
            } else {
                listed.collect::<Vec<_>>().join(", ")
            }
        )
    };
    if let Some(inputs) = &request.keys.inputs {
        if inputs.len() != locations.len() {
            return Err(problem!(
                "`inputs` lists {}, but the shader has {} locations",
                inputs.len(),
                locations.len()
            )
            .key("inputs")
            .help(wanted()));
        }
        return Ok(inputs
            .iter()
            .map(|name| {
                if name == "colour" {
                    "color".to_owned()
                } else {
                    name.clone()
                }
            })
            .collect());
    }
    let per_instance = request
        .keys
        .instance_attributes
        .iter()
        .flat_map(|attributes| attributes.keys());
    let of_mesh = request.attributes.keys().map(|name| Given {
        name,
        is_per_instance: false,
    });
    let given: Vec<Given<'_>> = of_mesh
        .chain(per_instance.map(|name| Given {
            name,
            is_per_instance: true,
        }))
        .collect();
    let known: BTreeSet<&str> = STANDARD
        .into_iter()
        .chain(given.iter().map(|given| given.name))
        .collect();
    let mut attributes: Vec<String> = Vec::new();
    for location in locations {
        // Two locations that seem to want the same are two things, of which the mesh has one.
        let plain = input_names::attribute(location.name, &given)
            .filter(|found| !attributes.contains(found));
        attributes.push(plain.ok_or_else(|| {
            problem!(
                "cannot tell what feeds @location({}); list an attribute for each location in `inputs`",
                location.number
            )
            .key("shader")
            .help(format!("{}; the draw has: {}", wanted(), crate::base::words::some_of(&known, 20)))
        })?);
    }
    Ok(attributes)
}

pub(super) fn feeds(vertex: &EntryPoint, request: &Request<'_>) -> Result<Vec<Feed>> {
    let locations = locations(vertex);
    let feed = |(attribute, location): (String, &Location<'_>)| Feed {
        attribute,
        location: location.number,
        kind: location.kind,
        count: location.count,
    };
    Ok(attributes_for(&locations, request)?
        .into_iter()
        .zip(&locations)
        .map(feed)
        .collect())
}

/// WGSL for a vertex stage that hands the fragment stage whatever it reads.
pub(super) fn built_in_vertex_stage(
    fragment: &EntryPoint,
    request: &Request<'_>,
) -> Result<(String, Vec<Feed>)> {
    let mut feeds = feeds(fragment, request)?;
    let (mut members, mut parameters, mut values) = (String::new(), String::new(), String::new());
    for (index, (location, feed)) in locations(fragment).iter().zip(&mut feeds).enumerate() {
        let scalar = match location.kind {
            ScalarKind::Sint => "i32",
            ScalarKind::Uint => "u32",
            _ => "f32",
        };
        let ty = if location.count == 1 {
            scalar.to_owned()
        } else {
            format!("vec{}<{scalar}>", location.count)
        };
        let how = match location.binding {
            Binding::Location {
                interpolation: Some(kind),
                sampling: Some(at),
                ..
            } => format!("@interpolate({kind:?}, {at:?})").to_lowercase(),
            Binding::Location {
                interpolation: Some(kind),
                ..
            } => format!("@interpolate({kind:?})").to_lowercase(),
            _ => String::new(),
        };
        feed.location = index as u32 + 1;
        members += &format!(", @location({}) {how} v{index}: {ty}", location.number);
        parameters += &format!(", @location({}) v{index}: {ty}", feed.location);
        values += &format!(", v{index}");
    }
    feeds.push(Feed {
        attribute: CLIP.to_owned(),
        location: 0,
        kind: ScalarKind::Float,
        count: 4,
    });
    let text = format!(
        "struct Varying {{ @builtin(position) clip: vec4f{members} }}\n\
         @vertex fn place(@location(0) clip: vec4f{parameters}) -> Varying {{ return Varying(clip{values}); }}"
    );
    Ok((text, feeds))
}

/// A buffer for the vertices and one for the instances, and how many instances there are.
pub(super) fn buffers(
    feeds: &[Feed],
    request: &Request<'_>,
    store: &mut Buffers,
) -> Result<(Vec<VertexBuffer>, u32)> {
    let Request {
        draw,
        attributes,
        keys,
        ..
    } = request;
    let instanced = keys.instance_attributes.iter().flatten();
    let instances = request.instances.unwrap_or(
        instanced
            .clone()
            .next()
            .map_or(1, |(_, values)| values.len() as u32),
    );
    require!(
        instances > 0,
        "instances",
        "there must be at least one instance; `when` leaves a draw out"
    );
    limits::check(
        "vertices in all instances",
        u64::from(instances) * draw.vertices.len() as u64,
        limits::VERTICES * 16,
    )?;
    let (mut per_vertex, mut per_instance) = (Vec::new(), Vec::new());
    for feed in feeds {
        let standard = |value: &dyn Fn(&Vertex) -> glam::Vec4| {
            draw.vertices
                .iter()
                .map(|vertex| value(vertex).as_dvec4().to_array())
                .collect()
        };
        if let Some((name, values)) = instanced.clone().find(|(name, _)| **name == feed.attribute) {
            require!(
                values.len() == instances as usize,
                "instance_attributes",
                "`{name}` has {} values for {instances} instances",
                values.len()
            );
            per_instance.push((
                feed,
                padded(values).map_err(|problem| problem.key("instance_attributes"))?,
            ));
            continue;
        }
        per_vertex.push((
            feed,
            match (feed.attribute.as_str(), attributes.get(&feed.attribute)) {
                (_, Some(values)) => values.clone(),
                (CLIP, _) => standard(&|vertex| draw.clip(vertex).0),
                ("position", _) => standard(&|vertex| vertex.position),
                ("color", _) => standard(&|vertex| vertex.color),
                ("uv", _) => standard(&|vertex| vertex.uv.extend(0.0).extend(1.0)),
                ("normal", _) => standard(&|vertex| vertex.normal.extend(0.0)),
                (name, None) => {
                    let named = attributes
                        .keys()
                        .chain(instanced.clone().map(|(name, _)| name))
                        .map(String::as_str);
                    let known: BTreeSet<&str> = STANDARD.into_iter().chain(named).collect();
                    return Err(Problem::unknown("input", name, known).key("inputs"));
                }
            },
        ));
    }
    for (feed, values) in per_vertex.iter().chain(&per_instance) {
        check_fits(feed, values)?;
    }
    let steps = [
        (wgpu::VertexStepMode::Vertex, per_vertex),
        (wgpu::VertexStepMode::Instance, per_instance),
    ];
    Ok((
        steps
            .iter()
            .filter(|(_, columns)| !columns.is_empty())
            .map(|(step, columns)| interleave(*step, columns, store))
            .collect(),
        instances,
    ))
}

/// An integer input takes only what it can hold as it is.
fn check_fits(feed: &Feed, values: &[[f64; 4]]) -> Result<()> {
    let (kind, range) = match feed.kind {
        ScalarKind::Sint => ("i32", f64::from(i32::MIN)..=f64::from(i32::MAX)),
        ScalarKind::Uint => ("u32", 0.0..=f64::from(u32::MAX)),
        _ => return Ok(()),
    };
    let mut numbers = values.iter().flat_map(|value| &value[..feed.count]);
    match numbers.find(|number| number.fract() != 0.0 || !range.contains(number)) {
        Some(number) => Err(problem!("the shader reads `{}` as {kind}, which cannot hold {number}", feed.attribute)
            .key("shader")
            .help("give the attribute an integer format of that sign, and the draw no colour or transform that changes it")),
        None => Ok(()),
    }
}

fn interleave(
    step: wgpu::VertexStepMode,
    columns: &[(&Feed, Vec<[f64; 4]>)],
    store: &mut Buffers,
) -> VertexBuffer {
    let mut stride = 0;
    let mut attributes = Vec::new();
    let mut bytes = Vec::new();
    for (feed, _) in columns {
        let format = match feed.kind {
            ScalarKind::Sint => [
                Format::Sint32,
                Format::Sint32x2,
                Format::Sint32x3,
                Format::Sint32x4,
            ],
            ScalarKind::Uint => [
                Format::Uint32,
                Format::Uint32x2,
                Format::Uint32x3,
                Format::Uint32x4,
            ],
            _ => [
                Format::Float32,
                Format::Float32x2,
                Format::Float32x3,
                Format::Float32x4,
            ],
        }[feed.count - 1];
        attributes.push(wgpu::VertexAttribute {
            format,
            offset: stride,
            shader_location: feed.location,
        });
        stride += format.size();
    }
    for row in 0..columns[0].1.len() {
        for (feed, values) in columns {
            bytes.extend(
                values[row][..feed.count]
                    .iter()
                    .flat_map(|&number| match feed.kind {
                        ScalarKind::Sint => (number as i32).to_le_bytes(),
                        ScalarKind::Uint => (number as u32).to_le_bytes(),
                        _ => (number as f32).to_le_bytes(),
                    }),
            );
        }
    }
    VertexBuffer {
        step,
        stride,
        attributes,
        buffer: store.add(bytes),
    }
}
