//! Chooses the description that a region's outline and inside bear out.

use super::border::{Border, Edge};
use super::recolored::{InnerEdges, Recoloring};
use super::survey::Survey;
use super::wording::{Description, Growth};
use super::{clipped, ink, sharpness};
use crate::diagnose::measure::{FramePair, Region, around, length};

/// An outline is new, or gone, if this share of it is, and less than this share the opposite.
const MOSTLY: f32 = 0.6;
const HARDLY: f32 = 0.12;

/// A region lies between an old edge and a new one if this share of its outline is either.
const LEAST_MOVED_OUTLINE: f32 = 0.5;

/// Changes that are more one-sided than this are growth or loss, not a rearrangement.
const ONE_SIDED: f32 = 0.55;

/// This share of a region must be backdrop, in one picture only, for it to have been filled or emptied.
const LEAST_BACKDROP: f32 = 0.7;

/// Where two things changed places, each borders on this share of the outline, and the inside has come this near to one of them.
const LEAST_OUTLINE_EACH: f32 = 0.2;
const TOWARDS: f32 = 0.5;

/// Their own outlines cross there, so a third colour shows within this distance, this far from both of theirs.
const JUNCTION_REACH: i32 = 2;
const THIRD_COLOR: f32 = 0.25;

/// Shapes are the same if less than this share of their inner edges is new, or if they have hardly any.
const MOST_NEW_EDGES: f32 = 0.35;
const HARDLY_ANY_EDGES: f32 = 0.004;

/// A change that fades out on this share of its outline is one of soft shading.
const LEAST_FADING: f32 = 0.25;

/// Grain fills this share of its bounds, and has at least so many pixels.
const LEAST_FILL_OF_GRAIN: f32 = 0.2;
const LEAST_PIXELS_OF_GRAIN: usize = 200;

pub(crate) fn describe(pair: &FramePair<'_>, region: &Region, survey: &Survey) -> Description {
    let border = Border::of(pair, region);
    if std::env::var_os("RC_DEBUG").is_some() {
        let inner = InnerEdges::of(pair, region);
        eprintln!(
            "{} n={} w={} {survey:.2?} os={:.2} new={:.2} gone={:.2} fade={:.2} inner {:.2} {:.2} {:.3}",
            region.bounds,
            region.points.len(),
            region.weight,
            region.one_sidedness(pair),
            border.share_of(Edge::New),
            border.share_of(Edge::Gone),
            border.share(|c| c.fades_out),
            inner.new,
            inner.gone,
            inner.density
        );
    }
    let looks = Looks {
        pair,
        region,
        survey,
        border,
    };
    looks
        .as_noise_or_blur()
        .or_else(|| looks.as_cut())
        .or_else(|| looks.as_come_or_gone())
        .or_else(|| looks.as_order())
        .or_else(|| looks.as_moved_edge())
        .or_else(|| looks.as_same_shapes())
        .or_else(|| looks.as_same_figure())
        .unwrap_or(Description::Unexplained)
}

struct Looks<'a> {
    pair: &'a FramePair<'a>,
    region: &'a Region,
    survey: &'a Survey,
    border: Border,
}

