//! The edges and texel borders of a scene, each with where it lies on screen.

use std::collections::BTreeMap;

use glam::DVec2;

use crate::scene::{Draw, Primitive, Scene, TargetId, Vertex};

/// About this many texel borders are followed along each edge, however many it has.
const BORDERS_AN_EDGE: i64 = 8;
/// An edge whose ends differ by less than this across an axis runs along that axis, in pixels.
const STRAIGHT: f64 = 0.01;

/// Something that moves with a parameter, and that can be known again at another value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Feature {
    draw: usize,
    /// The corner's place in the draw's indices.
    corner: usize,
    /// 0 for x and 1 for y.
    axis: usize,
    /// A texel border on the edge that starts at the corner; `None` for the corner itself.
    border: Option<i64>,
}

/// Each feature's coordinate on its axis, in pixels.
pub(super) type Features = BTreeMap<Feature, f64>;

/// One end of an edge.
struct EdgeEnd {
    on_screen: DVec2,
    uv: DVec2,
}

impl EdgeEnd {
    fn of(draw: &Draw, vertex: &Vertex) -> Option<Self> {
        Some(Self {
            on_screen: draw.on_screen(vertex)?,
            uv: vertex.uv.as_dvec2(),
        })
    }
}

/// Those that are in or near their target.
pub(super) fn of_scene(scene: &Scene) -> Features {
    let mut features = Features::new();
    for (number, (target, draw)) in scene.targeted_draws().enumerate() {
        if !draw.has_own_vertex_stage() {
            add_draw(&mut features, scene, number, target, draw);
        }
    }
    features
}

fn add_draw(features: &mut Features, scene: &Scene, number: usize, target: TargetId, draw: &Draw) {
    let resources = &scene.resources;
    let surface = resources.surface(target).size.as_vec2().as_dvec2();
    let texels = draw
        .texture
        .map(|id| resources.texture(id).size().as_vec2().as_dvec2());
    // A line's or point's edges lie half a pixel from its ends.
    let shift = if draw.primitive == Primitive::Triangles {
        0.0
    } else {
        0.5
    };
    for corner in 0..draw.indices.len() {
        let Some(ends) = edge_from(draw, corner) else {
            continue;
        };
        if is_far_outside(&ends, surface) {
            continue;
        }
        for axis in [0, 1] {
            let feature = Feature {
                draw: number,
                corner,
                axis,
                border: None,
            };
            features.insert(feature, ends[0].on_screen[axis] + shift);
            if let Some(texels) = texels {
                add_texel_borders(features, feature, &ends, texels);
            }
        }
    }
}

/// From a corner to the next of the same primitive, unless one is behind the eye.
fn edge_from(draw: &Draw, corner: usize) -> Option<[EdgeEnd; 2]> {
    let count = draw.primitive.corners();
    let next = corner - corner % count + (corner + 1) % count;
    let [from, to] = [corner, next].map(|place| &draw.vertices[draw.indices[place] as usize]);
    Some([EdgeEnd::of(draw, from)?, EdgeEnd::of(draw, to)?])
}

/// By more than the surface's own size, which is further than one step of a search is likely to bring it.
fn is_far_outside([from, to]: &[EdgeEnd; 2], surface: DVec2) -> bool {
    let least = from.on_screen.min(to.on_screen);
    let most = from.on_screen.max(to.on_screen);
    most.cmplt(-surface).any() || least.cmpgt(surface * 2.0).any()
}

fn add_texel_borders(
    features: &mut Features,
    corner: Feature,
    [from, to]: &[EdgeEnd; 2],
    texels: DVec2,
) {
    let axis = corner.axis;
    let run = to.on_screen - from.on_screen;
    if run[1 - axis].abs() >= STRAIGHT {
        return;
    }
    // The texture may be turned, so its own longer way counts.
    let start = from.uv * texels;
    let end = to.uv * texels;
    let extent = (end - start).abs();
    let along = usize::from(extent.y > extent.x);
    let start = start[along];
    let end = end[along];

    let first = start.min(end).floor() as i64;
    let last = start.max(end).ceil() as i64;
    let stride = (last.saturating_sub(first) / BORDERS_AN_EDGE).max(1);
    for border in (first.saturating_add(1)..last).step_by(stride as usize) {
        let share = (border as f64 - start) / (end - start);
        let feature = Feature {
            border: Some(border),
            ..corner
        };
        features.insert(feature, from.on_screen[axis] + run[axis] * share);
    }
}
