//! The kinds of `[[draw]]`. Each turns its keys into plain geometry.

mod debug;
mod geometry;
mod mesh;
mod nine_slice;
mod rect;
mod sprite;
mod tilemap;

pub(crate) use geometry::{Attributes, Build, Geometry, ShapeContext};
use geometry::{Shape, shape};

use crate::case::kind::Kind;

pub(crate) const KINDS: &[Kind<Build>] = &[
    shape::<rect::Rect>("rect"),
    shape::<sprite::Sprite>("sprite"),
    shape::<tilemap::Tilemap>("tilemap"),
    shape::<nine_slice::NineSlice>("nine-slice"),
    shape::<mesh::Mesh>("mesh"),
    shape::<debug::Line>("line"),
    shape::<debug::WireBox>("box"),
    shape::<debug::Sphere>("sphere"),
    shape::<debug::Normal>("normal"),
    shape::<debug::Ray>("ray"),
    shape::<debug::Axes>("axes"),
    shape::<rect::Fullscreen>("fullscreen"),
];
