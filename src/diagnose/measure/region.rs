//! A set of differing pixels, and its separate parts.

use std::sync::OnceLock;

use glam::Vec4;

use super::grid::{Grid, Point, bounds_of, point_of};
use super::pair::FramePair;
use super::sample::{Vote, spread};
use super::visible::{Visible, around, stored};
use crate::picture::color::Rgba;
use crate::picture::geometry::{Rect, Size};

/// A region is judged on at most this many of its pixels.
const SAMPLES: usize = 1500;

/// A thin region has less than this share of its pixels inside a block of 3 × 3.
const MOST_INSIDE_OF_THIN: f32 = 0.03;

/// A band two pixels across fills so many of 3 × 3. An outline has less than this share of its pixels in such.
const PIXELS_IN_BAND: usize = 6;
const MOST_IN_BANDS_OF_OUTLINE: f32 = 0.5;

/// An area is so many pixels across, and fills this share of its bounds.
const NARROWEST_AREA: u32 = 8;
const LEAST_FILL_OF_AREA: f32 = 0.4;

/// A region with this share of the frame's pixels fills it.
const NEARLY_ALL: f32 = 0.95;

/// How far apart pixels may lie, and still be of one change.
#[derive(Clone, Copy)]
pub(crate) enum Gap {
    /// They must touch.
    None,
    /// The strokes and letters of a word are one change.
    Letters,
}

impl Gap {
    /// Pixels are gathered in cells of this size, and cells that touch are joined.
    fn cell(self) -> i32 {
        match self {
            Self::None => 1,
            Self::Letters => 4,
        }
    }
}

pub(crate) struct Region {
    /// Row by row.
    pub points: Vec<Point>,
    pub sample: Vec<Point>,
    pub bounds: Rect,
    /// The sum of its pixels' differences, in levels.
    pub weight: f64,
    members: OnceLock<Grid<bool>>,
    parts: OnceLock<Vec<Self>>,
}

impl Region {
    pub(super) fn weighed(points: Vec<Point>, distances: &Grid<u8>) -> Self {
        let levels = points.iter().map(|&point| u64::from(distances.get(point)));
        Self {
            sample: spread(&points, SAMPLES),
            bounds: bounds_of(&points),
            weight: levels.sum::<u64>() as f64,
            members: OnceLock::new(),
            parts: OnceLock::new(),
            points,
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.points.is_empty()
    }

    #[inline]
    pub(crate) fn has(&self, point: Point) -> bool {
        let members = self.members.get_or_init(|| {
            let mut members = Grid::new(self.bounds);
            for &point in &self.points {
                members.set(point, true);
            }
            members
        });
        members.get(point)
    }

    /// The shorter side of its bounds.
    pub(crate) fn narrowest(&self) -> u32 {
        self.bounds.width.min(self.bounds.height)
    }

    /// The share of its pixels for which `holds`.
    pub(crate) fn share(&self, holds: impl Fn(Point) -> bool) -> f32 {
        let mut vote = Vote::default();
        for &point in &self.sample {
            vote.add(holds(point), 1.0);
        }
        vote.share()
    }

    /// The share of its difference that lies in pixels for which `holds`.
    pub(crate) fn weight_share(&self, pair: &FramePair<'_>, holds: impl Fn(Point) -> bool) -> f32 {
        let mut vote = Vote::default();
        for &point in &self.sample {
            vote.add(holds(point), pair.distance(point));
        }
        vote.share()
    }

    /// Whether it is lines and specks, not areas.
    pub(crate) fn is_thin(&self) -> bool {
        self.solid_share() < MOST_INSIDE_OF_THIN
    }

    /// The share of its pixels whose eight neighbours are in it too.
    pub(crate) fn solid_share(&self) -> f32 {
        self.share(|point| around(point, 1).all(|near| self.has(near)))
    }

    /// Whether it is one pixel across, as the coverage of an edge is. A blur takes a pixel on each side.
    pub(crate) fn is_outline(&self) -> bool {
        let is_in_band =
            |point| around(point, 1).filter(|&near| self.has(near)).count() >= PIXELS_IN_BAND;
        self.share(is_in_band) < MOST_IN_BANDS_OF_OUTLINE
    }

    /// Whether it spreads over an area, though perhaps as a mesh.
    pub(crate) fn is_area(&self) -> bool {
        let fill = self.points.len() as f32 / self.bounds.area() as f32;
        self.narrowest() >= NARROWEST_AREA && fill >= LEAST_FILL_OF_AREA
    }

    /// Whether hardly a pixel of the frame is left out, so that it has no outline to go by.
    pub(crate) fn fills_frame(&self, pair: &FramePair<'_>) -> bool {
        self.points.len() as f32 >= NEARLY_ALL * pair.image.size().area() as f32
    }

    /// The sum of its changes.
    pub(crate) fn net_change(&self, pair: &FramePair<'_>) -> Vec4 {
        let sum: Vec4 = self.sample.iter().map(|&point| pair.change(point)).sum();
        sum * (self.points.len() as f32 / self.sample.len().max(1) as f32)
    }

    /// 1 if every pixel changed the same way. 0 if the changes cancel, as when something only moved.
    pub(crate) fn one_sidedness(&self, pair: &FramePair<'_>) -> f32 {
        let mut net = Vec4::ZERO;
        let mut gross = 0.0;
        for &point in &self.sample {
            net += pair.change(point);
            gross += pair.change(point).length();
        }
        net.length() / gross.max(f32::MIN_POSITIVE)
    }

    /// Whether its sample has the same colours in both pictures, each as often. A blur or a blend makes new ones.
    pub(crate) fn only_trades_colors(&self, pair: &FramePair<'_>) -> bool {
        let [before, after] = self.sorted_colors(pair);
        before == after
    }

    /// The same, however often each comes.
    pub(crate) fn keeps_its_colors(&self, pair: &FramePair<'_>) -> bool {
        let [mut before, mut after] = self.sorted_colors(pair);
        before.dedup();
        after.dedup();
        before == after
    }

    fn sorted_colors(&self, pair: &FramePair<'_>) -> [Vec<Rgba>; 2] {
        [pair.reference, pair.image].map(|frame| {
            let colors = self.sample.iter().map(|&point| stored(frame.seen(point)));
            let mut colors: Vec<_> = colors.collect();
            colors.sort_unstable();
            colors
        })
    }

    /// Those of its pixels for which `holds`.
    pub(crate) fn only(&self, pair: &FramePair<'_>, holds: impl Fn(Point) -> bool) -> Self {
        let points = self.points.iter().copied().filter(|&point| holds(point));
        pair.region(points.collect())
    }

    pub(crate) fn union<'r>(
        pair: &FramePair<'_>,
        parts: impl IntoIterator<Item = &'r Self>,
    ) -> Self {
        let mut points: Vec<Point> = Vec::new();
        for part in parts {
            points.extend(&part.points);
        }
        Self::gathered(pair, points)
    }

