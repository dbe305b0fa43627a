//! Several versions of one picture side by side, each with a few words.

use std::sync::Arc;

use super::canvas::{BODY, Canvas, FAINT, INK, LARGE, YELLOW};
use super::lettering;
use super::scaled::{self, ViewScale};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Rect, Size};

/// More go on a further row.
const MOST_COLUMNS: u32 = 4;
/// A strip is at least this wide, so that its title fits.
const LEAST_COLUMNS: u32 = 2;
/// The most that a picture takes up.
const ROOM: Size = Size::new(320, 320);
const MARGIN: u32 = 16;
const TITLE_HEIGHT: u32 = 32;
const LINE: u32 = 15;
const HEADING_LINES: u32 = 2;
const CAPTION_LINES: u32 = 4;
/// Between a picture and the words above and below it.
const GAP: u32 = 6;

pub(crate) struct StripCell {
    pub heading: String,
    pub caption: String,
    pub frame: Arc<Frame>,
    /// The parts to outline.
    pub regions: Vec<Rect>,
}

/// There is at least one cell.
pub(crate) fn draw(title: &str, cells: &[StripCell]) -> Frame {
    // One scale for all, so that a change of size shows.
    let sizes = cells.iter().map(|cell| cell.frame.rect());
    let largest = sizes.reduce(Rect::union).unwrap_or(ROOM.rect());
    let scale = ViewScale::fitting(largest.size(), ROOM);
    let picture_height = scale.rect(largest).height;

    let count = cells.len() as u32;
    let columns = count.clamp(LEAST_COLUMNS, MOST_COLUMNS);
    let cell_width = ROOM.width + MARGIN;
    let cell_height = (HEADING_LINES + CAPTION_LINES) * LINE + picture_height + 2 * GAP + MARGIN;
    let width = MARGIN + columns * cell_width;
    let height = MARGIN + TITLE_HEIGHT + count.div_ceil(columns) * cell_height;

    let mut page = Canvas::new(Size::new(width, height));
    for line in lettering::wrapped(title, lettering::columns_in(width - 2 * MARGIN, LARGE), 1) {
        page.text(MARGIN, MARGIN, &line, LARGE, INK);
    }
    for (place, cell) in (0..).zip(cells) {
        let x = MARGIN + place % columns * cell_width;
        let y = MARGIN + TITLE_HEIGHT + place / columns * cell_height;
        draw_cell(&mut page, Pixel::new(x, y), cell, scale, picture_height);
    }
    page.0
}

fn draw_cell(
    page: &mut Canvas,
    top_left: Pixel,
    cell: &StripCell,
    scale: ViewScale,
    picture_height: u32,
) {
    let Pixel { x, y } = top_left;
    let columns = lettering::columns_in(ROOM.width, BODY);
    for (row, line) in (0..).zip(lettering::wrapped(
        &cell.heading,
        columns,
        HEADING_LINES as usize,
    )) {
        page.text(x, y + row * LINE, &line, BODY, INK);
    }

    let corner = Pixel::new(x, y + HEADING_LINES * LINE + GAP);
    scaled::draw_frame(page, corner, &cell.frame, scale);
    for region in &cell.regions {
        let region = region.intersection(cell.frame.rect());
        page.outline(scale.rect(region).moved(corner), YELLOW);
    }

    let caption_y = corner.y + picture_height + GAP;
    for (row, line) in (0..).zip(lettering::wrapped(
        &cell.caption,
        columns,
        CAPTION_LINES as usize,
    )) {
        page.text(x, caption_y + row * LINE, &line, BODY, FAINT);
    }
}
