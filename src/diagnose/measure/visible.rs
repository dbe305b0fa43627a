//! Pixels as they are seen: colour counts only as far as alpha lets it show.

use glam::{Vec2, Vec4};

use super::grid::{Point, floored, pixel_at};
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::Size;

pub(crate) const LUMA: Vec4 = Vec4::new(0.299, 0.587, 0.114, 0.0);

/// The steps to the four pixels that share a side with one.
pub(crate) const SIDES: [Point; 4] = [Point::NEG_X, Point::X, Point::NEG_Y, Point::Y];

/// Levels from 0 to 255, with the colour multiplied by alpha.
#[inline(always)]
pub(crate) fn visible(pixel: Rgba) -> Vec4 {
    let levels = color::levels(pixel);
    if pixel[3] == u8::MAX {
        return levels;
    }
    (levels * (levels.w / 255.0)).with_w(levels.w)
}

/// The stored pixel that looks like these visible levels.
#[inline]
pub(crate) fn stored(levels: Vec4) -> Rgba {
    if levels.w > 254.5 {
        return color::from_levels(levels);
    }
    let alpha = f32::from((levels.w + 0.5) as u8).max(1.0);
    color::from_levels((levels * (255.0 / alpha)).with_w(levels.w))
}

/// The size of a change: that of its largest channel.
#[inline]
pub(crate) fn length(change: Vec4) -> f32 {
    change.abs().max_element()
}

/// The square of points within `reach` of one, itself included.
pub(crate) fn around(center: Point, reach: i32) -> impl Iterator<Item = Point> {
    let row = move |dy| (-reach..=reach).map(move |dx| center + Point::new(dx, dy));
    (-reach..=reach).flat_map(row)
}

/// Reads a frame's visible levels. Beyond its border, the nearest pixel stands in.
pub(crate) trait Visible {
    fn seen(&self, point: Point) -> Vec4;

    /// With a linear filter. Whole numbers are the centres of pixels.
    #[inline]
    fn between(&self, position: Vec2) -> Vec4 {
        let corner = floored(position);
        let past = position - corner.as_vec2();
        let top = self.seen(corner).lerp(self.seen(corner + Point::X), past.x);
        let bottom = self
            .seen(corner + Point::Y)
            .lerp(self.seen(corner + Point::ONE), past.x);
        top.lerp(bottom, past.y)
    }

    /// The lowest and the highest level of each channel within `reach`.
    fn range(&self, center: Point, reach: i32) -> (Vec4, Vec4) {
        let mut low = Vec4::MAX;
        let mut high = Vec4::MIN;
        for dy in -reach..=reach {
            for dx in -reach..=reach {
                let levels = self.seen(center + Point::new(dx, dy));
                low = low.min(levels);
                high = high.max(levels);
            }
        }
        (low, high)
    }

    /// The largest difference between two pixels within `reach`.
    fn contrast(&self, center: Point, reach: i32) -> f32 {
        let (low, high) = self.range(center, reach);
        length(high - low)
    }

    /// How far `levels` is from every mixture of the pixel and its neighbours.
    fn distance_from_mixtures(&self, center: Point, levels: Vec4) -> f32 {
        let (low, high) = self.range(center, 1);
        length(levels - levels.clamp(low, high))
    }
}

impl Visible for Frame {
    // Most of a diagnosis is spent in these two.
    #[inline(always)]
    fn seen(&self, point: Point) -> Vec4 {
        visible(pixel_at(self, point))
    }

    #[inline(always)]
    fn between(&self, position: Vec2) -> Vec4 {
        let Size { width, height } = self.size();
        let last = Point::new(width as i32 - 1, height as i32 - 1);
        let position = position.max(Vec2::ZERO).min(last.as_vec2());
        let corner = position.as_ivec2();
        let past = position - corner.as_vec2();

        let from_corner = &self.pixels()[corner.y as usize * width as usize + corner.x as usize..];
        if past == Vec2::ZERO {
            return visible(from_corner[0]);
        }
        let right = usize::from(corner.x < last.x);
        let down = usize::from(corner.y < last.y) * width as usize;
        let top = visible(from_corner[0]).lerp(visible(from_corner[right]), past.x);
        let bottom = visible(from_corner[down]).lerp(visible(from_corner[down + right]), past.x);
        top.lerp(bottom, past.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colour_counts_as_far_as_alpha_shows_it() {
        assert_eq!(visible([255, 0, 0, 0]), Vec4::ZERO);
        assert!(length(visible([255, 100, 0, 51]) - Vec4::new(51.0, 20.0, 0.0, 51.0)) < 0.001);
    }

    #[test]
    fn a_translucent_pixel_is_stored_as_it_was() {
        for pixel in [[255, 100, 0, 51], [7, 8, 9, 255], [200, 3, 90, 1]] {
            assert_eq!(stored(visible(pixel)), pixel);
        }
    }
}
