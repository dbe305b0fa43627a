//! The frame is upside down, mirrored, or both.

use serde_json::json;

use crate::diagnose::Finding;
use crate::diagnose::pair::{Pair, Proposal};
use crate::picture::geometry::{Pixel, Rect};

const ADVICE: [&str; 2] = [
    "a convention that differs between back ends: OpenGL's rows, render targets and UVs start at the bottom, and Vulkan's clip space has y down",
    "reverse the rows at read-back, or use 1 − v for that texture; flip in one place only",
];

pub(super) fn propose(pair: &Pair<'_>) -> Option<Proposal> {
    let whole = pair.image.rect();
    let opposite = |at: Pixel, rect: Rect, axis: &str| {
        Pixel::new(
            if axis.contains('x') {
                rect.x + rect.right() - 1 - at.x
            } else {
                at.x
            },
            if axis.contains('y') {
                rect.y + rect.bottom() - 1 - at.y
            } else {
                at.y
            },
        )
    };
    let ways = [
        ("y", "upside down"),
        ("x", "mirrored"),
        ("xy", "turned by 180°"),
    ];
    let regions = [whole].into_iter().chain(
        Some(pair.bounds).filter(|part| part.width.min(part.height) >= 6 && !pair.is_thin()),
    );
    let fit = |(rect, (axis, words)): (Rect, (&'static str, &'static str))| {
        let share = pair.share(|pixel| {
            pair.metric.cost(
                pair.image[pixel],
                pair.reference[opposite(pixel, rect, axis)],
            ) <= 2
        });
        (
            if rect == whole || share > 0.97 {
                share
            } else {
                0.0
            },
            rect,
            axis,
            words,
        )
    };
    let (share, rect, axis, words) = regions
        .flat_map(|rect| ways.map(|way| fit((rect, way))))
        .reduce(|best, next| if next.0 > best.0 + 0.02 { next } else { best })?;
    let area = (rect != whole).then(|| pair.area());
    let (summary, fields) = area.map_or((words.to_owned(), json!({ "axis": axis })), |area| {
        (
            format!("the part {area} is {words}"),
            json!({ "axis": axis, "rect": area }),
        )
    });
    (share > 0.3).then(|| Proposal {
        finding: Finding::new("flip", summary, fields, ADVICE).with(String::new(), area),
        predicted: crate::picture::Frame::from_fn(whole.size(), |pixel| {
            pair.reference[if rect.contains(pixel) {
                opposite(pixel, rect, axis)
            } else {
                pixel
            }]
        }),
    })
}
