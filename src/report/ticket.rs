//! What `triage` leaves for a bug report: the triptych, Markdown, and a starter case.

use std::path::Path;

use crate::base::problem::Result;
use crate::base::words::one_line;
use crate::base::{limits, paths};
use crate::diagnose::Diagnosis;
use crate::disk::{self, FileKind};
use crate::judge::panels::{Panels, ROLES, Ranking};
use crate::picture::{Frame, encode};

/// Text that stays text in Markdown: no markup, links, mentions or line breaks.
pub(super) fn markdown(text: &str) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '!' | '$' => format!("\\{c}"),
        '<' | '>' | '&' => format!("&#{};", u32::from(c)),
        '@' => "@&#8203;".to_owned(),
        c => c.to_string(),
    };
    one_line(text)
        .chars()
        .map(escape)
        .collect::<String>()
        .replace("://", "\\://")
}

/// Writes all of the files, or none if one would replace something. Returns their paths.
fn save(out: &Path, files: Vec<(&str, Vec<u8>, FileKind)>) -> Result<Vec<String>> {
    let mut staged = Vec::new();
    for (name, bytes, kind) in &files {
        let path = out.join(name);
        if !paths::read(&path, limits::FILE_BYTES).is_ok_and(|old| old == *bytes) {
            staged.push(disk::stage(&path, bytes, *kind)?);
        }
    }
    for file in staged {
        file.commit()?;
    }
    Ok(files
        .iter()
        .map(|(name, ..)| paths::shown(&out.join(name)))
        .collect())
}

/// Returns the paths of the triptych and the Markdown.
pub(crate) fn write(
    out: &Path,
    title: &str,
    triptych: &Frame,
    panels: &Panels,
    diagnosis: &Diagnosis,
    verdict: &Ranking,
) -> Result<Vec<String>> {
    let headline = diagnosis
        .findings
        .first()
        .map_or("nothing to explain", |finding| &finding.summary);
    let mut text = format!(
        "## {}: {}\n\n![Before, After and Reference](triptych.png)\n\n",
        markdown(title),
        markdown(headline)
    );
    for (role, panel) in ROLES.iter().zip(panels.all()) {
        text += &format!(
            "- **{role}:** {}\n",
            panel.map_or("none".to_owned(), |panel| markdown(&panel.origin))
        );
    }
    text.extend(
        panels
            .before
            .as_ref()
            .map(|_| format!("\n{}\n", markdown(&verdict.text))),
    );
    for finding in &diagnosis.findings {
        text += &format!("\n### {}\n\n", markdown(&finding.summary));
        let parts = [
            ("Evidence", &finding.evidence),
            ("Where it usually lives", &finding.usually),
            ("To confirm", &finding.experiment),
        ];
        text.extend(
            parts
                .iter()
                .filter(|(_, part)| !part.is_empty())
                .map(|(label, part)| format!("- **{label}:** {}\n", markdown(part))),
        );
    }
    text.extend(
        diagnosis
            .remarks()
            .iter()
            .map(|note| format!("\nNote: {}\n", markdown(note))),
    );
    let picture = (
        "triptych.png",
        encode::small_signed_png(triptych),
        FileKind::Picture,
    );
    save(
        out,
        vec![
            picture,
            (
                "report.md",
                disk::seal_ticket(&text).into_bytes(),
                FileKind::Ticket,
            ),
        ],
    )
}

/// A case that fails on this picture, and passes once `frame.png` is replaced by a right one.
pub(crate) fn write_starter(
    out: &Path,
    frame: &Frame,
    reference: Option<&Frame>,
    diagnosis: &Diagnosis,
) -> Result<String> {
    let summary = diagnosis
        .findings
        .first()
        .map_or("Reported fault", |finding| &finding.summary);
    let mut case = format!("description = {}\n", toml::Value::from(summary));
    case += "# Replace this with your renderer's output, or name a `renderer` instead.\nimage = \"frame.png\"\ngolden = \"off\"\n";
    let mut files = vec![("frame.png", encode::small_png(frame), FileKind::Gift)];
    let seams = diagnosis
        .findings
        .iter()
        .filter(|finding| finding.is_seam())
        .filter_map(|finding| finding.area);
    let around = |seam: crate::picture::geometry::Rect| {
        seam.grown(3, frame.size()).intersection(
            if seam.width < seam.height {
                [0, seam.y, u32::MAX, seam.height]
            } else {
                [seam.x, 0, seam.width, u32::MAX]
            }
            .into(),
        )
    };
    let visible: Vec<_> = seams
        .map(around)
        .filter(|&rect| !crate::diagnose::seams_across(frame, rect, 0).is_empty())
        .take(4)
        .collect();
    if let Some(reference) = reference {
        files.push((
            "reference.png",
            encode::small_png(reference),
            FileKind::Gift,
        ));
        case += "reference = \"reference.png\"\n\n[[expect]]\nkind = \"same-as\"\nimage = \"reference.png\"\n";
    } else if visible.is_empty() {
        files.push(("reported.png", encode::small_png(frame), FileKind::Gift));
        case += "\n# With no reference, all that is known is that this picture is wrong.\n[[expect]]\nkind = \"differs-from\"\nimage = \"reported.png\"\n";
    }
    case.extend(
        visible
            .iter()
            .map(|rect| format!("\n[[expect]]\nkind = \"no-seam\"\nrect = {rect}\n")),
    );
    files.insert(0, ("case.toml", case.into_bytes(), FileKind::Gift));
    Ok(save(out, files)?.remove(0))
}
