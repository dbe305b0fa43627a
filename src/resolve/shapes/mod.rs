//! The kinds of `[[draw]]`. Each turns its keys into plain geometry.

mod compute;
mod debug;
mod geometry;
mod kinds;
mod mesh;
mod nine_slice;
mod quad;
mod rect;
mod shape;
mod sprite;
mod tilemap;

pub(crate) use compute::Compute;
pub(crate) use geometry::{Attributes, Geometry};
pub(crate) use kinds::{BuildShape, KINDS};
use shape::Shape;
pub(crate) use shape::ShapeContext;
