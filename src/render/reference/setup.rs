//! From a primitive in clip space to triangles in fixed point.

use glam::{DVec2, DVec4, I64Vec2};

use super::Driver;
use crate::picture::geometry::{Rect, Size};
use crate::scene::state::Viewport;
use crate::scene::{Draw, Primitive};

/// Fixed-point steps in a pixel.
pub(super) const STEPS: f64 = 256.0;

/// Beyond this many pixels from the viewport even a guard band clips, which keeps products in an i64.
const GUARD_BAND: f64 = 1_000_000.0;

/// How far from the ideal line a diamond-exit implementation's arithmetic may stray, in pixels.
const LINE_PLAY: f64 = 1.0 / 32.0;

#[derive(Clone, Copy)]
struct Corner {
    clip: DVec4,
    color: DVec4,
    uv: DVec2,
}

/// Values that are linear on screen: colour over w, then u over w, v over w, 1 over w and depth.
pub(super) type Values = [DVec4; 2];

fn combine(a: Values, b: Values, with: impl Fn(DVec4, DVec4) -> DVec4) -> Values {
    [with(a[0], b[0]), with(a[1], b[1])]
}

#[derive(Clone, Copy)]
pub(super) struct Plane {
    origin: DVec2,
    values: Values,
    pub across: Values,
    pub down: Values,
}

impl Plane {
    pub(super) fn at(&self, point: DVec2) -> Values {
        let DVec2 { x, y } = point - self.origin;
        [0, 1].map(|i| self.values[i] + self.across[i] * x + self.down[i] * y)
    }
}

pub(super) struct Triangle {
    /// Never painted, but part of a pixel's history.
    pub culled: bool,
    /// Clockwise on screen.
    corners: [I64Vec2; 3],
    pub plane: Plane,
    /// The ends of the line that this is half of.
    pub line: Option<[DVec2; 2]>,
}

impl Triangle {
    fn edges(&self) -> [(I64Vec2, I64Vec2); 3] {
        [0, 1, 2].map(|i| (self.corners[i], self.corners[(i + 1) % 3] - self.corners[i]))
    }

    /// The top-left rule: a point on an edge is inside only if that is a top or a left edge.
    pub(super) fn covers(&self, point: I64Vec2) -> bool {
        self.edges().iter().all(|&(from, along)| {
            let top_or_left = along.y < 0 || (along.y == 0 && along.x > 0);
            along.perp_dot(point - from) >= i64::from(!top_or_left)
        })
    }

    /// Pixels from the nearest edge; negative outside.
    pub(super) fn edge_distance(&self, point: DVec2) -> f64 {
        let distance = |(from, along): (I64Vec2, I64Vec2)| {
            along
                .as_dvec2()
                .normalize()
                .perp_dot(point - from.as_dvec2() / STEPS)
        };
        self.edges()
            .map(distance)
            .into_iter()
            .fold(f64::INFINITY, f64::min)
    }

    /// The greatest depth of its corners.
    pub(super) fn deepest(&self) -> f64 {
        self.corners
            .map(|corner| self.plane.at(corner.as_dvec2() / STEPS)[1].w)
            .into_iter()
            .fold(0.0, f64::max)
    }

    pub(super) fn bounds(&self, size: Size) -> Rect {
        let [a, b, c] = self.corners;
        let (min, max): (I64Vec2, I64Vec2) =
            (a.min(b).min(c) >> 8, (a.max(b).max(c) >> 8) + I64Vec2::ONE);
        Rect::clamped(min.x, min.y, max.x, max.y, size)
    }

    /// Whether every diamond-exit implementation draws this pixel of the line.
    pub(super) fn is_sure_of(&self, center: DVec2) -> bool {
        self.line.is_none_or(|[a, b]| {
            let (major, minor) = axes(b - a);
            let t = (center - a).dot(major) / (b - a).dot(major);
            let from_ends = t.min(1.0 - t) * (b - a).dot(major).abs();
            from_ends > 1.0 && (center - a.lerp(b, t)).dot(minor).abs() <= 0.5 - play(b - a)
        })
    }
}

fn axes(along: DVec2) -> (DVec2, DVec2) {
    if along.x.abs() >= along.y.abs() {
        (DVec2::X, DVec2::Y)
    } else {
        (DVec2::Y, DVec2::X)
    }
}

/// Level and upright lines have none: the fill rule decides them.
fn play(along: DVec2) -> f64 {
    if along.abs().min_element() < 0.5 / STEPS {
        0.0
    } else {
        LINE_PLAY
    }
}

pub(super) struct Setup<'a> {
    pub draw: &'a Draw,
    pub driver: &'a Driver,
}

