//! Keeps two commands from writing in one suite at once.

use std::fs::File;
use std::path::Path;

use super::printer::Printer;
use crate::report::folder::ReportFolder;
use crate::report::terminal::{self, NOTE};

/// The lock lasts until the file is dropped. `None` where no lock can be had.
pub(crate) fn lock_reports(reports: &Path) -> Option<File> {
    ReportFolder::new(reports).lock(announce_wait)
}

fn announce_wait() {
    let why = "waiting for another rendercheck in this suite";
    Printer::error(&terminal::status(NOTE, "Blocking", why));
}
