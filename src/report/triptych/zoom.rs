//! The few pixels that show a fault best, magnified and numbered.

use std::cmp::Reverse;

use crate::judge::panels::Panels;
use crate::picture::Frame;
use crate::picture::color::{self, Rgba};
use crate::picture::geometry::{Pixel, Rect, Size};
use crate::report::canvas::{Canvas, FAINT, SMALL, WELL, YELLOW};

/// How many of the frame's pixels are magnified.
const MOST_ZOOMED: Size = Size::new(16, 10);
/// The side of one of them on the page.
pub(super) const CELL: u32 = 22;

/// The room on the left for the numbers of the rows.
const RULER_WIDTH: u32 = 32;
/// Where a column's number lies: so far right of its cell's corner, and so far above.
const COLUMN_NUMBER_INDENT: u32 = 3;
const COLUMN_NUMBER_RISE: u32 = 13;
/// How far below its cell's corner a row's number lies.
const ROW_NUMBER_DROP: u32 = 6;
/// The first number that is too wide for a cell.
const FIRST_WIDE_NUMBER: u32 = 1000;

const GRID_COLOR: Rgba = [110, 110, 110, 255];
const GRID_OPACITY: f32 = 0.55;

/// Differences are summed in blocks of this side, so that a patch of them outweighs a stray pixel.
const BLOCK: u32 = 6;

/// Centred on the strongest difference inside the focus, or on the focus if nothing differs there.
pub(super) fn worst_area(panels: &Panels) -> Rect {
    let frame = &panels.after.frame;
    let focus = focus_inside(panels.focus, frame.rect());
    let center = worst_pixel(panels, focus).unwrap_or(center_of(focus));

    let size = frame.size();
    let width = MOST_ZOOMED.width.min(size.width);
    let height = MOST_ZOOMED.height.min(size.height);
    let x = center.x.saturating_sub(width / 2).min(size.width - width);
    let y = center
        .y
        .saturating_sub(height / 2)
        .min(size.height - height);
    Rect::new(x, y, width, height)
}

/// The part of the focus that lies in `whole`, or all of `whole` if there is none.
fn focus_inside(focus: Option<Rect>, whole: Rect) -> Rect {
    let Some(focus) = focus else {
        return whole;
    };
    let inside = focus.intersection(whole);
    if inside.area() > 0 { inside } else { whole }
}

fn center_of(rect: Rect) -> Pixel {
    Pixel::new(rect.x + rect.width / 2, rect.y + rect.height / 2)
}

/// Against the first panel that differs from After inside the focus.
fn worst_pixel(panels: &Panels, focus: Rect) -> Option<Pixel> {
    let after = &panels.after.frame;
    // A Reference that merely redraws After shares its mistakes, so Before says more.
    let others = [
        panels.independent_reference(),
        panels.before.as_ref(),
        panels.reference.as_ref(),
    ];
    for other in others {
        if let Some(other) = other
            && other.frame.size() == after.size()
            && let Some(pixel) = worst_pixel_between(after, &other.frame, focus)
        {
            return Some(pixel);
        }
    }
    None
}

/// The worst pixel of the worst block, if anything differs.
fn worst_pixel_between(frame: &Frame, other: &Frame, focus: Rect) -> Option<Pixel> {
    let center = center_of(focus);
    let block = blocks_of(focus).max_by_key(|&block| Interest::of(block, frame, other, center))?;
    if summed_distance(frame, other, block) == 0 {
        return None;
    }
    block
        .pixels()
        .max_by_key(|pixel| Interest::of(pixel.rect(), frame, other, center))
}

/// Row by row.
fn blocks_of(area: Rect) -> impl Iterator<Item = Rect> {
    let tops = (area.y..area.bottom()).step_by(BLOCK as usize);
    tops.flat_map(move |y| {
        let lefts = (area.x..area.right()).step_by(BLOCK as usize);
        lefts.map(move |x| Rect::new(x, y, BLOCK, BLOCK).intersection(area))
    })
}

/// Orders places by how much they differ, and equal ones by how near the centre they are.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Interest {
    difference: u32,
    from_center: Reverse<u32>,
}

impl Interest {
    fn of(place: Rect, frame: &Frame, other: &Frame, center: Pixel) -> Self {
        Self {
            difference: summed_distance(frame, other, place),
            from_center: Reverse(place.x.abs_diff(center.x) + place.y.abs_diff(center.y)),
        }
    }
}

fn summed_distance(frame: &Frame, other: &Frame, rect: Rect) -> u32 {
    rect.pixels()
        .map(|pixel| u32::from(color::distance(frame[pixel], other[pixel])))
        .sum()
}

/// The area lies inside After. Another panel may be smaller, and then `color_at` gives `None`.
pub(super) fn draw(
    page: &mut Canvas,
    corner: Pixel,
    zoom: Rect,
    color_at: impl Fn(Pixel) -> Option<Rgba>,
) {
    let left = corner.x + RULER_WIDTH;
    let cells = Rect::new(left, corner.y, zoom.width * CELL, zoom.height * CELL);
    draw_cells(page, cells, zoom, color_at);
    page.outline(cells, YELLOW);
    number_columns(page, cells, zoom);
    number_rows(page, corner, zoom);
}

fn draw_cells(
    page: &mut Canvas,
    cells: Rect,
    zoom: Rect,
    color_at: impl Fn(Pixel) -> Option<Rgba>,
) {
    let pixels = Frame::from_fn(zoom.size(), |pixel| {
        color_at(Pixel::new(zoom.x + pixel.x, zoom.y + pixel.y)).unwrap_or(WELL)
    });
    page.picture(cells.corner(), &pixels, CELL);

    for y in (cells.y..cells.bottom()).step_by(CELL as usize) {
        page.repaint(Rect::new(cells.x, y, cells.width, 1), |_, shown| {
            under_grid(shown)
        });
        for x in (cells.x..cells.right()).step_by(CELL as usize) {
            page.repaint(Rect::new(x, y + 1, 1, CELL - 1), |_, shown| {
                under_grid(shown)
            });
        }
    }
}

fn under_grid(shown: Rgba) -> Rgba {
    let grid = color::levels(GRID_COLOR);
    color::from_levels(color::levels(shown).lerp(grid, GRID_OPACITY))
}

fn number_columns(page: &mut Canvas, cells: Rect, zoom: Rect) {
    let has_wide_numbers = zoom.right() > FIRST_WIDE_NUMBER;
    let step = if has_wide_numbers { 2 } else { 1 };

    let y = cells.y - COLUMN_NUMBER_RISE;
    for column in (0..zoom.width).step_by(step) {
        let x = cells.x + column * CELL + COLUMN_NUMBER_INDENT;
        let number = (zoom.x + column).to_string();
        page.text(x, y, &number, SMALL, FAINT);
    }
}

fn number_rows(page: &mut Canvas, corner: Pixel, zoom: Rect) {
    for row in 0..zoom.height {
        let y = corner.y + row * CELL + ROW_NUMBER_DROP;
        let number = format!("{:>4}", zoom.y + row);
        page.text(corner.x, y, &number, SMALL, FAINT);
    }
}
