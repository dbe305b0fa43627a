//! Outlines the parts that the findings are about, each with its finding's number.

use crate::picture::geometry::{Pixel, Rect};
use crate::report::canvas::{CYAN, Canvas, PAPER, SMALL};
use crate::report::lettering;
use crate::report::scaled::ViewScale;

/// An outline keeps this far off its part, so that a line of one pixel still shows.
const CLEARANCE: i64 = 2;

const TAG_HEIGHT: u32 = 11;
const TAG_PADDING: u32 = 2;

/// `corner` is where the frame is shown from.
pub(super) fn draw(page: &mut Canvas, corner: Pixel, regions: &[(usize, Rect)], scale: ViewScale) {
    let mut tags: Vec<(usize, Rect)> = Vec::new();
    for &(number, region) in regions {
        let shown = scale.rect(region).moved(corner);
        let outline = shown.grown(CLEARANCE, page.0.size());
        page.outline(outline, CYAN);

        // A finding's first region is its largest.
        if tags.iter().all(|&(tagged, _)| tagged != number) {
            tags.push((number, free_place(outline, number, &tags)));
        }
    }
    // After the outlines, so that none runs through a number.
    for (number, tag) in tags {
        page.fill(tag, CYAN);
        page.text(
            tag.x + TAG_PADDING,
            tag.y + 1,
            &number.to_string(),
            SMALL,
            PAPER,
        );
    }
}

/// Above the outline's corner, or right of the tags that are there already.
fn free_place(outline: Rect, number: usize, tags: &[(usize, Rect)]) -> Rect {
    let width = lettering::text_width(&number.to_string(), SMALL) + 2 * TAG_PADDING;
    let mut tag = Rect::new(
        outline.x.saturating_sub(1),
        outline.y.saturating_sub(TAG_HEIGHT),
        width,
        TAG_HEIGHT,
    );
    while let Some((_, other)) = tags
        .iter()
        .find(|(_, other)| other.intersection(tag).area() > 0)
    {
        tag.x = other.right() + 1;
    }
    tag
}
