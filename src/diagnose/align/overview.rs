//! Finds the shift between large pictures: roughly on small copies of them, and then to the pixel.

use std::cell::OnceCell;

use glam::DVec2;

use super::placement::{Placement, extent};
use super::resample::{self, resized};
use crate::diagnose::measure::{
    EdgeMap, Point, Visible, around, contains, edge_strength, length, spread, spread_over,
};
use crate::picture::Frame;
use crate::picture::geometry::Size;

/// A grid with more cells than this is correlated with about that many.
const MOST_CELLS_IN_FULL: f64 = (1 << 20) as f64;
const CELLS_OF_OVERVIEW: f64 = (1 << 17) as f64;

/// The smaller picture keeps this many cells on its shorter side, or it could not be recognised.
const FEWEST_CELLS: f64 = 128.0;

/// An overview is made from a copy that has about this many pixels, and is shared by all scales.
const PIXELS_OF_COPY: f64 = (1 << 20) as f64;

/// A rough shift is settled on so many of the reference's edges, from among so many of its pixels.
const EDGES: usize = 400;
const SCANNED: usize = 100_000;

/// A pixel is on an edge if its strength, the root of a step in levels, is above this.
const ON_AN_EDGE: f32 = 3.0;

/// How many of the reference's pixels a cell of the overview stands for, each way.
/// `None` if these two, in such pixels, are small enough as they are.
pub(super) fn cell_side(image: DVec2, reference: DVec2) -> Option<f64> {
    let grid = image.max(reference).element_product();
    let roomiest = image.min(reference).min_element() / FEWEST_CELLS;
    let side = (grid / CELLS_OF_OVERVIEW).sqrt().min(roomiest).floor();
    (grid > MOST_CELLS_IN_FULL && side > 1.0).then_some(side)
}

pub(super) struct Overview<'a> {
    image: Shrinkable<'a>,
    reference: Shrinkable<'a>,
    /// Of the reference, each with its strength.
    edges: OnceCell<Vec<(Point, f32)>>,
}

impl<'a> Overview<'a> {
    pub(super) fn of(image: &'a Frame, reference: &'a Frame) -> Self {
        let shrinkable = |frame| Shrinkable {
            frame,
            copy: OnceCell::new(),
        };
        Self {
            image: shrinkable(image),
            reference: shrinkable(reference),
            edges: OnceCell::new(),
        }
    }

    /// The likeliest shifts from `unmoved`, in the reference's pixels.
    pub(super) fn shifts(&self, unmoved: Placement, cell_side: f64, count: usize) -> Vec<Point> {
        let image = self.image.edges(unmoved.shift, unmoved.scale * cell_side);
        let reference = self.reference.edges(DVec2::ZERO, DVec2::splat(cell_side));
        let side = cell_side as i32;
        let rough = image.shifts_from(&reference, count).into_iter();
        rough
            .map(|cells| self.settled(unmoved, cells * side, side))
            .collect()
    }

    /// The shift within `reach` of `rough` at which the edges are most alike.
    fn settled(&self, unmoved: Placement, rough: Point, reach: i32) -> Point {
        let image = self.image.frame;
        let in_image = |point: Point| unmoved.in_image(point.as_dvec2() + 0.5) - 0.5;
        let mut edges = self.edges().to_vec();
        edges.retain(|&(point, _)| contains(image.rect(), in_image(point + rough).as_ivec2()));

        // It has one more row and column than there are shifts, since an edge is a step to the next pixel.
        let across = 2 * reach + 2;
        let place = |step: Point| ((step.y + reach) * across + step.x + reach) as usize;
        let steps: Vec<Point> = around(Point::ZERO, reach).collect();
        let mut errors = vec![0.0; steps.len()];
        for (point, strength) in spread(&edges, EDGES) {
            let corner = point + rough - reach;
            let patch: Vec<_> = (0..across * across)
                .map(|place| corner + Point::new(place % across, place / across))
                .map(|near| image.between(in_image(near).as_vec2()))
                .collect();
            for (error, &step) in errors.iter_mut().zip(&steps) {
                let rise = |way: Point| length(patch[place(step + way)] - patch[place(step)]);
                *error += ((rise(Point::X) + rise(Point::Y)).sqrt() - strength).abs();
            }
        }

        let ranked = errors.into_iter().zip(steps);
        let best = ranked.min_by(|a, b| {
            a.0.total_cmp(&b.0)
                .then(a.1.length_squared().cmp(&b.1.length_squared()))
        });
        rough + best.map_or(Point::ZERO, |(_, step)| step)
    }

    fn edges(&self) -> &[(Point, f32)] {
        self.edges.get_or_init(|| {
            let frame = self.reference.frame;
            let points = spread_over(frame.rect(), SCANNED).into_iter();
            let measured = points.map(|point| (point, edge_strength(frame, point)));
            measured
                .filter(|&(_, strength)| strength > ON_AN_EDGE)
                .collect()
        })
    }
}

struct Shrinkable<'a> {
    frame: &'a Frame,
    copy: OnceCell<Frame>,
}

impl Shrinkable<'_> {
    /// On a grid that starts at `corner`, with cells of so many pixels.
    fn edges(&self, corner: DVec2, cell: DVec2) -> EdgeMap {
        let whole = extent(self.frame.size());
        let cells = ((whole - corner) / cell).floor().max(DVec2::ONE);
        let copy_step = (whole.element_product() / PIXELS_OF_COPY).sqrt();

        let mut source = self.frame;
        if copy_step > 1.0 && copy_step < cell.min_element() {
            let size = size_of((whole / copy_step).ceil());
            let shrink = || resized(self.frame, [DVec2::ZERO, whole], size, resample::SMOOTH);
            source = self.copy.get_or_init(shrink);
        }
        let part = [corner, corner + cells * cell].map(|at| at * extent(source.size()) / whole);
        EdgeMap::of(&resized(source, part, size_of(cells), resample::SMOOTH))
    }
}

fn size_of(extent: DVec2) -> Size {
    Size::new(extent.x as u32, extent.y as u32)
}
