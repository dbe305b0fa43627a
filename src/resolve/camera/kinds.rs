//! The kinds of camera, by the names that a case gives them.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;

use super::aimed::{Ortho, Perspective};
use super::lens::Lens;
use super::matrix::{ClipCamera, MatrixCamera};
use super::pixel::PixelCamera;
use crate::base::problem::Result;
use crate::case::kind::Kind;
use crate::input::deserialize;
use crate::input::node::Node;
use crate::input::params::Params;

type ReadLens = fn(&Node, &Params) -> Result<Box<dyn Lens>>;

pub(super) const DEFAULT_KIND: &str = "pixel";

pub(crate) const KINDS: &[Kind<ReadLens>] = &[
    kind::<PixelCamera>("pixel"),
    kind::<ClipCamera>("clip"),
    kind::<Perspective>("perspective"),
    kind::<Ortho>("ortho"),
    kind::<MatrixCamera>("matrix"),
];

const fn kind<T>(name: &'static str) -> Kind<ReadLens>
where
    T: Lens + DeserializeOwned + JsonSchema + 'static,
{
    Kind::<ReadLens>::of::<T>(name, read_lens::<T>)
}

fn read_lens<T>(node: &Node, params: &Params) -> Result<Box<dyn Lens>>
where
    T: Lens + DeserializeOwned + 'static,
{
    let lens: T = deserialize::read_part(node, params)?;
    Ok(Box::new(lens))
}
