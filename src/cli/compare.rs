//! `compare`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde_json::{Value, json};

use super::args::Compare;
use super::output::Output;
use crate::diagnose::{self, Diagnosis, Hints};
use crate::frame::difference::{Difference, ROUNDED_NOTE};
use crate::frame::{Frame, decode, encode, stream};
use crate::outcome::{Status, VERSION};
use crate::problem::{Problem, Result, problem};
use crate::report::panels::{Panel, Panels};
use crate::report::terminal::{self, BAD, GOOD, NOTE};
use crate::report::{marks, triptych};
use crate::{limits, paths};

struct Compared {
    status: Status,
    text: String,
    json: Value,
}

pub(super) fn compare(args: &Compare, output: Output) -> Result<u8> {
    let mut compared = match (args.a.is_dir(), args.b.is_dir()) {
        (true, true) => folders(args)?,
        (false, false) => pair(&args.a, &args.b, args.out.as_deref())?,
        _ => {
            [&args.a, &args.b]
                .into_iter()
                .try_for_each(|path| path.metadata().map(drop).map_err(|error| Problem::io("read", path, &error)))?;
            return Err(problem!("one is a folder and the other a file").help("compare two images or two folders"));
        }
    };
    compared.json["version"] = VERSION.into();
    output.text(&compared.text);
    output.json(&compared.json);
    Ok(compared.status.exit_code())
}

fn pair(a: &Path, b: &Path, out: Option<&Path>) -> Result<Compared> {
    let name = paths::shown(b);
    if let Some(streamed) = out.is_none().then(|| stream::compare(a, b)).flatten()
        && let Some(diagnosis) = streamed.excerpt.as_ref().map_or(Some(Diagnosis::default()), diagnose::excerpt)
    {
        return Ok(described(&name, &streamed.difference, None, &diagnosis));
    }
    let bytes = [paths::read(a, limits::FILE_BYTES)?, paths::read(b, limits::FILE_BYTES)?];
    let hints = Hints { lossy: bytes.iter().any(|bytes| decode::is_lossy(bytes)), ..Hints::default() };
    let (reference, image) = rayon::join(|| decode::decode(&bytes[0], a), || decode::decode(&bytes[1], b));
    let (reference, image) = (Arc::new(reference?), Arc::new(image?));
    let resized = (reference.size() != image.size()).then_some([&*reference, &*image]);
    let shared = reference.rect().intersection(image.rect());
    let difference = resized.map_or_else(
        || Difference::between(&reference, &image),
        |_| Difference::between(&reference.crop(shared), &image.crop(shared)),
    );
    let differs = resized.is_some() || difference.tally.is_some();
    let diagnosis = if differs { diagnose::pair(&image, &reference, &hints) } else { Diagnosis::default() };
    let mut compared = described(&name, &difference, resized, &diagnosis);
    if let Some(out) = out.filter(|_| differs) {
        let causes: Vec<String> =
            diagnosis.findings.iter().take(3).map(|finding| format!("Cause: {}", finding.summary)).collect();
        let (after, focus) = (Panel::new(name.clone(), image.clone()), diagnosis.focus());
        let panels =
            Panels { before: None, after, reference: Some(Panel::new(paths::shown(a), reference.clone())), focus };
        paths::write_output(&out.join("triptych.png"), &encode::quick_png(&triptych::draw(&panels, &name, &causes)))?;
        paths::write_output(
            &out.join("diff.png"),
            &encode::quick_png(&marks::difference(&image, Some(&reference), None)),
        )?;
        compared.text += &terminal::labelled(NOTE, "triptych", &paths::shown(&out.join("triptych.png")));
    }
    Ok(compared)
}

