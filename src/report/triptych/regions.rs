//! Outlines the parts that the findings are about, each with its finding's number.

use crate::picture::geometry::{Pixel, Rect};
use crate::report::canvas::{self, CYAN, Canvas, PAPER, SMALL};
use crate::report::scaled::ViewScale;

/// An outline keeps this far off its part, so that a line of one pixel still shows.
const CLEARANCE: i64 = 2;

const TAG_HEIGHT: u32 = 11;
const TAG_PADDING: u32 = 2;

/// `corner` is where the frame is shown from.
pub(super) fn draw(page: &mut Canvas, corner: Pixel, regions: &[(usize, Rect)], scale: ViewScale) {
    let mut tagged = Vec::new();
    for &(number, region) in regions {
        let shown = scale.rect(region).moved(corner);
        let outline = shown.grown(CLEARANCE, page.0.size());
        page.outline(outline, CYAN);

        // A finding's first region is its largest.
        if !tagged.contains(&number) {
            tagged.push(number);
            draw_tag(page, outline, number);
        }
    }
}

fn draw_tag(page: &mut Canvas, outline: Rect, number: usize) {
    let text = number.to_string();
    let width = canvas::text_width(&text, SMALL) + 2 * TAG_PADDING;
    let x = outline.x.saturating_sub(1);
    let y = outline.y.saturating_sub(TAG_HEIGHT);
    page.fill(Rect::new(x, y, width, TAG_HEIGHT), CYAN);
    page.text(x + TAG_PADDING, y + 1, &text, SMALL, PAPER);
}