    /// Of differing points in any order, and any number of times.
    pub(crate) fn gathered(pair: &FramePair<'_>, mut points: Vec<Point>) -> Self {
        points.sort_by_key(|point| (point.y, point.x));
        points.dedup();
        pair.region(points)
    }

    pub(crate) fn without(&self, pair: &FramePair<'_>, other: &Self) -> Self {
        self.only(pair, |point| !other.has(point))
    }

    /// As [`Self::split`] at [`Gap::Letters`], kept since several mechanisms ask.
    pub(crate) fn parts(&self, pair: &FramePair<'_>) -> &[Self] {
        self.parts.get_or_init(|| self.split(pair, Gap::Letters))
    }

    /// Its separate parts, the weightiest first.
    pub(crate) fn split(&self, pair: &FramePair<'_>, gap: Gap) -> Vec<Self> {
        let corner = point_of(self.bounds.corner());
        let cell_of = |point: Point| (point - corner) / gap.cell();
        let mut cells = Cells::new(self.bounds, gap.cell());
        for &point in &self.points {
            cells.0.set(cell_of(point), Cells::UNNUMBERED);
        }

        let mut parts: Vec<Vec<Point>> = Vec::new();
        for &point in &self.points {
            let cell = cell_of(point);
            if cells.0.get(cell) == Cells::UNNUMBERED {
                parts.push(Vec::new());
                cells.flood(cell, parts.len() as u32);
            }
            parts[cells.0.get(cell) as usize - 1].push(point);
        }

        let mut regions: Vec<Self> = parts.into_iter().map(|part| pair.region(part)).collect();
        regions.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        regions
    }
}

/// The number, from 1, of the part that each cell belongs to. An empty cell has 0.
struct Cells(Grid<u32>);

impl Cells {
    const UNNUMBERED: u32 = u32::MAX;

    fn new(bounds: Rect, cell: i32) -> Self {
        let across = bounds.width.div_ceil(cell as u32);
        let down = bounds.height.div_ceil(cell as u32);
        Self(Grid::new(Size::new(across, down).rect()))
    }

    fn flood(&mut self, start: Point, number: u32) {
        self.0.set(start, number);
        let mut open = vec![start];
        while let Some(cell) = open.pop() {
            for near in around(cell, 1) {
                if self.0.get(near) == Self::UNNUMBERED {
                    self.0.set(near, number);
                    open.push(near);
                }
            }
        }
    }
}
