//! Tells a case from an image.

use std::path::Path;

use super::{TriageArgs, case, image};
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::suite::discover;
use crate::cli::exit::Exit;
use crate::cli::options::Global;
use crate::cli::printer::Printer;

pub(crate) fn triage(args: &TriageArgs, global: &Global, printer: Printer) -> Result<Exit> {
    if is_case(&args.subject) {
        case::triage(args, global, printer)
    } else {
        image::triage(args, printer)
    }
}

fn is_case(subject: &Path) -> bool {
    if paths::has_extension(subject, "toml") {
        return true;
    }
    // A case need not be named by its file's whole path.
    !subject.exists() && discover::one_case(subject).is_ok()
}
