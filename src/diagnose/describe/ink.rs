//! Whether a region holds the same figure as before, in another size or weight.
//!
//! Text of another size is hinted and spaced anew, so no scale fits it to the pixel. Stretched to
//! one size and seen coarsely, it is still the same word.

use glam::Vec4;

use crate::diagnose::measure::{
    FramePair, Point, Region, Visible, bounds_of, correlation, length, most_common, point_of,
    points_in, stored, visible,
};
use crate::picture::Frame;
use crate::picture::geometry::Rect;

/// A larger region is not one figure.
const MOST_PIXELS: usize = 400_000;

/// The ground must fill this share of the region's bounds.
const LEAST_GROUND: f32 = 0.25;

/// What differs from it by less than this share of the region's typical change is its texture.
const MOST_TEXTURE: f32 = 0.2;

/// A pixel is inked if it has this share of the strongest ink.
const INKED: f32 = 0.3;

/// Figures are compared on a grid with this many cells along their shorter side.
const CELLS: f32 = 5.0;

/// They are one figure if the grids correlate this well, and their inks are this near in colour, as a cosine.
const LEAST_LIKENESS: f32 = 0.6;
const SAME_COLOR: f32 = 0.97;

/// It has another size if its amount of ink changed by this factor.
const LEAST_GROWTH: f32 = 1.06;

/// The factor by which the figure's ink grew.
pub(super) fn growth(pair: &FramePair<'_>, region: &Region) -> Option<f32> {
    let area = region.bounds.grown(1, pair.image.size());
    if area.area() > MOST_PIXELS {
        return None;
    }
    let ground = Ground::of(pair, region, area)?;
    let before = Figure::of(pair.reference, area, ground)?;
    let after = Figure::of(pair.image, area, ground)?;
    let growth = after.ink.length() / before.ink.length();
    let is_same_color = after.ink.normalize().dot(before.ink.normalize()) >= SAME_COLOR;
    if !is_same_color || growth.max(growth.recip()) < LEAST_GROWTH {
        return None;
    }

    let size = before.bounds.size().as_vec2();
    let cells = (size * (CELLS / size.min_element()))
        .min(size)
        .ceil()
        .as_ivec2();
    let both = before
        .coarsely(cells)
        .into_iter()
        .zip(after.coarsely(cells));
    if correlation(both) < LEAST_LIKENESS {
        return None;
    }
    Some(growth)
}

#[derive(Clone, Copy)]
struct Ground {
    color: Vec4,
    /// Its texture stays within this many levels of that.
    texture: f32,
}

impl Ground {
    fn of(pair: &FramePair<'_>, region: &Region, area: Rect) -> Option<Self> {
        let unchanged = points_in(area).filter(|&point| !pair.differs(point));
        let (color, _) = most_common(unchanged.map(|point| stored(pair.before(point))))?;
        let typical_change = region.weight as f32 / region.points.len() as f32;
        let ground = Self {
            color: visible(color),
            texture: MOST_TEXTURE * typical_change,
        };

        let is_bare = |point: &Point| {
            !pair.differs(*point) && ground.ink_of(pair.before(*point)) == Vec4::ZERO
        };
        let bare = points_in(area).filter(is_bare).count();
        (bare as f32 >= LEAST_GROUND * area.area() as f32).then_some(ground)
    }

    fn ink_of(self, levels: Vec4) -> Vec4 {
        let ink = levels - self.color;
        if length(ink) > self.texture {
            ink
        } else {
            Vec4::ZERO
        }
    }
}

struct Figure<'a> {
    frame: &'a Frame,
    ground: Ground,
    bounds: Rect,
    /// The sum of all that differs from the ground.
    ink: Vec4,
}

impl<'a> Figure<'a> {
    fn of(frame: &'a Frame, area: Rect, ground: Ground) -> Option<Self> {
        let ink_at = |point: Point| ground.ink_of(frame.seen(point));
        let strongest = points_in(area)
            .map(|point| length(ink_at(point)))
            .fold(0.0, f32::max);
        let is_inked = |point: &Point| length(ink_at(*point)) > INKED * strongest;
        let inked: Vec<Point> = points_in(area).filter(is_inked).collect();
        if inked.is_empty() {
            return None;
        }
        Some(Self {
            frame,
            ground,
            bounds: bounds_of(&inked),
            ink: points_in(area).map(ink_at).sum(),
        })
    }

    /// The mean ink of each cell of a grid over its bounds.
    fn coarsely(&self, cells: Point) -> Vec<f32> {
        let count = cells.element_product() as usize;
        let mut sums = vec![0.0; count];
        let mut pixels = vec![f32::MIN_POSITIVE; count];
        let size = self.bounds.size().as_vec2();
        for point in points_in(self.bounds) {
            let inside = (point - point_of(self.bounds.corner())).as_vec2() + 0.5;
            let cell = (inside / size * cells.as_vec2()).as_ivec2().min(cells - 1);
            let index = (cell.y * cells.x + cell.x) as usize;
            sums[index] += length(self.ground.ink_of(self.frame.seen(point)));
            pixels[index] += 1.0;
        }
        sums.iter()
            .zip(pixels)
            .map(|(sum, pixels)| sum / pixels)
            .collect()
    }
}
