//! Cameras, as view and projection matrices.

use glam::camera::rh::proj::directx as projections;
use glam::camera::rh::view::look_at_mat4;
use glam::{Mat4, Vec2, Vec3, vec3, vec4};
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::problem::{Result, require};
use crate::case::kind::Kind;
use crate::case::values::{Matrix, Position};
use crate::input::deserialize;
use crate::input::node::{Node, Value};
use crate::input::params::Params;

type Read = fn(&Node, &Params) -> Result<Box<dyn Lens>>;

pub(crate) const KINDS: &[Kind<Read>] = &[
    lens::<PixelCamera>("pixel"),
    lens::<ClipCamera>("clip"),
    lens::<Perspective>("perspective"),
    lens::<Ortho>("ortho"),
    lens::<MatrixCamera>("matrix"),
];

const fn lens<T: Lens + DeserializeOwned + JsonSchema + 'static>(name: &'static str) -> Kind<Read> {
    Kind::<Read>::of::<T>(name, |node, params| {
        Ok(Box::new(deserialize::read_part::<T>(node, params)?))
    })
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct CameraKeys {
    /// Near things get depth 1 and far ones 0; depth tests and the depth clear follow.
    #[serde(default)]
    reversed_z: bool,
}

/// What a camera looks through.
pub(crate) struct Window {
    pub size: Vec2,
    /// Whether it is the frame, not a render target.
    pub is_frame: bool,
    /// The least and greatest z of anything drawn.
    pub z_range: (f32, f32),
}

pub(crate) trait Lens {
    /// The view and the projection.
    fn matrices(&self, window: &Window) -> Result<(Mat4, Mat4)>;

    fn y_is_up(&self) -> bool {
        true
    }
}

pub(crate) struct Camera<'a> {
    lens: Box<dyn Lens>,
    node: Option<&'a Node>,
    pub reversed_z: bool,
}

pub(crate) fn read<'a>(node: Option<&'a Node>, params: &Params) -> Result<Camera<'a>> {
    let empty = Node::unplaced(Value::Table(Vec::new()));
    let table = node.unwrap_or(&empty);
    let CameraKeys { reversed_z } = deserialize::read_part(table, params)?;
    let kind = Kind::pick::<CameraKeys>(KINDS, Some("pixel"), table, params)?;
    Ok(Camera {
        lens: (kind.run)(table, params)?,
        node,
        reversed_z,
    })
}

impl Camera<'_> {
    pub(crate) fn y_is_up(&self) -> bool {
        self.lens.y_is_up()
    }

    pub(crate) fn matrices(&self, window: &Window) -> Result<(Mat4, Mat4)> {
        let checked = self.lens.matrices(window).and_then(|(view, projection)| {
            require!(
                view.is_finite() && projection.is_finite(),
                "kind",
                "the camera's matrices are not finite"
            );
            Ok((view, projection))
        });
        let (view, projection) = checked.map_err(|problem| {
            self.node
                .iter()
                .fold(problem, |problem, node| node.blame(problem))
        })?;
        let reverse = Mat4::from_cols(
            glam::Vec4::X,
            glam::Vec4::Y,
            vec4(0.0, 0.0, -1.0, 0.0),
            vec4(0.0, 0.0, 1.0, 1.0),
        );
        Ok((
            view,
            if self.reversed_z {
                reverse * projection
            } else {
                projection
            },
        ))
    }
}

/// World units are pixels, y runs down, and screen = (world − position) × zoom.
#[derive(Deserialize, JsonSchema)]
struct PixelCamera {
    /// The world point at the top left.
    #[serde(default)]
    position: Position,
    /// Pixels to a world unit. 1 by default.
    zoom: Option<f32>,
    /// The edges of the frame's projection: 0, 0, width and height by default.
    #[serde(default)]
    range: Range,
}

#[derive(Clone, Copy, Default, Deserialize, JsonSchema)]
struct Range {
    left: Option<f32>,
    top: Option<f32>,
    right: Option<f32>,
    bottom: Option<f32>,
}

