//! The first round: builds a draw's shape and puts it in the world.

use std::mem;

use glam::Mat4;

use super::bake::{Stamp, bake};
use super::placement::{Pivot, Placement};
use super::{DrawKeys, route, state};
use crate::base::problem::{Result, require};
use crate::case::kind::Kind;
use crate::input::node::Node;
use crate::picture::geometry::Size;
use crate::resolve::Context;
use crate::resolve::camera::{Camera, YAxis};
use crate::resolve::shapes::{BuildShape, Geometry, ShapeContext};
use crate::resolve::state::DepthKeys;
use crate::scene::state::Sampler;
use crate::scene::{Draw, Format, Route, Surface};

/// A draw whose camera and shader must wait until every draw's depth is known.
pub(super) struct PlacedDraw<'a> {
    pub node: &'a Node,
    pub keys: DrawKeys,
    pub route: Route,
    /// Of its first target.
    pub target_size: Size,
    pub frame_format: Format,
    pub draw: Draw,
    pub own_camera: Option<Camera<'a>>,
    /// Without its vertices and indices, which are in `draw`.
    pub geometry: Geometry,
}

pub(super) fn place<'a>(
    node: &'a Node,
    kind: &Kind<BuildShape>,
    context: &Context<'_>,
    shared_camera: &Camera<'_>,
    frame: Surface,
) -> Result<PlacedDraw<'a>> {
    let mut keys = DrawKeys::read(node, context.params)?;
    let own_camera = match keys.camera {
        Some(_) => Some(Camera::read(node.get("camera"), context.params)?),
        None => None,
    };
    let camera = own_camera.as_ref().unwrap_or(shared_camera);
    let (route, surface) = route::resolve(&keys, context, frame)?;

    let setting = ShapeContext {
        context,
        y_axis: camera.y_axis(),
        wraps: keys.wrap.is_some(),
    };
    let mut geometry = (kind.run)(node, &setting)?;
    let transform = put_in_world(&mut geometry, &mut keys, camera, surface.format)?;

    let sampler = keys.take_sampler().over(Sampler::default())?;
    if route.depth.is_some() {
        // Or the texture would stay as it was cleared.
        keys.depth.get_or_insert(DepthKeys::Bool(true));
    }
    let state = state::resolve(&keys, surface, camera, geometry.primitive)?;
    let draw = Draw {
        name: keys.name.take(),
        kind: kind.name,
        span: node.span,
        primitive: geometry.primitive,
        vertices: mem::take(&mut geometry.vertices),
        indices: mem::take(&mut geometry.indices),
        transform,
        view: Mat4::IDENTITY,
        projection: Mat4::IDENTITY,
        texture: geometry.texture,
        sampler,
        state,
        program: None,
        route: None,
        dispatch: None,
    };
    Ok(PlacedDraw {
        node,
        keys,
        route,
        frame_format: frame.format,
        target_size: surface.size,
        draw,
        own_camera,
        geometry,
    })
}

/// Transforms, colours and copies the geometry. Gives the transform that all copies share.
fn put_in_world(
    geometry: &mut Geometry,
    keys: &mut DrawKeys,
    camera: &Camera<'_>,
    format: Format,
) -> Result<Mat4> {
    let pivot = pivot(geometry, keys, camera);
    let placement = keys.take_placement();
    let color = placement.color.unwrap_or(geometry.color);
    let whole = Stamp {
        transform: placement.transform(pivot)?,
        tint: format.decode(color.to_vec4()),
    };

    let single_copy = [Placement::default()];
    let copies = keys.copies().unwrap_or(&single_copy);
    let mut stamps = Vec::with_capacity(copies.len());
    for copy in copies {
        stamps.push(stamp_of_copy(copy, &whole, pivot, format)?);
    }

    // Only the user's shader reads these, so without one they are not worth copying.
    if !keys.has_shader() {
        geometry.attributes.clear();
    }
    bake(geometry, &stamps, format)?;

    let mut positions = geometry.vertices.iter().map(|vertex| vertex.position);
    require!(
        positions.all(|position| position.is_finite()),
        "kind",
        "a position is not finite once it is transformed"
    );
    Ok(whole.transform)
}

fn pivot(geometry: &Geometry, keys: &DrawKeys, camera: &Camera<'_>) -> Pivot {
    let point = keys.pivot.map_or(geometry.pivot, |pivot| pivot.0);
    let y_axis = if geometry.in_clip_space {
        YAxis::Up
    } else {
        camera.y_axis()
    };
    Pivot { point, y_axis }
}

fn stamp_of_copy(copy: &Placement, whole: &Stamp, pivot: Pivot, format: Format) -> Result<Stamp> {
    let transform = whole.transform * copy.transform(pivot)?;
    let tint = match copy.color {
        Some(color) => whole.tint * format.decode(color.to_vec4()),
        None => whole.tint,
    };
    Ok(Stamp { transform, tint })
}
