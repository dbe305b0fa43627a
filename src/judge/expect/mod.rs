//! The kinds of `[[expect]]`.

mod aligned;
mod assertion;
mod bounds;
mod buffer;
mod count;
mod covered;
mod edges;
mod fill;
mod finite;
mod line;
mod mask;
mod no_seam;
mod numbers;
mod on_grid;
mod overdraw;
mod palette;
mod pattern_fit;
mod same_as;
mod subpixel_edge;
mod value;

use assertion::{Area, Assertion, assertion};
pub(crate) use assertion::{CheckFn, ExpectKeys, Other, Subject, World, check};
pub(crate) use covered::gaps_in;
pub(crate) use same_as::case_to_equal;

use crate::case::kind::Kind;

/// The kinds that `audit` and the search for cycles look out for.
pub(crate) const COVERED: &str = "covered";
const SAME_AS: &str = "same-as";

/// The one kind that judges no picture.
const BUFFER: &str = "buffer";

/// The one kind that judges several layers at once.
const FINITE: &str = "finite";

pub(crate) const KINDS: &[Kind<CheckFn>] = &[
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
    assertion::<same_as::AgainstOther<true>>(SAME_AS),
    assertion::<same_as::AgainstOther<false>>("differs-from"),
    assertion::<same_as::Stable>("stable"),
    assertion::<covered::Covered>(COVERED),
    assertion::<overdraw::Overdraw>("overdraw"),
    assertion::<on_grid::OnGrid>("on-grid"),
    assertion::<value::Value>("value"),
    assertion::<finite::Finite>(FINITE),
    assertion::<buffer::Buffer>(BUFFER),
];