impl Lens for PixelCamera {
    fn matrices(&self, window: &Window) -> Result<(Mat4, Mat4)> {
        let zoom = self.zoom.unwrap_or(1.0);
        require!(zoom > 0.0, "zoom", "`zoom` must be more than 0");
        let range = if window.is_frame {
            self.range
        } else {
            Range::default()
        };
        let (left, top) = (range.left.unwrap_or(0.0), range.top.unwrap_or(0.0));
        let (right, bottom) = (
            range.right.unwrap_or(window.size.x),
            range.bottom.unwrap_or(window.size.y),
        );
        require!(
            left != right && top != bottom,
            "range",
            "the range has no width or no height"
        );
        // z is depth as it stands while it fits; otherwise it is squeezed in, so nothing is clipped.
        let (near, far) = match window.z_range {
            (least, most) if least >= 0.0 && most <= 1.0 => (0.0, 1.0),
            (least, most) => (least.min(0.0) * 2.0 - 1.0, most.max(0.0) * 2.0 + 1.0),
        };
        let projection = projections::orthographic(left, right, bottom, top, near, far)
            * Mat4::from_scale(vec3(zoom, zoom, -1.0));
        Ok((
            Mat4::from_translation(-self.position.0.with_z(0.0)),
            projection,
        ))
    }

    fn y_is_up(&self) -> bool {
        false
    }
}

/// Positions are clip coordinates: x and y from −1 to 1 with y up, z from 0 to 1.
#[derive(Deserialize, JsonSchema)]
struct ClipCamera {}

impl Lens for ClipCamera {
    fn matrices(&self, _: &Window) -> Result<(Mat4, Mat4)> {
        Ok((Mat4::IDENTITY, Mat4::IDENTITY))
    }
}

/// A right-handed perspective camera.
#[derive(Deserialize, JsonSchema)]
struct Perspective {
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
    fn matrices(&self, window: &Window) -> Result<(Mat4, Mat4)> {
        let (fov_y, near, far) = (
            self.fov_y.unwrap_or(60.0),
            self.near.unwrap_or(0.1),
            self.far.unwrap_or(1000.0),
        );
        require!(
            fov_y > 0.0 && fov_y < 180.0,
            "fov_y",
            "`fov_y` must be between 0 and 180 degrees"
        );
        require!(near > 0.0, "near", "`near` must be more than 0");
        require!(far > near, "far", "`far` must be more than `near`");
        let projection =
            projections::perspective(fov_y.to_radians(), window.size.x / window.size.y, near, far);
        Ok((look(self.eye, self.look_at, self.up)?, projection))
    }
}

/// A right-handed orthographic camera.
#[derive(Deserialize, JsonSchema)]
struct Ortho {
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
    fn matrices(&self, window: &Window) -> Result<(Mat4, Mat4)> {
        let far = self.far.unwrap_or(1000.0);
        require!(self.height > 0.0, "height", "`height` must be more than 0");
        require!(far > self.near, "far", "`far` must be more than `near`");
        let half = window.size * (self.height / 2.0) / window.size.y;
        Ok((
            look(self.eye, self.look_at, self.up)?,
            projections::orthographic(-half.x, half.x, -half.y, half.y, self.near, far),
        ))
    }
}

fn look(Position(eye): Position, Position(target): Position, up: Option<Position>) -> Result<Mat4> {
    let up = up.map_or(Vec3::Y, |up| up.0).normalize_or_zero();
    require!(
        eye != target,
        "eye",
        "`eye` and `look_at` are the same point"
    );
    let sideways = (target - eye).normalize_or_zero().cross(up);
    require!(
        sideways.length() > 1e-6,
        "up",
        "`up` is zero or lies along the line of sight; give another `up`"
    );
    Ok(look_at_mat4(eye, target, up))
}

/// An engine's own matrices, column-major: one `matrix`, or a `view` and a `projection`.
#[derive(Deserialize, JsonSchema)]
struct MatrixCamera {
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
    fn matrices(&self, _: &Window) -> Result<(Mat4, Mat4)> {
        let given: Vec<Matrix> = [self.matrix, self.view_projection, self.projection]
            .into_iter()
            .flatten()
            .collect();
        let clear = given.len() == 1 && (self.view.is_none() || self.projection.is_some());
        require!(
            clear,
            "kind",
            "a matrix camera takes `matrix`, or `projection` and optionally `view`"
        );
        Ok((self.view.map_or(Mat4::IDENTITY, |view| view.0), given[0].0))
    }
}
