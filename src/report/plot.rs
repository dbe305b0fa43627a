//! The picture of where a sweep passes and fails.

use super::canvas::{BODY, Canvas, FAINT, GREEN, INK, RED};
use super::lettering::text_width;
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};
use crate::results::Plot;

/// The room that the cells share.
const GRID: Size = Size::new(640, 288);
/// A plot of few rows does not fill that room.
const TALLEST_CELL: u32 = 48;

const MARGIN: u32 = 16;
/// The left margin, where it holds the labels of a second axis.
const LABELLED_MARGIN: u32 = 128;
const TITLE_Y: u32 = 14;
const GRID_Y: u32 = 40;
const BOTTOM_MARGIN: u32 = 32;
/// Between the cells and an axis's labels.
const LABEL_GAP: u32 = 8;

/// How a plot's rows spell a cell in which some point fails.
const FAILING: char = '#';

pub(super) fn draw(plot: &Plot) -> Frame {
    let columns = plot.rows[0].len() as u32;
    let rows = plot.rows.len() as u32;
    let cell = Size::new(GRID.width / columns, (GRID.height / rows).min(TALLEST_CELL));
    let left = if rows > 1 { LABELLED_MARGIN } else { MARGIN };
    let grid = Rect::new(left, GRID_Y, cell.width * columns, cell.height * rows);

    let size = Size::new(left + GRID.width + MARGIN, grid.bottom() + BOTTOM_MARGIN);
    let mut page = Canvas::new(size);
    page.text(left, TITLE_Y, "Red fails, green passes", BODY, INK);
    draw_cells(&mut page, &plot.rows, grid, cell);
    label_across(&mut page, &plot.axes[0], grid);
    if rows > 1
        && let Some(axis) = plot.axes.get(1)
    {
        label_down(&mut page, axis, grid);
    }
    page.0
}

fn draw_cells(page: &mut Canvas, rows: &[String], grid: Rect, cell: Size) {
    for (row, marks) in (0..).zip(rows) {
        for (column, mark) in (0..).zip(marks.chars()) {
            let x = grid.x + column * cell.width;
            let y = grid.y + row * cell.height;
            let color = if mark == FAILING { RED } else { GREEN };
            // The pixel that is left over parts it from its neighbours.
            page.fill(Rect::new(x, y, cell.width - 1, cell.height - 1), color);
        }
    }
}

fn label_across(page: &mut Canvas, [name, first, last]: &[String; 3], grid: Rect) {
    let y = grid.bottom() + LABEL_GAP;
    let middle = grid.x + grid.width / 2;
    let name_x = middle.saturating_sub(text_width(name, BODY) / 2);
    let last_x = grid.right().saturating_sub(text_width(last, BODY));

    page.text(grid.x, y, first, BODY, FAINT);
    page.text(name_x, y, name, BODY, FAINT);
    page.text(last_x, y, last, BODY, FAINT);
}

fn label_down(page: &mut Canvas, [name, first, last]: &[String; 3], grid: Rect) {
    let right = grid.x - LABEL_GAP;
    let text_height = BODY.character_size.height;
    let name_y = grid.y + grid.height / 2 - text_height / 2;
    // The cells end one pixel above the grid's edge.
    let last_y = grid.bottom() - 1 - text_height;

    right_aligned(page, right, grid.y, first);
    right_aligned(page, right, name_y, name);
    right_aligned(page, right, last_y, last);
}

fn right_aligned(page: &mut Canvas, right: u32, y: u32, text: &str) {
    let x = right.saturating_sub(text_width(text, BODY));
    page.text(x, y, text, BODY, FAINT);
}
