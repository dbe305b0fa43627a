//! A few pixels of smooth shapes that came or went whole, as between a colon and a semicolon.
//!
//! Rasterisers differ by a whole pixel only at hard edges. A smooth edge they cover a little more or less.

use glam::Vec4;

use super::overlooked::Structure;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{FramePair, Gap, Point, Region, Visible, around, length};
use crate::picture::Frame;

/// With more differing pixels in the frame, another rasteriser may have been at its textures too.
const MOST_IN_FRAME: usize = 64;

/// A blot has so many touching pixels, and one of them has changed by this share of the contrast around it.
const LEAST_PIXELS: usize = 3;
const LEAST_SHARE_OF_CONTRAST: f32 = 0.9;

/// And by at least so many levels.
const LEAST_LEVELS: f32 = 64.0;

/// A smooth edge has so many colours in 3 × 3, each within so many levels of a blend of the two that are furthest apart.
const LEAST_COLORS: usize = 4;
const MOST_OFF_BLEND: f32 = 6.0;

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    if pair.changed.points.len() > MOST_IN_FRAME {
        return Vec::new();
    }
    let is_telling = |&point: &Point| {
        let is_smooth = is_smooth_edge(pair.reference, point) || is_smooth_edge(pair.image, point);
        is_smooth && has_changed_whole(pair, point)
    };

    let mut blots = Vec::new();
    for region in open.split(pair, Gap::None) {
        if region.points.len() >= LEAST_PIXELS && region.points.iter().any(is_telling) {
            let finding = Description::Redrawn.finding(pair, &region);
            blots.push(Structure { region, finding });
        }
    }
    blots
}

fn has_changed_whole(pair: &FramePair<'_>, point: Point) -> bool {
    let levels = pair.distance(point);
    levels >= LEAST_LEVELS && levels >= LEAST_SHARE_OF_CONTRAST * pair.most_contrast(point, 1)
}

fn is_smooth_edge(frame: &Frame, point: Point) -> bool {
    let mut colors: Vec<_> = around(point, 1).map(|near| frame.seen(near)).collect();
    colors.sort_by(|a, b| a.element_sum().total_cmp(&b.element_sum()));
    colors.dedup();
    let [darkest, .., lightest] = colors[..] else {
        return false;
    };
    let is_blend = |&color: &Vec4| {
        let from_darkest = color - darkest;
        length(from_darkest.reject_from(lightest - darkest)) <= MOST_OFF_BLEND
    };
    colors.len() >= LEAST_COLORS && colors.iter().all(is_blend)
}
