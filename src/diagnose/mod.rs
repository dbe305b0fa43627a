//! Says why two frames differ, or what is wrong with one. Pure functions of frames.

mod align;
mod cause;
mod causes;
mod explain;
mod filter;
mod finding;
mod hints;
mod lone;
mod noise;
mod pair;
mod warp;

pub(crate) use align::Alignment;
pub(crate) use explain::{excerpt, gaps, pair};
pub(crate) use finding::{Diagnosis, Finding, Noise};
pub(crate) use hints::{Alpha, BlendExchange, Hints, SceneFacts, StrayTexel};
pub(crate) use lone::{lone, seams_across};
pub(crate) use warp::resampled;
