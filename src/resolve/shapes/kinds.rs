//! The shapes, by the names that a case gives them.

use super::Compute;
use super::debug::{Axes, LineSegment, NormalArrow, Ray, Sphere, WireBox};
use super::mesh::MeshShape;
use super::nine_slice::NineSlice;
use super::rect::{FilledRect, Fullscreen};
use super::sprite::Sprite;
use super::tilemap::Tilemap;
use super::{Geometry, Shape, ShapeContext};
use crate::base::problem::Result;
use crate::case::kind::Kind;
use crate::input::deserialize;
use crate::input::node::Node;

pub(crate) type BuildShape = fn(&Node, &ShapeContext<'_>) -> Result<Geometry>;

pub(crate) const KINDS: &[Kind<BuildShape>] = &[
    kind::<FilledRect>("rect"),
    kind::<Sprite>("sprite"),
    kind::<Tilemap>("tilemap"),
    kind::<NineSlice>("nine-slice"),
    kind::<MeshShape>("mesh"),
    kind::<LineSegment>("line"),
    kind::<WireBox>("box"),
    kind::<Sphere>("sphere"),
    kind::<NormalArrow>("normal"),
    kind::<Ray>("ray"),
    kind::<Axes>("axes"),
    kind::<Fullscreen>("fullscreen"),
    kind::<Compute>("compute"),
];

const fn kind<T: Shape>(name: &'static str) -> Kind<BuildShape> {
    Kind::<BuildShape>::of::<T>(name, build::<T>)
}

fn build<T: Shape>(node: &Node, setting: &ShapeContext<'_>) -> Result<Geometry> {
    let shape: T = deserialize::read_part(node, setting.context.params)?;
    shape.geometry(setting)
}
