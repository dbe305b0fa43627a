//! Writes one of a case's frames, and checks nothing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{CaseTask, Setup};
use crate::base::paths;
use crate::base::problem::Result;
use crate::case::{Case, FrameSpec};
use crate::disk::{self, FileKind};
use crate::judge::evidence::Explanation;
use crate::judge::{CaseFrame, FrameSource};
use crate::picture::{encode, exr};
use crate::report::failure;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RenderRequest {
    pub output: PathBuf,
    /// Write the frame's triptych instead.
    pub triptych: bool,
    /// The last by default.
    pub frame: Option<u32>,
}

impl CaseTask for RenderRequest {
    type Reply = ();

    fn perform(&self, frames: &mut FrameSource<'_>, setup: &Setup) -> Result<()> {
        let case = frames.case;
        let shown = asked_frame(frames, self.frame, setup)?;
        let picture = if self.triptych {
            let explanation = Explanation::of_frame(frames, &shown)?;
            Arc::new(failure::draw_triptych(&explanation, &case.name, &[]))
        } else {
            shown.frame
        };
        let bytes = if paths::has_extension(&self.output, "exr") {
            exr::encode(&picture)
        } else {
            encode::small_png(&picture)
        };
        disk::write(
            &self.output,
            &bytes,
            kind_of_named_picture(case, &self.output),
        )
    }
}

/// A frame as the command line asks for it.
pub(super) fn asked_frame(
    frames: &mut FrameSource<'_>,
    number: Option<u32>,
    setup: &Setup,
) -> Result<CaseFrame> {
    let case = frames.case;
    let spec = case.spec(case.asked_frame(number)?);
    frames.get(&FrameSpec {
        bug: setup.bug,
        ..spec
    })
}

/// Naming a picture lets it be replaced, unless the case is made from it.
pub(super) fn kind_of_named_picture(case: &Case, path: &Path) -> FileKind {
    let is_input = case
        .files
        .inputs()
        .keys()
        .any(|input| paths::is_same_file(input, path));
    if is_input {
        FileKind::Picture
    } else {
        FileKind::NamedPicture
    }
}
