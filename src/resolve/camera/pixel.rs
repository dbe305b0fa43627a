//! The camera of a 2D case, which measures the world in pixels.

use glam::camera::rh::proj::directx::orthographic;
use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::lens::{CameraMatrices, Lens, Window, YAxis, ZRange};
use crate::base::problem::{Result, require};
use crate::case::values::Position;

/// World units are pixels, y runs down, and screen = (world − position) × zoom.
#[derive(Deserialize, JsonSchema)]
pub(super) struct PixelCamera {
    /// The world point at the top left.
    #[serde(default)]
    position: Position,
    /// Pixels to a world unit. 1 by default.
    zoom: Option<f32>,
    /// The edges of the frame's projection: 0, 0, width and height by default.
    #[serde(default)]
    range: ProjectionEdges,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
#[schemars(rename = "Range")]
struct ProjectionEdges {
    left: Option<f32>,
    top: Option<f32>,
    right: Option<f32>,
    bottom: Option<f32>,
}

impl Lens for PixelCamera {
    fn matrices(&self, window: &Window) -> Result<CameraMatrices> {
        let zoom = self.zoom.unwrap_or(1.0);
        require!(zoom > 0.0, "zoom", "`zoom` must be more than 0");

        let edges = if window.is_frame {
            self.range
        } else {
            ProjectionEdges::default()
        };
        let left = edges.left.unwrap_or(0.0);
        let top = edges.top.unwrap_or(0.0);
        let right = edges.right.unwrap_or(window.size.x);
        let bottom = edges.bottom.unwrap_or(window.size.y);
        require!(
            left != right && top != bottom,
            "range",
            "the range has no width or no height"
        );

        let depths = unclipped(window.z_range);
        let projection = orthographic(left, right, bottom, top, depths.least, depths.most);
        // A right-handed projection looks along −z, but here a greater z is farther away.
        let scale = Mat4::from_scale(Vec3::new(zoom, zoom, -1.0));
        Ok(CameraMatrices {
            view: Mat4::from_translation(-self.position.0.with_z(0.0)),
            projection: projection * scale,
        })
    }

    fn y_axis(&self) -> YAxis {
        YAxis::Down
    }
}

/// The z of the near and the far plane. z is depth as it stands while it fits; otherwise it is
/// squeezed in, so that nothing is clipped.
fn unclipped(drawn: ZRange) -> ZRange {
    if drawn.least >= 0.0 && drawn.most <= 1.0 {
        return ZRange {
            least: 0.0,
            most: 1.0,
        };
    }
    ZRange {
        least: drawn.least.min(0.0) * 2.0 - 1.0,
        most: drawn.most.max(0.0) * 2.0 + 1.0,
    }
}
