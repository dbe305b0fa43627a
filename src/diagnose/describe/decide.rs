//! Chooses the description that a region's outline and inside bear out.

use super::border::{Border, Edge};
use super::recolored::{InnerEdges, Recoloring};
use super::survey::{Survey, has_flipped};
use super::wording::{Description, Growth};
use super::{clipped, grain, ink, lettering, order, patch, sharpness};
use crate::diagnose::measure::{FramePair, Region, Visible};

/// An outline is new, or gone, if this share of it is, and less than this share the opposite.
const MOSTLY: f32 = 0.6;
const HARDLY: f32 = 0.12;

/// A region lies between an old edge and a new one if this share of its outline is either.
const LEAST_MOVED_OUTLINE: f32 = 0.5;

/// Changes that are more one-sided than this are growth or loss, not a rearrangement.
const ONE_SIDED: f32 = 0.55;

/// This share of a region must be backdrop, in one picture only, for it to have been filled or emptied.
const LEAST_BACKDROP: f32 = 0.7;

/// A piece has come or gone, and no edge has merely moved, if one of its two outlines is this many times as long.
const LOPSIDED: f32 = 2.5;

/// A blur keeps the amount of ink, so a change that is more one-sided is first tried as another weight.
const MOST_ONE_SIDED_OF_BLUR: f32 = 0.25;

/// Shapes are the same if less than this share of their inner edges is new, or if they have hardly any.
const MOST_NEW_EDGES: f32 = 0.35;
const HARDLY_ANY_EDGES: f32 = 0.004;

/// A change that reaches every border, and has this share of the pixels, is one of the whole frame.
const LEAST_OF_TINTED_FRAME: f32 = 0.5;

/// A change that fades out on this share of its outline is one of soft shading.
const LEAST_FADING: f32 = 0.25;

pub(crate) fn describe(pair: &FramePair<'_>, region: &Region, survey: &Survey) -> Description {
    let border = Border::of(pair, region);
    let looks = Looks {
        pair,
        region,
        survey,
        border,
    };
    let in_order = [
        Looks::as_rounding,
        Looks::as_grain,
        Looks::as_smoothing,
        Looks::as_patch,
        Looks::as_blur,
        Looks::as_coverage,
        Looks::as_other_detail,
        Looks::as_tinted_frame,
        Looks::as_order,
        Looks::as_cut,
        Looks::as_soft_shading,
        Looks::as_come_or_gone,
        Looks::as_moved_edge,
        Looks::as_same_shapes,
        Looks::as_same_figure,
    ];
    let is_possible = |description: &Description| {
        !(matches!(description, Description::Sharpness(_))
            && (looks.is_bare_in_one() || region.keeps_its_colors(pair)))
    };
    let first_that_fits = in_order
        .into_iter()
        .find_map(|try_as| try_as(&looks).filter(is_possible));
    first_that_fits.unwrap_or(Description::Unexplained)
}

struct Looks<'a> {
    pair: &'a FramePair<'a>,
    region: &'a Region,
    survey: &'a Survey,
    border: Border,
}

