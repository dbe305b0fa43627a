//! `compare`.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::args::CompareArgs;
use super::output::Output;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::{plural, some_of};
use crate::base::{limits, paths};
use crate::diagnose::{self, Diagnosis, Hints};
use crate::disk::{self, FileKind};
use crate::judge::panels::{Panel, Panels};
use crate::picture::difference::{Difference, ROUNDED_NOTE};
use crate::picture::{Frame, decode, encode, stream};
use crate::report::terminal::{self, BAD, GOOD, NOTE};
use crate::report::{marks, triptych};
use crate::results::{Status, VERSION};

pub(super) struct Compared {
    pub status: Status,
    pub text: String,
    pub json: Value,
}

pub(super) fn compare(args: &CompareArgs, output: Output) -> Result<u8> {
    let mut compared = match (args.a.is_dir(), args.b.is_dir()) {
        (true, true) => super::compare_folders::compare(args)?,
        (false, false) => pair(&args.a, &args.b, args.out.as_deref())?,
        _ => {
            [&args.a, &args.b].into_iter().try_for_each(|path| {
                path.metadata()
                    .map(drop)
                    .map_err(|error| Problem::io("read", path, &error))
            })?;
            return Err(problem!("one is a folder and the other a file")
                .help("compare two images or two folders"));
        }
    };
    compared.json["version"] = VERSION.into();
    output.text(&compared.text);
    output.json(&compared.json);
    Ok(compared.status.exit_code())
}

pub(super) fn pair(a: &Path, b: &Path, out: Option<&Path>) -> Result<Compared> {
    let name = paths::shown(b);
    if let Some(streamed) = out.is_none().then(|| stream::compare(a, b)).flatten()
        && let Some(diagnosis) = streamed
            .excerpt
            .as_ref()
            .map_or(Some(Diagnosis::default()), diagnose::excerpt)
    {
        return Ok(described(&name, &streamed.difference, None, &diagnosis));
    }
    let bytes = [
        paths::read(a, limits::FILE_BYTES)?,
        paths::read(b, limits::FILE_BYTES)?,
    ];
    let hints = Hints {
        lossy: bytes.iter().any(|bytes| decode::is_lossy(bytes)),
        ..Hints::default()
    };
    if decode::may_be_animated(&bytes[0], a) || decode::may_be_animated(&bytes[1], b) {
        return animations([(&bytes[0], a), (&bytes[1], b)], &hints, out);
    }
    let (reference, image) = rayon::join(
        || decode::decode(&bytes[0], a),
        || decode::decode(&bytes[1], b),
    );
    frames(
        [
            Panel::new(paths::shown(a), Arc::new(reference?)),
            Panel::new(name, Arc::new(image?)),
        ],
        &hints,
        out,
    )
}

/// Every frame counts, and the first that differs is described.
fn animations(files: [(&[u8], &Path); 2], hints: &Hints, out: Option<&Path>) -> Result<Compared> {
    let [(reference_bytes, reference_path), (bytes, path)] = files;
    let mut references = decode::frames(reference_bytes, reference_path)?;
    let mut images = decode::frames(bytes, path)?;
    let mut counts = [0; 2];
    let mut differing = Vec::new();
    let mut shown = None;
    for number in 0.. {
        let pair = [references.next().transpose()?, images.next().transpose()?];
        for (count, frame) in counts.iter_mut().zip(&pair) {
            *count += usize::from(frame.is_some());
        }
        match pair {
            [None, None] => break,
            [Some(reference), Some(image)] => {
                let differs =
                    reference.size() != image.size() || reference.pixels() != image.pixels();
                if number == 0 || (differs && differing.is_empty()) {
                    shown = Some((number, [reference, image]));
                }
                if differs {
                    differing.push(number);
                }
            }
            _ => {}
        }
    }
    let (number, [reference, image]) =
        shown.ok_or_else(|| problem!("{} has no frame to compare", paths::shown(path)))?;
    let is_still = counts == [1, 1];
    let panel = |path: &Path, frame: Frame| {
        let name = if is_still || differing.is_empty() {
            paths::shown(path)
        } else {
            format!("{}, frame {number}", paths::shown(path))
        };
        Panel::new(name, Arc::new(frame))
    };
    let mut compared = frames(
        [panel(reference_path, reference), panel(path, image)],
        hints,
        out,
    )?;
    if is_still {
        return Ok(compared);
    }
    if counts[0] != counts[1] {
        let line = format!(
            "{}: it has {}, not {}",
            paths::shown(path),
            plural(counts[1], "frame"),
            counts[0]
        );
        let rest = if differing.is_empty() {
            ""
        } else {
            &compared.text
        };
        compared.text = terminal::status(BAD, "Differs", &line) + rest;
        compared.status = Status::Fail;
    }
    if !differing.is_empty() {
        compared.text += &terminal::labelled(NOTE, "frames that differ", &some_of(&differing, 12));
    }
    compared.json["frames"] = json!({ "counts": counts, "differing": differing });
    Ok(compared)
}

