//! A sprite shows texels from the wrong place in its atlas.

use crate::diagnose::cause::Cause;
use crate::diagnose::pair::{FramePair, Proposal, spread};
use crate::diagnose::{Finding, align};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Pixel, Size};

/// Texels at a sprite's edge that may look the same in both pictures.
const MOST_INSET: i64 = 8;

/// Undoes one of the eight quarter turns and mirrorings.
fn upright(patch: &Frame, way: u8) -> Frame {
    let flipped = patch.flipped(way & 1 != 0, way & 2 != 0);
    let Size { width, height } = flipped.size();
    if way & 4 == 0 {
        flipped
    } else {
        Frame::from_fn(Size::new(height, width), |at| {
            flipped[Pixel::new(at.y, at.x)]
        })
    }
}

/// The texel number at which the patch starts in the atlas's memory. Transparent texels match anything.
fn locate(patch: &Frame, atlas: &Frame) -> Option<i64> {
    let (memory, pitch) = (atlas.pixels(), atlas.size().width as usize);
    let all: Vec<Pixel> = patch.rect().pixels().collect();
    let probes: Vec<(usize, Rgba)> = spread(&all, 256)
        .iter()
        .map(|&at| (at.y as usize * pitch + at.x as usize, patch[at]))
        .collect();
    let starts = memory
        .len()
        .checked_sub((patch.size().height as usize - 1) * pitch + patch.size().width as usize)?;
    let matching = |start: usize| {
        let mut opaque = probes
            .iter()
            .map(|&(offset, seen)| (memory[start + offset], seen))
            .filter(|(texel, _)| texel[3] == 255);
        let quick = probes
            .iter()
            .step_by(probes.len().div_ceil(8))
            .any(|&(offset, _)| memory[start + offset][3] == 255);
        quick
            .then(|| {
                opaque.try_fold(0, |count, (texel, seen)| {
                    (texel == seen).then_some(count + 1)
                })
            })
            .flatten()
    };
    let found = (0..=starts)
        .filter_map(|start| Some((matching(start)?, std::cmp::Reverse(start))))
        .max();
    found
        .filter(|(count, _)| count * 3 >= probes.len())
        .map(|(_, start)| start.0 as i64)
}

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    (pair.bounds.width.min(pair.bounds.height) >= 3
        && !pair.hints.atlases.is_empty()
        && !pair.metric.noisy)
        .then_some(())?;
    let [seen, meant] = [pair.image, pair.reference].map(|frame| frame.crop(pair.bounds));
    let zoom = align::block_grid(&meant).map_or(1, |(block, _)| block);
    let tried = |(zoom, way): (u32, u8)| {
        let size = Size::new(seen.size().width / zoom, seen.size().height / zoom);
        let [seen, meant] = [&seen, &meant].map(|patch| {
            upright(
                &Frame::from_fn(size, |at| patch[Pixel::new(at.x * zoom, at.y * zoom)]),
                way,
            )
        });
        let mut atlases = pair.hints.atlases.iter().filter(|_| !meant.is_blank());
        atlases.find_map(|(name, atlas)| {
            Some((
                name,
                i64::from(atlas.size().width),
                locate(&meant, atlas)?,
                locate(&seen, atlas)?,
                i64::from(meant.size().width),
            ))
        })
    };
    let ways = [1, zoom]
        .into_iter()
        .take(zoom.min(2) as usize)
        .flat_map(|zoom| [0, 5, 6, 3, 1, 2, 4, 7].map(|way| (zoom, way)));
    let (name, pitch, meant, read, width) = ways
        .into_iter()
        .find_map(tried)
        .filter(|found| found.2 != found.3)?;
    let (error, texel) = (meant - read, |start: i64| [start % pitch, start / pitch]);
    let mut sizes = (0..=MOST_INSET)
        .flat_map(|top| (0..=MOST_INSET).map(move |sides| (meant / pitch - top, width + sides)));
    let formula = sizes.find(|(y, width)| *y > 0 && error == y * (pitch - width));
    let ([x, y], [read_x, read_y]) = (texel(meant), texel(read));
    let (evidence, advice) = match formula {
        Some((y, width)) => (
            format!(
                "the error of {error} texels equals y × (image width − rect width) = {y} × ({pitch} − {width})"
            ),
            [
                "the start of a sub-rect computed with its own width as the stride; check the palette path too",
                "compute the start as x + y × the whole image's width; a rect at y = 0 or of full width hides the fault",
            ],
        ),
        None => (
            format!("the error of {error} texels is not y × (image width − rect width)"),
            [
                "the source rectangle: a frame index, a margin or spacing, or an atlas that was packed again",
                "log the source rectangle of this draw",
            ],
        ),
    };
    let cause = Cause::SourceOffset {
        texture: name.clone(),
        read: texel(read),
        expected: texel(meant),
        error_texels: error,
        rect_width_as_stride: formula.is_some(),
        rect: pair.area(),
    };
    let summary = format!("reads `{name}` from texel ({read_x}, {read_y}) instead of ({x}, {y})");
    Some(Proposal {
        finding: Finding::new(cause, summary, advice).with(evidence, Some(pair.area())),
        predicted: pair.conceding(|_| true),
    })
}
