//! Rows were read with the wrong stride, which shears the picture.

use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::diagnose::pair::{FramePair, Proposal, most_common, spread};
use crate::picture::Frame;
use crate::picture::geometry::{Pixel, Size, Stride};

const MOST_EXTRA: i64 = 256;

pub(crate) fn finding(extra: i64, width: u32) -> Finding {
    let padding = (Stride::for_read_back(width).0 / 4) as i64 - i64::from(width);
    let padding_256 = extra.abs() == padding;
    let usually = if padding_256 {
        format!(
            "read-back: rows are padded to 256 bytes, which for {width} px is exactly these {padding} px"
        )
    } else {
        "a width used where a pitch belongs: row alignment (GL_UNPACK_ALIGNMENT is 4 by default), or a locked surface's own pitch".to_owned()
    };
    let summary = format!(
        "rows read with a stride {} px too {}",
        extra.abs(),
        if extra < 0 { "short" } else { "long" }
    );
    let cause = Cause::Stride {
        extra_pixels: extra,
        padding_256,
    };
    Finding::new(
        cause,
        summary,
        [
            &usually,
            "copy row by row with the buffer's own pitch; a width that is a multiple of 64 should hide the fault",
        ],
    )
}

/// Rows lie `stored` pixels apart and are read `read` apart.
#[derive(Clone, Copy)]
struct RowLayout {
    stored: i64,
    read: i64,
}

impl RowLayout {
    /// `None` in the padding or past the end, where anything may lie.
    fn source(self, pixel: Pixel, size: Size) -> Option<Pixel> {
        let at = i64::from(pixel.y) * self.read + i64::from(pixel.x);
        Some(Pixel::new(
            (at % self.stored) as u32,
            (at / self.stored) as u32,
        ))
        .filter(|&source| size.rect().contains(source))
    }
}

pub(super) fn propose(pair: &FramePair<'_>) -> Option<Proposal> {
    let size = pair.image.size();
    let width = i64::from(size.width);
    let layouts = (1..=MOST_EXTRA.min(width * 3)).flat_map(|by| {
        [
            (width + by, width),
            (width, width + by),
            (width, width - by),
        ]
    });
    let (few, many) = (spread(&pair.differing, 200), spread(&pair.differing, 4000));
    // In a sparse picture, most of what differs is the padding itself.
    let (commonest, _) = most_common(many.iter().map(|&pixel| pair.image[pixel]))?;
    let fit = |layout: RowLayout, probes: &[Pixel]| {
        let verdicts = probes
            .iter()
            .filter_map(|&pixel| match layout.source(pixel, size) {
                Some(source) => {
                    Some(pair.metric.cost(pair.image[pixel], pair.reference[source]) <= 2)
                }
                None => (pair.image[pixel] == commonest).then_some(true),
            });
        let (hits, known) = verdicts.fold((0, 0), |(hits, known), hit| {
            (hits + usize::from(hit), known + 1)
        });
        hits * 1000 / known.max(probes.len() / 4).max(1)
    };
    let mut ranked: Vec<RowLayout> = layouts
        .filter(|(_, read)| *read > 0)
        .map(|(stored, read)| RowLayout { stored, read })
        .collect();
    ranked.sort_by_cached_key(|&layout| std::cmp::Reverse(fit(layout, &few)));
    let layout = ranked
        .into_iter()
        .take(8)
        .rev()
        .max_by_key(|&layout| fit(layout, &many))
        .filter(|&layout| fit(layout, &many) > 800 && size.height >= 4)?;
    let unknown = size
        .rect()
        .pixels()
        .filter(|&pixel| layout.source(pixel, size).is_none());
    let filler = most_common(unknown.take(20_000).map(|pixel| pair.image[pixel]))
        .map_or([0; 4], |(color, _)| color);
    // A narrow strip of padding may hold anything; a wide one must be uniform, or it would excuse too much.
    let narrow = (layout.read - layout.stored).abs() * 8 <= width;
    let unknown = |pixel: Pixel| if narrow { pair.image[pixel] } else { filler };
    let predicted = Frame::from_fn(size, |pixel| {
        layout
            .source(pixel, size)
            .map_or_else(|| unknown(pixel), |source| pair.reference[source])
    });
    let extra = layout.read - layout.stored;
    Some(Proposal {
        finding: finding(extra, size.width).with(
            format!(
                "each row lies {} px further {} than the one above",
                extra.abs(),
                if extra < 0 { "right" } else { "left" }
            ),
            None,
        ),
        predicted,
    })
}