fn frames(
    [reference_panel, after]: [Panel; 2],
    hints: &Hints,
    out: Option<&Path>,
) -> Result<Compared> {
    let name = after.origin.clone();
    let reference = reference_panel.frame.clone();
    let image = after.frame.clone();
    let resized = (reference.size() != image.size()).then_some([&*reference, &*image]);
    let shared = reference.rect().intersection(image.rect());
    let difference = resized.map_or_else(
        || Difference::between(&reference, &image),
        |_| Difference::between(&reference.crop(shared), &image.crop(shared)),
    );
    let differs = resized.is_some() || difference.tally.is_some();
    let diagnosis = if differs {
        diagnose::pair(&image, &reference, hints)
    } else {
        Diagnosis::default()
    };
    let mut compared = described(&name, &difference, resized, &diagnosis);
    let Some(out) = out else { return Ok(compared) };
    if !differs {
        // An earlier comparison's pictures would show a difference that is gone.
        for file in ["triptych.png", "diff.png"] {
            drop(disk::remove(&out.join(file), FileKind::Picture, out));
        }
        return Ok(compared);
    }
    let causes: Vec<String> = diagnosis
        .findings
        .iter()
        .take(3)
        .map(|finding| format!("Cause: {}", finding.summary))
        .collect();
    let panels = Panels {
        before: None,
        after,
        reference: Some(reference_panel),
        focus: diagnosis.focus(),
    };
    let pictures = [
        ("triptych.png", triptych::draw(&panels, &name, &causes)),
        (
            "diff.png",
            marks::difference(&image, Some(&reference), None),
        ),
    ];
    for (file, picture) in pictures {
        disk::write(
            &out.join(file),
            &encode::quick_png(&picture),
            FileKind::Picture,
        )?;
    }
    compared.text +=
        &terminal::labelled(NOTE, "triptych", &paths::shown(&out.join("triptych.png")));
    Ok(compared)
}

/// For two sizes, `difference` is of the corner that they share.
fn described(
    name: &str,
    difference: &Difference,
    resized: Option<[&Frame; 2]>,
    diagnosis: &Diagnosis,
) -> Compared {
    let unshared = resized.map_or(0, |[a, b]| {
        a.size().area() + b.size().area() - 2 * a.rect().intersection(b.rect()).area()
    });
    let notes: Vec<String> = difference
        .rounded
        .then(|| ROUNDED_NOTE.to_owned())
        .into_iter()
        .chain(diagnosis.remarks())
        .collect();
    let (status, mut text) = match (resized, difference.tally) {
        (Some([a, b]), _) => (
            Status::Fail,
            terminal::status(
                BAD,
                "Differs",
                &format!("{name}: it is {}, not {}", b.size(), a.size()),
            ),
        ),
        (None, Some(_)) => (
            Status::Fail,
            terminal::status(BAD, "Differs", &format!("{name}: {}", difference.summary()))
                + &difference.histogram_text()
                + "\n",
        ),
        (None, None) => (Status::Pass, terminal::status(GOOD, "Identical", name)),
    };
    text += &terminal::findings(&diagnosis.findings);
    text.extend(
        notes
            .iter()
            .map(|note| terminal::labelled(NOTE, "note", note)),
    );
    let json = json!({
        "differing": difference.differing() + unshared, "max_difference": if unshared > 0 { 255 } else { difference.max() },
        "bits": if difference.sixteen_bit { 16 } else { 8 }, "bounds": difference.tally.map(|tally| tally.bounds), "histogram": difference.histogram(),
        "findings": diagnosis.findings, "alignment": diagnosis.alignment, "noise": diagnosis.noise, "notes": notes,
    });
    Compared { status, text, json }
}
