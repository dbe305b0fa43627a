//! From a primitive in clip space to triangles in fixed point.

use glam::DVec2;
use wgpu::Face;

use super::clip::{self, ClipCorner, Closure, SideClipping};
use super::driver::{Driver, LineRule};
use super::interpolate::{Interpolants, ScreenVertex, ValuePlane};
use super::triangle::{DiamondLine, HALF_A_STEP, LINE_END_PLAY, ScreenTriangle};
use crate::scene::{Draw, Primitive};

/// How many pixels wide Direct3D draws a line under MSAA.
const WIDE_LINE: f64 = 1.4;

/// Prepares the primitives of one draw, as one driver would.
pub(super) struct PrimitiveSetup<'a> {
    pub draw: &'a Draw,
    pub driver: &'a Driver,
    pub is_multisampled: bool,
}

/// A line or a point with its width: all that lies within `half_width` of `from` to `to`.
struct WidenedLine {
    from: DVec2,
    to: DVec2,
    half_width: DVec2,
}

impl PrimitiveSetup<'_> {
    /// The pieces in which the primitive with these vertices is drawn.
    pub(super) fn triangles(&self, indices: &[u32]) -> Vec<ScreenTriangle> {
        let whole: Vec<ClipCorner> = indices
            .iter()
            .map(|&index| ClipCorner::of(self.draw, index))
            .collect();
        let uncut = self.uncut_triangle(&whole);

        let clipped = self.clipped(whole);
        let placed: Vec<ScreenVertex> = clipped.iter().map(|corner| self.placed(corner)).collect();

        match (self.draw.primitive, placed.as_slice()) {
            (Primitive::Points, &[point]) => self.point(point),
            (Primitive::Lines, &[from, to]) => self.line(from, to),
            (Primitive::Triangles, polygon) => fan(polygon)
                .filter_map(|piece| self.triangle(piece, uncut))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Values are interpolated over the whole triangle. A corner behind the eye lands on the screen too,
    /// mirrored, and a driver that snaps it there shifts the values by many times as much.
    fn uncut_triangle(&self, corners: &[ClipCorner]) -> Option<[ScreenVertex; 3]> {
        let [a, b, c] = corners else {
            return None;
        };
        let has_a_place = |corner: &ClipCorner| {
            corner.is_in_front_of_eye()
                || (self.driver.interpolates_snapped && corner.is_behind_eye())
        };
        if !corners.iter().all(has_a_place) {
            return None;
        }
        Some([self.placed(a), self.placed(b), self.placed(c)])
    }

    fn clipped(&self, corners: Vec<ClipCorner>) -> Vec<ClipCorner> {
        let closure = match self.draw.primitive {
            Primitive::Triangles => Closure::Closed,
            Primitive::Points | Primitive::Lines => Closure::Open,
        };
        let sides = if self.driver.clips_to_viewport && !self.cuts_widened_lines() {
            SideClipping::AtViewport
        } else {
            SideClipping::AtGuardBand
        };
        clip::to_view_volume(corners, closure, self.draw.state.viewport, sides)
    }

    /// Whether a line is widened first, and its rectangle then cut at the viewport like any polygon.
    /// SwiftShader does so.
    fn cuts_widened_lines(&self) -> bool {
        self.draw.primitive == Primitive::Lines
            && self.driver.clips_to_viewport
            && self.driver.interpolates_snapped
            && self.driver.lines != LineRule::DiamondExit
    }

    fn placed(&self, corner: &ClipCorner) -> ScreenVertex {
        let exact = self.draw.state.viewport.to_pixels(corner.clip);
        let w = corner.clip.w;
        ScreenVertex {
            at: self.nudged(exact),
            values: Interpolants {
                color_over_w: corner.color / w,
                uv_over_w: corner.uv / w,
                one_over_w: 1.0 / w,
                depth: corner.clip.z / w,
            },
        }
    }

    /// Adds the error of working out a position in f32.
    fn nudged(&self, at: DVec2) -> DVec2 {
        let viewport = self.draw.state.viewport;
        let longest_side = f64::from(viewport.width.max(viewport.height));
        let error = (at.abs() + longest_side) * f64::from(f32::EPSILON);
        at + error * self.driver.nudge_at(at)
    }

    /// One piece of a clipped triangle.
    fn triangle(
        &self,
        piece: [ScreenVertex; 3],
        uncut: Option<[ScreenVertex; 3]>,
    ) -> Option<ScreenTriangle> {
        let plane = self.triangle_plane(uncut.unwrap_or(piece))?;
        let snapped = piece.map(|vertex| self.driver.snapped(vertex.at));

        let mut triangle = ScreenTriangle::new(snapped, plane, None)?;
        triangle.is_culled = self.draw.state.cull == Some(face(snapped));
        Some(triangle)
    }

    /// A sliver may have an area only before it is snapped, or only after, and then there is no
    /// choice.
    fn triangle_plane(&self, exact: [ScreenVertex; 3]) -> Option<ValuePlane> {
        let snapped = exact.map(|vertex| ScreenVertex {
            at: self.driver.snapped(vertex.at),
            ..vertex
        });
        let choices = if self.driver.interpolates_snapped {
            [snapped, exact]
        } else {
            [exact, snapped]
        };
        choices.into_iter().find_map(ValuePlane::of_triangle)
    }

    /// A square of one pixel.
    fn point(&self, point: ScreenVertex) -> Vec<ScreenTriangle> {
        let square = WidenedLine {
            from: point.at - DVec2::X / 2.0,
            to: point.at + DVec2::X / 2.0,
            half_width: DVec2::Y / 2.0,
        };
        self.quad(square, ValuePlane::of_point(point), None)
    }

    fn line(&self, from: ScreenVertex, to: ScreenVertex) -> Vec<ScreenTriangle> {
        let along = to.at - from.at;
        if along.length() < HALF_A_STEP {
            return Vec::new();
        }

        let plane = ValuePlane::of_line(from, to);
        if self.driver.lines == LineRule::DiamondExit {
            let line = DiamondLine {
                from: from.at,
                to: to.at,
            };
            return self.diamond_line(line, plane);
        }

        let is_wide = self.is_multisampled && self.driver.lines == LineRule::WideUnderMsaa;
        let width = if is_wide { WIDE_LINE } else { 1.0 };
        let rectangle = WidenedLine {
            from: from.at,
            to: to.at,
            half_width: along.perp().normalize() * width / 2.0,
        };
        self.quad(rectangle, plane, None)
    }

    /// All that might be drawn. [`ScreenTriangle::certainty`] tells which part must be.
    fn diamond_line(&self, line: DiamondLine, plane: ValuePlane) -> Vec<ScreenTriangle> {
        let along = line.along();
        let major_length = along.dot(line.major_axis()).abs();
        let beyond = along / major_length * LINE_END_PLAY;
        let parallelogram = WidenedLine {
            from: line.from - beyond,
            to: line.to + beyond,
            half_width: line.minor_axis() * (0.5 + line.play()),
        };
        self.quad(parallelogram, plane, Some(line))
    }

    fn quad(
        &self,
        widened: WidenedLine,
        plane: ValuePlane,
        diamond_line: Option<DiamondLine>,
    ) -> Vec<ScreenTriangle> {
        let mut corners = self.quad_corners(widened);
        if self.cuts_widened_lines() {
            corners = clip::to_viewport(corners, self.draw.state.viewport);
            for corner in &mut corners {
                *corner = self.nudged(*corner);
            }
        }

        for corner in &mut corners {
            *corner = self.driver.snapped(*corner);
        }
        fan(&corners)
            .filter_map(|piece| ScreenTriangle::new(piece, plane, diamond_line))
            .collect()
    }

    /// Some drivers snap a line before they widen it, and others snap only the corners.
    fn quad_corners(&self, widened: WidenedLine) -> Vec<DVec2> {
        let WidenedLine {
            mut from,
            mut to,
            mut half_width,
        } = widened;
        if !self.driver.interpolates_snapped {
            from = self.driver.snapped(from);
            to = self.driver.snapped(to);
            half_width = self.driver.snapped(half_width);
        }
        vec![
            from - half_width,
            from + half_width,
            to + half_width,
            to - half_width,
        ]
    }
}

/// A convex polygon as triangles that share its first corner.
fn fan<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 3]> {
    let far_sides = polygon.windows(2).skip(1);
    far_sides.map(|side| [polygon[0], side[0], side[1]])
}

fn face([a, b, c]: [DVec2; 3]) -> Face {
    // With y down, a counter-clockwise triangle has a negative area.
    if (b - a).perp_dot(c - a) < 0.0 {
        Face::Front
    } else {
        Face::Back
    }
}
