//! Recognises a picture that was enlarged by a whole factor, without filtering.

use crate::diagnose::cause::LineAxis;
use crate::diagnose::measure::{Point, pixel_at};
use crate::picture::Frame;

const LARGEST_BLOCK: u32 = 16;

#[derive(Clone, Copy)]
pub(crate) struct BlockGrid {
    /// The side of each block, in pixels.
    pub block: u32,
    /// Where the first whole block starts.
    pub phase: Point,
}

/// The largest blocks that the picture is made of, if it is.
pub(crate) fn block_grid(frame: &Frame) -> Option<BlockGrid> {
    let [columns, rows] = LineAxis::BOTH.map(|axis| lines_that_change(frame, axis));
    if columns.len().min(rows.len()) <= 1 {
        return None;
    }

    let fits = |block: &i32| {
        [&columns, &rows]
            .iter()
            .all(|lines| lines.iter().all(|at| (at - lines[0]) % block == 0))
    };
    let block = (2..=LARGEST_BLOCK as i32).rev().find(fits)?;
    Some(BlockGrid {
        block: block as u32,
        phase: Point::new(columns[0], rows[0]) % block,
    })
}

/// Those that differ from the line before.
fn lines_that_change(frame: &Frame, axis: LineAxis) -> Vec<i32> {
    let color = |point: Point| pixel_at(frame, point);
    let changes = |at: &i32| {
        let mut places = axis.places(frame.rect());
        places.any(|along| color(axis.point(*at, along)) != color(axis.point(at - 1, along)))
    };
    axis.lines(frame.rect()).skip(1).filter(changes).collect()
}
