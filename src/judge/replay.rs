//! Replay bundles: a ZIP file with everything needed to draw a failure again.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Playback;
use crate::base::problem::{Problem, Result, problem};
use crate::base::{limits, paths};
use crate::case::suite::Suite;
use crate::case::suite::discover::CaseFile;
use crate::case::{Case, FrameSpec};
use crate::disk::{self, FileKind};
use crate::picture::encode;
use crate::results::AdapterInfo;

const VERSION: u32 = 1;
const MANIFEST: &str = "bundle.json";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub version: u32,
    pub name: String,
    /// These three are paths in the bundle.
    pub case: String,
    pub root: String,
    pub shader_paths: Vec<String>,
    /// The frame that failed, with the parameters it had. The seed and inputs are in the case.
    #[serde(rename = "moment")]
    pub spec: FrameSpec,
    pub adapter: Option<AdapterInfo>,
    /// The digest of every frame. Those up to the failure are also there as `frames/N.png`.
    pub frames: BTreeMap<u32, String>,
}

pub(crate) fn pack(
    case: &Case,
    spec: &FrameSpec,
    adapter: Option<&AdapterInfo>,
    playback: &Playback<'_>,
) -> Result<Vec<u8>> {
    let suite = case.suite();
    let mut inputs: Vec<PathBuf> = case
        .files
        .inputs()
        .into_iter()
        .filter_map(|(path, digest)| digest.map(|_| path))
        .collect();
    inputs.push(case.source.path.clone());
    inputs.sort();
    inputs.dedup();
    let top = suite
        .root
        .ancestors()
        .find(|folder| inputs.iter().all(|input| input.starts_with(folder)))
        .unwrap_or(&suite.root);
    let inside = |path: &Path| {
        format!("files/{}", paths::relative(path, top))
            .trim_end_matches('/')
            .to_owned()
    };
    let first = case.frame_count() - playback.digests.len() as u32;
    let manifest = Manifest {
        version: VERSION,
        name: case.name.clone(),
        case: inside(&case.source.path),
        root: inside(&suite.root),
        shader_paths: suite
            .shader_folders()
            .iter()
            .filter(|folder| folder.starts_with(top))
            .map(|folder| inside(folder))
            .collect(),
        spec: spec.clone(),
        adapter: adapter.cloned(),
        frames: (first..).zip(playback.digests.iter().cloned()).collect(),
    };
    let failed = |error: &dyn std::fmt::Display| problem!("cannot make the bundle: {error}");
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, zip::write::SimpleFileOptions::default())
            .map_err(|error| failed(&error))?;
        zip.write_all(bytes).map_err(|error| failed(&error))
    };
    add(
        MANIFEST,
        &serde_json::to_vec_pretty(&manifest).map_err(|error| failed(&error))?,
    )?;
    inputs
        .iter()
        .try_for_each(|input| add(&inside(input), &paths::read(input, limits::FILE_BYTES)?))?;
    let stills = playback
        .recent
        .frames
        .iter()
        .rev()
        .take(limits::BUNDLE_FILES as usize / 2);
    stills.into_iter().try_for_each(|still| {
        add(
            &format!("frames/{}.png", still.number),
            &encode::quick_png(&still.frame),
        )
    })?;
    Ok(zip.finish().map_err(|error| failed(&error))?.into_inner())
}

/// A bundle laid out in a folder, with every path in it checked.
pub(crate) struct Unpacked {
    pub manifest: Manifest,
    pub suite: Suite,
    pub case: CaseFile,
}

/// Writes plain files below `folder`, and nothing else anywhere.
pub(crate) fn unpack(bytes: &[u8], folder: &Path) -> Result<Unpacked> {
    let damaged =
        |error: &dyn std::fmt::Display| problem!("it is damaged, or not a replay bundle: {error}");
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    limits::check("files", zip.len() as u64, limits::BUNDLE_FILES)?;
    let declared = (0..zip.len())
        .filter_map(|index| zip.by_index_raw(index).ok().map(|entry| entry.size()))
        .fold(0, u64::saturating_add);
    limits::check("bytes when unpacked", declared, limits::BUNDLE_BYTES)?;

    let mut text = String::new();
    zip.by_name(MANIFEST)
        .map_err(|error| damaged(&error))?
        .take(limits::TEXT_BYTES)
        .read_to_string(&mut text)
        .map_err(|error| damaged(&error))?;
    let document: serde_json::Value =
        serde_json::from_str(&text).map_err(|error| damaged(&error))?;
    if let Some(version) = document["version"]
        .as_u64()
        .filter(|version| *version > VERSION.into())
    {
        return Err(problem!(
            "it has format version {version}, which is newer than this rendercheck reads ({VERSION})"
        )
        .help("upgrade rendercheck"));
    }
    let manifest: Manifest = serde_json::from_value(document).map_err(|error| damaged(&error))?;
    let place = |name: &str| {
        paths::below(folder, name)
            .ok_or_else(|| problem!("it names {name:?}, which would lie outside the bundle"))
    };
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(|error| damaged(&error))?;
        if !entry.is_dir() {
            let (path, size) = (
                place(&String::from_utf8_lossy(entry.name_raw()))?,
                entry.size(),
            );
            let mut contents = Vec::new();
            entry
                .take(size)
                .read_to_end(&mut contents)
                .map_err(|error| Problem::io("unpack", &path, &error))?;
            disk::write(&path, &contents, FileKind::Gift)?;
        }
    }
    let shader_paths = manifest
        .shader_paths
        .iter()
        .map(|path| Ok(place(path)?.display().to_string()))
        .collect::<Result<_>>()?;
    let case = CaseFile {
        name: manifest.name.clone(),
        path: place(&manifest.case)?,
    };
    let suite = Suite::in_bundle(folder, &place(&manifest.root)?, shader_paths)?;
    Ok(Unpacked {
        manifest,
        suite,
        case,
    })
}
