//! Specks in a colour that the other picture has nowhere near, which no edge's coverage can give.

use super::overlooked::Structure;
use crate::diagnose::describe::Description;
use crate::diagnose::measure::{Foreignness, FramePair, Gap, Point, Region};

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

/// How one pixel stands out, in levels.
struct Prominence {
    foreignness: Foreignness,
    /// What both pictures have around it.
    contrast: f32,
}

impl Prominence {
    fn at(pair: &FramePair<'_>, point: Point) -> Self {
        Self {
            foreignness: pair.foreignness(point),
            contrast: pair.least_contrast(point, CONTRAST_REACH),
        }
    }

    fn levels(&self) -> f32 {
        self.foreignness.levels()
    }

    fn is_foreign(&self) -> bool {
        self.levels() >= LEAST_FOREIGN && self.levels() > LEAST_SHARE_OF_CONTRAST * self.contrast
    }
}

pub(super) fn find(pair: &FramePair<'_>, open: &Region) -> Vec<Structure> {
    let foreign = open.only(pair, |point| {
        pair.distance(point) >= LEAST_FOREIGN && Prominence::at(pair, point).is_foreign()
    });

    let mut marks = Vec::new();
    for region in foreign.split(pair, Gap::None) {
        let points = region.sample.iter();
        let pixels: Vec<_> = points.map(|&point| Prominence::at(pair, point)).collect();
        if is_mark(&pixels) {
            let finding = description(&pixels)
                .finding(pair, &region)
                .because("no edge nearby has that colour");
            marks.push(Structure { region, finding });
        }
    }
    marks
}

fn is_mark(pixels: &[Prominence]) -> bool {
    let is_strong = |pixel: &Prominence| pixel.levels() >= LEAST_FOR_SPECK;
    match pixels {
        [lone] => is_strong(lone) && lone.levels() > LEAST_CONTRASTS_FOR_LONE * lone.contrast,
        _ => pixels.len() >= FAINT_MARK || pixels.iter().any(is_strong),
    }
}

fn description(pixels: &[Prominence]) -> Description {
    if pixels
        .iter()
        .all(|pixel| pixel.foreignness.gone < LEAST_FOREIGN)
    {
        Description::Added
    } else if pixels
        .iter()
        .all(|pixel| pixel.foreignness.arrived < LEAST_FOREIGN)
    {
        Description::Removed
    } else {
        Description::Unexplained
    }
}
