//! Every place where an image shows the reference: a reporter may put a good and a bad picture side by side.

use super::aligned::{Aligned, strips_around};
use super::placement::{Placement, corners, extent};
use super::search::{LEAST_LIKENESS, Search};
use crate::picture::Frame;
use crate::picture::geometry::Rect;

const MOST_COPIES: usize = 9;

/// A part of the image has room for another copy if it has this share of the first one's width and height.
const LEAST_ROOM: f64 = 0.85;

/// With less than this share, it is just the size for one, and it is suspicious that none is there.
const SNUG: f64 = 1.35;

#[derive(Default)]
pub(crate) struct Copies {
    /// The best fit first.
    pub aligned: Vec<Aligned>,
    /// Parts of the image that look meant to hold a copy, and show something else.
    pub strangers: Vec<Rect>,
}

pub(crate) fn copies(image: &Frame, reference: &Frame) -> Copies {
    let mut copies = Copies::default();
    let Some(first) = Search::new(image, reference).best() else {
        return copies;
    };
    let first_window = first.placement.window(image.size(), reference.size());
    let usual = extent(first_window.size());

    let mut placements = vec![first.placement];
    let mut open = rooms_beside(first_window, image.rect()).to_vec();
    while let Some(room) = open.pop() {
        let roominess = extent(room.size()) / usual;
        if roominess.min_element() < LEAST_ROOM || placements.len() == MOST_COPIES {
            continue;
        }
        if let Some(placement) = find_in(room, image, reference, first.placement) {
            placements.push(placement);
            let window = placement.window(image.size(), reference.size());
            open.extend(rooms_beside(window.intersection(room), room));
        } else if roominess.max_element() < SNUG {
            copies.strangers.push(room);
        }
    }

    let aligned = placements
        .into_iter()
        .filter_map(|placement| Aligned::new(image, reference, placement));
    copies.aligned = aligned.collect();
    copies
}

/// They do not overlap, so that no copy is found twice.
fn rooms_beside(taken: Rect, whole: Rect) -> [Rect; 4] {
    let [left, right, above, below] = strips_around(taken, whole);
    let between = Rect::new(taken.x, whole.y, taken.width, whole.height);
    let is_wide = whole.width - taken.width >= whole.height - taken.height;
    if is_wide {
        return [
            left,
            right,
            above.intersection(between),
            below.intersection(between),
        ];
    }
    let beside = Rect::new(whole.x, taken.y, whole.width, taken.height);
    [
        left.intersection(beside),
        right.intersection(beside),
        above,
        below,
    ]
}

fn find_in(room: Rect, image: &Frame, reference: &Frame, like: Placement) -> Option<Placement> {
    /// A copy shows at least this share of what the room could.
    const LEAST_SHOWN: f64 = 0.7;

    let part = image.crop(room);
    let found = Search::new(&part, reference).best_like(like)?;
    let shown = found.placement.shown(part.size(), reference.size()).area() as f64;
    let most = extent(reference.size())
        .min(extent(room.size()) / like.scale)
        .element_product();
    if found.likeness < LEAST_LIKENESS || shown < LEAST_SHOWN * most {
        return None;
    }
    let [corner, _] = corners(room);
    Some(Placement {
        shift: found.placement.shift + corner,
        ..found.placement
    })
}
