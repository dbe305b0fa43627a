//! The cameras whose matrices are given, not worked out.

use glam::Mat4;
use schemars::JsonSchema;
use serde::Deserialize;

use super::lens::{CameraMatrices, Lens, Window};
use crate::base::problem::{Result, problem};
use crate::case::values::Matrix;

/// Positions are clip coordinates: x and y from −1 to 1 with y up, z from 0 to 1.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ClipCamera {}

impl Lens for ClipCamera {
    fn matrices(&self, _: &Window) -> Result<CameraMatrices> {
        Ok(CameraMatrices {
            view: Mat4::IDENTITY,
            projection: Mat4::IDENTITY,
        })
    }
}

/// An engine's own matrices, column-major: one `matrix`, or a `view` and a `projection`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct MatrixCamera {
    /// From world to clip space.
    matrix: Option<Matrix>,
    /// Another name for `matrix`.
    view_projection: Option<Matrix>,
    /// From world to view space. The identity by default.
    view: Option<Matrix>,
    /// From view to clip space.
    projection: Option<Matrix>,
}

impl Lens for MatrixCamera {
    fn matrices(&self, _: &Window) -> Result<CameraMatrices> {
        let projection = match (self.matrix, self.view_projection, self.projection) {
            (Some(whole), None, None) | (None, Some(whole), None) if self.view.is_none() => whole,
            (None, None, Some(projection)) => projection,
            _ => {
                let problem = problem!(
                    "a matrix camera takes `matrix`, or `projection` and optionally `view`"
                );
                return Err(problem.key("kind"));
            }
        };

        Ok(CameraMatrices {
            view: self.view.map_or(Mat4::IDENTITY, |view| view.0),
            projection: projection.0,
        })
    }
}
