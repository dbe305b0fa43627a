//! The order in which one picture is searched.

use super::{doubled, seams, shear};
use crate::diagnose::align::block_grid;
use crate::diagnose::causes::seam;
use crate::diagnose::measure::{pixel_at, point_of};
use crate::diagnose::{Diagnosis, Finding, Hints};
use crate::picture::Frame;
use crate::picture::geometry::Size;

/// A seam stands out by at least this many levels. Under compression it takes more.
const FAINTEST_SEAM: f32 = 12.0;
const FAINTEST_SEAM_IF_LOSSY: f32 = 20.0;

/// Larger blocks are the picture's own squares, not enlarged pixels.
const LARGEST_ENLARGEMENT: u32 = 8;

pub(crate) fn lone(frame: &Frame, hints: &Hints) -> Diagnosis {
    let faintest = if hints.lossy {
        FAINTEST_SEAM_IF_LOSSY
    } else {
        FAINTEST_SEAM
    };
    let mut diagnosis = Diagnosis::default();

    if let Some(shear) = shear::find(frame) {
        diagnosis.findings.push(shear);
    } else {
        diagnosis.findings.extend(seams::find(frame, faintest));
        diagnosis.findings.extend(doubled::find(frame));
    }
    if let Some((block, findings)) = seams_if_enlarged(frame, faintest) {
        diagnosis.findings = findings;
        diagnosis.notes.push(format!(
            "the picture is enlarged {block}×; positions are in its own pixels"
        ));
    }

    diagnosis.notes.push(
        "with no reference only seams, shear and doubled lines can be found; `--reference` finds the rest".to_owned(),
    );
    if hints.lossy {
        diagnosis
            .notes
            .push("lossy compression can hide a faint seam; ask the reporter for a PNG".to_owned());
    }
    diagnosis
}

/// With the factor. `None` unless the picture is enlarged and has seams.
fn seams_if_enlarged(frame: &Frame, faintest: f32) -> Option<(u32, Vec<Finding>)> {
    let grid = block_grid(frame).filter(|grid| grid.block <= LARGEST_ENLARGEMENT)?;
    let cells = (frame.size().as_vec2().as_ivec2() - grid.phase).as_uvec2() / grid.block;
    let small = Frame::from_fn(Size::new(cells.x, cells.y), |cell| {
        let point = grid.phase + point_of(cell) * grid.block as i32;
        pixel_at(frame, point)
    });

    let mut findings = seams::find(&small, faintest);
    if findings.is_empty() {
        return None;
    }
    for finding in &mut findings {
        seam::enlarge(finding, grid);
    }
    Some((grid.block, findings))
}