/// For two sizes, `difference` is of the corner that they share.
fn described(name: &str, difference: &Difference, resized: Option<[&Frame; 2]>, diagnosis: &Diagnosis) -> Compared {
    let unshared =
        resized.map_or(0, |[a, b]| a.size().area() + b.size().area() - 2 * a.rect().intersection(b.rect()).area());
    let notes: Vec<String> =
        difference.rounded.then(|| ROUNDED_NOTE.to_owned()).into_iter().chain(diagnosis.remarks()).collect();
    let (status, mut text) = match (resized, difference.tally) {
        (Some([a, b]), _) => {
            (Status::Fail, terminal::status(BAD, "Differs", &format!("{name}: it is {}, not {}", b.size(), a.size())))
        }
        (None, Some(_)) => (
            Status::Fail,
            terminal::status(BAD, "Differs", &format!("{name}: {}", difference.summary()))
                + &difference.histogram_text()
                + "\n",
        ),
        (None, None) => (Status::Pass, terminal::status(GOOD, "Identical", name)),
    };
    text += &terminal::findings(&diagnosis.findings);
    text.extend(notes.iter().map(|note| terminal::labelled(NOTE, "note", note)));
    let json = json!({
        "differing": difference.differing() + unshared, "max_difference": if unshared > 0 { 255 } else { difference.max() },
        "bits": if difference.sixteen_bit { 16 } else { 8 }, "bounds": difference.tally.map(|tally| tally.bounds), "histogram": difference.histogram(),
        "findings": diagnosis.findings, "alignment": diagnosis.alignment, "noise": diagnosis.noise, "notes": notes,
    });
    Compared { status, text, json }
}

fn images(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut found = BTreeSet::new();
    for entry in walkdir::WalkDir::new(folder).follow_links(true) {
        let entry = entry.map_err(|error| problem!("cannot read {}: {error}", paths::shown(folder)))?;
        let is_image = entry.file_type().is_file()
            && decode::EXTENSIONS.iter().any(|extension| paths::has_extension(entry.path(), extension));
        found.extend(
            entry
                .path()
                .strip_prefix(folder)
                .ok()
                .filter(|_| is_image && !entry.file_name().as_encoded_bytes().starts_with(b"._"))
                .map(Path::to_owned),
        );
    }
    Ok(found)
}

fn folders(args: &Compare) -> Result<Compared> {
    let (in_a, in_b) = (images(&args.a)?, images(&args.b)?);
    let names: Vec<&PathBuf> = in_a.union(&in_b).collect();
    if names.is_empty() {
        return Err(problem!("neither folder holds an image"));
    }
    let one = |name: &&PathBuf| {
        let missing = [(&in_a, &args.a), (&in_b, &args.b)]
            .into_iter()
            .find(|(found, _)| !found.contains(*name))
            .map(|(_, folder)| paths::shown(folder));
        let mut compared = match missing {
            Some(folder) => Compared {
                status: Status::Fail,
                text: terminal::status(BAD, "Missing", &format!("{} is not in {folder}", name.display())),
                json: json!({ "missing_from": folder }),
            },
            None => {
                pair(&args.a.join(name), &args.b.join(name), args.out.as_ref().map(|out| out.join(name)).as_deref())
                    .unwrap_or_else(|problem| Compared {
                        status: Status::Error,
                        text: terminal::problem("error", &problem),
                        json: json!({ "error": problem }),
                    })
            }
        };
        (compared.json["name"], compared.json["status"]) =
            (paths::relative(name, Path::new("")).into(), json!(compared.status));
        compared
    };
    let all: Vec<Compared> = names.par_iter().map(one).collect();
    let (status, same) = (
        all.iter().map(|pair| pair.status).max().unwrap_or_default(),
        all.iter().filter(|pair| pair.status == Status::Pass).count(),
    );
    let totals = terminal::status(
        if status.is_red() { BAD } else { GOOD },
        "Compared",
        &format!("{same} of {} are identical", crate::words::plural(all.len(), "image")),
    );
    Ok(Compared {
        status,
        text: all.iter().map(|pair| pair.text.as_str()).chain([totals.as_str()]).collect(),
        json: json!({ "images": all.into_iter().map(|pair| pair.json).collect::<Value>() }),
    })
}
