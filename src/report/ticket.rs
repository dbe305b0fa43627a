//! What `triage` leaves for a bug report: the triptych, Markdown, and a starter case.

use std::path::Path;

use super::folder::TRIPTYCH;
use super::markdown;
use crate::base::problem::Result;
use crate::base::{limits, paths};
use crate::diagnose::{self, Diagnosis, Finding};
use crate::disk::{self, FileKind};
use crate::judge::panels::{Panels, Ranking, Role};
use crate::picture::geometry::{Rect, Size};
use crate::picture::{Frame, encode};

const REPORT: &str = "report.md";

// The files of a starter case.
const CASE: &str = "case.toml";
const FRAME: &str = "frame.png";
const REFERENCE: &str = "reference.png";
const REPORTED: &str = "reported.png";

/// A starter case has a `no-seam` assertion for this many seams at most.
const MOST_SEAMS: usize = 4;
/// Such an assertion takes in this many pixels on each side, which the seam must stand out from.
const SEAM_SIDES: i64 = 3;

struct TicketFile {
    name: &'static str,
    bytes: Vec<u8>,
    kind: FileKind,
}

impl TicketFile {
    fn starter_picture(name: &'static str, frame: &Frame) -> Self {
        Self {
            name,
            bytes: encode::small_png(frame),
            kind: FileKind::Gift,
        }
    }
}

/// Returns the paths of the triptych and the Markdown.
pub(crate) fn write(
    out: &Path,
    title: &str,
    triptych: &Frame,
    panels: &Panels,
    diagnosis: &Diagnosis,
    ranking: &Ranking,
) -> Result<Vec<String>> {
    let picture = TicketFile {
        name: TRIPTYCH,
        bytes: encode::small_signed_png(triptych),
        kind: FileKind::Picture,
    };
    let text = report_text(title, panels, diagnosis, ranking);
    let report = TicketFile {
        name: REPORT,
        bytes: disk::seal_ticket(&text).into_bytes(),
        kind: FileKind::Ticket,
    };

    save(out, &[picture, report])?;
    Ok(vec![
        paths::shown(&out.join(TRIPTYCH)),
        paths::shown(&out.join(REPORT)),
    ])
}

fn report_text(title: &str, panels: &Panels, diagnosis: &Diagnosis, ranking: &Ranking) -> String {
    let title = markdown::escaped(title);
    let headline = markdown::escaped(first_summary(diagnosis).unwrap_or("nothing to explain"));
    let mut text = format!("## {title}: {headline}\n\n");
    text += &format!("![Before, After and Reference]({TRIPTYCH})\n\n");

    for role in Role::ALL {
        let origin = match panels.get(role) {
            Some(panel) => &panel.origin,
            None => "none",
        };
        text += &list_item(role.name(), origin);
    }
    if panels.before.is_some() {
        text += &format!("\n{}\n", markdown::escaped(&ranking.text));
    }

    for finding in &diagnosis.findings {
        text += &section(finding);
    }
    for note in diagnosis.remarks() {
        text += &format!("\nNote: {}\n", markdown::escaped(&note));
    }
    text
}

fn first_summary(diagnosis: &Diagnosis) -> Option<&str> {
    let finding = diagnosis.findings.first()?;
    Some(&finding.summary)
}

fn section(finding: &Finding) -> String {
    let parts = [
        ("Explains", &finding.share_in_words()),
        ("Evidence", &finding.evidence),
        ("Where it usually lives", &finding.usually),
        ("To confirm", &finding.experiment),
    ];

    let mut text = format!("\n### {}\n\n", markdown::escaped(&finding.summary));
    for (label, part) in parts {
        if !part.is_empty() {
            text += &list_item(label, part);
        }
    }
    text
}

fn list_item(label: &str, text: &str) -> String {
    format!("- **{label}:** {}\n", markdown::escaped(text))
}

/// A case that fails on this picture, and passes once `frame.png` is replaced by a right one.
///
/// Returns the path of the case.
pub(crate) fn write_starter(
    out: &Path,
    frame: &Frame,
    reference: Option<&Frame>,
    diagnosis: &Diagnosis,
) -> Result<String> {
    let description = toml::Value::from(first_summary(diagnosis).unwrap_or("Reported fault"));
    let mut text = format!("description = {description}\n");
    text += "# Replace this with your renderer's output, or name a `renderer` instead.\n";
    text += &format!("image = \"{FRAME}\"\ngolden = \"off\"\n");
    let mut pictures = vec![TicketFile::starter_picture(FRAME, frame)];

    let seams = areas_that_show_seams(frame, diagnosis);
    if let Some(reference) = reference {
        pictures.push(TicketFile::starter_picture(REFERENCE, reference));
        text += &format!("reference = \"{REFERENCE}\"\n");
        text += &format!("\n[[expect]]\nkind = \"same-as\"\nimage = \"{REFERENCE}\"\n");
    } else if seams.is_empty() {
        pictures.push(TicketFile::starter_picture(REPORTED, frame));
        text += "\n# With no reference, all that is known is that this picture is wrong.\n";
        text += &format!("[[expect]]\nkind = \"differs-from\"\nimage = \"{REPORTED}\"\n");
    }
    for rect in seams {
        text += &format!("\n[[expect]]\nkind = \"no-seam\"\nrect = {rect}\n");
    }

    let mut files = vec![TicketFile {
        name: CASE,
        bytes: text.into_bytes(),
        kind: FileKind::Gift,
    }];
    files.append(&mut pictures);
    save(out, &files)?;
    Ok(paths::shown(&out.join(CASE)))
}

/// The areas in which `no-seam` fails. It has no reference, so it cannot see every seam that was found.
fn areas_that_show_seams(frame: &Frame, diagnosis: &Diagnosis) -> Vec<Rect> {
    diagnosis
        .findings
        .iter()
        .filter(|finding| finding.is_seam())
        .filter_map(|finding| finding.area)
        .map(|seam| with_its_sides(seam, frame.size()))
        .filter(|&area| !diagnose::seams_across(frame, area, 0).is_empty())
        .take(MOST_SEAMS)
        .collect()
}

/// Wider than the seam but no longer, since `no-seam` finds only a line that crosses its whole area.
fn with_its_sides(seam: Rect, size: Size) -> Rect {
    let is_upright = seam.width < seam.height;
    let band = if is_upright {
        Rect::new(0, seam.y, u32::MAX, seam.height)
    } else {
        Rect::new(seam.x, 0, seam.width, u32::MAX)
    };
    seam.grown(SEAM_SIDES, size).intersection(band)
}

/// Writes all of the files, or none if one would replace something.
fn save(out: &Path, files: &[TicketFile]) -> Result<()> {
    let mut staged = Vec::new();
    for file in files {
        let path = out.join(file.name);
        let is_there = paths::read(&path, limits::FILE_BYTES).is_ok_and(|old| old == file.bytes);
        if !is_there {
            staged.push(disk::stage(&path, &file.bytes, file.kind)?);
        }
    }
    for file in staged {
        file.commit()?;
    }
    Ok(())
}
