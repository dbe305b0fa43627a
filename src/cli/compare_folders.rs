//! `compare` on two folders. No file in them goes unmentioned, but for hidden ones and sidecars.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde_json::{Value, json};

use super::args::CompareArgs;
use super::compare::{Compared, pair};
use crate::base::paths;
use crate::base::problem::{Problem, Result, problem};
use crate::base::words::{plural, some_of};
use crate::disk::FileKind;
use crate::picture::decode;
use crate::report::terminal::{self, BAD, GOOD, WARN};
use crate::results::Status;

/// Pictures that are not read, whatever their first bytes look like.
const UNREAD_PICTURES: [&str; 17] = [
    "avif", "bin", "dat", "dds", "eps", "exr", "hdr", "heic", "jxl", "ktx2", "pdf", "ps", "raw",
    "rgb", "svg", "xbm", "xpm",
];

/// Enough of a file's start to tell text from anything else.
const HEAD_BYTES: u64 = 4096;

/// A file that lies beside pictures and is surely none. Any other may be one in a format that is not read.
fn is_no_picture(path: &Path) -> bool {
    if paths::has_any_extension(path, decode::EXTENSIONS)
        || paths::has_any_extension(path, &UNREAD_PICTURES)
    {
        return false;
    }
    let Some(head) = paths::read_head(path, HEAD_BYTES) else {
        return false;
    };
    let (text, ..) = encoding_rs::UTF_8.decode(&head);
    let is_text =
        !text.contains(|c: char| c.is_ascii_control() && !c.is_ascii_whitespace() && c != '\u{1b}');
    let is_picture = decode::size(&head, path).is_ok() || text.starts_with(decode::LFS_POINTER);
    (is_text && !is_picture) || path.ends_with("Thumbs.db")
}

/// A folder's files, by their paths from it.
#[derive(Default)]
struct Listing {
    pictures: BTreeSet<PathBuf>,
    others: BTreeSet<PathBuf>,
}

fn list(folder: &Path, out: Option<&Path>) -> Result<Listing> {
    let mut listing = Listing::default();
    let is_listed = |entry: &walkdir::DirEntry| {
        let is_output =
            out.is_some_and(|out| paths::absolute(entry.path()) == paths::absolute(out));
        entry.depth() == 0 || !(is_output || entry.file_name() == ".git")
    };
    for entry in walkdir::WalkDir::new(folder)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_listed)
    {
        let entry =
            entry.map_err(|error| problem!("cannot read {}: {error}", paths::shown(folder)))?;
        let path = entry.path();
        let Ok(name) = path.strip_prefix(folder) else {
            continue;
        };
        let is_hidden = name
            .iter()
            .any(|part| part.as_encoded_bytes().starts_with(b"."));
        // macOS keeps a file's attributes in `._NAME`, whatever it is.
        let is_attributes = entry.file_name().as_encoded_bytes().starts_with(b"._");
        if entry.file_type().is_dir()
            || is_attributes
            || (is_hidden && !paths::has_any_extension(path, decode::EXTENSIONS))
        {
            continue;
        }
        if !is_no_picture(path) {
            listing.pictures.insert(name.to_owned());
        } else if !(paths::has_extension(path, "toml") && FileKind::Sidecar.recognises(path)) {
            listing.others.insert(name.to_owned());
        }
    }
    Ok(listing)
}

pub(super) fn compare(args: &CompareArgs) -> Result<Compared> {
    let in_a = list(&args.a, args.out.as_deref())?;
    let in_b = list(&args.b, args.out.as_deref())?;
    let names: Vec<&PathBuf> = in_a.pictures.union(&in_b.pictures).collect();
    if names.is_empty() {
        return Err(problem!("neither folder holds an image"));
    }
    let one = |name: &&PathBuf| {
        let compared = match (in_a.pictures.contains(*name), in_b.pictures.contains(*name)) {
            (false, _) => lone(name, &args.b, &args.a),
            (_, false) => lone(name, &args.a, &args.b),
            _ => pair(
                &args.a.join(name),
                &args.b.join(name),
                args.out.as_ref().map(|out| out.join(name)).as_deref(),
            ),
        };
        let mut compared = compared.unwrap_or_else(unreadable);
        compared.json["name"] = slashed(name).into();
        compared.json["status"] = json!(compared.status);
        compared
    };
    let all: Vec<Compared> = names.par_iter().map(one).collect();
    let status = all
        .iter()
        .map(|pair| pair.status)
        .max()
        .unwrap_or(Status::Error);
    let same = all
        .iter()
        .filter(|pair| pair.status == Status::Pass)
        .count();
    let others: Vec<String> = in_a
        .others
        .union(&in_b.others)
        .map(|name| slashed(name))
        .collect();

    let mut text: String = all.iter().map(|pair| pair.text.as_str()).collect();
    if !others.is_empty() {
        text += &terminal::status(WARN, "Not pictures", &some_of(&others, 20));
    }
    let totals = format!("{same} of {} are identical", plural(all.len(), "image"));
    text += &terminal::status(
        if status.is_red() { BAD } else { GOOD },
        "Compared",
        &totals,
    );
    let images: Value = all.into_iter().map(|pair| pair.json).collect();
    Ok(Compared {
        status,
        text,
        json: json!({ "images": images, "not_pictures": others }),
    })
}

fn slashed(name: &Path) -> String {
    paths::relative(name, Path::new(""))
}

/// A file that only one folder has. If it is no picture that can be read, that comes first.
fn lone(name: &Path, present: &Path, absent: &Path) -> Result<Compared> {
    let path = present.join(name);
    decode::size(&paths::read(&path, crate::base::limits::FILE_BYTES)?, &path)?;
    let folder = paths::shown(absent);
    Ok(Compared {
        status: Status::Fail,
        text: terminal::status(
            BAD,
            "Missing",
            &format!("{} is not in {folder}", name.display()),
        ),
        json: json!({ "missing_from": folder }),
    })
}

fn unreadable(problem: Problem) -> Compared {
    Compared {
        status: Status::Error,
        text: terminal::problem("error", &problem),
        json: json!({ "error": problem }),
    }
}
