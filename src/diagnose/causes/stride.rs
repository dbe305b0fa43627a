//! Rows were read with the wrong stride, which shears the picture.

use super::FrameExplanation;
use crate::diagnose::Finding;
use crate::diagnose::cause::Cause;
use crate::diagnose::finding::Advice;
use crate::diagnose::measure::{
    FramePair, Point, Vote, anywhere, detail_of, most_common, point_of, spread, visible,
};
use crate::picture::Frame;
use crate::picture::color::Rgba;
use crate::picture::geometry::{Size, Stride};

const MOST_EXTRA: i32 = 256;

/// A picture with fewer rows is too short to show a shear.
const LEAST_ROWS: u32 = 4;

/// Layouts are sifted on a few pixels, the best are ranked on more, and the best of those checked on all the sample.
const GLANCED_SAMPLES: usize = 24;
const RANKED_LAYOUTS: usize = 96;
const ROUGH_SAMPLES: usize = 100;
const CHECKED_LAYOUTS: usize = 8;

/// The best is also checked on so many points anywhere, which a wrong one would disturb.
const SAMPLES_ALL_OVER: usize = 1500;

const LEAST_REMOVED: f32 = 0.85;

/// A wrong stride moves everything, so this share of the reference's edges must have gone along.
const LEAST_DETAIL_CARRIED: f32 = 0.7;

/// Padding may hold anything if it is at most this share of a row. A wider strip must be one colour.
const WIDEST_FREE_PADDING: f32 = 0.125;

pub(crate) fn finding(extra: i64, width: u32) -> Finding {
    let padding = (Stride::for_read_back(width).0 / 4) as i64 - i64::from(width);
    let padding_256 = extra.abs() == padding;
    let usually = if padding_256 {
        &format!(
            "read-back: rows are padded to 256 bytes, which for {width} px is exactly these {padding} px"
        )
    } else {
        "a width used where a pitch belongs: row alignment (GL_UNPACK_ALIGNMENT is 4 by default), or a locked surface's own pitch"
    };
    let way = if extra < 0 { "short" } else { "long" };
    let summary = format!("rows read with a stride {} px too {way}", extra.abs());
    let cause = Cause::Stride {
        extra_pixels: extra,
        padding_256,
    };
    Finding::new(cause, summary).advising(Advice {
        usually,
        experiment: "copy row by row with the buffer's own pitch; a width that is a multiple of 64 should hide the fault",
    })
}

/// Rows lie `stored` pixels apart and are read `read` apart.
#[derive(Clone, Copy)]
struct RowLayout {
    stored: i32,
    read: i32,
    size: Size,
}

impl RowLayout {
    /// The least wrong first.
    fn all(size: Size) -> Vec<Self> {
        let width = size.width as i32;
        let mut layouts = Vec::new();
        for by in 1..=MOST_EXTRA.min(width * 3) {
            for (stored, read) in [
                (width + by, width),
                (width, width + by),
                (width, width - by),
            ] {
                if read > 0 {
                    layouts.push(Self { stored, read, size });
                }
            }
        }
        layouts
    }

    fn extra(self) -> i32 {
        self.read - self.stored
    }

    /// `None` in the padding or past the end, where anything may lie.
    fn source(self, point: Point) -> Option<Point> {
        let at = point.y * self.read + point.x;
        let source = Point::new(at % self.stored, at / self.stored);
        if source.x >= self.size.width as i32 || source.y >= self.size.height as i32 {
            return None;
        }
        Some(source)
    }

    /// Where the reference's pixel is read, if it is.
    fn destination(self, source: Point) -> Option<Point> {
        let back = Self {
            stored: self.read,
            read: self.stored,
            size: self.size,
        };
        back.source(source)
    }

    /// The colour that the padding mostly shows at these points.
    fn filler(self, pair: &FramePair<'_>, points: &[Point]) -> Rgba {
        let unknown = points.iter().filter(|&&point| self.source(point).is_none());
        let filler = most_common(unknown.map(|&point| pair.stored_after(point)));
        filler.map_or([0; 4], |(color, _)| color)
    }

