//! Finds how far one picture lies from another, by correlating their edges.

use glam::IVec2;
use rustfft::num_complex::Complex32;
use rustfft::{FftDirection, FftPlanner};

use super::grid::{Point, points_in};
use super::visible::{Visible, length};
use crate::picture::Frame;
use crate::picture::geometry::Size;

/// The grid is a multiple of this, which the transform is quick for.
const GRID_STEP: usize = 32;

/// Peaks nearer to each other than this are one peak.
const PEAK_WIDTH: i32 = 2;

/// For each peak that is asked for, so many high cells are looked at.
const CELLS_PER_PEAK: usize = 32;

/// How strong the edge is at each place of a picture.
pub(crate) struct EdgeMap {
    pub size: Size,
    /// Row by row.
    pub strengths: Vec<f32>,
}

/// The root keeps one strong edge from outweighing many weak ones.
#[inline]
pub(crate) fn edge_strength(frame: &Frame, point: Point) -> f32 {
    let own = frame.seen(point);
    let across = length(frame.seen(point + Point::X) - own);
    let down = length(frame.seen(point + Point::Y) - own);
    (across + down).sqrt()
}

impl EdgeMap {
    pub(crate) fn empty(size: Size) -> Self {
        Self {
            size,
            strengths: vec![0.0; size.area()],
        }
    }

    pub(crate) fn of(frame: &Frame) -> Self {
        let strengths = points_in(frame.rect()).map(|point| edge_strength(frame, point));
        Self {
            size: frame.size(),
            strengths: strengths.collect(),
        }
    }

    pub(crate) fn add(&mut self, point: Point, strength: f32) {
        self.strengths[point.y as usize * self.size.width as usize + point.x as usize] += strength;
    }

    /// The likeliest moves that bring `reference` onto this, the best first.
    pub(crate) fn shifts_from(&self, reference: &Self, count: usize) -> Vec<IVec2> {
        let extent = self.size.rect().union(reference.size.rect()).size();
        let mut grid = Fourier::with_room_for(extent);
        let mut products = grid.spectrum(self);
        let other = grid.spectrum(reference);

        // Half whitened: that sharpens the peaks, without making much of noise.
        for (own, other) in products.iter_mut().zip(other) {
            let product = *own * other.conj();
            *own = product / (product.norm_sqr().sqrt().sqrt() + 1e-3);
        }
        let likeness = grid.inverse(products);

        let mut shifts: Vec<IVec2> = Vec::new();
        for index in highest(&likeness, count * CELLS_PER_PEAK) {
            let shift = IVec2::new(
                unwrapped(
                    index % grid.width,
                    grid.width,
                    [self.size.width, reference.size.width],
                ),
                unwrapped(
                    index / grid.width,
                    grid.height,
                    [self.size.height, reference.size.height],
                ),
            );
            let is_apart = |known: &IVec2| (*known - shift).abs().max_element() >= PEAK_WIDTH;
            if shifts.len() < count && shifts.iter().all(is_apart) {
                shifts.push(shift);
            }
        }
        shifts
    }
}

/// The indices of the highest values, the highest first.
fn highest(values: &[Complex32], count: usize) -> Vec<usize> {
    let descending = |a: &usize, b: &usize| values[*b].re.total_cmp(&values[*a].re);
    let mut indices: Vec<usize> = (0..values.len()).collect();
    if count < indices.len() {
        indices.select_nth_unstable_by(count, descending);
        indices.truncate(count);
    }
    indices.sort_by(descending);
    indices
}

/// A peak means a move either way round the grid. This is the one that leaves more overlap.
fn unwrapped(at: usize, period: usize, [own, other]: [u32; 2]) -> i32 {
    let overlap = |shift: i32| (other as i32 + shift).min(own as i32) - shift.max(0);
    let forward = at as i32;
    let backward = forward - period as i32;
    if overlap(backward) > overlap(forward) {
        backward
    } else {
        forward
    }
}

struct Fourier {
    planner: FftPlanner<f32>,
    width: usize,
    height: usize,
}

impl Fourier {
    fn with_room_for(size: Size) -> Self {
        let roomy = |side: u32| (side as usize * 9 / 8).next_multiple_of(GRID_STEP);
        Self {
            planner: FftPlanner::new(),
            width: roomy(size.width),
            height: roomy(size.height),
        }
    }

    /// Column by column.
    fn spectrum(&mut self, map: &EdgeMap) -> Vec<Complex32> {
        let mut cells = vec![Complex32::ZERO; self.width * self.height];
        let rows = map.strengths.chunks(map.size.width as usize);
        for (cells, strengths) in cells.chunks_mut(self.width).zip(rows) {
            for (cell, &strength) in cells.iter_mut().zip(strengths) {
                cell.re = strength;
            }
        }
        self.both_ways(cells, self.width, FftDirection::Forward)
    }

    /// Row by row.
    fn inverse(&mut self, spectrum: Vec<Complex32>) -> Vec<Complex32> {
        self.both_ways(spectrum, self.height, FftDirection::Inverse)
    }

    /// Transforms lines of this length, and then those across them. The result is transposed.
    fn both_ways(
        &mut self,
        mut cells: Vec<Complex32>,
        length: usize,
        direction: FftDirection,
    ) -> Vec<Complex32> {
        let lines = cells.len() / length;
        self.planner.plan_fft(length, direction).process(&mut cells);
        let mut turned = vec![Complex32::ZERO; cells.len()];
        transpose::transpose(&cells, &mut turned, length, lines);
        self.planner.plan_fft(lines, direction).process(&mut turned);
        turned
    }
}
