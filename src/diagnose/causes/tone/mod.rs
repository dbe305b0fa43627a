//! Every colour went through the same change: swapped channels, an sRGB curve, premultiplication,
//! or conversion to another colour space.

mod curve;
mod search;
mod wording;

pub(crate) use curve::Tone;
pub(crate) use search::{by_histogram, explain_frame, explain_part};