    fn predict(self, pair: &FramePair<'_>, point: Point, filler: Rgba) -> Rgba {
        let is_narrow = self.extra().abs() as f32 <= WIDEST_FREE_PADDING * self.size.width as f32;
        match self.source(point) {
            Some(source) => pair.stored_before(source),
            None if is_narrow => pair.stored_after(point),
            None => filler,
        }
    }

    /// What left these points must also turn up where it is predicted to.
    fn removed(self, pair: &FramePair<'_>, changed: &[Point]) -> f32 {
        let filler = self.filler(pair, changed);
        let predict = |point| visible(self.predict(pair, point, filler));
        let destinations = changed.iter().filter_map(|&point| self.destination(point));
        let points: Vec<Point> = changed.iter().copied().chain(destinations).collect();
        pair.removed(&points, predict)
    }

    /// The share of the reference's edges, of those that are read at all, that are seen where they should be.
    fn carries_detail(self, pair: &FramePair<'_>) -> f32 {
        let detail = detail_of(pair);
        // Smooth shading has no edges to lose.
        if detail.is_empty() {
            return 1.0;
        }

        let mut arrived = Vote::default();
        for point in detail {
            let next = point + Point::X;
            if pair.matches(pair.before(point), pair.before(next)) {
                continue;
            }
            if let (Some(first), Some(second)) = (self.destination(point), self.destination(next)) {
                let step_before = pair.before(next) - pair.before(point);
                let step_after = pair.after(second) - pair.after(first);
                let is_there = pair.size(step_after - step_before) < pair.size(step_before) / 2.0;
                arrived.add(is_there, pair.size(step_before));
            }
        }
        arrived.share()
    }

    /// Whether any of what changed is seen again elsewhere, and not merely lost in the padding.
    fn shows_content(self, pair: &FramePair<'_>, changed: &[Point]) -> bool {
        /// At least one changed pixel in so many must.
        const ONE_IN: usize = 20;

        let is_content = |point: &&Point| {
            self.source(**point).is_some()
                && !pair.palette_before().is_backdrop(pair.after(**point))
        };
        changed.iter().filter(is_content).count() * ONE_IN >= changed.len()
    }
}

pub(crate) fn explain_frame(pair: &FramePair<'_>) -> Option<FrameExplanation> {
    let size = pair.image.size();
    if size.height < LEAST_ROWS || pair.changed.bounds.height < LEAST_ROWS {
        return None;
    }

    let changed = &pair.changed.sample;
    let mut layouts = RowLayout::all(size);
    rank(&mut layouts, pair, &spread(changed, GLANCED_SAMPLES));
    layouts.truncate(RANKED_LAYOUTS);
    // Back in their first order, which decides between equals.
    layouts.sort_by_key(|layout| (layout.extra().abs(), -layout.stored, -layout.read));
    rank(&mut layouts, pair, &spread(changed, ROUGH_SAMPLES));
    layouts.truncate(CHECKED_LAYOUTS);
    rank(&mut layouts, pair, changed);
    let layout = *layouts.first()?;
    let all_over = [&changed[..], &anywhere(size, SAMPLES_ALL_OVER)[..]].concat();
    let removed = layout
        .removed(pair, changed)
        .min(layout.removed(pair, &all_over));
    if removed < LEAST_REMOVED
        || !layout.shows_content(pair, changed)
        || layout.carries_detail(pair) < LEAST_DETAIL_CARRIED
    {
        return None;
    }

    let filler = layout.filler(pair, changed);
    let predicted = Frame::from_fn(size, |pixel| layout.predict(pair, point_of(pixel), filler));
    let extra = layout.extra();
    let way = if extra < 0 { "right" } else { "left" };
    let evidence = format!(
        "each row lies {} px further {way} than the one above",
        extra.abs()
    );
    Some(FrameExplanation {
        finding: finding(extra.into(), size.width).because(evidence),
        removed,
        predicted,
        redraws_edges: false,
    })
}

/// The best first. Equals keep their order.
fn rank(layouts: &mut [RowLayout], pair: &FramePair<'_>, changed: &[Point]) {
    /// Shares that are nearer than one in so many are equal.
    const STEPS: f32 = 1000.0;

    layouts.sort_by_cached_key(|layout| (-STEPS * layout.removed(pair, changed)) as i64);
}
