//! What one picture can show with no reference: seams, shear and doubled lines.

mod across;
mod doubled;
mod picture;
mod profile;
mod seams;
mod shear;

pub(crate) use across::seams_across;
pub(crate) use picture::lone;
