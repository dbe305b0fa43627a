//! A move, as the place in the reference that each pixel of the image shows.

use glam::{Affine2, DVec2, Mat2, Vec2, Vec4};
use rayon::prelude::*;

use crate::diagnose::measure::{Point, Visible, pixel_at, point_of, stored};
use crate::picture::geometry::Rect;
use crate::picture::{Frame, color};

/// Fewer rows are not worth handing to another thread.
const LEAST_ROWS: usize = 32;

/// Moves that differ by fewer pixels are one, as far as a fit can tell.
const ALIKE: f32 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Model {
    Shift,
    /// Along each axis by itself, with a shift.
    Scale,
    /// With a shift.
    Turn,
}

/// Whole numbers are the centres of pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Motion {
    pub model: Model,
    /// From the image to the reference.
    pub back: Affine2,
}

impl Motion {
    pub(super) const STILL: Self = Self {
        model: Model::Shift,
        back: Affine2::IDENTITY,
    };

    pub(super) fn shift(by: Vec2) -> Self {
        Self {
            model: Model::Shift,
            back: Affine2::from_translation(-by),
        }
    }

    /// What was at `from` is now at `to`.
    pub(super) fn scale(factor: Vec2, from: Vec2, to: Vec2) -> Self {
        Self::about(Model::Scale, Affine2::from_scale(factor.recip()), from, to)
    }

    /// Clockwise. What was at `from` is now at `to`.
    pub(super) fn turn(radians: f32, from: Vec2, to: Vec2) -> Self {
        Self::about(Model::Turn, Affine2::from_angle(-radians), from, to)
    }

    fn about(model: Model, undo: Affine2, from: Vec2, to: Vec2) -> Self {
        let back = Affine2::from_translation(from) * undo * Affine2::from_translation(-to);
        Self { model, back }
    }

    /// The same move, free to become one of another kind.
    pub(super) fn as_model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// A scale or a turn that moves all of the area alike is a shift.
    pub(super) fn simplest(self, area: Rect) -> Self {
        let moves = self.at_corners(area);
        let mean = moves.iter().sum::<Vec2>() / moves.len() as f32;
        if moves.iter().all(|by| by.distance(mean) < ALIKE) {
            return Self::shift(mean);
        }
        self
    }

    /// Of a turn: clockwise, in radians, and the point that stays.
    pub(super) fn angle_and_pivot(self) -> (f32, Vec2) {
        let pivot = (Mat2::IDENTITY - self.back.matrix2).inverse() * self.back.translation;
        (-self.back.matrix2.x_axis.to_angle(), pivot)
    }

    pub(super) fn reversed(self) -> Self {
        Self {
            back: self.back.inverse(),
            ..self
        }
    }

    #[inline]
    pub(super) fn source(self, point: Point) -> Vec2 {
        self.back.transform_point2(point.as_vec2())
    }

    /// How far what is now at this point has come.
    pub(super) fn displacement(self, point: Point) -> Vec2 {
        point.as_vec2() - self.source(point)
    }

    /// The displacement at each corner of an area.
    pub(super) fn at_corners(self, area: Rect) -> [Vec2; 4] {
        let near = point_of(area.corner());
        let far = near + area.size().as_vec2().as_ivec2();
        let corners = [near, near.with_x(far.x), near.with_y(far.y), far];
        corners.map(|corner| self.displacement(corner))
    }

    /// From the reference to the image, with (0, 0) at the frame's corner as users count.
    pub(super) fn forward_from_corner(self) -> Affine2 {
        let half = Vec2::splat(0.5);
        Affine2::from_translation(half) * self.back.inverse() * Affine2::from_translation(-half)
    }
}

/// A frame of the same size, from the visible levels of each pixel.
pub(super) fn drawn_like(frame: &Frame, levels_at: impl Fn(Point) -> Vec4 + Sync) -> Frame {
    let mut pixels = vec![[0; 4]; frame.size().area()];
    let rows = pixels.par_chunks_mut(frame.size().width as usize);
    rows.enumerate()
        .with_min_len(LEAST_ROWS)
        .for_each(|(y, row)| {
            for (x, pixel) in (0..).zip(row) {
                *pixel = stored(levels_at(Point::new(x, y as i32)));
            }
        });
    Frame::new(frame.size(), pixels)
}

/// Stored levels, filtered as a sampler filters straight alpha.
struct StoredLevels<'a>(&'a Frame);

impl Visible for StoredLevels<'_> {
    fn seen(&self, point: Point) -> Vec4 {
        color::levels(pixel_at(self.0, point))
    }
}

/// Scaled about the top left corner and then moved, with a linear filter.
pub(crate) fn resampled(frame: &Frame, scale: DVec2, shift: DVec2) -> Frame {
    Frame::from_fn(frame.size(), |pixel| {
        let source = (point_of(pixel).as_dvec2() + 0.5 - shift) / scale - 0.5;
        color::from_levels(StoredLevels(frame).between(source.as_vec2()))
    })
}
