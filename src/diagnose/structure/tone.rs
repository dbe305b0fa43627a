//! Areas that have all become lighter, or all darker, in some channel.

use glam::Vec4;

use super::overlooked::Structure;
use crate::diagnose::describe::{Description, Recoloring};
use crate::diagnose::measure::{FramePair, Gap, Grid, Point, Region, points_in};
use crate::picture::geometry::Rect;

/// A square in which nearly all pixels have changed one way by so many levels has another tone.
#[derive(Clone, Copy)]
struct Window {
    side: u32,
    levels: f32,
}

/// One level over an area is the rounding of a blend.
const WINDOWS: [Window; 2] = [
    Window {
        side: 8,
        levels: 2.0,
    },
    Window {
        side: 5,
        levels: 6.0,
    },
];

/// Of so many pixels in a window, one may have stayed or gone the other way.
const PIXELS_AN_EXCEPTION: usize = 8;

/// A ramp changes its tone when a driver snaps it by this many pixels.
const SNAPPING: f32 = 1.0 / 16.0;

/// Windows are tried at every so many pixels.
const STRIDE: i32 = 2;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let mut is_covered = Grid::new(open.bounds);
    for &corner in open
        .points
        .iter()
        .filter(|&&point| point % STRIDE == Point::ZERO)
    {
        let fits = |window: &Window| window.has_other_tone(pair, corner);
        if let Some(window) = WINDOWS.into_iter().find(fits) {
            for point in points_in(window.at(corner)) {
                is_covered.set(point, true);
            }
        }
    }

    let structure = |region: Region| Structure {
        finding: Description::Recolored(Recoloring::of(pair, &region)).finding(pair, &region),
        region,
    };
    let areas = open
        .only(pair, |point| is_covered.get(point))
        .split(pair, Gap::Letters);
    areas.into_iter().map(structure).collect()
}

impl Window {
    fn at(self, corner: Point) -> Rect {
        Rect::new(corner.x as u32, corner.y as u32, self.side, self.side)
    }

    fn has_other_tone(self, pair: &FramePair<'_>, corner: Point) -> bool {
        let area = self.at(corner);
        if pair.distance(corner) < self.levels || area.intersection(pair.image.rect()) != area {
            return false;
        }

        let first = pair.change(corner);
        let mut channels = (0..4).filter(|&channel| first[channel].abs() >= self.levels);
        channels.any(|channel| {
            let goes_along =
                |point, least| pair.change(point)[channel] * first[channel].signum() >= least;
            let holds_for = |least: f32| {
                let mut exceptions = points_in(area).filter(|&point| !goes_along(point, least));
                exceptions.nth(area.area() / PIXELS_AN_EXCEPTION).is_none()
            };
            holds_for(self.levels)
                && holds_for(self.levels + (self.slope(pair, corner)[channel] * SNAPPING).floor())
        })
    }

    /// How many levels the reference gains or loses over a pixel, across and down together.
    fn slope(self, pair: &FramePair<'_>, corner: Point) -> Vec4 {
        let last = self.side as i32 - 1;
        let along = |way: Point| {
            let starts = (0..=last).map(|step| corner + (Point::ONE - way) * step);
            let rises = starts.map(|start| pair.before(start + way * last) - pair.before(start));
            rises.sum::<Vec4>().abs()
        };
        (along(Point::X) + along(Point::Y)) / (last * (last + 1)) as f32
    }
}
