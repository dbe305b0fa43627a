//! Packs the attributes that a shader reads into vertex buffers.

use glam::Vec4;
use naga::ScalarKind;
use wgpu::{VertexAttribute, VertexFormat, VertexStepMode};

use super::feeds::{CLIP_POSITION, Feed};
use super::uniforms::ZERO;
use super::{LinkRequest, conventions};
use crate::base::limits;
use crate::base::problem::{Problem, Result, problem, require};
use crate::case::values::OneOrMore;
use crate::resolve::mesh::vertex_buffer::padded;
use crate::resolve::standard_attribute::StandardAttribute;
use crate::scene::program::VertexBuffer;
use crate::scene::{Buffers, Draw, Vertex};

/// Instances share their vertices' memory, so together they may have more than a case can store.
const MOST_VERTICES_IN_ALL_INSTANCES: u64 = limits::VERTICES * 16;

/// The values for one location: one for each vertex, or one for each instance.
struct FeedColumn<'a> {
    feed: &'a Feed,
    values: Vec<[f64; 4]>,
}

/// What `instances` says, or else as many as have attributes.
pub(super) fn instance_count(request: &LinkRequest<'_>) -> Result<u32> {
    let first_attribute = request.instance_attributes().values().next();
    let implied = first_attribute.map_or(1, |values| values.len() as u32);
    let instances = request.keys.instance_count().unwrap_or(implied);
    require!(
        instances > 0,
        "instances",
        "there must be at least one instance; `when` leaves a draw out"
    );

    let vertex_count = u64::from(instances) * request.draw.vertices.len() as u64;
    limits::check(
        "vertices in all instances",
        vertex_count,
        MOST_VERTICES_IN_ALL_INSTANCES,
    )?;
    Ok(instances)
}

/// A buffer for the vertices and one for the instances, each only if something is read from it.
pub(super) fn fill(
    feeds: &[Feed],
    instances: u32,
    request: &LinkRequest<'_>,
    store: &mut Buffers,
) -> Result<Vec<VertexBuffer>> {
    let mut per_vertex = Vec::new();
    let mut per_instance = Vec::new();
    for feed in feeds {
        let name = &feed.attribute;
        if let Some(written) = request.instance_attributes().get(name) {
            let values = instance_values(name, written, instances)?;
            per_instance.push(FeedColumn { feed, values });
        } else {
            let values = vertex_values(name, request)?;
            per_vertex.push(FeedColumn { feed, values });
        }
    }

    for column in per_vertex.iter().chain(&per_instance) {
        check_fits(column)?;
    }

    let mut buffers = Vec::new();
    if !per_vertex.is_empty() {
        buffers.push(interleave(VertexStepMode::Vertex, &per_vertex, store));
    }
    if !per_instance.is_empty() {
        buffers.push(interleave(VertexStepMode::Instance, &per_instance, store));
    }
    Ok(buffers)
}

fn instance_values(
    name: &str,
    written: &[OneOrMore<f64>],
    instances: u32,
) -> Result<Vec<[f64; 4]>> {
    require!(
        written.len() == instances as usize,
        "instance_attributes",
        "`{name}` has {} values for {instances} instances",
        written.len()
    );
    padded(written).map_err(|problem| problem.key("instance_attributes"))
}

fn vertex_values(name: &str, request: &LinkRequest<'_>) -> Result<Vec<[f64; 4]>> {
    if let Some(values) = request.attributes.get(name) {
        return Ok(values.clone());
    }

    let draw = request.draw;
    if name == CLIP_POSITION {
        return Ok(of_each_vertex(draw, |vertex| draw.clip(vertex).0));
    }
    if name == ZERO {
        return Ok(of_each_vertex(draw, |_| Vec4::ZERO));
    }
    if let Some(attribute) = StandardAttribute::named(name) {
        let conversion = conventions::for_attribute(attribute, request);
        return Ok(of_each_vertex(draw, |vertex| {
            conversion.of(value_of(attribute, vertex))
        }));
    }

    let problem = Problem::unknown("input", name, request.attribute_names());
    Err(problem.key("inputs"))
}

