//! The frame is upside down, mirrored, or both.

use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, FlipAxis};
use crate::diagnose::pair::{FramePair, Proposal};
use crate::picture::geometry::{Pixel, Rect};

const ADVICE: [&str; 2] = [
    "a convention that differs between back ends: OpenGL's rows, render targets and UVs start at the bottom, and Vulkan's clip space has y down",
    "reverse the rows at read-back, or use 1 − v for that texture; flip in one place only",
];

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let whole = pair.image.rect();
    let opposite = |at: Pixel, rect: Rect, axis: FlipAxis| {
        Pixel::new(
            if matches!(axis, FlipAxis::X | FlipAxis::Xy) {
                rect.x + rect.right() - 1 - at.x
            } else {
                at.x
            },
            if matches!(axis, FlipAxis::Y | FlipAxis::Xy) {
                rect.y + rect.bottom() - 1 - at.y
            } else {
                at.y
            },
        )
    };
    let ways = [
        (FlipAxis::Y, "upside down"),
        (FlipAxis::X, "mirrored"),
        (FlipAxis::Xy, "turned by 180°"),
    ];
    let regions = [whole].into_iter().chain(
        Some(pair.bounds).filter(|part| part.width.min(part.height) >= 6 && !pair.is_thin()),
    );
    let fit = |(rect, (axis, words)): (Rect, (FlipAxis, &'static str))| {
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
    let summary = match area {
        Some(area) => format!("the part {area} is {words}"),
        None => words.to_owned(),
    };
    let cause = Cause::Flip { axis, rect: area };
    (share > 0.3).then(|| Proposal {
        finding: Finding::new(cause, summary, ADVICE).with(String::new(), area),
        predicted: crate::picture::Frame::from_fn(whole.size(), |pixel| {
            pair.reference[if rect.contains(pixel) {
                opposite(pixel, rect, axis)
            } else {
                pixel
            }]
        }),
    })
}
