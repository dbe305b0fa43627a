//! Whether a region's difference is of a kind that two sound renderers have between them.

use glam::Vec4;

use crate::diagnose::measure::{
    EDGE_SHARE, FramePair, Point, Region, SIDES, Visible, Vote, Weighted, around, length, spread,
};
use crate::picture::Frame;

const SAMPLES: usize = 500;

/// A colour is new to a place if it is further from all that was there than this share of the change.
const NEW_COLOR: f32 = 0.3;

/// A change is kept, not passed on to a neighbour, if the sum around it has this share of it.
const KEPT: f32 = 0.7;

/// A pixel has flipped if it changed by this share of the contrast around it.
const FLIPPED: f32 = 0.7;

/// Flipped pixels are a patch, not a stair that ends elsewhere, if each has so many flipped neighbours.
const NEIGHBOURS_IN_PATCH: usize = 3;

/// A pixel that changed by fewer levels is too faint to tell a new colour from an edge's.
const FAINT: f32 = 10.0;

/// Rounding leaves nine in ten pixels within this many levels.
const MOST_ROUNDING: f32 = 7.0;
const NEARLY_ALL: f32 = 0.9;

/// After a blur it leaves less than this many levels: in a fill, and where the picture is shaded.
const MOST_BIAS_IN_FILL: f32 = 1.6;
const MOST_BIAS_IN_SHADING: f32 = 3.0;

/// With more than this share in fills, a region is held to the limit for fills.
const MOSTLY_IN_FILLS: f32 = 0.5;

/// Up to so many levels are rounding too, if less than this share of them is left after a blur.
const MOST_SCATTERED_ROUNDING: f32 = 12.0;
const MOST_KEPT_OF_SCATTERED: f32 = 0.2;

/// Fewer pixels than this show no structure, if they are off by no more than so many levels.
const FEW_PIXELS: usize = 16;
const MOST_ROUNDING_OF_FEW: f32 = 4.0;

/// A pixel is shaded, and in no fill, if the next other colour within so many pixels is only so many levels off.
const SHADING_REACH: i32 = 16;
const STEP_OF_SHADING: f32 = 2.0;

/// Soft shading changes by no more than this many levels.
const MOST_SHADING: f32 = 24.0;

/// Grain keeps less than this share of itself through a blur.
const MOST_KEPT_OF_GRAIN: f32 = 0.3;

/// Coverage alone has less than these shares of its difference in new colours, and in flipped patches.
const MOST_NEW_IN_COVERAGE: f32 = 0.3;
const MOST_PATCHES_IN_COVERAGE: f32 = 0.25;

/// It moves edges by less than this many pixels. A hard edge and its smooth twin may be further apart.
const MOST_TRAVEL: f32 = 0.33;
const MOST_TRAVEL_TO_A_HARD_EDGE: f32 = 0.7;

/// One picture's edges are hard where the other's are smooth, if that is so for this share of the difference.
const LEAST_HARDENED: f32 = 0.5;

/// A pixel blends its two sides if it is between these shares of the way from one to the other.
const BLENDED: std::ops::Range<f32> = 0.04..0.96;

/// Edges that gained or lost less than this many pixels in all have only been covered differently.
const LEAST_TRAVELLED_AREA: f32 = 7.0;

/// A change is slight if it is less than this share of the contrast that both pictures have around it.
const SLIGHT: f32 = 0.45;

/// Stray pixels are coverage if this share of their difference is at edges.
const LEAST_AT_EDGES: f32 = 0.7;

/// Where most of the frame differs in coverage, a part of it may have moved its edges this far by chance.
const MOST_TRAVEL_AMID_COVERAGE: f32 = 0.5;

/// Edges that all moved outwards, or all inwards, by this many pixels have a heavier or lighter look.
const LEAST_TRAVEL_OF_WEIGHT: f32 = 0.24;
const ALL_ONE_WAY: f32 = 0.8;

/// Each share is of the region's difference.
pub(crate) struct Survey {
    /// In colours that neither picture has nearby in the other.
    pub new_colors: f32,
    /// In patches of pixels that went from one side of an edge to the other.
    pub patches: f32,
    /// How far edges typically moved, in pixels.
    pub travel: f32,
    /// The share of the contrast around them that nearly all changes stay within.
    pub depth: f32,
    /// How many pixels' worth of coverage changed.
    pub travelled_area: f32,
    /// Where one picture has a hard edge and the other a smooth one; always the same picture.
    pub hardened: f32,
    /// In pixels that the edges within two pixels could account for.
    at_edges: f32,
    one_sidedness: f32,
    pixels: usize,
    /// In fills.
    flat: f32,
    /// What nearly all pixels stay within, in levels.
    amplitude: f32,
    /// What is typically left after a blur, in levels.
    bias: f32,
}

