//! Compares the pictures of the same name in two folders.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Serialize;

use super::leeway::Leeway;
use super::report::{CompareReport, PairFigures};
use super::request::PairRequest;
use super::{CompareArgs, files};
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::{plural, some_of};
use crate::base::{limits, paths};
use crate::case::suite::listing::FolderListing;
use crate::picture::decode;
use crate::report::terminal::{self, BAD, GOOD, WARN};
use crate::results::Status;

/// The files beyond these that are no pictures are counted, and not named.
const MOST_OTHERS_NAMED: usize = 20;

#[derive(Serialize)]
pub(super) struct FolderFigures {
    images: Vec<ListedImage>,
    not_pictures: Vec<String>,
}

#[derive(Serialize)]
struct ListedImage {
    #[serde(flatten)]
    figures: ImageFigures,
    name: String,
    status: Status,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ImageFigures {
    InBoth(Box<PairFigures>),
    InOne { missing_from: String },
    Unreadable { error: Problem },
}

type ImageReport = CompareReport<ImageFigures>;

pub(super) fn compare(
    args: &CompareArgs,
    request: PairRequest<'_>,
) -> Result<CompareReport<FolderFigures>> {
    let in_a = FolderListing::read(&args.a, args.out.as_deref().as_slice())?;
    let in_b = FolderListing::read(&args.b, args.out.as_deref().as_slice())?;
    let names: Vec<&PathBuf> = in_a.pictures.union(&in_b.pictures).collect();
    if names.is_empty() {
        return Err(problem!("neither folder holds an image"));
    }

    let reports: Vec<ImageReport> = names
        .par_iter()
        .map(|name| compare_image(name, &in_a, &in_b, args, request))
        .collect();

    let mut text = String::new();
    let mut status = Status::Pass;
    let mut images = Vec::new();
    for (name, report) in names.into_iter().zip(reports) {
        text += &report.text;
        status = status.max(report.status);
        images.push(ListedImage {
            figures: report.figures,
            name: with_slashes(name),
            status: report.status,
        });
    }

    let others = in_a.others.union(&in_b.others);
    let figures = FolderFigures {
        images,
        not_pictures: others.map(|name| with_slashes(name)).collect(),
    };
    text += &totals(&figures, status, request.leeway);
    Ok(CompareReport {
        status,
        text,
        figures,
    })
}

/// A file that cannot be read is reported, and does not stop the others.
fn compare_image(
    name: &Path,
    in_a: &FolderListing,
    in_b: &FolderListing,
    args: &CompareArgs,
    request: PairRequest<'_>,
) -> ImageReport {
    let report = if !in_a.pictures.contains(name) {
        in_one_folder(&args.b.join(name), name, &args.a)
    } else if !in_b.pictures.contains(name) {
        in_one_folder(&args.a.join(name), name, &args.b)
    } else {
        in_both_folders(name, args, request)
    };
    report.unwrap_or_else(unreadable)
}

fn in_both_folders(
    name: &Path,
    args: &CompareArgs,
    request: PairRequest<'_>,
) -> Result<ImageReport> {
    let out = request.out.map(|out| out.join(name));
    let request = PairRequest {
        out: out.as_deref(),
        // Several pairs are compared at once, and their lines must not mix.
        printer: None,
        ..request
    };
    let pair = files::compare(&args.a.join(name), &args.b.join(name), request)?;
    Ok(CompareReport {
        status: pair.status,
        text: pair.text,
        figures: ImageFigures::InBoth(Box::new(pair.figures)),
    })
}

fn in_one_folder(path: &Path, name: &Path, other_folder: &Path) -> Result<ImageReport> {
    // If it is no picture that can be read, that comes first.
    let bytes = paths::read(path, limits::FILE_BYTES)?;
    decode::size(&bytes, path)?;

    let missing_from = paths::shown(other_folder);
    let line = format!("{} is not in {missing_from}", name.display());
    Ok(CompareReport {
        status: Status::Fail,
        text: terminal::status(BAD, "Missing", &line),
        figures: ImageFigures::InOne { missing_from },
    })
}

fn unreadable(error: Problem) -> ImageReport {
    CompareReport {
        status: Status::Error,
        text: terminal::problem("error", &error),
        figures: ImageFigures::Unreadable { error },
    }
}

fn totals(figures: &FolderFigures, status: Status, leeway: &Leeway) -> String {
    let mut text = String::new();
    if !figures.not_pictures.is_empty() {
        let others = some_of(&figures.not_pictures, MOST_OTHERS_NAMED);
        text += &terminal::status(WARN, "Not pictures", &others);
    }

    let passed = figures
        .images
        .iter()
        .filter(|image| image.status == Status::Pass)
        .count();
    let images = plural(figures.images.len(), "image");
    let how = if leeway.is_none() {
        "identical"
    } else {
        "within the tolerance"
    };
    let line = format!("{passed} of {images} are {how}");
    let style = if status.is_red() { BAD } else { GOOD };
    text + &terminal::status(style, "Compared", &line)
}

/// The same on every system.
fn with_slashes(name: &Path) -> String {
    paths::relative(name, Path::new(""))
}