impl Looks<'_> {
    /// Under compression, whatever stands out from its noise is more than noise.
    fn as_noise_or_blur(&self) -> Option<Description> {
        let may_be_noise = !self.pair.is_noisy();
        if may_be_noise && self.survey.is_rounding() {
            return Some(Description::Rounding);
        }
        if let Some(change) = sharpness::by_blurring(self.pair, self.region) {
            return Some(Description::Sharpness(change));
        }
        if may_be_noise && self.survey.is_coverage() && self.as_whole_lines().is_none() {
            return Some(Description::AntiAliasing);
        }

        let count = self.region.points.len();
        let is_dense = count as f32 >= LEAST_FILL_OF_GRAIN * self.region.bounds.area() as f32;
        let is_even = self.region.one_sidedness(self.pair) < HARDLY;
        if self.survey.is_grain()
            && is_dense
            && is_even
            && count >= LEAST_PIXELS_OF_GRAIN
            && ink::growth(self.pair, self.region).is_none()
        {
            return Some(Description::Grain);
        }
        None
    }

    /// However few its pixels, a side that came off whole is no matter of coverage.
    fn as_whole_lines(&self) -> Option<Description> {
        if self.border.share_of(Edge::Kept) > HARDLY {
            return None;
        }
        self.as_cut()
    }

    fn as_cut(&self) -> Option<Description> {
        if self.border.has_ground_spread(self.pair) {
            let cuts = clipped::cuts(self.pair, self.region, &self.border, Edge::New)?;
            return Some(Description::Clipped(cuts));
        }
        let cuts = clipped::cuts(self.pair, self.region, &self.border, Edge::Gone)?;
        Some(Description::Resized(Growth::Gained(cuts)))
    }

    fn as_come_or_gone(&self) -> Option<Description> {
        if self.survey.is_along_edges() {
            return None;
        }
        let new = self.border.share_of(Edge::New);
        let gone = self.border.share_of(Edge::Gone);
        let is_soft = self.border.share(|crossing| crossing.fades_out) >= LEAST_FADING;
        if is_soft && let Some(description) = self.as_soft_shading() {
            return Some(description);
        }
        if new >= MOSTLY && gone < HARDLY {
            return Some(Description::Added);
        }
        if gone >= MOSTLY && new < HARDLY {
            return Some(Description::Removed);
        }
        None
    }

    /// A shadow or a glow that both pictures have.
    fn as_soft_shading(&self) -> Option<Description> {
        if let Some(formula @ Recoloring::Opacity { .. }) = Recoloring::of(self.pair, self.region) {
            return Some(Description::Recolored(Some(formula)));
        }
        sharpness::by_bends(self.pair, self.region).map(Description::Sharpness)
    }

    /// The inside has turned from the colour of one neighbour to that of another, where their outlines cross.
    fn as_order(&self) -> Option<Description> {
        let palette = self.pair.palette_before();
        let share_towards = |sign: f32| {
            self.border.share(|crossing| {
                crossing.approach * sign > TOWARDS && !palette.is_backdrop(crossing.outside)
            })
        };
        let [ahead, behind] = [1.0, -1.0].map(share_towards);
        if ahead.min(behind) < LEAST_OUTLINE_EACH || ahead + behind < MOSTLY || !self.has_junction()
        {
            return None;
        }
        Some(Description::Order)
    }

    fn has_junction(&self) -> bool {
        let crossings = &self.border.crossings;
        let mean_outside = |sign: f32| {
            let side = crossings
                .iter()
                .filter(|crossing| crossing.approach * sign > TOWARDS);
            side.clone()
                .map(|crossing| crossing.outside)
                .sum::<glam::Vec4>()
                / side.count() as f32
        };
        let [from, to] = [-1.0, 1.0].map(mean_outside);
        let is_third = |levels: glam::Vec4| {
            let along =
                ((levels - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            length(levels - from.lerp(to, along)) > THIRD_COLOR * length(to - from)
        };
        crossings.iter().any(|crossing| {
            around(crossing.point, JUNCTION_REACH)
                .any(|near| !self.pair.differs(near) && is_third(self.pair.before(near)))
        })
    }

    fn as_moved_edge(&self) -> Option<Description> {
        let moved = self.border.share_of(Edge::New) + self.border.share_of(Edge::Gone);
        let has_both = self
            .border
            .share_of(Edge::New)
            .min(self.border.share_of(Edge::Gone))
            >= HARDLY;
        let has_moved = self.survey.is_along_edges() || (moved >= LEAST_MOVED_OUTLINE && has_both);
        if !has_moved || self.region.one_sidedness(self.pair) < ONE_SIDED {
            return None;
        }
        if self.border.has_ground_spread(self.pair) {
            return Some(Description::Resized(Growth::Shrank));
        }
        Some(Description::Resized(Growth::Grew))
    }

    /// The outline has stayed.
    fn as_same_shapes(&self) -> Option<Description> {
        let is_everywhere = self.border.crossings.is_empty();
        let was_backdrop = |point| {
            self.pair
                .palette_before()
                .is_backdrop(self.pair.before(point))
        };
        let is_backdrop = |point| {
            self.pair
                .palette_after()
                .is_backdrop(self.pair.after(point))
        };
        let share = |holds: &dyn Fn(_) -> bool| self.region.weight_share(self.pair, holds);
        if share(&|point| was_backdrop(point) && !is_backdrop(point)) >= LEAST_BACKDROP {
            return Some(Description::Added);
        }
        if share(&|point| is_backdrop(point) && !was_backdrop(point)) >= LEAST_BACKDROP {
            return Some(Description::Removed);
        }

        let formula = Recoloring::of(self.pair, self.region);
        let inner = InnerEdges::of(self.pair, self.region);
        let has_same_shapes = inner.new < MOST_NEW_EDGES || inner.density < HARDLY_ANY_EDGES;
        let has_outline = is_everywhere || self.border.share_of(Edge::Kept) >= LEAST_MOVED_OUTLINE;
        let is_rearranged = self.survey.is_along_edges() && formula.is_none();
        if has_same_shapes && has_outline && !is_rearranged {
            return Some(Description::Recolored(formula));
        }
        None
    }

    fn as_same_figure(&self) -> Option<Description> {
        let growth = ink::growth(self.pair, self.region)?;
        Some(Description::Resized(Growth::Ink(growth)))
    }
}
