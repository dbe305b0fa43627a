//! Debug shapes, all made of lines.

use glam::{Vec3, Vec4};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Geometry, Shape, ShapeContext};
use crate::base::limits;
use crate::base::problem::{Result, require};
use crate::case::values::Position;
use crate::input::expression::sin_cos_degrees;
use crate::picture::color::Color;

/// One line, a pixel wide.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Line {
    /// Where it starts.
    from: Position,
    /// Where it ends.
    to: Position,
}

impl Shape for Line {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        Ok(Geometry::lines([self.from.0, self.to.0], Color::WHITE))
    }
}

/// The twelve edges of an axis-aligned box.
#[derive(Deserialize, JsonSchema)]
pub(super) struct WireBox {
    /// The corner with the least coordinates.
    min: Position,
    /// The corner with the greatest.
    max: Position,
}

impl Shape for WireBox {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let (min, max) = (self.min.0, self.max.0);
        for (axis, name) in ["x", "y", "z"].iter().enumerate() {
            require!(
                min[axis] <= max[axis],
                "min",
                "`min` is above `max` in {name}: {} > {}",
                min[axis],
                max[axis]
            );
        }
        let face = |z: f32| {
            [
                min.with_z(z),
                Vec3::new(max.x, min.y, z),
                max.with_z(z),
                Vec3::new(min.x, max.y, z),
            ]
        };
        let (near, far) = (face(min.z), face(max.z));
        let edges = (0..4).flat_map(|i| {
            [
                near[i],
                near[(i + 1) % 4],
                far[i],
                far[(i + 1) % 4],
                near[i],
                far[i],
            ]
        });
        Ok(Geometry::lines(edges, Color::unit([0.25, 1.0, 0.35])))
    }
}

/// Three great circles.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Sphere {
    /// Its middle.
    center: Position,
    /// More than 0.
    radius: f32,
    /// Lines in each circle, at least 3. 16 by default.
    segments: Option<u32>,
}

impl Shape for Sphere {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let segments = self.segments.unwrap_or(16);
        require!(
            self.radius > 0.0,
            "radius",
            "`radius` must be more than 0, not {}",
            self.radius
        );
        require!(
            segments >= 3,
            "segments",
            "`segments` must be at least 3, not {segments}"
        );
        limits::check("vertices", u64::from(segments) * 6, limits::VERTICES)
            .map_err(|problem| problem.key("segments"))?;
        let circle = |(u, v): (Vec3, Vec3)| {
            (0..segments)
                .flat_map(|step| [step, step + 1])
                .map(move |step| {
                    let (sin, cos) = sin_cos_degrees(360.0 * f64::from(step) / f64::from(segments));
                    self.center.0 + (u * cos as f32 + v * sin as f32) * self.radius
                })
        };
        let planes = [(Vec3::X, Vec3::Y), (Vec3::X, Vec3::Z), (Vec3::Y, Vec3::Z)];
        Ok(Geometry::lines(
            planes.into_iter().flat_map(circle),
            Color::unit([0.35, 0.7, 1.0]),
        ))
    }
}

/// An arrow: a shaft and two barbs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Normal {
    /// Where the shaft starts.
    origin: Position,
    /// Which way it points; it is normalised.
    direction: Position,
    /// More than 0.
    length: f32,
}

impl Shape for Normal {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let (origin, along) = (self.origin.0, unit(self.direction, self.length)?);
        let out = Vec3::Z.cross(along).try_normalize().unwrap_or(Vec3::X);
        let tip = origin + along * self.length;
        let barb = |side: f32| tip + (out * side - along) * (self.length / 4.0);
        Ok(Geometry::lines(
            [origin, tip, tip, barb(1.0), tip, barb(-1.0)],
            Color::unit([1.0, 0.85, 0.2]),
        ))
    }
}

/// A line from a point along a direction.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Ray {
    /// Where it starts.
    origin: Position,
    /// Which way it runs; it is normalised.
    direction: Position,
    /// More than 0.
    length: f32,
}

impl Shape for Ray {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let tip = self.origin.0 + unit(self.direction, self.length)? * self.length;
        Ok(Geometry::lines(
            [self.origin.0, tip],
            Color::unit([1.0, 0.3, 0.3]),
        ))
    }
}

fn unit(direction: Position, length: f32) -> Result<Vec3> {
    require!(
        direction.0 != Vec3::ZERO,
        "direction",
        "`direction` is zero, so it points nowhere"
    );
    require!(
        length > 0.0,
        "length",
        "`length` must be more than 0, not {length}"
    );
    Ok(direction.0.as_dvec3().normalize().as_vec3())
}

/// A red x axis, a green y axis and a blue z axis.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Axes {
    /// Where they meet.
    #[serde(default)]
    origin: Position,
    /// How long each is. 1 by default.
    length: Option<f32>,
}

impl Shape for Axes {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let (origin, length) = (self.origin.0, self.length.unwrap_or(1.0));
        require!(
            length > 0.0,
            "length",
            "`length` must be more than 0, not {length}"
        );
        let mut geometry = Geometry::lines(
            Vec3::AXES
                .into_iter()
                .flat_map(|axis| [origin, origin + axis * length]),
            Color::WHITE,
        );
        for (index, vertex) in geometry.vertices.iter_mut().enumerate() {
            vertex.color = Vec4::AXES[index / 2] + Vec4::W;
        }
        Ok(geometry)
    }
}
