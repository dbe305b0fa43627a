//! The picture of where a sweep passes and fails.

use super::canvas::{BODY, Canvas, FAINT, GREEN, INK, RED};
use crate::picture::Frame;
use crate::picture::geometry::{Rect, Size};
use crate::results::Plot;

pub(crate) fn draw(plot: &Plot) -> Frame {
    let (columns, rows) = (plot.rows[0].len() as u32, plot.rows.len() as u32);
    let (cell, left) = (
        Size::new(640 / columns, (288 / rows).min(48)),
        if rows > 1 { 128 } else { 16 },
    );
    let area = Rect::new(left, 40, cell.width * columns, cell.height * rows);
    let mut page = Canvas::new(Size::new(left + 656, area.bottom() + 32));
    page.text(left, 14, "Red fails, green passes", BODY, INK);
    for (y, row) in (0..).zip(&plot.rows) {
        for (x, mark) in (0..).zip(row.chars()) {
            page.fill(
                Rect::new(
                    area.x + x * cell.width,
                    area.y + y * cell.height,
                    cell.width - 1,
                    cell.height - 1,
                ),
                if mark == '#' { RED } else { GREEN },
            );
        }
    }
    let width = |text: &str| text.chars().count() as u32 * BODY.character_size.width;
    let [name, first, last] = &plot.axes[0];
    for (text, x) in [
        (first, area.x),
        (
            name,
            (area.x + area.width / 2).saturating_sub(width(name) / 2),
        ),
        (last, area.right().saturating_sub(width(last))),
    ] {
        page.text(x, area.bottom() + 8, text, BODY, FAINT);
    }
    if let Some([name, first, last]) = plot.axes.get(1).filter(|_| rows > 1) {
        for (text, y) in [
            (first, area.y),
            (name, area.y + area.height / 2 - 6),
            (last, area.bottom() - 14),
        ] {
            page.text((left - 8).saturating_sub(width(text)), y, text, BODY, FAINT);
        }
    }
    page.0
}