fn of_each_vertex(draw: &Draw, value: impl Fn(&Vertex) -> Vec4) -> Vec<[f64; 4]> {
    draw.vertices
        .iter()
        .map(|vertex| value(vertex).as_dvec4().to_array())
        .collect()
}

fn value_of(attribute: StandardAttribute, vertex: &Vertex) -> Vec4 {
    match attribute {
        StandardAttribute::Position => vertex.position,
        StandardAttribute::Color => vertex.color,
        StandardAttribute::Uv => Vec4::new(vertex.uv.x, vertex.uv.y, 0.0, 1.0),
        StandardAttribute::Normal => vertex.normal.extend(0.0),
    }
}

/// An integer input takes only what it can hold as it is.
fn check_fits(column: &FeedColumn<'_>) -> Result<()> {
    match column.feed.kind {
        ScalarKind::Sint => check_whole(column, "i32", i32::MIN.into(), i32::MAX.into()),
        ScalarKind::Uint => check_whole(column, "u32", 0.0, u32::MAX.into()),
        _ => Ok(()),
    }
}

fn check_whole(column: &FeedColumn<'_>, type_name: &str, least: f64, most: f64) -> Result<()> {
    for value in &column.values {
        for number in &value[..column.feed.count] {
            if number.fract() == 0.0 && (least..=most).contains(number) {
                continue;
            }

            let name = &column.feed.attribute;
            let problem =
                problem!("the shader reads `{name}` as {type_name}, which cannot hold {number}");
            return Err(problem.key("shader").help(
                "give the attribute an integer format of that sign, \
                 and the draw no colour or transform that changes it",
            ));
        }
    }
    Ok(())
}

/// There is at least one column, and all are of one length.
fn interleave(
    step: VertexStepMode,
    columns: &[FeedColumn<'_>],
    store: &mut Buffers,
) -> VertexBuffer {
    let mut stride = 0;
    let mut attributes = Vec::with_capacity(columns.len());
    for FeedColumn { feed, .. } in columns {
        let format = vertex_format(feed);
        attributes.push(VertexAttribute {
            format,
            offset: stride,
            shader_location: feed.location,
        });
        stride += format.size();
    }

    let row_count = columns[0].values.len();
    let mut bytes = Vec::with_capacity(row_count * stride as usize);
    for row in 0..row_count {
        for FeedColumn { feed, values } in columns {
            for &number in &values[row][..feed.count] {
                bytes.extend_from_slice(&encoded(number, feed.kind));
            }
        }
    }

    VertexBuffer {
        step,
        stride,
        attributes,
        buffer: store.add(bytes),
    }
}

fn vertex_format(feed: &Feed) -> VertexFormat {
    match (feed.kind, feed.count) {
        (ScalarKind::Sint, 1) => VertexFormat::Sint32,
        (ScalarKind::Sint, 2) => VertexFormat::Sint32x2,
        (ScalarKind::Sint, 3) => VertexFormat::Sint32x3,
        (ScalarKind::Sint, _) => VertexFormat::Sint32x4,
        (ScalarKind::Uint, 1) => VertexFormat::Uint32,
        (ScalarKind::Uint, 2) => VertexFormat::Uint32x2,
        (ScalarKind::Uint, 3) => VertexFormat::Uint32x3,
        (ScalarKind::Uint, _) => VertexFormat::Uint32x4,
        (_, 1) => VertexFormat::Float32,
        (_, 2) => VertexFormat::Float32x2,
        (_, 3) => VertexFormat::Float32x3,
        (_, _) => VertexFormat::Float32x4,
    }
}

fn encoded(number: f64, kind: ScalarKind) -> [u8; 4] {
    match kind {
        ScalarKind::Sint => (number as i32).to_le_bytes(),
        ScalarKind::Uint => (number as u32).to_le_bytes(),
        _ => (number as f32).to_le_bytes(),
    }
}