impl Setup<'_> {
    pub(super) fn triangles(&self, indices: &[u32]) -> Vec<Triangle> {
        let corner = |&index: &u32| {
            let vertex = &self.draw.vertices[index as usize];
            Corner {
                clip: self.draw.clip(vertex).0.as_dvec4(),
                color: vertex.color.as_dvec4(),
                uv: vertex.uv.as_dvec2(),
            }
        };
        let whole: Vec<Corner> = indices.iter().map(corner).collect();
        // Values are interpolated over the whole triangle, unless part of it is behind the eye.
        let in_front = |corners: &[Corner; 3]| {
            corners
                .iter()
                .all(|corner| corner.clip.w > corner.clip.abs().max_element() * 1e-6)
        };
        let uncut = <[Corner; 3]>::try_from(&whole[..])
            .ok()
            .filter(in_front)
            .map(|corners| corners.map(|corner| self.placed(&corner)));
        let clipped = self.clipped(whole);
        let placed: Vec<(DVec2, Values)> =
            clipped.iter().map(|corner| self.placed(corner)).collect();
        match (self.draw.primitive, &placed[..]) {
            (Primitive::Points, &[(at, values)]) => {
                let flat = Plane {
                    origin: at,
                    values,
                    across: [DVec4::ZERO; 2],
                    down: [DVec4::ZERO; 2],
                };
                self.quad(
                    [at - DVec2::X / 2.0, at + DVec2::X / 2.0],
                    DVec2::Y / 2.0,
                    flat,
                    None,
                )
            }
            (Primitive::Lines, &[from, to]) => self.line(from, to),
            (Primitive::Triangles, [first, rest @ ..]) => rest
                .windows(2)
                .filter_map(|pair| self.triangle([*first, pair[0], pair[1]], uncut))
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether a line is widened first, and its rectangle then cut at the viewport like any polygon.
    fn cuts_widened_lines(&self) -> bool {
        let Driver {
            clips_to_viewport,
            interpolates_snapped,
            diamond_lines,
            ..
        } = *self.driver;
        clips_to_viewport
            && interpolates_snapped
            && !diamond_lines
            && self.draw.primitive == Primitive::Lines
    }

    fn clipped(&self, mut corners: Vec<Corner>) -> Vec<Corner> {
        let Viewport { width, height, .. } = self.draw.state.viewport;
        let tight = self.driver.clips_to_viewport && !self.cuts_widened_lines();
        let reach = |side: f32| {
            if tight {
                1.0
            } else {
                GUARD_BAND / f64::from(side.max(1.0))
            }
        };
        let sides = [
            (DVec4::X, width),
            (-DVec4::X, width),
            (DVec4::Y, height),
            (-DVec4::Y, height),
        ];
        let between = |a: Corner, b: Corner, t| Corner {
            clip: a.clip.lerp(b.clip, t),
            color: a.color.lerp(b.color, t),
            uv: a.uv.lerp(b.uv, t),
        };
        for plane in [DVec4::Z, DVec4::W - DVec4::Z]
            .into_iter()
            .chain(sides.map(|(way, side)| way.with_w(reach(side))))
        {
            corners = cut(
                corners,
                self.draw.primitive == Primitive::Triangles,
                |corner| plane.dot(corner.clip),
                between,
            );
        }
        corners.retain(|corner| corner.clip.w > 0.0);
        corners
    }

    /// Adds the error of working out a position in f32.
    fn nudged(&self, at: DVec2) -> DVec2 {
        let Viewport { width, height, .. } = self.draw.state.viewport;
        let error = (at.abs() + f64::from(width.max(height))) * f64::from(f32::EPSILON);
        at + error * self.driver.nudge_at(at)
    }

    fn placed(&self, corner: &Corner) -> (DVec2, Values) {
        let (viewport, w) = (self.draw.state.viewport, corner.clip.w);
        (
            self.nudged(viewport.to_pixels(corner.clip)),
            [
                corner.color / w,
                corner.uv.extend(1.0).extend(corner.clip.z) / w,
            ],
        )
    }

    fn snapped(&self, at: DVec2) -> DVec2 {
        let steps = f64::from(1 << self.driver.subpixel_bits);
        (at * steps).map(f64::round_ties_even) / steps
    }

    fn triangle(
        &self,
        piece: [(DVec2, Values); 3],
        uncut: Option<[(DVec2, Values); 3]>,
    ) -> Option<Triangle> {
        let (snapped, corners) = (
            piece.map(|(at, _)| self.snapped(at)),
            uncut.unwrap_or(piece),
        );
        let area = |[a, b, c]: [DVec2; 3]| (b - a).perp_dot(c - a);
        // With y down, a counter-clockwise triangle has a negative area.
        let face = if area(snapped) < 0.0 {
            wgpu::Face::Front
        } else {
            wgpu::Face::Back
        };
        let (exact, rounded) = (
            corners.map(|(at, _)| at),
            corners.map(|(at, _)| self.snapped(at)),
        );
        let choices = if self.driver.interpolates_snapped {
            [rounded, exact]
        } else {
            [exact, rounded]
        };
        let [a, b, c] = choices.into_iter().find(|&choice| area(choice) != 0.0)?;
        let [to_b, to_c] = [1, 2].map(|i| {
            combine(corners[i].1, corners[0].1, |to, from| {
                (to - from) / area([a, b, c])
            })
        });
        let across = combine(to_b, to_c, |to_b, to_c| {
            to_b * (c.y - a.y) - to_c * (b.y - a.y)
        });
        let down = combine(to_b, to_c, |to_b, to_c| {
            to_c * (b.x - a.x) - to_b * (c.x - a.x)
        });
        wound(
            snapped,
            Plane {
                origin: a,
                values: corners[0].1,
                across,
                down,
            },
            None,
        )
        .map(|triangle| Triangle {
            culled: self.draw.state.cull == Some(face),
            ..triangle
        })
    }

    fn line(&self, (a, from): (DVec2, Values), (b, to): (DVec2, Values)) -> Vec<Triangle> {
        let along = b - a;
        if along.length() < 0.5 / STEPS {
            return Vec::new();
        }
        let slope = along / along.length_squared();
        let [across, down] =
            [slope.x, slope.y].map(|slope| combine(to, from, |to, from| (to - from) * slope));
        let plane = Plane {
            origin: a,
            values: from,
            across,
            down,
        };
        if !self.driver.diamond_lines {
            return self.quad([a, b], along.perp().normalize() / 2.0, plane, None);
        }
        // All that might be drawn; `is_sure_of` tells which part must be.
        let (major, minor) = axes(along);
        let beyond = along / along.dot(major).abs();
        self.quad(
            [a - beyond, b + beyond],
            minor * (0.5 + play(along)),
            plane,
            Some([a, b]),
        )
    }

    fn quad(
        &self,
        [a, b]: [DVec2; 2],
        half_width: DVec2,
        plane: Plane,
        line: Option<[DVec2; 2]>,
    ) -> Vec<Triangle> {
        let rectangle = |[a, b, half_width]: [DVec2; 3]| {
            vec![
                a - half_width,
                a + half_width,
                b + half_width,
                b - half_width,
            ]
        };
        let parts = [a, b, half_width];
        let mut corners = rectangle(if self.driver.interpolates_snapped {
            parts
        } else {
            parts.map(|part| self.snapped(part))
        });
        if self.cuts_widened_lines() {
            let Viewport {
                x,
                y,
                width,
                height,
            } = self.draw.state.viewport;
            for (way, edge) in [
                (DVec2::X, x),
                (-DVec2::X, -x - width),
                (DVec2::Y, y),
                (-DVec2::Y, -y - height),
            ] {
                corners = cut(
                    corners,
                    true,
                    |at| way.dot(at) - f64::from(edge),
                    DVec2::lerp,
                );
            }
            corners = corners.into_iter().map(|at| self.nudged(at)).collect();
        }
        let fan = corners
            .windows(2)
            .skip(1)
            .map(|pair| [corners[0], pair[0], pair[1]].map(|at| self.snapped(at)));
        fan.filter_map(|three| wound(three, plane, line)).collect()
    }
}

/// One step of Sutherland and Hodgman's algorithm: keeps what is `inside` by 0 or more.
fn cut<T: Copy>(
    corners: Vec<T>,
    closed: bool,
    inside: impl Fn(T) -> f64,
    between: impl Fn(T, T, f64) -> T,
) -> Vec<T> {
    if corners.iter().all(|&corner| inside(corner) >= 0.0) {
        return corners;
    }
    let mut kept = Vec::new();
    for (index, &a) in corners.iter().enumerate() {
        kept.extend((inside(a) >= 0.0).then_some(a));
        let next = corners
            .get(index + 1)
            .or(corners.first().filter(|_| closed));
        if let Some(&b) = next.filter(|&&b| (inside(a) >= 0.0) != (inside(b) >= 0.0)) {
            // Always from the inside out, so that neighbours get the very same corner.
            let (a, b) = if inside(a) >= 0.0 { (a, b) } else { (b, a) };
            kept.push(between(a, b, inside(a) / (inside(a) - inside(b))));
        }
    }
    kept
}

fn wound(snapped: [DVec2; 3], plane: Plane, line: Option<[DVec2; 2]>) -> Option<Triangle> {
    let [a, b, c] = snapped.map(|at| (at * STEPS).as_i64vec2());
    let area = (b - a).perp_dot(c - a);
    (area != 0).then_some(Triangle {
        culled: false,
        corners: if area > 0 { [a, b, c] } else { [a, c, b] },
        plane,
        line,
    })
}
