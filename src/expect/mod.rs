//! The kinds of `[[expect]]`.

mod aligned;
mod assertion;
mod bounds;
mod count;
mod covered;
mod edges;
mod fill;
mod mask;
mod no_seam;
mod on_grid;
mod overdraw;
mod palette;
mod same_as;
mod subpixel_edge;

use assertion::{Area, Assertion, assertion};
pub(crate) use assertion::{Check, Common, Other, Run, Subject, Verdict, World, check};
pub(crate) use covered::leaks;

use crate::case::kind::Kind;

pub(crate) const KINDS: &[Kind<Run>] = &[
    assertion::<fill::OnePixel>("pixel"),
    assertion::<fill::Fill>("fill"),
    assertion::<count::Count>("count"),
    assertion::<edges::Edges>("edges"),
    assertion::<bounds::Bounds>("bounds"),
    assertion::<mask::Mask>("mask"),
    assertion::<palette::Palette>("palette"),
    assertion::<aligned::Aligned>("aligned"),
    assertion::<subpixel_edge::SubpixelEdge>("subpixel-edge"),
    assertion::<no_seam::NoSeam>("no-seam"),
    assertion::<same_as::Compared<true>>("same-as"),
    assertion::<same_as::Compared<false>>("differs-from"),
    assertion::<same_as::Stable>("stable"),
    assertion::<covered::Covered>("covered"),
    assertion::<overdraw::Overdraw>("overdraw"),
    assertion::<on_grid::OnGrid>("on-grid"),
];
