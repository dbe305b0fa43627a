//! What is asked of the comparison of one pair.

use std::path::Path;

use super::leeway::Leeway;
use crate::cli::printer::Printer;

#[derive(Clone, Copy)]
pub(super) struct PairRequest<'a> {
    pub leeway: &'a Leeway,
    /// The folder for the pictures of a difference.
    pub out: Option<&'a Path>,
    pub diagnoses: bool,
    /// It gets the verdict as soon as that is known. Without one, the verdict stays in the report's text.
    pub printer: Option<Printer>,
}