impl Survey {
    pub(crate) fn of(pair: &FramePair<'_>, region: &Region) -> Self {
        let [mut new_colors, mut patches, mut flat, mut at_edges] = [Vote::default(); 4];
        let [mut harder, mut softer] = [Vote::default(); 2];
        let [mut travel, mut amplitude, mut bias, mut depth]: [Weighted; 4] = Default::default();
        let mut coverage = 0.0;

        let points = spread(&region.sample, SAMPLES);
        for &point in &points {
            let weight = pair.distance(point);
            let blurred = length(pair.soft_change(point));
            let contrast = pair.most_contrast(point, 2).max(weight);
            new_colors.add(has_new_color(pair, point), weight);
            patches.add(is_in_flipped_patch(pair, point), weight);
            flat.add(is_in_fill(pair.reference, point), weight);
            at_edges.add(is_at_an_edge(pair, point), weight);
            travel.add(blurred / (contrast * EDGE_SHARE), weight);
            amplitude.add(weight, 1.0);
            bias.add(blurred, weight);
            depth.add(weight / contrast, 1.0);
            coverage += weight / contrast;

            let was_blend = is_blend(pair.reference, pair.image, point);
            let is_blend = is_blend(pair.image, pair.reference, point);
            harder.add(was_blend && !is_blend, weight);
            softer.add(is_blend && !was_blend, weight);
        }
        Self {
            new_colors: new_colors.share(),
            patches: patches.share(),
            travel: travel.median(),
            depth: depth.quantile(NEARLY_ALL),
            travelled_area: coverage * region.points.len() as f32 / points.len() as f32,
            hardened: harder.share().max(softer.share()),
            at_edges: at_edges.share(),
            one_sidedness: region.one_sidedness(pair),
            pixels: region.points.len(),
            flat: flat.share(),
            amplitude: amplitude.quantile(NEARLY_ALL),
            bias: bias.median(),
        }
    }

    /// Small, and with no structure that a blur would bring out.
    pub(crate) fn is_rounding(&self) -> bool {
        let is_fill = self.flat > MOSTLY_IN_FILLS;
        let most_bias = if is_fill {
            MOST_BIAS_IN_FILL
        } else {
            MOST_BIAS_IN_SHADING
        };
        let is_scattered = self.bias <= MOST_KEPT_OF_SCATTERED * self.amplitude;
        let most = if is_scattered {
            MOST_SCATTERED_ROUNDING
        } else {
            MOST_ROUNDING
        };
        let is_few = self.pixels < FEW_PIXELS && self.amplitude <= MOST_ROUNDING_OF_FEW;
        is_few || (self.amplitude <= most && self.bias <= most_bias)
    }

    /// As faint as a shadow's change is.
    pub(crate) fn is_faint(&self) -> bool {
        self.amplitude <= MOST_SHADING
    }

    /// A few pixels at edges, too few to show a shape or a move.
    pub(crate) fn is_stray(&self) -> bool {
        self.travelled_area < LEAST_TRAVELLED_AREA && self.is_at_edges()
    }

    /// Whether it is coverage, given that most of the frame's difference is.
    pub(crate) fn is_like_coverage(&self) -> bool {
        self.is_at_edges() && self.travel < MOST_TRAVEL_AMID_COVERAGE
    }

    fn is_at_edges(&self) -> bool {
        self.at_edges >= LEAST_AT_EDGES && self.patches < MOST_PATCHES_IN_COVERAGE
    }

    /// Its colours are new, and little of it is left after a blur.
    pub(super) fn vanishes_in_a_blur(&self) -> bool {
        !self.is_along_edges() && self.bias < MOST_KEPT_OF_GRAIN * self.amplitude
    }

    /// Whatever happened, it brought no colour that was not beside it already.
    pub(crate) fn is_along_edges(&self) -> bool {
        self.new_colors < MOST_NEW_IN_COVERAGE
    }

