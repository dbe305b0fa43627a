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

// The colours of draws that state none.
const BOX_GREEN: [f64; 3] = [0.25, 1.0, 0.35];
const SPHERE_BLUE: [f64; 3] = [0.35, 0.7, 1.0];
const NORMAL_YELLOW: [f64; 3] = [1.0, 0.85, 0.2];
const RAY_RED: [f64; 3] = [1.0, 0.3, 0.3];

/// Red, green and blue, for x, y and z.
const AXIS_COLORS: [Vec4; 3] = [
    Vec4::new(1.0, 0.0, 0.0, 1.0),
    Vec4::new(0.0, 1.0, 0.0, 1.0),
    Vec4::new(0.0, 0.0, 1.0, 1.0),
];

/// The two axes that span each of a sphere's circles.
const CIRCLE_PLANES: [[Vec3; 2]; 3] = [[Vec3::X, Vec3::Y], [Vec3::X, Vec3::Z], [Vec3::Y, Vec3::Z]];

const DEFAULT_SEGMENTS: u32 = 16;

/// Fewer lines enclose nothing.
const LEAST_SEGMENTS: u32 = 3;

/// A barb reaches back, and also out, by this share of its arrow's length.
const BARB_SHARE: f32 = 0.25;

/// One line, a pixel wide.
#[derive(Deserialize, JsonSchema)]
pub(super) struct LineSegment {
    /// Where it starts.
    from: Position,
    /// Where it ends.
    to: Position,
}

impl Shape for LineSegment {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let mut geometry = Geometry::for_lines(1, Color::WHITE);
        geometry.push_line(self.from.0, self.to.0);
        Ok(geometry)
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
        self.check_corners()?;
        let near = self.corners_at(self.min.0.z);
        let far = self.corners_at(self.max.0.z);

        let mut geometry = Geometry::for_lines(12, Color::unit(BOX_GREEN));
        for corner in 0..near.len() {
            let next = (corner + 1) % near.len();
            geometry.push_line(near[corner], near[next]);
            geometry.push_line(far[corner], far[next]);
            geometry.push_line(near[corner], far[corner]);
        }
        Ok(geometry)
    }
}

impl WireBox {
    fn check_corners(&self) -> Result<()> {
        for (axis, name) in ["x", "y", "z"].iter().enumerate() {
            let min = self.min.0[axis];
            let max = self.max.0[axis];
            require!(
                min <= max,
                "min",
                "`min` is above `max` in {name}: {min} > {max}"
            );
        }
        Ok(())
    }

    /// In order round the face.
    fn corners_at(&self, z: f32) -> [Vec3; 4] {
        let Position(min) = self.min;
        let Position(max) = self.max;
        [
            Vec3::new(min.x, min.y, z),
            Vec3::new(max.x, min.y, z),
            Vec3::new(max.x, max.y, z),
            Vec3::new(min.x, max.y, z),
        ]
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
        let segments = self.segments.unwrap_or(DEFAULT_SEGMENTS);
        require!(
            self.radius > 0.0,
            "radius",
            "`radius` must be more than 0, not {}",
            self.radius
        );
        require!(
            segments >= LEAST_SEGMENTS,
            "segments",
            "`segments` must be at least {LEAST_SEGMENTS}, not {segments}"
        );
        let line_count = u64::from(segments) * CIRCLE_PLANES.len() as u64;
        limits::check("vertices", 2 * line_count, limits::VERTICES)
            .map_err(|problem| problem.key("segments"))?;

        let mut geometry = Geometry::for_lines(line_count as usize, Color::unit(SPHERE_BLUE));
        for plane in CIRCLE_PLANES {
            for step in 0..segments {
                let from = self.point_on_circle(plane, step, segments);
                let to = self.point_on_circle(plane, step + 1, segments);
                geometry.push_line(from, to);
            }
        }
        Ok(geometry)
    }
}

impl Sphere {
    fn point_on_circle(&self, [u, v]: [Vec3; 2], step: u32, segments: u32) -> Vec3 {
        let degrees = 360.0 * f64::from(step) / f64::from(segments);
        let (sin, cos) = sin_cos_degrees(degrees);
        let outward = u * cos as f32 + v * sin as f32;
        self.center.0 + outward * self.radius
    }
}

/// An arrow: a shaft and two barbs.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NormalArrow {
    /// Where the shaft starts.
    origin: Position,
    /// Which way it points; it is normalised.
    direction: Position,
    /// More than 0.
    length: f32,
}

impl Shape for NormalArrow {
    fn geometry(self, _: &ShapeContext<'_>) -> Result<Geometry> {
        let along = normalized(self.direction.0)?;
        check_length(self.length)?;
        let tip = self.origin.0 + along * self.length;

        // An arrow along z has no side in the xy plane, so x stands in.
        let sideways = Vec3::Z.cross(along).try_normalize().unwrap_or(Vec3::X);
        let barb_reach = self.length * BARB_SHARE;

        let mut geometry = Geometry::for_lines(3, Color::unit(NORMAL_YELLOW));
        geometry.push_line(self.origin.0, tip);
        for outward in [sideways, -sideways] {
            geometry.push_line(tip, tip + (outward - along) * barb_reach);
        }
        Ok(geometry)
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
        let along = normalized(self.direction.0)?;
        check_length(self.length)?;
        let tip = self.origin.0 + along * self.length;

        let mut geometry = Geometry::for_lines(1, Color::unit(RAY_RED));
        geometry.push_line(self.origin.0, tip);
        Ok(geometry)
    }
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
        let Position(origin) = self.origin;
        let length = self.length.unwrap_or(1.0);
        check_length(length)?;

        let mut geometry = Geometry::for_lines(Vec3::AXES.len(), Color::WHITE);
        for (axis, color) in Vec3::AXES.into_iter().zip(AXIS_COLORS) {
            let first = geometry.vertices.len();
            geometry.push_line(origin, origin + axis * length);
            for end in &mut geometry.vertices[first..] {
                end.color = color;
            }
        }
        Ok(geometry)
    }
}

fn normalized(direction: Vec3) -> Result<Vec3> {
    require!(
        direction != Vec3::ZERO,
        "direction",
        "`direction` is zero, so it points nowhere"
    );
    // In f64, the square of any f32 neither overflows nor vanishes.
    Ok(direction.as_dvec3().normalize().as_vec3())
}

fn check_length(length: f32) -> Result<()> {
    require!(
        length > 0.0,
        "length",
        "`length` must be more than 0, not {length}"
    );
    Ok(())
}
