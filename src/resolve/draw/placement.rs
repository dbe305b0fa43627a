//! The transform and colour of a draw, or of one copy of it.

use glam::{Mat2, Mat3, Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{Result, problem};
use crate::case::values::{Matrix, OneOrMore, Position};
use crate::input::expression::sin_cos_degrees;
use crate::picture::color::Color;
use crate::resolve::camera::YAxis;

/// Applied to one copy, before the draw's own colour and transform.
#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Placement {
    pub color: Option<Color>,
    pub scale: Option<OneOrMore<f32>>,
    pub rotate: Option<f64>,
    pub offset: Option<Position>,
    pub matrix: Option<Matrix>,
}

/// What scale and rotation are measured against.
#[derive(Clone, Copy)]
pub(super) struct Pivot {
    pub point: Vec3,
    pub y_axis: YAxis,
}

impl Placement {
    /// Scale and rotation about the pivot, then the offset, then the matrix.
    pub(super) fn transform(&self, pivot: Pivot) -> Result<Mat4> {
        let scale = Mat3::from_diagonal(self.scale()?);
        let linear = self.rotation(pivot.y_axis) * scale;

        let back_to_pivot = pivot.point - linear * pivot.point;
        let shift = back_to_pivot + self.offset.unwrap_or_default().0;
        let placed = Mat4::from_translation(shift) * Mat4::from_mat3(linear);

        match self.matrix {
            Some(Matrix(matrix)) => Ok(matrix * placed),
            None => Ok(placed),
        }
    }

    fn scale(&self) -> Result<Vec3> {
        let Some(scale) = &self.scale else {
            return Ok(Vec3::ONE);
        };
        match *scale.as_slice() {
            [all] => Ok(Vec3::splat(all)),
            [x, y] => Ok(Vec3::new(x, y, 1.0)),
            [x, y, z] => Ok(Vec3::new(x, y, z)),
            _ => Err(problem!("`scale` is one, two or three numbers").key("scale")),
        }
    }

    fn rotation(&self, y_axis: YAxis) -> Mat3 {
        // `rotate` is clockwise on screen, which is from x towards y only if y runs down.
        let clockwise = self.rotate.unwrap_or(0.0);
        let degrees = match y_axis {
            YAxis::Up => -clockwise,
            YAxis::Down => clockwise,
        };

        let (sin, cos) = sin_cos_degrees(degrees);
        let columns = [cos, sin, -sin, cos].map(|value| value as f32);
        Mat3::from_mat2(Mat2::from_cols_array(&columns))
    }
}