impl Looks<'_> {
    /// What is there in one picture alone has come or gone, though a wide blur would remove it too.
    fn is_bare_in_one(&self) -> bool {
        [self.pair.reference, self.pair.image].iter().any(|frame| {
            let mut points = self.region.sample.iter();
            points.all(|&point| frame.contrast(point, 1) == 0.0)
        })
    }

    /// Under compression, whatever stands out from its noise is more than noise.
    fn as_rounding(&self) -> Option<Description> {
        let is_rounding = !self.pair.is_noisy() && self.survey.is_rounding();
        is_rounding.then_some(Description::Rounding)
    }

    /// Smoothing is a blur too, but of an outline's own pixels alone.
    fn as_smoothing(&self) -> Option<Description> {
        if self.survey.is_stray() || (self.survey.is_smoothing() && self.region.is_outline()) {
            return self.as_coverage();
        }
        None
    }

    /// It hides the detail under it, which would pass for a blur or for edges that moved.
    fn as_patch(&self) -> Option<Description> {
        patch::come_or_gone(self.pair, self.region, &self.border)
    }

    fn as_blur(&self) -> Option<Description> {
        let change = sharpness::by_blurring(self.pair, self.region)?;
        if self.region.one_sidedness(self.pair) > MOST_ONE_SIDED_OF_BLUR
            && let Some(weight) = self.as_same_figure()
        {
            return Some(weight);
        }
        Some(Description::Sharpness(change))
    }

    fn as_coverage(&self) -> Option<Description> {
        let is_coverage = !self.pair.is_noisy() && self.survey.is_coverage();
        if !is_coverage || self.as_whole_lines().is_some() {
            return None;
        }
        if lettering::is_redrawn(self.pair, self.region, self.survey) {
            return Some(Description::Redrawn);
        }
        Some(Description::AntiAliasing)
    }

    fn as_other_detail(&self) -> Option<Description> {
        if self.region.one_sidedness(self.pair) > MOST_ONE_SIDED_OF_BLUR {
            return None;
        }
        sharpness::by_detail(self.pair, self.region).map(Description::Sharpness)
    }

    fn as_grain(&self) -> Option<Description> {
        grain::is_grain(self.pair, self.region, self.survey).then_some(Description::Grain)
    }

    /// However few its pixels, a side that came off whole is no matter of coverage.
    fn as_whole_lines(&self) -> Option<Description> {
        if self.border.share_of(Edge::Kept) > HARDLY
            || self
                .region
                .weight_share(self.pair, |point| has_flipped(self.pair, point))
                < MOSTLY
        {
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
        if self.survey.is_along_edges() || self.region.fills_frame(self.pair) {
            return None;
        }
        let new = self.border.share_of(Edge::New);
        let gone = self.border.share_of(Edge::Gone);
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
        let fades_out = self.border.share(|crossing| crossing.fades_out) >= LEAST_FADING;
        if self.survey.is_along_edges() || !(fades_out || self.survey.is_faint()) {
            return None;
        }
        if let Some(formula @ Recoloring::Opacity { .. }) = Recoloring::of(self.pair, self.region) {
            return Some(Description::Recolored(Some(formula)));
        }
        sharpness::by_bends(self.pair, self.region).map(Description::Sharpness)
    }

    /// What is left unchanged in it is only where the colours happen to agree, so its outline says nothing.
    fn as_tinted_frame(&self) -> Option<Description> {
        let share = self.region.points.len() as f32 / self.pair.image.size().area() as f32;
        if share < LEAST_OF_TINTED_FRAME || self.region.bounds != self.pair.image.rect() {
            return None;
        }
        let inner = InnerEdges::of(self.pair, self.region);
        if inner.new.max(inner.gone) >= MOST_NEW_EDGES {
            return None;
        }
        Some(Description::Recolored(Recoloring::of(
            self.pair,
            self.region,
        )))
    }

    fn as_order(&self) -> Option<Description> {
        order::is_exchange(self.pair, self.region, &self.border).then_some(Description::Order)
    }

    fn as_moved_edge(&self) -> Option<Description> {
        let new = self.border.share_of(Edge::New);
        let gone = self.border.share_of(Edge::Gone);
        let lies_between = new + gone >= LEAST_MOVED_OUTLINE && new.min(gone) >= HARDLY;
        let has_moved = self.survey.is_along_edges() || lies_between;
        if !has_moved || self.region.one_sidedness(self.pair) < ONE_SIDED {
            return None;
        }

        if !self.survey.is_along_edges() && new > LOPSIDED * gone {
            return Some(Description::Added);
        }
        if !self.survey.is_along_edges() && gone > LOPSIDED * new {
            return Some(Description::Removed);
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
