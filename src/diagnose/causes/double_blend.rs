//! Where two translucent pieces overlap, their colour is blended in twice.

use crate::base::words::rounded;
use crate::diagnose::Finding;
use crate::diagnose::cause::{Cause, LineAxis};
use crate::diagnose::pair::{FramePair, Proposal, contrast, spread};
use crate::picture::color;
use crate::picture::geometry::Pixel;

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    (pair.is_thin() && !pair.metric.noisy && pair.differing.len() >= 4).then_some(())?;
    let behind = color::levels(pair.hints.clear().unwrap_or(pair.reference.pixels()[0]));
    // One blend moved the pixel by some amount; a second moves it by (1 − alpha) of that again.
    let once = |pixel: Pixel| color::levels(pair.reference[pixel]) - behind;
    let ratio =
        |pixel: Pixel| pair.change(pixel).dot(once(pixel)) / once(pixel).length_squared().max(1.0);
    let mut ratios: Vec<f32> = spread(&pair.differing, 500)
        .into_iter()
        .map(ratio)
        .collect();
    ratios.sort_by(f32::total_cmp);
    let (again, alpha) = (ratios[ratios.len() / 2], 1.0 - ratios[ratios.len() / 2]);
    let possible =
        |pixel: Pixel| (behind + once(pixel) / alpha - 127.5).abs().max_element() <= 135.0;
    let fits = |pixel: Pixel| {
        (pair.change(pixel) - once(pixel) * again)
            .abs()
            .max_element()
            <= 3.0
            && possible(pixel)
    };
    // A straight line could be any seam, unless it ends just where the shape does.
    let spans_shape = |axis: LineAxis| {
        let (lines, along) = axis.ranges(pair.bounds);
        lines.len() > 2
            || [along.start, along.end - 1]
                .iter()
                .all(|&end| contrast(pair.reference, axis.pixel(lines.start, end), 1) > 4)
    };
    ((0.05..0.95).contains(&again)
        && pair.share(fits) > 0.9
        && LineAxis::BOTH.into_iter().all(spans_shape))
    .then_some(())?;
    let advice = [
        "translucent quads or triangles that overlap, often grown by a pixel to hide a gap",
        "make the pieces share their edges exactly, or draw them opaque into a layer and blend that once",
    ];
    let finding = Finding::new(
        Cause::DoubleBlend {
            alpha: rounded(alpha.into(), 2),
            rect: pair.area(),
        },
        format!("an edge is blended twice in {}", pair.area()),
        advice,
    );
    Some(Proposal {
        finding: finding.with(
            format!("the pixels are what two layers at alpha {alpha:.2} give"),
            Some(pair.area()),
        ),
        predicted: pair.conceding(fits),
    })
}
