//! Forgives what conforming drivers may disagree on, and nothing more.
//!
//! The scene is drawn again for each way a driver may behave. A differing pixel is forgiven only
//! if some driver could give the frame's value and some driver the golden's.

mod drivers;
mod modelled;
mod noise;
mod nudged;
mod nudges;
mod open_pixels;
mod patch;
mod question;
mod seen;

pub(super) use drivers::SUBPIXEL_BITS;
pub(super) use question::{Forgiveness, Question, Redraw, forgive};
