//! Says what is seen in a region, with no claim about why.

mod border;
mod clipped;
mod decide;
mod grain;
mod ink;
mod inserted;
mod lettering;
mod order;
mod patch;
mod recolored;
mod ripples;
mod sharpness;
mod survey;
mod wording;

pub(super) use decide::describe;
pub(super) use inserted::Insertion;
pub(super) use recolored::Recoloring;
pub(super) use ripples::is_ripples;
pub(super) use survey::{Survey, is_substantial};
pub(super) use wording::{Description, size_finding};