    /// Hard edges have been smoothed where they were, or the reverse.
    pub(crate) fn is_smoothing(&self) -> bool {
        self.is_hardening() && self.is_coverage()
    }

    /// One picture has blends where the other has none.
    pub(crate) fn is_hardening(&self) -> bool {
        self.hardened >= LEAST_HARDENED
    }

    /// Edges are covered differently, and have stayed where they were.
    pub(crate) fn is_coverage(&self) -> bool {
        let most_travel = if self.is_hardening() {
            MOST_TRAVEL_TO_A_HARD_EDGE
        } else if self.one_sidedness >= ALL_ONE_WAY {
            LEAST_TRAVEL_OF_WEIGHT
        } else {
            MOST_TRAVEL
        };
        let has_stayed = self.travel < most_travel && self.patches < MOST_PATCHES_IN_COVERAGE;
        self.is_stray() || (self.is_along_edges() && has_stayed)
    }
}

/// Whether the pixel's change is more than rounding or coverage could be.
pub(crate) fn is_substantial(pair: &FramePair<'_>, point: Point) -> bool {
    let is_foreign = || has_new_color(pair, point) && !is_at_an_edge(pair, point);
    pair.distance(point) >= FAINT && (is_foreign() || is_in_flipped_patch(pair, point))
}

/// Where three colours meet, or in small lettering, a blend is not just of the pixel's own neighbours.
fn is_at_an_edge(pair: &FramePair<'_>, point: Point) -> bool {
    let mut contrast = f32::MAX;
    let mut foreignness = 0.0f32;
    for (here, there) in [(pair.image, pair.reference), (pair.reference, pair.image)] {
        let (low, high) = there.range(point, 2);
        let levels = here.seen(point);
        contrast = contrast.min(length(high - low));
        foreignness = foreignness.max(length(levels - levels.clamp(low, high)));
    }
    pair.distance(point) <= SLIGHT * contrast || foreignness <= NEW_COLOR * pair.distance(point)
}

fn is_in_fill(frame: &Frame, point: Point) -> bool {
    let is_shaded = |way: Point| {
        let mut steps =
            (1..=SHADING_REACH).map(|by| length(frame.seen(point + way * by) - frame.seen(point)));
        steps
            .find(|&step| step > 0.0)
            .is_some_and(|step| step <= STEP_OF_SHADING)
    };
    frame.contrast(point, 1) == 0.0 && !SIDES.into_iter().any(is_shaded)
}

fn has_new_color(pair: &FramePair<'_>, point: Point) -> bool {
    if pair.foreignness(point).levels() <= NEW_COLOR * pair.distance(point) {
        return false;
    }

    // A thin line that spreads over two pixels loses its full colour too, but its neighbour gains that.
    let change = pair.change(point);
    [Point::X, Point::Y].into_iter().all(|way| {
        let net: Vec4 = (-1..=1).map(|by| pair.change(point + way * by)).sum();
        net.dot(change) >= KEPT * change.length_squared()
    })
}

/// Whether the pixel went all the way from one side of an edge to the other.
pub(super) fn has_flipped(pair: &FramePair<'_>, point: Point) -> bool {
    let distance = pair.distance(point);
    distance >= FAINT && distance >= FLIPPED * pair.most_contrast(point, 1)
}

fn is_in_flipped_patch(pair: &FramePair<'_>, point: Point) -> bool {
    let differing = around(point, 1).filter(|&near| pair.differs(near)).count();
    if differing <= NEIGHBOURS_IN_PATCH || !has_flipped(pair, point) {
        return false;
    }
    let flipped = around(point, 1).filter(|&near| has_flipped(pair, near));
    flipped.count() > NEIGHBOURS_IN_PATCH
}

/// Whether the pixel lies between its two sides, or is a line of the other picture that has spread out.
fn is_blend(frame: &Frame, other: &Frame, point: Point) -> bool {
    let lies_between = |from: Vec4, to: Vec4| {
        let along = (frame.seen(point) - from).dot(to - from) / from.distance_squared(to);
        length(to - from) >= FAINT && BLENDED.contains(&along)
    };
    [Point::X, Point::Y].into_iter().any(|way| {
        let is_line = other.seen(point - way) == other.seen(point + way);
        lies_between(frame.seen(point - way), frame.seen(point + way))
            || (is_line && lies_between(other.seen(point), other.seen(point + way)))
    })
}
