//! Specks in a colour that the other picture has nowhere near, which no edge's coverage can give.

use super::overlooked::Structure;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{FramePair, Gap, Point, Region, Visible};

/// A colour is foreign if it is so many levels from every mixture of the other picture's pixels around it,
/// and by more than this share of the contrast there. Where three colours meet, a blend strays less.
const LEAST_FOREIGN: f32 = 3.0;
const LEAST_SHARE_OF_CONTRAST: f32 = 0.45;
const CONTRAST_REACH: i32 = 2;

/// So many foreign pixels that touch are a mark, however faint.
const FAINT_MARK: usize = 3;

/// Fewer must be off by so many levels, and a lone one by so many times the contrast around it.
const LEAST_FOR_SPECK: f32 = 12.0;
const LEAST_CONTRASTS_FOR_LONE: f32 = 3.0;

/// How one pixel stands out from what the other picture has around it, in levels.
struct Foreignness {
    /// Of its new colour.
    arrived: f32,
    /// Of its old colour.
    gone: f32,
    /// What both pictures have around it.
    contrast: f32,
}

impl Foreignness {
    fn at(pair: &FramePair<'_>, point: Point) -> Self {
        let [before, after] = [pair.reference, pair.image];
        Self {
            arrived: before.distance_from_mixtures(point, pair.after(point)),
            gone: after.distance_from_mixtures(point, pair.before(point)),
            contrast: pair.least_contrast(point, CONTRAST_REACH),
        }
    }

    fn levels(&self) -> f32 {
        self.arrived.max(self.gone)
    }

    fn is_foreign(&self) -> bool {
        self.levels() >= LEAST_FOREIGN && self.levels() > LEAST_SHARE_OF_CONTRAST * self.contrast
    }
}

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let foreign = open.only(pair, |point| {
        pair.distance(point) >= LEAST_FOREIGN && Foreignness::at(pair, point).is_foreign()
    });

    let mut marks = Vec::new();
    for region in foreign.split(pair, Gap::None) {
        let points = region.sample.iter();
        let pixels: Vec<_> = points.map(|&point| Foreignness::at(pair, point)).collect();
        if is_mark(&pixels) {
            let finding = description(&pixels)
                .finding(pair, &region)
                .because("no edge nearby has that colour");
            marks.push(Structure { region, finding });
        }
    }
    marks
}

fn is_mark(pixels: &[Foreignness]) -> bool {
    let is_strong = |pixel: &Foreignness| pixel.levels() >= LEAST_FOR_SPECK;
    match pixels {
        [lone] => is_strong(lone) && lone.levels() > LEAST_CONTRASTS_FOR_LONE * lone.contrast,
        _ => pixels.len() >= FAINT_MARK || pixels.iter().any(is_strong),
    }
}

fn description(pixels: &[Foreignness]) -> Description {
    if pixels.iter().all(|pixel| pixel.gone < LEAST_FOREIGN) {
        Description::Added
    } else if pixels.iter().all(|pixel| pixel.arrived < LEAST_FOREIGN) {
        Description::Removed
    } else {
        Description::Unexplained
    }
}
