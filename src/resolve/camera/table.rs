//! A `[camera]` table: a lens of some kind, and the keys that all kinds take.

use glam::{Mat4, Vec4};
use schemars::JsonSchema;
use serde::Deserialize;
use wgpu::CompareFunction;

use super::kinds::{DEFAULT_KIND, KINDS};
use super::lens::{CameraMatrices, Lens, Window, YAxis};
use crate::base::problem::{Problem, Result, require};
use crate::case::kind::Kind;
use crate::input::deserialize;
use crate::input::node::{Node, Value};
use crate::input::params::Params;

/// Takes z in clip space to w − z, and so a depth to 1 − depth.
const REVERSE_DEPTH: Mat4 = Mat4::from_cols(
    Vec4::X,
    Vec4::Y,
    Vec4::new(0.0, 0.0, -1.0, 0.0),
    Vec4::new(0.0, 0.0, 1.0, 1.0),
);

#[derive(Deserialize, JsonSchema)]
pub(crate) struct CameraKeys {
    /// Near things get depth 1 and far ones 0; depth tests and the depth clear follow.
    #[serde(default)]
    reversed_z: bool,
}

pub(crate) struct Camera<'a> {
    lens: Box<dyn Lens>,
    /// Kept to be pointed at, since a lens checks its keys only once the window is known.
    node: Option<&'a Node>,
    reversed_z: bool,
}

impl<'a> Camera<'a> {
    /// Without a table, the default camera.
    pub(crate) fn read(node: Option<&'a Node>, params: &Params) -> Result<Self> {
        let empty = Node::unplaced(Value::Table(Vec::new()));
        let table = node.unwrap_or(&empty);

        let keys: CameraKeys = deserialize::read_part(table, params)?;
        let kind = Kind::pick::<CameraKeys>(KINDS, Some(DEFAULT_KIND), table, params)?;
        let lens = (kind.run)(table, params)?;
        Ok(Self {
            lens,
            node,
            reversed_z: keys.reversed_z,
        })
    }

    pub(crate) fn y_axis(&self) -> YAxis {
        self.lens.y_axis()
    }

    pub(crate) fn farthest_depth(&self) -> f32 {
        if self.reversed_z { 0.0 } else { 1.0 }
    }

    /// The depth test that the nearer fragment passes.
    pub(crate) fn nearer(&self) -> CompareFunction {
        if self.reversed_z {
            CompareFunction::Greater
        } else {
            CompareFunction::Less
        }
    }

    pub(crate) fn matrices(&self, window: &Window) -> Result<CameraMatrices> {
        let mut matrices = self
            .finite_matrices(window)
            .map_err(|problem| self.blame(problem))?;

        if self.reversed_z {
            matrices.projection = REVERSE_DEPTH * matrices.projection;
        }
        Ok(matrices)
    }

    fn finite_matrices(&self, window: &Window) -> Result<CameraMatrices> {
        let matrices = self.lens.matrices(window)?;
        require!(
            matrices.view.is_finite() && matrices.projection.is_finite(),
            "kind",
            "the camera's matrices are not finite"
        );
        Ok(matrices)
    }

    fn blame(&self, problem: Problem) -> Problem {
        match self.node {
            Some(node) => node.blame(problem),
            None => problem,
        }
    }
}
