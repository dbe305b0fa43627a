//! The cameras that stand at an eye and face a point.

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::lens::{CameraMatrices, Lens, Window};
use crate::base::problem::{Result, require};
use crate::case::values::Position;

const DEFAULT_FOV_Y_DEGREES: f32 = 60.0;
const DEFAULT_PERSPECTIVE_NEAR: f32 = 0.1;
const DEFAULT_FAR: f32 = 1000.0;

/// `up` counts as lying along the line of sight unless the sine of the angle between them is more.
const LEAST_SINE_TO_UP: f32 = 1e-6;

/// A right-handed perspective camera.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Perspective {
    /// Where the camera is.
    eye: Position,
    /// The point it faces. The origin by default.
    #[serde(default)]
    look_at: Position,
    /// Which way is up. `[0, 1, 0]` by default.
    up: Option<Position>,
    /// The vertical field of view in degrees. 60 by default.
    fov_y: Option<f32>,
    /// The nearest distance drawn. 0.1 by default.
    near: Option<f32>,
    /// The farthest distance drawn. 1000 by default.
    far: Option<f32>,
}

impl Lens for Perspective {
    fn matrices(&self, window: &Window) -> Result<CameraMatrices> {
        let fov_y = self.fov_y.unwrap_or(DEFAULT_FOV_Y_DEGREES);
        let near = self.near.unwrap_or(DEFAULT_PERSPECTIVE_NEAR);
        let far = self.far.unwrap_or(DEFAULT_FAR);
        require!(
            fov_y > 0.0 && fov_y < 180.0,
            "fov_y",
            "`fov_y` must be between 0 and 180 degrees"
        );
        require!(near > 0.0, "near", "`near` must be more than 0");
        require!(far > near, "far", "`far` must be more than `near`");

        let aspect = window.size.x / window.size.y;
        let projection = perspective(fov_y.to_radians(), aspect, near, far);
        let view = view(self.eye.0, self.look_at.0, self.up)?;
        Ok(CameraMatrices { view, projection })
    }
}

/// A right-handed orthographic camera.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Ortho {
    /// Where the camera is.
    eye: Position,
    /// The point it faces. The origin by default.
    #[serde(default)]
    look_at: Position,
    /// Which way is up. `[0, 1, 0]` by default.
    up: Option<Position>,
    /// How many world units the frame is high.
    height: f32,
    /// The nearest distance drawn. 0 by default.
    #[serde(default)]
    near: f32,
    /// The farthest distance drawn. 1000 by default.
    far: Option<f32>,
}

impl Lens for Ortho {
    fn matrices(&self, window: &Window) -> Result<CameraMatrices> {
        let far = self.far.unwrap_or(DEFAULT_FAR);
        require!(self.height > 0.0, "height", "`height` must be more than 0");
        require!(far > self.near, "far", "`far` must be more than `near`");

        let view = view(self.eye.0, self.look_at.0, self.up)?;
        let half = window.size * (self.height / 2.0) / window.size.y;
        let projection = orthographic(-half.x, half.x, -half.y, half.y, self.near, far);
        Ok(CameraMatrices { view, projection })
    }
}

fn view(eye: Vec3, target: Vec3, up: Option<Position>) -> Result<Mat4> {
    require!(
        eye != target,
        "eye",
        "`eye` and `look_at` are the same point"
    );

    let up = up.map_or(Vec3::Y, |up| up.0).normalize_or_zero();
    let forward = (target - eye).normalize_or_zero();
    require!(
        forward.cross(up).length() > LEAST_SINE_TO_UP,
        "up",
        "`up` is zero or lies along the line of sight; give another `up`"
    );
    Ok(look_at_mat4(eye, target, up))
}
